import assert from "node:assert/strict";
import fs from "node:fs";
import http from "node:http";
import { DatabaseSync } from "node:sqlite";
import * as fc from "fast-check";
import { AGENT_OPERATIONS } from "../../core/operations/index.ts";
import { eventually, FMG, scenario } from "../harness.ts";
import { checkedRepo, clash, Worker } from "../work.ts";
import { serve, serveDashboard } from "./served.ts";

const PAYMENTS = { kind: "symbol", key: "PaymentService" };

scenario("two agents go from a conflict to a recorded commit over HTTP alone", async (sandbox) => {
  const repo = checkedRepo(sandbox), tree = repo.worktree("ana"), { call, refuses } = await serve(repo);
  const ana = await call("POST /v1/agents/register", { name: "ana", worktree: tree.path, model: null });
  const ben = await call("POST /v1/agents/register", { name: "ben" });
  const publish = ({ id }, operation) =>
    call("POST /v1/intents", {
      agent_id: id,
      task: "Pay",
      summary: `To ${operation}`,
      scopes: [{ ...PAYMENTS, operation }],
    });
  const { intent } = await publish(ana, "replace"),
    { intent: other, conflicts: [conflict] } = await publish(ben, "extend");
  const own = { agent_id: ana.id, intent_id: intent.id };
  assert.equal(conflict.severity, "HIGH");
  assert.equal((await call("POST /v1/conflicts/check", { intent_id: intent.id })).blocking, true);
  assert.equal((await call(`GET /v1/conflicts/${conflict.id}/detections`)).length, 1);
  await call("POST /v1/assessments", {
    ...own,
    related_intent_id: other.id,
    verdict: "conflicts",
    rationale: "r",
    action: "proceeding",
  });
  assert.equal((await call(`GET /v1/intents/${intent.id}/assessments`)).length, 1);
  await call("POST /v1/claims", { ...own, scopes: [PAYMENTS] });
  await refuses(403, "FORBIDDEN", `POST /v1/work/${intent.id}/start`, { agent_id: ben.id });
  await refuses(400, "INVALID_INPUT", `POST /v1/work/${intent.id}/start`, { ...own, intent_id: other.id });
  assert.equal((await call(`POST /v1/work/${intent.id}/start`, own)).status, "IN_PROGRESS");
  assert.equal((await call("GET /v1/work?scope=symbol:PaymentService&status=in_progress&limit=5")).length, 1);
  await call("POST /v1/coordinate", { from_agent_id: ana.id, to_agent_id: ben.id, message: "Wait for me" });
  assert.equal((await call(`GET /v1/agents/${ben.id}/inbox`)).at(-1).message, "Wait for me");

  const commit = tree.commit({ "pay.txt": "stripe" }),
    { id } = await call("POST /v1/changesets", { ...own, summary: "Stripe" });
  await refuses(422, "CHECK_FAILED", `POST /v1/changesets/${id}/accept`);
  for (const field of [{ command: ["touch", "ran"] }, { worktree: tree.path }, { timeout_seconds: 1 }]) {
    await refuses(400, "INVALID_INPUT", `POST /v1/changesets/${id}/validate`, { check: "test", ...field });
  }
  assert.equal((await call(`POST /v1/changesets/${id}/validate`, { check: "test" })).passed, true);
  assert.equal((await call(`GET /v1/changesets/${id}/validation-attempts`)).length, 1);
  await refuses(422, "BLOCKING_CONFLICT", `POST /v1/changesets/${id}/accept`, {});
  await call(`POST /v1/conflicts/${conflict.id}/resolve`, {
    agent_id: ana.id,
    resolution: "Ana first",
    rationale: "Agreed",
  });
  assert.equal((await call("GET /v1/conflicts?status=RESOLVED")).length, 1);
  assert.equal((await call(`POST /v1/changesets/${id}/accept`)).accepted_commit, commit);
  await refuses(403, "FORBIDDEN", "POST /v1/land");
  assert.deepEqual((await call("GET /v1/landing")).queued.map(({ changeset }) => changeset.id), [id]);
  repo.git("merge", "-q", "ana");
  assert.equal((await call(`POST /v1/changesets/${id}/commit`, { git_ref: "main" })).status, "COMMITTED");
  await call(`POST /v1/work/${other.id}/discard`, { agent_id: ben.id, reason: "Later" });

  const same = {
    "status": "status",
    "agents": "agent list",
    "graph": "graph",
    "events?after_seq=2&limit=3": "events list --after-seq 2 --limit 3",
  };
  for (const [path, line] of Object.entries(same)) assert.deepEqual(await call(`GET /v1/${path}`), repo.fmg(line));
  assert.equal((await call("GET /v1/audit/event-chain?page_size=3")).valid, true);
  const { decisions, conflicts, attempts } = await call(`GET /v1/changesets/${id}/provenance`);
  assert.deepEqual([decisions[0].title, conflicts[0].id, attempts.length], ["Ana first", conflict.id, 1]);
});

scenario("the server answers only this machine, and only with the token", async (sandbox) => {
  const repo = sandbox.repo(), { call, refuses, send, port, token, token_file } = await serve(repo);
  for (
    const Authorization of [
      null,
      "",
      "Bearer",
      "Bearer wrong",
      `Basic ${token}`,
      `Bearer ${token}0`,
      `Bearer ${"é".repeat(32)}`,
    ]
  ) {
    for (const path of ["/v1/status", "/v1/nothing", "/v1/events/stream", `/v1/status?token=${token}`]) {
      await refuses(401, "UNAUTHORIZED", `GET ${path}`, undefined, { Authorization });
    }
  }
  for (const path of ["/healthz", "/readyz", "/openapi.json"]) {
    assert.equal((await send(`GET ${path}`, undefined, { Authorization: null })).status, 200);
    for (
      const Host of [
        "shop.example",
        `localhost.shop.example:${port}`,
        "127.0.0.1.shop.example",
        "0.0.0.0",
        "localhost@shop.example",
      ]
    ) {
      await refuses(403, "FORBIDDEN", `GET ${path}`, undefined, { Host });
    }
  }
  for (const Origin of ["https://shop.example", "null", "http://127.0.0.1:1", `https://127.0.0.1:${port}`]) {
    await refuses(403, "FORBIDDEN", "POST /v1/agents/register", { name: "ana" }, { Origin });
  }
  await call("GET /v1/agents", undefined, { Host: "LocalHost:8080", Origin: "http://localhost:8080" });
  const { headers } = await send("GET /v1/nothing");
  assert.match(headers["content-security-policy"], /^default-src 'none'/);
  assert.equal(headers["access-control-allow-origin"], undefined);
  assert.deepEqual(repo.fmg("agent list"), []);

  fs.writeFileSync(token_file, "\ufeffrotated\r\n");
  await refuses(401, "UNAUTHORIZED", "GET /v1/status");
  await call("GET /v1/status", undefined, { Authorization: "bearer rotated" });
  fs.writeFileSync(token_file, "");
  await refuses(401, "UNAUTHORIZED", "GET /v1/status", undefined, { Authorization: "Bearer " });
  await (await serve(repo, "daemon --bind localhost:0 --no-auth")).call("GET /v1/status", undefined, {
    Authorization: null,
  });
});

scenario("a bad request gets an envelope that names the cause", async (sandbox) => {
  const repo = sandbox.repo(), { call, refuses, send } = await serve(repo), register = "POST /v1/agents/register";
  const deep = `{"agent_id":"a","task":"t","summary":"s","metadata":${'{"a":'.repeat(5000)}1${"}".repeat(5001)}`;
  for (
    const [status, code, line, body, cause] of [
      [400, "INVALID_INPUT", register, "{", /not JSON/],
      [400, "INVALID_INPUT", register, "[]", /JSON object/],
      [400, "INVALID_INPUT", register, "", /"name" is required/],
      [400, "INVALID_INPUT", register, { name: "ana", colour: 1 }, /"colour" is not a known field/],
      [400, "INVALID_INPUT", "POST /v1/intents", deep, /nested more than/],
      [400, "INVALID_INPUT", "GET /v1/events?limit=many", undefined, /"limit" must be a number/],
      [400, "INVALID_INPUT", "GET /v1/events?limit=1&limit=2", undefined, /"limit" must be a number/],
      [400, "INVALID_INPUT", "GET /v1/events/stream?after_seq=-1", undefined, /seq/],
      [400, "INVALID_INPUT", `GET /v1/map?path=${"%C3%A9".repeat(9000)}`, undefined, /"path" is longer/],
      [404, "NOT_FOUND", "GET /v1/intents/%", undefined, /no intent/],
      [404, "NOT_FOUND", "GET /%E0%A4%A", undefined, /nothing at/],
      [404, "NOT_FOUND", "GET /", undefined, /openapi/],
      [400, "INVALID_INPUT", register, { name: "ana", worktree: "nowhere" }, /no such folder/],
      [405, "METHOD_NOT_ALLOWED", "DELETE /v1/agents", undefined, /takes GET/],
      [405, "METHOD_NOT_ALLOWED", "GET /v1/conflicts/check", undefined, /takes POST/],
      [413, "RESOURCE_LIMIT", register, { name: "a".repeat(2 << 20) }, /2 MiB/],
    ]
  ) assert.match(await refuses(status, code, line, body), cause);
  await refuses(413, "RESOURCE_LIMIT", register, " ".repeat(3 << 20), { "Transfer-Encoding": "chunked" });
  assert.equal((await send("PUT /v1/decisions")).headers.allow, "GET, POST");
  assert.equal((await call(register, '\ufeff{"name": "ana"}\r\n')).name, "ana");
});

scenario("the document asks for what the operations need, and its examples are taken", async (sandbox) => {
  const { send, call, refuses } = await serve(checkedRepo(sandbox)), { paths } = await send("GET /openapi.json");
  const { anyOf, properties } = paths["/v1/work/begin"].post.requestBody.content["application/json"].schema;
  assert.deepEqual(anyOf.flatMap(({ required }) => required), ["agent_id", "name"]);
  const { pattern, examples } = properties.scopes.anyOf[0].items.anyOf[0];
  assert.deepEqual([examples[0], "symbol:A"].map((scope) => new RegExp(pattern).test(scope)), [true, false]);
  const { agent, intent } = await call("POST /v1/work/begin", { name: "ana", summary: "Pay", scopes: examples });
  const own = { agent_id: agent.id, reason: "Why" };
  await refuses(400, "INVALID_INPUT", `POST /v1/work/${intent.id}/adopt`, own);
  await refuses(400, "INVALID_INPUT", `POST /v1/work/${intent.id}/discard`, { ...own, landed_ref: "nothing" });
});

scenario("no value in any field of any route is a server error", async (sandbox) => {
  const repo = checkedRepo(sandbox),
    { ana, conflict } = clash(repo),
    changeset = ana.publish(),
    { send } = await serve(repo);
  const known = [
    ana.agent,
    ana.intent,
    conflict,
    changeset,
    "main",
    ".",
    "symbol:A=add",
    "--help",
    "-",
    "../..",
    "a\0b",
    "\ud800",
  ];
  const scalar = fc.oneof(
    fc.constantFrom(...known),
    fc.string({ unit: "binary", maxLength: 8 }),
    fc.integer(),
    fc.boolean(),
  );
  const { paths } = await send("GET /openapi.json");
  for (const [path, methods] of Object.entries(paths).filter(([path]) => !/stream/.test(path))) {
    for (const [method, { parameters = [], requestBody }] of Object.entries(methods)) {
      const fields = [
        ...parameters.map(({ name }) => name),
        ...Object.keys(requestBody?.content["application/json"].schema.properties ?? {}),
      ];
      const fitting = (field) =>
        ({ agent_id: ana.agent, intent_id: ana.intent, conflict_id: conflict, changeset_id: changeset })[field];
      const inputs = fc.record(Object.fromEntries(fields.map((field) => [
        field,
        fitting(field)
          ? fc.constant(fitting(field))
          : fc.option(fc.oneof(scalar, fc.array(scalar, { maxLength: 2 })), { freq: 2 }),
      ])));
      for (const input of await fc.sample(inputs, { seed: 8, numRuns: fields.length > 0 ? 12 : 1 })) {
        const text = (value) => encodeURIComponent(String(value).toWellFormed());
        const filled = path.replace(/\{(\w+)\}/g, (_, field) => [text(input[field]), delete input[field]][0]);
        const query = Object.entries(input).filter(([, value]) => value !== null).map(([field, value]) =>
          `${field}=${text(value)}`
        ).join("&");
        const reply = await (method === "get" ? send(`GET ${filled}?${query}`) : send(`POST ${filled}`, input));
        assert.ok(
          reply.status < 500 && reply.ok === (reply.status === 200),
          `${path} ${JSON.stringify([input, reply.error])}`,
        );
      }
    }
  }
  assert.equal(repo.fmg("events audit").valid, true);
});

scenario("the OpenAPI document has every MCP tool, and each of its references", async (sandbox) => {
  const document = await (await serve(sandbox.repo())).send("GET /openapi.json");
  const ids = Object.values(document.paths).flatMap(Object.values).map(({ operationId }) => operationId);
  assert.deepEqual([AGENT_OPERATIONS.filter(({ name }) => !ids.includes(name)), new Set(ids).size], [[], ids.length]);
  for (const [, path] of JSON.stringify(document).matchAll(/"\$ref":"#\/([^"]+)"/g)) {
    assert.ok(path.split("/").reduce((part, key) => part?.[key], document), path);
  }
  const { required, properties } = document.paths["/v1/intents"].post.requestBody.content["application/json"].schema;
  assert.deepEqual([required, properties.summary.maxLength], [["agent_id", "task", "summary"], 16_384]);
});

scenario("only the sign-in approves, and only the text that it names", async (sandbox) => {
  sandbox.env.FORGE_LLM_PROVIDER = "stub";
  const repo = sandbox.repo(), { id, awaiting: { sha256, path } } = repo.fmg("run", "A notes API");
  const { call, refuses, send, key, token } = await serveDashboard(repo), operator = { Authorization: `Bearer ${key}` };
  const approve = `POST /v1/features/${id}/approve`;
  for (const verb of ["approve", "reject", "resume", "cancel"]) {
    await refuses(403, "FORBIDDEN", `POST /v1/features/${id}/${verb}`, { sha256 });
  }
  await (await serve(repo, "daemon --bind 127.0.0.1:0 --no-auth")).refuses(
    403,
    "FORBIDDEN",
    approve,
    { sha256 },
    operator,
  );
  await refuses(401, "UNAUTHORIZED", "POST /ui/sign-in", { secret: token });
  await refuses(403, "FORBIDDEN", "GET /ui/views/pipeline");
  assert.doesNotMatch((await send("GET /pipeline")).text, new RegExp(`notes|${key}`, "i"));
  assert.deepEqual(
    fs.globSync(`${repo.path}/.git/fmg/*`).filter((file) =>
      fs.statSync(file).isFile() && fs.readFileSync(file).includes(key)
    ),
    [],
  );

  await refuses(400, "INVALID_INPUT", approve, {}, operator);
  fs.appendFileSync(path, "\nOne more wish.\n");
  await refuses(409, "STATE_RACE", approve, { sha256 }, operator);
  const [spec] = (await call(`GET /v1/features/${id}`)).artifacts;
  assert.equal((await call(approve, { sha256: spec.sha256 }, operator)).approval.sha256, spec.sha256);
  const asWorker = repo.exec(FMG, ["--json", "ui", "--port", "0", "--no-open"], { env: { FMG_WORKER: "1" } });
  assert.equal(JSON.parse(asWorker.stdout).error.code, "FORBIDDEN");
});

scenario("the browser is given a code that works once, and a missing browser is only said", async (sandbox) => {
  const repo = sandbox.repo(), lonely = await serve(repo, "ui --port 0");
  await eventually(() => /No browser was opened: there is no ".*open" to start/.test(lonely.output.stderr));
  await lonely.call("GET /v1/status");

  sandbox.env.BROWSER = `${sandbox.path}/browser`;
  fs.writeFileSync(sandbox.env.BROWSER, `#!/bin/sh\necho "$1" > "$0.link"\n`, { mode: 0o755 });
  const { call, refuses, key, origin } = await serve(repo, "ui --port 0"), file = `${sandbox.env.BROWSER}.link`;
  const [address, secret] = (await eventually(() => fs.existsSync(file) && fs.readFileSync(file, "utf8"))).trim().split(
    "/#key=",
  );
  assert.deepEqual([address, secret === key], [origin, false]);
  assert.deepEqual(await call("POST /ui/sign-in", { secret }), { key });
  await refuses(401, "UNAUTHORIZED", "POST /ui/sign-in", { secret });
});

scenario("a conflict shows only code that Git would commit", async (sandbox) => {
  const repo = checkedRepo(sandbox, { ".gitignore": ".env\n", "pay.py": "def pay():\n    return 1\n" }),
    { call } = await serve(repo);
  sandbox.folder(".").write({ "outside.txt": "private" });
  const files = ["pay.py", ".env", "link", "folder/outside.txt", "../outside.txt", `${sandbox.path}/outside.txt`];
  const [ana] = [["ana", "replace"], ["ben", "extend"]].map(([name, operation]) =>
    new Worker(repo, name, files.map((file) => `file:${file}=${operation}`))
  );
  ana.write({ ".env": "private", "pay.py": "def pay():\n    return 2\n" });
  fs.symlinkSync("../outside.txt", `${ana.path}/link`);
  fs.symlinkSync("..", `${ana.path}/folder`);
  const shown = await Promise.all(ana.high.map(({ id }) => call(`GET /v1/conflicts/${id}`)));
  assert.equal(shown.length, files.length);
  assert.deepEqual(
    shown.flatMap(({ sides }) => sides).filter(({ code }) => code).map((
      { name, code },
    ) => [name, code.lines.map(({ kind }) => kind).join()]).sort(),
    [["ana", "same,removed,added"], ["ben", "same,same"]],
  );
});

scenario("a bad address and a taken port are refused in words", async (sandbox) => {
  const repo = sandbox.repo(), { port } = await serve(repo);
  for (const bind of ["0.0.0.0:0", "[::]:0", "shop.example:80"]) repo.refuses("REFUSED_BIND", `daemon --bind ${bind}`);
  for (const line of ["daemon --bind 47811", "daemon --bind 127.0.0.1:70000", "ui --port many"]) {
    repo.refuses("INVALID_INPUT", line);
  }
  assert.match(repo.refuses("REFUSED_BIND", `daemon --bind 127.0.0.1:${port}`), /in use/);
  assert.match(repo.refuses("REFUSED_BIND", `ui --port ${port}`), /in use/);
  sandbox.folder("plain").refuses("NOT_A_REPOSITORY", "daemon --bind 127.0.0.1:0");
});

scenario("a held ledger stops neither the health check nor, once it is free, a request", async (sandbox) => {
  const repo = sandbox.repo(), { call, refuses } = await serve(repo), db = new DatabaseSync(repo.ledger);
  db.exec("BEGIN EXCLUSIVE");
  const waiting = call("POST /v1/agents/register", { name: "ana" });
  await refuses(503, "NOT_READY", "GET /readyz");
  assert.equal((await call("GET /healthz")).status, "alive");
  db.close();
  assert.equal((await waiting).name, "ana");
  assert.match(repo.refuses("LEDGER_IN_USE", "ledger reset --yes"), /\d/);
  fs.rmSync(repo.ledger);
  await refuses(503, "NOT_READY", "GET /readyz");
  assert.equal(fs.existsSync(repo.ledger), false);
});

scenario("a signal lets a running check finish, and a second one kills it", async (sandbox) => {
  const repo = sandbox.repo(), gate = sandbox.folder("gate");
  repo.fmg(
    "checks set test -- sh -c",
    `touch ${gate.path}/started; until test -e ${gate.path}/open; do sleep 0.05; done`,
  );
  const changeset = new Worker(repo, "ana", []).publish();
  for (const isPatient of [false, true]) {
    const server = await serve(repo),
      stream = await server.stream(),
      reply = server.send(`POST /v1/changesets/${changeset}/validate`);
    await eventually(() => fs.existsSync(`${gate.path}/started`));
    process.kill(server.child.pid, "SIGTERM");
    await stream.ended;
    if (isPatient) gate.write({ open: "" });
    else process.kill(server.child.pid, "SIGINT");
    assert.deepEqual([(await reply).data?.passed === true, (await server.done).code], [isPatient, isPatient ? 0 : 1]);
    gate.write({ started: null });
  }
});

scenario("fmg request adds the token, and sends it nowhere else", async (sandbox) => {
  const repo = sandbox.repo(), { origin, child, done } = await serve(repo), seen = [];
  const mock = http.createServer((request, response) => {
    seen.push(request.url);
    response.writeHead(302, { location: "/elsewhere" }).end();
  });
  await new Promise((resolve) => mock.listen(0, "127.0.0.1", resolve));
  sandbox.onRemove(() => mock.close());
  const other = `http://127.0.0.1:${mock.address().port}`,
    request = async (...args) => JSON.parse((await repo.start("--json request", ...args).done).stdout);
  Object.assign(sandbox.env, { FOREMERGE_URL: origin, HTTP_PROXY: other, http_proxy: other, ALL_PROXY: other });
  assert.equal((await request("post", "/v1/agents/register", "--body", '{"name":"ana"}')).data.name, "ana");
  assert.match(repo.run("request GET /v1/agents").stdout, /"name": "ana"/);
  repo.refuses("NOT_FOUND", "request get /v1/intents/int_0000");
  for (
    const line of [
      "get /v1/status --url http://shop.example",
      `get ${other}/v1/status`,
      `get ${other.slice(5)}/v1`,
      "put /v1/status",
    ]
  ) {
    repo.refuses("INVALID_INPUT", `request ${line}`);
  }
  assert.deepEqual(seen, []);
  assert.equal((await request("get", "/v1/status", "--url", other)).error.code, "API_ERROR");
  assert.deepEqual(seen, ["/v1/status"]);
  child.kill();
  await done;
  assert.match(repo.refuses("API_ERROR", "request get /v1/status"), /fmg daemon/);
});
