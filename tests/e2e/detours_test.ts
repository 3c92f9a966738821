// What happens when a team leaves the path from begin to land.
import assert from "node:assert/strict";
import fs from "node:fs";
import { join } from "node:path";
import { scenario } from "../harness.ts";
import { checkedRepo, Worker } from "../work.ts";

scenario("landing says which branches were changed after their acceptance", (sandbox) => {
  const repo = checkedRepo(sandbox);
  const [amends, adds, rebases, goesOn] = ["amends", "adds", "rebases", "goes-on"].map((name) => {
    const worker = new Worker(repo, name, [`file:${name}.txt=add`]);
    worker.accepted();
    return worker;
  });
  repo.commit({ "moved.txt": "" });
  amends.write({ "amends.txt": "better" }).git("commit", "-qa", "--amend", "--no-edit");
  adds.commit({ "more.txt": "" });
  rebases.git("rebase", "-q", "main");
  goesOn.fmg("work begin --name goes-on --summary Next");
  goesOn.commit({ "next.txt": "" });
  const { landed, warnings } = repo.fmg("land");
  assert.equal(landed.length, 4);
  assert.deepEqual(warnings.map((text) => /branch (\S+) was changed/.exec(text)[1]), ["amends", "adds"]);
});

scenario("an agent that shares a checkout is not told to commit the other's files", (sandbox) => {
  const repo = checkedRepo(sandbox), ana = new Worker(repo, "ana", ["file:ana.txt=add"]);
  ana.write({ "ben.txt": "half" });
  assert.match(ana.refuses("CHECK_FAILED", "work finish"), /Commit the work first/);
  ana.fmg("work begin --name ben --summary Other --scope file:ben.txt=add");
  assert.match(ana.refuses("CHECK_FAILED", "work finish --agent ana"), /ben works in this checkout too/);
});

scenario("Ctrl-C during a worktree's set-up leaves no folder and no branch", async (sandbox) => {
  const repo = sandbox.repo(), path = join(sandbox.path, "half");
  const { child, done } = repo.start(`worktree create --branch half --path ${path} -- sh -c`, "touch begun; sleep 60");
  while (!fs.existsSync(join(path, "begun")) && child.exitCode === null) await new Promise((go) => setTimeout(go, 10));
  child.kill("SIGINT");
  assert.match((await done).stderr, /cancelled/);
  assert.deepEqual([fs.existsSync(path), repo.git("branch", "--list", "half")], [false, ""]);
});

scenario("a check that runs out of time says how to give it more", (sandbox) => {
  const repo = sandbox.repo(), ana = new Worker(repo, "ana", ["file:ana.txt=add"]);
  repo.fmg("checks set slow --timeout-seconds 1 -- sleep 60");
  ana.commit({ "ana.txt": "" });
  assert.match(ana.run("work finish").stdout, /fmg checks set slow --timeout-seconds N -- sleep 60/);
});

scenario("work that a pull request has merged is in nobody's way, though nobody runs land", (sandbox) => {
  const repo = checkedRepo(sandbox);
  function squash(worker) {
    worker.accepted();
    repo.git("merge", "-q", "--squash", worker.name);
    repo.commit();
  }
  const ana = new Worker(repo, "ana", ["symbol:pay=replace"]);
  squash(ana);
  const ben = new Worker(repo, "ben", ["symbol:pay=extend", "symbol:ship=replace"]);
  assert.deepEqual([ben.begun.conflicts, ana.status], [[], "COMMITTED"]);
  const [{ latest_changeset_id }] = repo.fmg("work query --agent ana"),
    record = `changeset commit ${latest_changeset_id} --git-ref main`;
  assert.equal(repo.fmg(record).status, "COMMITTED", "whoever merged it can still record that, once");
  repo.refuses("INVALID_TRANSITION", record);

  ben.accepted();
  const cy = new Worker(repo, "cy", ["symbol:ship=extend"]);
  cy.commit({ "cy.txt": "" });
  cy.refuses("BLOCKING_CONFLICT", "work finish");
  repo.git("merge", "-q", "--squash", "ben");
  repo.commit();
  cy.git("rebase", "-q", "main");
  assert.equal(cy.fmg("work finish").accepted, true);
});

scenario("an agent's name still finds it in its second piece of work", (sandbox) => {
  const repo = checkedRepo(sandbox), ana = new Worker(repo, "ana", ["file:ana.txt=add"]);
  ana.fmg("work discard --reason Enough");
  assert.equal(ana.fmg("work begin --name ana --summary Second").agent.id, ana.agent);
  ana.commit({ "ana.txt": "" });
  assert.equal(repo.fmg("work finish --agent ana").accepted, true);
  ana.fmg("work begin --name ana --summary Third");
  assert.notEqual(ana.fmg("work begin --name ana --summary Meanwhile").agent.id, ana.agent);
});

scenario("what a build made from a deleted file does not let broken work land", (sandbox) => {
  sandbox.allow("mkdir", "cp");
  const build = "mkdir -p out/deep cache; cp src/* out/deep; touch cache/CACHEDIR.TAG; sh uses.sh";
  const repo = sandbox.repo({ ".gitignore": "out\ncache", "src/rates": "", "src/main": "", "uses.sh": "" });
  repo.fmg("checks set test -- sh -c", build);
  const [first, ana, ben] = ["first", "ana", "ben"].map((name) => new Worker(repo, name, []));
  first.accepted();
  repo.fmg("land");
  const ground = /worktree (.*landing.*)/.exec(repo.git("worktree", "list", "--porcelain"))[1];
  fs.writeFileSync(join(ground, "cache/rates"), "");
  ana.accepted({ "src/rates": null });
  ben.accepted({ "uses.sh": "test -f out/deep/rates" });
  const { landed, returned } = repo.json("land").data;
  assert.deepEqual([landed, returned].map((list) => list.map(({ agent }) => agent)), [["ana"], ["ben"]]);
  assert.ok(fs.existsSync(join(ground, "cache/rates")));
});
