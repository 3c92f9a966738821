import assert from "node:assert/strict";
import fs from "node:fs";
import { join } from "node:path";
import { eventually, FMG, locate, Place, scenario } from "../harness.ts";
import { agentIn, approvedInClient, built } from "../pipeline/agent.ts";
import { Hub } from "../sync/team.ts";
import { checkedRepo, Worker } from "../work.ts";

const finish = (worker) => `work finish ${worker.intent} --agent ${worker.name}`;

/** Has a line of shell run before each Git. */
function shimGit({ env }, line) {
  fs.rmSync(join(env.PATH, "git"));
  fs.writeFileSync(join(env.PATH, "git"), `#!/bin/sh\n${line}\nexec ${locate("git")} "$@"\n`, { mode: 0o755 });
}

scenario("what kill -9 leaves in TMPDIR goes with a later run, and a live process's folder stays", async (sandbox) => {
  const hub = new Hub(sandbox), clone = hub.clone("east"), folders = () => fs.readdirSync(sandbox.env.TMPDIR);
  hub.hook("pre-receive", `touch ${sandbox.path}/pushing; sleep 60`);
  const { child, done } = clone.start("sync");
  await eventually(() => fs.existsSync(join(sandbox.path, "pushing")));
  fs.mkdirSync(join(sandbox.env.TMPDIR, "fmg-notes"));
  for (const name of folders()) fs.utimesSync(join(sandbox.env.TMPDIR, name), 1, 1);
  clone.fmg("scan");
  assert.equal(folders().length, 2);
  child.kill("SIGKILL");
  await done;
  clone.fmg("scan");
  assert.deepEqual(folders(), ["fmg-notes"]);
});

scenario("a stopped holder of a lock is named and not waited for", async (sandbox) => {
  const repo = checkedRepo(sandbox), ana = new Worker(repo, "ana", []), mark = join(sandbox.path, "checking");
  ana.accepted();
  repo.fmg("checks set slow -- sh -c", `test -e ${mark} || { touch ${mark}; sleep 60; }`);
  const { child, done } = repo.start("land");
  await eventually(() => fs.existsSync(mark));
  // After `child.kill`, Deno would send the child no other signal.
  process.kill(child.pid, "SIGSTOP");
  assert.match(
    repo.refuses("LEDGER_IN_USE", "land"),
    new RegExp(`Process ${child.pid} holds the lock, and is stopped`),
  );
  child.kill("SIGKILL");
  await done;
  assert.equal(repo.fmg("land").landed.length, 1);
}, { ignore: process.platform !== "linux" });

scenario("an agent whose worktree was deleted is told how to go on, and follows its branch", (sandbox) => {
  const repo = checkedRepo(sandbox), ana = new Worker(repo, "ana", []), changeset = ana.publish();
  fs.rmSync(ana.path, { recursive: true });
  for (const prune of [["--dry-run"], []]) {
    repo.git("worktree", "prune", ...prune);
    assert.match(repo.refuses("STALE_CHANGESET", `changeset validate ${changeset}`), /was moved or deleted/);
    assert.match(repo.refuses("INVALID_INPUT", finish(ana)), /git worktree add -f FOLDER ana/);
  }
  repo.git("worktree", "add", "-q", "../again", "ana");
  assert.equal(repo.fmg(finish(ana)).accepted, true);
});

scenario("a server whose folder is gone says so, and works again once it is back", async (sandbox) => {
  const repo = checkedRepo(sandbox), ana = new Worker(repo, "ana", []), mcp = await ana.mcp();
  await mcp.call("status");
  fs.rmSync(ana.path, { recursive: true });
  assert.match(await mcp.refuses("INVALID_INPUT", "status"), /moved or deleted/);
  repo.git("worktree", "add", "-qf", ana.path, "ana");
  assert.equal((await mcp.call("status")).agents.length, 1);
});

scenario("work goes on after a move to a path with spaces and accents, composed or not", (sandbox) => {
  const repo = sandbox.repo(undefined, "old/repo"), ana = new Worker(repo, "ana", []);
  const file = "año nuevo.txt".normalize("NFD"), home = `café ${"señor".normalize("NFD")} (2)`;
  repo.fmg("checks set test -- true");
  repo.git("worktree", "add", "-q", "-b", "ben", "../ben");
  const ben = new Place(sandbox, join(sandbox.path, "old/ben"));
  const { intent } = ben.fmg("work begin --name ben --summary Year");
  ben.commit({ [file]: "1\n" });
  ana.accepted();
  fs.renameSync(join(sandbox.path, "old"), join(sandbox.path, home));
  const moved = new Place(sandbox, join(sandbox.path, home, "repo")), line = `work finish ${intent.id} --agent ben`;
  for (const refused of [line, "worktree prune"]) {
    assert.match(moved.refuses("REPOSITORY_UNREADABLE", refused), /fmg worktree repair/);
  }
  assert.deepEqual(moved.fmg("worktree repair").repaired.sort(), [ana.path, join(sandbox.path, home, "ben")]);
  assert.deepEqual(moved.fmg(line).changeset.files, [file]);
  assert.equal(moved.fmg("land").landed.length, 2);
  assert.deepEqual([moved.read(file), ana.git("status", "--porcelain")], ["1\n", ""]);
  assert.equal(moved.fmg("worktree repair").from, null);
});

scenario("a task's uncommitted work outlives a copy and a move of the repository", async (sandbox) => {
  const { repo, agent } = await approvedInClient(sandbox);
  await agent.until("reached", { until: "tasks" });
  const step = await agent.next({}), worktree = agent.worktreeOf(step).write(built("T001", "AC-001"));
  await agent.client.close();

  const copy = new Place(sandbox, join(sandbox.path, "copy"));
  fs.cpSync(repo.path, copy.path, { recursive: true });
  assert.match(copy.refuses("REPOSITORY_UNREADABLE", "cancel"), /was copied from/);
  copy.fmg("worktree repair");
  copy.fmg("cancel 001");
  assert.match(worktree.git("status", "--porcelain"), /T001.txt/);

  const moved = new Place(sandbox, join(sandbox.path, "moved"));
  fs.renameSync(repo.path, moved.path);
  const again = await agentIn(moved);
  assert.match(await again.refuses("REPOSITORY_UNREADABLE", "submit_step", { step: step.step }), /fmg worktree repair/);
  moved.fmg("worktree repair");
  assert.equal((await again.submit({ step: step.step })).status, "accepted");
});

scenario("a write that finds no room names the cause, and leaves no empty file", (sandbox) => {
  const repo = sandbox.repo();
  const cramped = (...args) => repo.exec("sh", ["-c", 'trap "" XFSZ; ulimit -f 0; exec "$@"', "sh", FMG, ...args]);
  repo.fmg("decisions add Use SQLite");
  // Only a scan that has Git merge something writes at all.
  for (const name of ["ana", "ben"]) repo.worktree(name).write({ "README.md": name });
  for (const line of ["decisions export", "team new scribe", "scan"]) {
    assert.match(cramped(...line.split(" ")).stderr, /RESOURCE_LIMIT: .*Free some disk space/, line);
  }
  assert.deepEqual([repo.git("status", "--porcelain"), fs.readdirSync(sandbox.env.TMPDIR)], ["", []]);
  assert.deepEqual(repo.fmg("decisions export").written, ["docs/decisions/0001-use-sqlite.md"]);
});

scenario("agents that accept at once scan twice each at most, so none is overtaken for ever", async (sandbox) => {
  const repo = checkedRepo(sandbox), log = join(sandbox.path, "scans");
  const changesets = ["ana", "ben", "cat", "dan", "eve"].map((name) => new Worker(repo, name, []).validated());
  // Each scan reads its objects through one process.
  shimGit(sandbox, `case "$*" in *--batch-command*) echo >> ${log};; esac`);
  const results = await Promise.all(changesets.map((id) => repo.start(`changeset accept ${id}`).done));
  assert.deepEqual(results.map(({ code }) => code), [0, 0, 0, 0, 0]);
  const scans = fs.readFileSync(log).length;
  assert.ok(scans >= 5 && scans <= 9, `${scans} scans`);
});

scenario("a checkout that runs out of room while it follows a landing is put back as it was", (sandbox) => {
  const repo = sandbox.repo({ "a.txt": "old\n", "gone.txt": "old\n" }), ana = new Worker(repo, "ana", []);
  const before = repo.git("rev-parse", "main"), large = "x".repeat(100_000);
  repo.fmg("checks policy advisory");
  repo.fmg(`changeset accept ${ana.publish({ "a.txt": "new\n", "gone.txt": null, "b.txt": "new\n", "z.txt": large })}`);
  shimGit(sandbox, 'case "$1" in read-tree) trap "" XFSZ; ulimit -f 20;; esac');
  assert.match(repo.refuses("CHECKOUT_BLOCKED", "land"), /unable to write file z.txt/);
  assert.deepEqual([repo.git("rev-parse", "main"), repo.git("status", "--porcelain")], [before, ""]);
  shimGit(sandbox, "");
  assert.equal(repo.fmg("land").landed.length, 1);
  assert.deepEqual([repo.read("z.txt"), repo.git("status", "--porcelain")], [large, ""]);
});
