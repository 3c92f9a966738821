import assert from "node:assert/strict";
import fs from "node:fs";
import { join } from "node:path";
import { eventually, scenario } from "../harness.ts";
import { Worker } from "../work.ts";
import { clashAcross, Hub, installHook, syncAll } from "./team.ts";

/** A clone whose check notes each tree that passes it, and fails where `left` and `right` both exist. */
function checkedClone(hub, name, before = "") {
  const clone = hub.clone(name), log = join(hub.sandbox.path, "verified");
  clone.fmg(
    "checks set test -- sh -c",
    `${before} test ! -e left -o ! -e right && git rev-parse HEAD^{tree} >> ${log}`,
  );
  return clone;
}

const tip = (place) => place.git("rev-parse", "main");

for (const [files, landing] of [[["left", "right"], 1], [["left", "other"], 2]]) {
  scenario(
    `two clones that land ${files.join(" and ")} at once leave only verified trees on the remote`,
    async (sandbox) => {
      const hub = await new Hub(sandbox).serve(), at = (name) => join(sandbox.path, name);
      hub.hook("post-receive", `read old new ref; git rev-parse $new^{tree} >> ${at("received")}`);
      // Neither's check ends until both have begun, so both verify on top of the same commit.
      const meet = (name) =>
        `if [ -e ${at("go")} ]; then touch ${at(`${name}.in`)}; until [ -e ${at("east.in")} -a -e ${
          at("west.in")
        } ]; do sleep 0.02; done; fi;`;
      const clones = ["east", "west"].map((name) => checkedClone(hub, name, meet(name)));
      const workers = clones.map((clone, index) => new Worker(clone, `agent${index}`, []));
      for (const [index, worker] of workers.entries()) worker.accepted({ [files[index]]: "x" });
      fs.writeFileSync(at("go"), ""), fs.writeFileSync(at("verified"), "");
      const reports = (await Promise.all(clones.map((clone) => clone.start("--json land --push").done))).map((
        { stdout },
      ) => JSON.parse(stdout).data);

      const [received, verified] = ["received", "verified"].map((name) =>
        fs.readFileSync(at(name), "utf8").trim().split("\n")
      );
      assert.deepEqual([received.length, received.filter((tree) => !verified.includes(tree))], [landing, []]);
      assert.deepEqual(workers.map(({ status }) => status).sort(), [
        "COMMITTED",
        landing === 2 ? "COMMITTED" : "PROVISIONAL",
      ]);
      assert.ok(reports.some(({ check_runs, to }) => check_runs > 1 && to === tip(hub)));
      for (const clone of clones) {
        assert.deepEqual([clone.fmg("land --push").remote.commit, tip(clone), clone.git("status", "-sb")], [
          tip(hub),
          tip(hub),
          "## main...origin/main",
        ]);
      }
    },
  );
}

scenario("a push that is refused, cut off or killed leaves the branch and the ledger consistent", async (sandbox) => {
  const hub = new Hub(sandbox), east = checkedClone(hub, "east"), ana = new Worker(east, "ana", []), start = tip(hub);
  ana.accepted();
  const isUntouched = () =>
    assert.deepEqual([tip(hub), tip(east), ana.status, east.sql("SELECT * FROM meta WHERE key = 'landing'")], [
      start,
      start,
      "ACCEPTED",
      [],
    ]);
  hub.hook("pre-receive", "echo main is protected; exit 1");
  assert.match(east.refuses("PUSH_REJECTED", "land --push"), /main is protected.*stays accepted/);
  isUntouched();
  hub.hook("pre-receive", null);
  installHook(east, ".git/hooks/pre-push", "echo the linter says no >&2; exit 1");
  assert.match(east.refuses("PUSH_REJECTED", "land --push"), /the linter says no/);
  installHook(east, ".git/hooks/pre-push", `rm ${hub.path}/HEAD; exit 1`);
  for (const why of [/Cannot push/, /cannot be read/]) {
    assert.match(east.refuses("REMOTE_UNAVAILABLE", "land --push"), why);
  }
  hub.write({ HEAD: "ref: refs/heads/main\n" });
  installHook(east, ".git/hooks/pre-push", null);
  east.refuses("NOT_FOUND", "land --push --remote nowhere");
  assert.equal(east.fmg("land --push --dry-run").order.length, 1);
  isUntouched();

  for (const hook of ["pre-receive", "post-receive"]) {
    const reached = join(sandbox.path, hook);
    hub.hook(hook, `touch ${reached}; sleep 20; exit 1`);
    const run = east.start("land --push");
    await eventually(() => fs.existsSync(reached));
    run.child.kill("SIGKILL");
    await run.done;
    hub.hook(hook, null);
    assert.deepEqual([tip(east), ana.status, tip(hub) === start], [start, "ACCEPTED", hook === "pre-receive"]);
  }
  const { already_landed, check_runs } = east.fmg("land --push");
  assert.deepEqual([already_landed.length, check_runs, ana.status, tip(east)], [1, 0, "COMMITTED", tip(hub)]);
  assert.equal(east.git("status", "--porcelain"), "");
});

scenario("commits that only the local branch has are pushed if they pass, and never by force", (sandbox) => {
  const hub = new Hub(sandbox),
    [east, west] = ["east", "west"].map((name) => checkedClone(hub, name)),
    start = tip(hub);
  new Worker(east, "ana", []).accepted();
  east.fmg("land");
  assert.equal(tip(hub), start);
  east.commit({ left: "x", right: "x" });
  const { exit, data } = east.json("land --push");
  assert.deepEqual([exit, data.remote.is_behind, data.target_failure.name, tip(hub)], [1, true, "test", start]);
  east.commit({ right: null });
  assert.deepEqual([east.fmg("land --push").remote.is_behind, tip(hub)], [false, tip(east)]);

  const own = west.commit({ "own.txt": "x" });
  assert.match(west.refuses("TARGET_DIVERGED", "land --push"), /git pull/);
  assert.deepEqual([tip(west), tip(hub)], [own, tip(east)]);
  west.git("branch", "review");
  assert.equal(west.fmg("land --push --into review").remote.commit, hub.git("rev-parse", "review"));
  const unchecked = hub.clone("unchecked");
  unchecked.fmg("checks policy advisory");
  unchecked.refuses("CHECK_FAILED", "land --push");
});

scenario("work that has landed elsewhere must be merged, whether it clashed or was depended on", (sandbox) => {
  const hub = new Hub(sandbox), { east, west, ana, ben } = clashAcross(hub);
  for (const clone of [east, west]) clone.fmg("checks set test -- true");
  const cy = new Worker(west, "cy", [], { flags: `--depends-on ${ana.intent}` });
  west.refuses("UNSATISFIED_DEPENDENCY", `changeset accept ${cy.validated()}`);
  const accept = (changeset) =>
    east.fmg(`changeset accept ${changeset} --allow-high-conflicts --override-reason first`);
  accept(ana.validated());
  syncAll(east, west);
  assert.match(
    west.refuses("UNSATISFIED_DEPENDENCY", `changeset accept ${cy.validated()}`),
    /once "east" has pushed it/,
  );
  const buildOnAna = () => {
    ana.git("push", "-q", "origin", "ana");
    syncAll(east, west);
    cy.git("merge", "-q", "--no-edit", ana.git("rev-parse", "HEAD"));
    cy.accepted(null);
  };
  buildOnAna();
  assert.equal(west.json("land --push").data.waiting.length, 1);
  accept(ana.validated());
  syncAll(east, west);
  assert.equal(cy.status, "PROVISIONAL");
  buildOnAna();

  east.fmg("land --push --strategy squash");
  syncAll(east, west);
  assert.equal(west.fmg(`intent show ${ana.intent}`).intent.status, "COMMITTED");
  assert.match(west.refuses("BLOCKING_CONFLICT", `changeset accept ${ben.validated()}`), /The other side has landed/);
  east.fmg("sync --leave");
  west.fmg("sync");
  assert.equal(west.fmg("land --push").landed.length, 1);
  ben.git("merge", "-q", "--no-edit", "main");
  ben.accepted(null);
  west.fmg("land --push");
  assert.deepEqual(hub.git("ls-tree", "--name-only", "main").split("\n"), [
    "README.md",
    "ana.txt",
    "ben.txt",
    "cy.txt",
  ]);
  west.fmg("sync");
  assert.deepEqual(west.fmg("agent list").map(({ name }) => name), ["ben", "cy"]);
});

scenario("a feature is seen from another clone, and one that landed here is pushed later", (sandbox) => {
  sandbox.env.FORGE_LLM_PROVIDER = "stub";
  const hub = new Hub(sandbox), [east, west] = [hub.clone("east"), hub.clone("west")];
  const { id } = east.fmg("run Notes");
  east.fmg("approve spec");
  east.fmg("resume");
  syncAll(east, west);
  const [{ intent: { scopes: [{ kind, key }] } }] = west.fmg("work query");
  assert.equal(west.fmg("run Notes").id, id);
  assert.deepEqual(west.fmg("land --dry-run").order, []);
  assert.match(west.fmg(`conflicts check --intent x --scope ${kind}:${key}=remove`).conflicts[0].explanation, /@east/);

  east.fmg(`land ${id}`);
  assert.notEqual(tip(hub), tip(east));
  east.fmg("checks set test -- true");
  assert.equal(east.fmg(`land ${id} --push`).remote.commit, tip(east));
  assert.equal(tip(hub), tip(east));
});
