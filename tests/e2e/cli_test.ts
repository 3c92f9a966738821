import assert from "node:assert/strict";
import fs from "node:fs";
import { GROUPS } from "../../cli/commands.ts";
import { buildProgram } from "../../cli/program.ts";
import { eventually, FMG, ROOT, scenario } from "../harness.ts";
import { checkedRepo, clash } from "../work.ts";

const anonymous = (text) => text.replace(/\b([a-z]{3})_[0-9a-f]{8}\b/g, "$1_").replace(/\d+ s ago/g, "just now");

scenario("a finding names both agents and the next step, and exits 0", (sandbox) => {
  const repo = sandbox.repo();
  for (const name of ["ana", "ben"]) repo.fmg(`agent register --name ${name}`);
  repo.fmg("intent publish --agent ana --task t --summary Stripe --scope symbol:PaymentService=replace");
  const { stdout, code } = repo.run(
    "intent publish --agent ben --task pay --summary PayPal --scope symbol:PaymentService=extend",
  );
  assert.equal(code, 0);
  assert.equal(
    anonymous(stdout),
    `Published int_: PayPal
  status  INTENT
  task    pay
  scopes  symbol:PaymentService=extend

HIGH  cfl_  FM-C001
  ana will replace symbol:PaymentService, while ben will extend symbol:PaymentService.
  Agree on a stable \`PaymentProvider\` contract that both changes can build on, or let ben's intent depend on ana's. This is a heuristic; the design is yours.
  Next: neither side can be accepted until one runs "fmg intent amend", or you agree and run
        fmg conflicts resolve cfl_ --resolution "WHAT" --rationale "WHY"

RELATED WORK  AGENT  STATUS  SUMMARY
int_  ana    INTENT  Stripe
`,
  );
  assert.ok(repo.exec(FMG, ["status"], { env: { FORCE_COLOR: "1" } }).stdout.includes("\x1b[31mHIGH\x1b[0m"));
});

scenario("every read has a form for people, in which agents' text stays text", (sandbox) => {
  const repo = checkedRepo(sandbox),
    { ana, conflict } = clash(repo),
    evil = "x'); DROP TABLE agents;--\x1b]0;title\x07\x9b2J\nHIGH forged";
  const { intent } = repo.fmg(
    "work begin --name",
    "eve\x1b[2J",
    "--summary",
    evil,
    "--scope",
    "symbol:PaymentService=remove",
  );
  assert.equal(intent.summary, evil);
  repo.fmg("coordinate send --from ben --to ana --message", evil);
  repo.fmg("checks set loud -- sh -c", "printf '\\033]0;title\\007line\\n'; false");
  const changeset = ana.publish();
  for (
    const line of [
      ...[`changeset validate ${changeset}`, `changeset attempts ${changeset}`, `changeset show ${changeset}`],
      ...[
        "status",
        "agent list",
        "work query",
        `intent show ${intent.id}`,
        "conflicts list",
        `conflicts detections ${conflict}`,
      ],
      ...[
        "coordinate inbox ana",
        "events list",
        "work watch --once",
        "graph",
        "doctor",
        "config show",
        "checks list",
        "ledger reset",
      ],
    ]
  ) {
    const { stdout, stderr } = repo.run(line);
    assert.ok(stdout.length > 20 && stderr === "", `${line}: ${stderr}`);
    assert.doesNotMatch(stdout, /[^\n\P{Cc}]|^\s*HIGH forged|undefined|\[object/mu, line);
  }
  assert.doesNotMatch(repo.run("intent show", "\x1b[2J").stderr, /[^\n\P{Cc}]/u);
  assert.equal(repo.run(`assess list --intent ${ana.intent}`).stdout, "No results.\n");
});

scenario("ids can be cut short as long as they are unique, and lists for scripts are complete", async (sandbox) => {
  const repo = sandbox.repo();
  repo.fmg("init");
  const server = await repo.mcp(), ids = [];
  for (let n = 0; n < 60; n++) ids.push((await server.call("register_agent", { name: "twin" })).id);
  assert.deepEqual(repo.fmg("agent list").map(({ id }) => id), ids);
  for (const given of [ids[0].slice(0, 14), ids[0].slice(4, 14), ids[0].toUpperCase()]) {
    assert.equal(repo.fmg(`intent publish --task t --summary s --agent ${given}`).intent.agent_id, ids[0]);
  }
  const shared = ids.find((id, index) => ids.slice(0, index).some((other) => other[4] === id[4])).slice(0, 5);
  for (const given of [shared, "twin"]) {
    assert.match(repo.refuses("INVALID_INPUT", `coordinate inbox ${given}`), /more than one/i);
  }
  for (const given of ["agt_", "%", "int_0"]) repo.refuses("NOT_FOUND", `coordinate inbox ${given}`);
  const { agents, totals } = repo.fmg("status");
  assert.deepEqual([agents.length, totals.agents], [25, 60]);
  assert.equal(repo.fmg("agent register --name solo --no-worktree").worktree, null);
  assert.match([1, 2].map(() => repo.fmg("agent register --name again"))[1].warnings[0], /already registered/);
});

scenario("usage errors are plain text with exit code 2, and a closed pipe is no error", (sandbox) => {
  const repo = sandbox.repo();
  for (
    const [line, why] of [["stats", /status/], ["agent register", /--name/], [
      "work query --limit many",
      /whole number/,
    ], ["status --nope", /--nope/]]
  ) {
    const { code, stdout, stderr } = repo.run(`--json ${line}`);
    assert.deepEqual([code, stdout], [2, ""]);
    assert.match(stderr, why);
  }
  for (const line of ["", "--help", "help work begin", "--version", "init --help"]) {
    assert.equal(repo.run(line).code, 0);
  }
  assert.equal(fs.existsSync(`${repo.path}/.git/fmg`), false);
  assert.deepEqual(repo.exec("sh", ["-c", `(sleep 0.1; ${FMG} status; echo $? >&2) | true`]).stderr, "0\n");
});

Deno.test("every command has examples, and each example of fmg parses", async () => {
  const commands = new Set(
    (await Promise.all(Object.values(GROUPS).map(({ load }) => load()))).flatMap((group) => group.commands),
  );
  for (const { name, examples } of commands) {
    assert.ok(examples.length > 0, name);
    for (const example of examples.filter((example) => example.startsWith("fmg "))) {
      const args = example.replace(/ [<>|] .*/, "").match(/"[^"]*"|'[^']*'|\S+/g).slice(1).map((arg) =>
        arg.replace(/^(["'])(.*)\1$/, "$2")
      );
      let ran;
      await (await buildProgram([name.split(" ")[0]], (command) => Promise.resolve(ran = command.name))).parseAsync(
        args,
        { from: "user" },
      );
      assert.equal(ran, name, example);
    }
  }
});

scenario("watch prints one envelope per event, as other processes write them", async (sandbox) => {
  const repo = sandbox.repo();
  repo.fmg("agent register --name ana");
  const watcher = repo.start("--json work watch --after-seq 1 --interval-ms 100");
  repo.fmg("agent register --name ben");
  const { data } = JSON.parse(await eventually(() => watcher.output.stdout));
  assert.deepEqual([data.seq, data.payload.name], [2, "ben"]);
});

scenario("bash completes commands and flags", (sandbox) => {
  sandbox.allow("bash", "cut");
  const complete = (...words) =>
    sandbox.folder("plain").exec("bash", [
      "-c",
      `eval "$($0 completions bash)"; COMP_WORDS=("$0" "$@"); COMP_CWORD=$#; _fmg "$0" "\${!#}"; echo "\${COMPREPLY[*]}"`,
      FMG,
      ...words,
    ]).stdout.trim();
  assert.deepEqual([complete("chang"), complete("work", "f"), complete("work", "claim", "--le")], [
    "changeset",
    "finish",
    "--lease-seconds",
  ]);
  assert.equal(complete("--cwd", ""), "");
});

for (
  const [runtime, program, start] of [["the binary", FMG, []], ["Deno", Deno.execPath(), [
    "run",
    "-A",
    "--no-check",
    `${ROOT}/main.ts`,
  ]]]
) {
  scenario(
    `the demo gets both agents accepted under ${runtime}, with only Git on PATH, and leaves nothing`,
    (sandbox) => {
      for (const tool of fs.readdirSync(sandbox.env.PATH)) if (tool !== "git") fs.rmSync(`${sandbox.env.PATH}/${tool}`);
      const env = { DENO_DIR: process.env.DENO_DIR ?? `${process.env.HOME}/.cache/deno` };
      const { stdout, stderr } = sandbox.folder("plain").exec(program, [...start, "--json", "demo"], { env });
      const { accepted_refs, steps } = JSON.parse(stdout || stderr).data ?? assert.fail(stdout);
      assert.equal(accepted_refs.length, 2);
      assert.match(steps.map(({ output }) => output).join(""), /HIGH[^]*BLOCKING_CONFLICT[^]*ACCEPTED, VERIFIED/);
      assert.deepEqual(fs.readdirSync(sandbox.env.TMPDIR), []);
    },
  );
}
