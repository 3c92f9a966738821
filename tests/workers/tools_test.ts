import assert from "node:assert/strict";
import fs from "node:fs";
import { join } from "node:path";
import * as fc from "fast-check";
import { scenario } from "../harness.ts";
import { filesHolding, KEY, rig } from "./rig.ts";
import { call } from "./scripted_server.ts";

/** Makes the calls in one step, and gives the rig with their `results`. */
async function use(sandbox, calls, { files, role, prepare } = {}) {
  const made = await rig(sandbox, [{ calls: calls.map(([name, input]) => ({ name, input })) }, "Done."], { files });
  prepare?.(made);
  const { text, message } = await made.run({ role });
  assert.equal(text, "Done.", message);
  return { ...made, results: made.requests[1].results };
}

scenario("the model reads, lists, searches and looks up symbols", async (sandbox) => {
  const files = {
    ".gitignore": "ignored.ts\n",
    ".env": "TOTAL=secret\n",
    "src/cart.ts": "export function total() {}\n",
    "src/[id].ts": 'import { total } from "./cart.ts";\ntotal();\n',
    "notes.txt": "\uFEFFone\ntwo\nthree\n",
    "logo.png": "\0total",
  };
  const { results } = await use(sandbox, [
    ["read_file", { path: "notes.txt", offset: null }],
    ["read_file", { path: "notes.txt", offset: 2, limit: 1 }],
    ["list_files", { glob: "*.ts" }],
    ["search", { pattern: "total(\\(|=)", ignore_case: true }],
    ["search", { pattern: "--help", path: "src" }],
    ["symbols", { action: "refs", query: "total" }],
    ["read_file", { path: ".env" }],
    ["read_file", { path: "logo.png" }],
    ["read_file", { path: "src" }],
    ["search", { pattern: "(" }],
  ], { files, prepare: ({ worktree }) => worktree.write({ "ignored.ts": "total()", "new.ts": "total()\n" }) });
  assert.deepEqual(results.slice(0, 5), [
    "one\ntwo\nthree\n",
    "two\n[The file has 3 lines. Read on with offset 3.]",
    "new.ts\nsrc/[id].ts\nsrc/cart.ts",
    "new.ts:1:total()\nsrc/[id].ts:2:total();\nsrc/cart.ts:1:export function total() {}",
    "Nothing was found.",
  ]);
  assert.ok(JSON.parse(results[5]).references.some(({ file, line }) => file === "src/[id].ts" && line === 2));
  [/secret-file/, /not a text file/, /not a file/, /Unmatched|paren/].forEach((why, at) =>
    assert.match(results[6 + at], why)
  );
});

scenario("edits keep line ends, marks, modes and foreign bytes, and refuse what is ambiguous", async (sandbox) => {
  const files = {
    "dos.txt": "\uFEFFa\r\nb\r\nc\r\n",
    "old.txt": Buffer.from("caf\xe9 x x\n", "latin1"),
    "run": "a\r\n",
  };
  const { worktree, results } = await use(sandbox, [
    ["edit_file", { path: "dos.txt", old_text: "a\nb", new_text: "$& ñ\n$1" }],
    ["edit_file", { path: "old.txt", old_text: "x", new_text: "y" }],
    ["edit_file", { path: "old.txt", old_text: "z", new_text: "y" }],
    ["edit_file", { path: "old.txt", old_text: "x", new_text: "y", replace_all: true }],
    ["write_file", { path: "run", content: "b\n" }],
    ["write_file", { path: "a/b/empty", content: "" }],
    ["write_file", { path: "gone", content: "" }],
    ["delete_file", { path: "gone" }],
    ["write_file", { path: "no-content" }],
  ], { files, prepare: ({ worktree }) => fs.chmodSync(join(worktree.path, "run"), 0o755) });
  assert.equal(worktree.read("dos.txt"), "\uFEFF$& ñ\r\n$1\r\nc\r\n");
  assert.equal(fs.readFileSync(join(worktree.path, "old.txt"), "latin1"), "caf\xe9 y y\n");
  assert.deepEqual([worktree.read("run"), fs.statSync(join(worktree.path, "run")).mode & 0o777], ["b\r\n", 0o755]);
  assert.equal(worktree.git("ls-files", "-o"), "a/b/empty");
  assert.match(results[1], /2 times/);
  assert.match(results[2], /is not in/);
  assert.match(results[8], /"content" is required/);
});

scenario("a file is replaced whole and never written in place, and a link to it stays a link", async (sandbox) => {
  const { worktree } = await use(sandbox, [
    ["write_file", { path: "link", content: "new\n" }],
    ["edit_file", { path: "b.txt", old_text: "old", new_text: "new" }],
  ], {
    files: { "a.txt": "old\n", "b.txt": "old\n" },
    prepare({ worktree: { path } }) {
      fs.symlinkSync("a.txt", join(path, "link"));
      // A second name for each file's bytes shows whether a write that failed half way could have damaged them.
      for (const name of ["a", "b"]) fs.linkSync(join(path, `${name}.txt`), join(path, `${name}.before`));
    },
  });
  assert.deepEqual(["a.txt", "b.txt", "a.before", "b.before"].map((name) => worktree.read(name)), [
    "new\n",
    "new\n",
    "old\n",
    "old\n",
  ]);
  assert.equal(fs.readlinkSync(join(worktree.path, "link")), "a.txt");
});

scenario("no path leads a file tool out of the worktree, or into Git's files", async (sandbox) => {
  const outside = sandbox.folder("outside").write({ "secret": "not yours\n", "deep/secret": "not yours\n" });
  const name = fc.constantFrom(
    "..",
    ".",
    "out",
    "file",
    "nowhere",
    "loop",
    "src",
    "secret",
    "outside",
    "back",
    ".git",
    "~",
  );
  const path = fc.tuple(fc.constantFrom("", "", `${sandbox.path}/`), fc.array(name, { minLength: 1, maxLength: 4 }));
  const paths = [
    ...["../outside/secret", "out/secret", "out/../secret", "out/back", "file", "nowhere", "nowhere/x", ".git", ".GIT"],
    ...(await fc.sample(path, { seed: 6, numRuns: 40 })).map(([start, names]) => start + names.join("/")),
  ];
  const calls = paths.flatMap((path) => [
    ["read_file", { path }],
    ["search", { pattern: "yours", path }],
    ["write_file", { path, content: "mine\n" }],
  ]);
  const before = () =>
    fs.readdirSync(sandbox.path, { recursive: true }).filter((path) => !/^(task|repo)\b/.test(path)).sort();
  let listing;
  const { repo, worktree, results } = await use(sandbox, [["delete_file", { path: "out/back" }], ...calls], {
    prepare({ worktree }) {
      const links = { out: "../outside/deep", file: "../outside/secret", nowhere: "../outside/new", loop: "loop" };
      for (const [link, target] of Object.entries(links)) fs.symlinkSync(target, join(worktree.path, link));
      fs.symlinkSync(join(worktree.path, "README.md"), join(outside.path, "deep/back"));
      listing = before();
    },
  });
  assert.deepEqual(results.filter((text) => text.includes("not yours")), []);
  assert.deepEqual([before(), outside.read("secret"), outside.read("deep/secret")], [
    listing,
    "not yours\n",
    "not yours\n",
  ]);
  assert.match(worktree.read(".git"), /^gitdir: /);
  assert.equal(repo.git("status", "--porcelain"), "");
});

scenario("a role is offered only its tools, and is refused any other", async (sandbox) => {
  const calls = [["shell", { command: "touch made" }], ["constructor", {}]];
  const { worktree, requests, results, activity } = await use(sandbox, calls, { role: { tools: ["read", "edit"] } });
  assert.deepEqual(requests[0].tools, ["read_file", "write_file", "edit_file", "delete_file", "list_files"]);
  assert.match(results[0], /has no tool "shell"/);
  assert.deepEqual(activity(), ["denied shell role-tools", "denied constructor role-tools"]);
  assert.equal(worktree.git("status", "--porcelain"), "");
});

scenario(
  "the shell's output is bounded, its time is limited, and a key is hidden wherever it turns up",
  async (sandbox) => {
    sandbox.allow("head");
    const { repo, requests, results } = await use(sandbox, [
      ["shell", { command: "yes | head -c 5000000; echo last; exit 3" }],
      ["shell", { command: "sleep 100", timeout_seconds: 1 }],
      ["read_file", { path: "notes" }],
      ["shell", { command: `true ${KEY}` }],
    ], { prepare: ({ worktree }) => worktree.write({ notes: `it is ${KEY}` }) });
    assert.ok(/^Exit code: 3\n[^]*last\n$/.test(results[0]) && results[0].length < 20_000);
    assert.match(results[1], /timed out after 1 s/);
    assert.deepEqual([requests[0].text.includes(KEY), results[2]], [false, "it is [redacted]"]);
    assert.deepEqual(filesHolding(repo.path, KEY), []);
  },
);

scenario("checks, set-up commands and Git's hooks get no provider's key", (sandbox) => {
  const repo = sandbox.repo(), log = join(sandbox.path, "seen");
  Object.assign(sandbox.env, { ANTHROPIC_API_KEY: KEY, OPENAI_API_KEY: KEY, OTHER: "kept" });
  const report = (who) => `echo "${who} [$ANTHROPIC_API_KEY$OPENAI_API_KEY] $OTHER" >> ${log}`;
  fs.writeFileSync(join(repo.path, ".git/hooks/reference-transaction"), `#!/bin/sh\n${report("hook")}\n`, {
    mode: 0o755,
  });
  repo.fmg("config set worktrees.setup", JSON.stringify(["sh", "-c", report("setup")]));
  repo.fmg("worktree create --branch one --path ../one");
  assert.deepEqual([...new Set(fs.readFileSync(log, "utf8").trim().split("\n"))].sort(), [
    "hook [] kept",
    "setup [] kept",
  ]);
});

scenario("the prompt only grows at its end, is marked for the cache, and keeps signed reasoning", async (sandbox) => {
  const step = { reasoning: "Hm.", text: "Reading.", ...call("read_file", { path: "README.md" }) };
  const { requests, run } = await rig(sandbox, [step, step, "Done."]);
  assert.equal((await run()).text, "Done.");
  const unmarked = (value) => JSON.stringify(value, (key, field) => key === "cache_control" ? undefined : field);
  const [, second, third] = requests.map(({ body }) => body);
  assert.equal(unmarked(third.messages.slice(0, 3)), unmarked(second.messages));
  const marks = [third.system, ...third.messages.map(({ content }) => content)].map((parts) =>
    !!parts.at(-1).cache_control
  );
  assert.deepEqual(marks, [true, false, false, true, false, true]);
  assert.deepEqual(third.messages[1].content[0], { type: "thinking", thinking: "Hm.", signature: "signed" });
});

scenario(
  "a long job stays within the context, and within a smaller one that the server insists on",
  async (sandbox) => {
    const files = Object.fromEntries(Array.from({ length: 12 }, (_, n) => [`f${n}`, `file ${n} ñ\n`.repeat(2000)]));
    let next = 0;
    const { requests, run } = await rig(sandbox, ({ text }) => {
      if (next > 8 && text.length > 9000) {
        return { status: 400, message: "the input length exceeds the context length" };
      }
      return next < 12 ? call("read_file", { path: `f${next++}` }) : "Done.";
    }, { provider: "ollama", files, config: { "llm.context_tokens": 8000 } });
    const { text, message } = await run({ prompt: "Read them all." });
    assert.equal(text, "Done.", message);
    for (const { text, body } of requests) {
      assert.ok(Buffer.byteLength(text) < 6000 * 3 && text.includes("Read them all."));
      assert.deepEqual(body.options, { num_ctx: 8000, num_predict: 2000 });
    }
    assert.match(requests.at(-1).text, /read_file f0\b.*file 11 ñ/);
    assert.match((await run({ prompt: "word ".repeat(8000) })).message, /does not fit its context/);
  },
);

scenario("Ollama's lines are read however they are split, and a prompt that it cut is not trusted", async (sandbox) => {
  const lines = (...events) => ({ status: 200, body: events.map((event) => JSON.stringify(event)).join("\r\n") });
  const { requests, run } = await rig(sandbox, [
    call("read_file", { path: "README.md" }),
    lines({ message: { content: "Guess." }, done: true, prompt_eval_count: 32_768 }),
    lines({ message: { thinking: "Hm." } }, { message: { content: "ñ".repeat(200_000) } }, { done: true }),
  ], { provider: "ollama", files: { "README.md": "shop\n".repeat(3000) } });
  assert.equal((await run()).text, "ñ".repeat(200_000));
  assert.ok(requests[2].text.length < requests[1].text.length * 0.8);
});
