// What a model would write to build a small REST API: in a new Node project, and in an existing Python one.
import { SMALL_FEATURE, task, writes } from "./team.ts";

function spec(check) {
  return `# Notes API

## Acceptance criteria

- AC-001: Given a title, when it is posted to /notes, then the answer is 201 and GET /notes lists it.
- AC-002: Given a blank title, when it is posted, then the answer is 400.
- AC-003: Given an unknown path, then the answer is 404.

## Checks

- test: \`${check}\`
`;
}

const COMMON = { ...SMALL_FEATURE, "ir.json": SMALL_FEATURE["ir.json"].replace('"other"', '"api"') };

const nodeTest = (name, body) =>
  `import assert from "node:assert/strict";
import test from "node:test";
import { serve } from "../src/server.js";

test("${name}", async (t) => {
  const server = await serve(), url = "http://127.0.0.1:" + server.address().port;
  t.after(() => (server.closeAllConnections(), server.close()));
  const post = (title) => fetch(url + "/notes", { method: "POST", body: JSON.stringify({ title }) });
  ${body}
});
`;

const NODE_SERVER = `import http from "node:http";
import { json } from "node:stream/consumers";

export function serve() {
  const notes = [], server = http.createServer(async (request, response) => {
    const answer = (status, body) => response.writeHead(status).end(JSON.stringify(body));
    if (request.url !== "/notes") return answer(404, { error: "not found" });
    if (request.method === "GET") return answer(200, notes);
    const { title } = await json(request);
    notes.push({ title });
    answer(201, { title });
  });
  return new Promise((resolve) => server.listen(0, "127.0.0.1", () => resolve(server)));
}
`;

/** A new project. The second task's first try fails its own test. */
export const NODE_API = {
  program: "node",
  files: null,
  check: ["node", "--test"],
  script: {
    ...COMMON,
    "spec.md": spec("node --test"),
    "tasks.md": task("T001", { scopes: "file:package.json=add, file:src/server.js=add", criteria: "AC-001" }) +
      task("T002", { after: "T001", scopes: "file:src/server.js=extend", criteria: "AC-002" }) +
      task("T003", { after: "T001", scopes: "file:test/paths.test.js=add", criteria: "AC-003" }),
    "T001": writes({
      "package.json": '{ "type": "module" }\n',
      "src/server.js": NODE_SERVER,
      "test/notes.test.js": nodeTest(
        "AC-001 stores a note",
        `assert.equal((await post("a")).status, 201);
  assert.deepEqual(await (await fetch(url + "/notes")).json(), [{ title: "a" }]);`,
      ),
    }),
    "T002": [
      writes({
        "test/blank.test.js": nodeTest("AC-002 refuses a blank", 'assert.equal((await post(" ")).status, 400);'),
      }),
      writes({
        "src/server.js": NODE_SERVER.replace(
          "    notes.push",
          '    if (!title.trim()) return answer(400, { error: "blank" });\n$&',
        ),
      }),
    ],
    "T003": writes({
      "test/paths.test.js": nodeTest(
        "AC-003 knows no other path",
        'assert.equal((await fetch(url + "/x")).status, 404);',
      ),
    }),
  },
};

const pythonTest = (name, body) =>
  `import io, json, unittest
from app import application


def call(method, path, body=None):
    data, seen = json.dumps(body).encode(), []
    request = {"REQUEST_METHOD": method, "PATH_INFO": path, "CONTENT_LENGTH": len(data), "wsgi.input": io.BytesIO(data)}
    reply = b"".join(application(request, lambda status, headers: seen.append(int(status[:3]))))
    return seen[0], json.loads(reply)


class Test(unittest.TestCase):
    def ${name}(self):
        ${body}
`;

const pythonApp = (routes) =>
  `import json

NOTES = []


def route(method, path, read):
    if path == "/health":
        return "200 OK", "ok"
${routes}    return "404 Not Found", {"error": "not found"}


def application(request, start):
    read = lambda: json.loads(request["wsgi.input"].read(int(request["CONTENT_LENGTH"])))
    status, body = route(request["REQUEST_METHOD"], request["PATH_INFO"], read)
    start(status, [("Content-Type", "application/json")])
    return [json.dumps(body).encode()]
`;

const notesRoutes = (guard) =>
  `    if path == "/notes" and method == "GET":
        return "200 OK", NOTES
    if path == "/notes":
        note = read()
${guard}        NOTES.append(note)
        return "201 Created", note
`;

/** An existing project with no .gitignore, whose runner does not print the names of its tests. */
export const PYTHON_API = {
  program: "python3",
  files: {
    "pyproject.toml": '[project]\nname = "shop"\n',
    "app.py": pythonApp(""),
    "tests/test_health.py": pythonTest("test_health", 'self.assertEqual(call("GET", "/health"), (200, "ok"))'),
  },
  check: ["python3", "-m", "unittest", "discover", "-s", "tests"],
  script: {
    ...COMMON,
    "spec.md": spec("python3 -m unittest discover -s tests"),
    "tasks.md": task("T001", { scopes: "symbol:route=extend", criteria: "AC-001" }) +
      task("T002", { after: "T001", scopes: "symbol:route=modify", criteria: "AC-002" }) +
      task("T003", { scopes: "file:tests/test_paths.py=add", criteria: "AC-003" }),
    "T001": writes({
      "app.py": pythonApp(notesRoutes("")),
      "tests/test_notes.py": pythonTest(
        "test_ac_001_stores_a_note",
        `self.assertEqual(call("POST", "/notes", {"title": "a"})[0], 201)
        self.assertIn({"title": "a"}, call("GET", "/notes")[1])`,
      ),
    }),
    "T002": [
      writes({
        "tests/test_blank.py": pythonTest(
          "test_ac_002_blank",
          'self.assertEqual(call("POST", "/notes", {"title": " "})[0], 400)',
        ),
      }),
      writes({
        "app.py": pythonApp(
          notesRoutes('        if not note["title"].strip():\n            return "400 Bad Request", {}\n'),
        ),
      }),
    ],
    "T003": writes({
      "tests/test_paths.py": pythonTest("test_ac_003_paths", 'self.assertEqual(call("GET", "/x")[0], 404)'),
    }),
  },
};
