import assert from "node:assert/strict";
import { nameFor } from "../../core/pipeline/create_feature.ts";
import { scenario } from "../harness.ts";
import { approvedInClient, built } from "../pipeline/agent.ts";
import { checkedRepo, clash, Worker } from "../work.ts";

scenario("in its worktree, an agent needs no ids, and hears nothing of a conflict that has closed", (sandbox) => {
  const repo = checkedRepo(sandbox), { ana, ben, conflict } = clash(repo);
  assert.match(repo.run("conflicts list").stdout, /^HIGH[^]*MEDIUM/);
  assert.equal(ben.fmg("work release").claims[0].intent_id, ben.intent);
  ben.fmg("intent amend --scope file:paypal.ts=add");
  assert.equal(ben.fmg("work claim --scope file:paypal.ts").claims[0].agent_id, ben.agent);
  ben.refuses("INVALID_INPUT", `work discard ${ana.intent} --reason mine`);

  const { notices } = ana.fmg("changeset publish --summary Stripe");
  const told = notices.filter(({ conflict_id }) => conflict_id === conflict).map(({ message }) => message);
  assert.equal(told.length, 1);
  assert.match(told[0], /is closed/);
  assert.ok(ana.inbox.some((message) => message.startsWith("HIGH conflict")));
});

scenario("the status ties a ChangeSet to its work, and forgets an agent whose worktree has gone", (sandbox) => {
  const repo = checkedRepo(sandbox), changeset = new Worker(repo, "ana", []).accepted();
  assert.match(repo.run("status").stdout, new RegExp(`ana +ACCEPTED +${changeset.slice(0, 12)}[^]*"fmg land"`));
  repo.fmg("land");
  assert.match(repo.run("status").stdout, /ana/);
  repo.fmg("worktree prune");
  assert.equal(repo.run("status").stdout, "1 intent committed.\n");
});

scenario("landed work holds no claim for another to overlap", (sandbox) => {
  const repo = checkedRepo(sandbox),
    [ana, ben] = ["ana", "ben"].map((name) => new Worker(repo, name, ["api:/cart=extend"]));
  const kinds = () => ben.conflicts.map(({ kind }) => kind).sort();
  assert.deepEqual(kinds(), ["overlapping_claim", "shared_contract"]);
  ana.accepted();
  repo.fmg("land");
  assert.deepEqual(kinds(), ["shared_contract"]);
});

scenario("a quoted command and a missing first word are each told what to type", (sandbox) => {
  const repo = sandbox.repo();
  assert.match(repo.refuses("INVALID_INPUT", "checks set test --", "npm test"), /Leave the quotes out/);
  repo.fmg("checks set test --", "./my scripts/test.sh");
  const { code, stderr } = repo.run("finish");
  assert.deepEqual([code, stderr.includes('"fmg work finish"')], [2, true]);
});

scenario("a Rust symbol is found under its crate's name, and under no other's", (sandbox) => {
  const repo = sandbox.repo({ "Cargo.toml": '[package]\nname = "my-shop"\n', "src/lib.rs": "pub fn total() {}\n" });
  const ana = new Worker(repo, "ana", ["symbol:total=rename"]);
  assert.deepEqual(new Worker(repo, "cy", ["symbol:other::total=modify"]).high, []);
  assert.match(new Worker(repo, "ben", ["symbol:my_shop::total=modify"]).high[0].suggestion, /new name/);
  assert.equal(ana.high.length, 1);
});

scenario("doctor does not call a project ready that can accept no work", (sandbox) => {
  const repo = sandbox.repo();
  assert.match(repo.run("init").stdout, /no check to propose/);
  assert.match(repo.run("doctor").stdout, /not to accept work[^]*--register-checks/);
});

scenario("a stand-in reviews as a reviewer, and is shown the code and not the lock file", async (sandbox) => {
  const lock = { "package-lock.json": "locked\n".repeat(20_000), "api/Cargo.lock": "locked\n" };
  const { repo, agent } = await approvedInClient(sandbox, { T001: { ...built("T001", "AC-001"), ...lock } }, {
    ".sdd/constitution.md": "# Constitution\n\nVersion: 1.0.0\n\n## Principles\n\n### P1: Small\n\nKeep it so.\n",
  });
  await agent.accept(await agent.next({ feature: "1" }), "# Plan\n\n## Constitution\n\n- P1: complies. It is small.");
  await agent.until("reached", { until: "code" });
  const { role, parts, instructions, step } = await agent.next({});
  assert.deepEqual([role, parts], ["architect", 1]);
  assert.match(instructions, /You are the reviewer[^]*package-lock\.json[^]*\+test -f T001/);
  assert.doesNotMatch(instructions, /You are the architect|\+locked/);
  const shown = repo.run("step next").stdout;
  assert.ok(shown.endsWith(`Next: pipe the whole json into: fmg step submit ${step} --from -\n`));
  assert.doesNotMatch(shown, /submit_step/);
});

Deno.test("a long idea is named by its telling words", () => {
  const name = (idea) => nameFor(idea, "sequential", "", []);
  assert.equal(name("A REST API for private notes, with JWT"), "001-rest-api-private-notes-jwt");
  assert.equal(name("Sign in"), "001-sign-in");
  assert.equal(name("to a to a to a"), "001-to-a-to-a-to");
});

scenario("init takes over the checks that were registered with Foremerge, and leaves its file alone", (sandbox) => {
  const checks = { unit: { command: ["make", "test"], timeout_seconds: 900 } };
  const file = JSON.stringify({ version: 1, checks, acceptance_policy: "strict", verify_symbol_scopes: false });
  const repo = sandbox.repo({ "go.mod": "module shop\n" }).write({ ".git/foremerge/checks.json": file });
  assert.deepEqual(repo.fmg("init").proposed_checks, [{ name: "unit", ...checks.unit }]);
  assert.deepEqual(repo.fmg("checks list").registry.checks, {});
  repo.fmg("init --register-checks");
  assert.deepEqual([repo.fmg("checks list").registry.checks, repo.read(".git/foremerge/checks.json")], [checks, file]);
});

scenario("a source file of over a megabyte is read, and one past the limit is owned up to", (sandbox) => {
  const source = (name, bytes) => `export function ${name}() {}\n`.padEnd(bytes, "/");
  const repo = sandbox.repo({
    "big.ts": source("flow", 1_200_000),
    "huge.ts": source("bundled", 2_200_000),
    "use.ts": 'import { flow } from "./big";\nexport const used = () => flow();\nexport function bundled() {}\n',
  });
  const { dependents, complete, warnings } = repo.fmg("symbols impact flow");
  assert.deepEqual([dependents.map(({ name }) => name), complete, warnings], [["used"], true, undefined]);
  const partial = repo.fmg("symbols impact bundled");
  assert.deepEqual([partial.complete, partial.warnings], [false, [
    "Files that hold the name are too large to read: huge.ts.",
  ]]);
  assert.match(
    repo.write({ "use.ts": null }).refuses("NOT_FOUND", "symbols refs bundled"),
    /too large to read: huge.ts/,
  );
});
