import assert from "node:assert/strict";
import fs from "node:fs";
import { eventually, locate, Place, scenario } from "../harness.ts";
import { acceptedRefs, checkedRepo, clash, Worker } from "../work.ts";

scenario("verified work is pinned, and nothing is merged", (sandbox) => {
  const repo = checkedRepo(sandbox), main = repo.git("rev-parse", "main"), ana = new Worker(repo, "ana", ["api:x=add"]);
  const changeset = ana.publish(undefined, "--reported-test make=a=b");
  assert.match(ana.refuses("CHECK_FAILED", `changeset accept ${changeset}`), /"test" must pass/);
  const validation = repo.fmg(`changeset validate ${changeset}`);
  assert.deepEqual([validation.passed, validation.exit_code, validation.checks.map(({ name }) => name)], [true, 0, [
    "test",
  ]]);
  const accepted = repo.fmg(`changeset accept ${changeset}`), head = ana.git("rev-parse", "HEAD");
  assert.deepEqual([accepted.status, accepted.acceptance_verification, accepted.accepted_commit], [
    "ACCEPTED",
    "VERIFIED",
    head,
  ]);
  assert.deepEqual([accepted.tests[0].status, accepted.provenance.git.base_resolution, accepted.base_ref], [
    "a=b",
    "first_parent",
    main,
  ]);
  assert.equal(repo.git("rev-parse", `refs/foremerge/accepted/${changeset}`, "main"), `${head}\n${main}`);
  repo.refuses("INVALID_TRANSITION", `changeset accept ${changeset}`);

  repo.refuses("TARGET_DIVERGED", `changeset commit ${changeset} --git-ref main`);
  repo.git("merge", "-q", "ana");
  const landed = repo.fmg(`changeset commit ${changeset} --git-ref main`);
  assert.deepEqual([landed.status, landed.provenance.integration, ana.status], [
    "COMMITTED",
    { method: "ancestor" },
    "COMMITTED",
  ]);
  assert.deepEqual(repo.fmg("status").claims, []);
});

scenario("every registered check runs, and all must be green", (sandbox) => {
  const repo = checkedRepo(sandbox), ana = new Worker(repo, "ana", []);
  repo.fmg("checks set lint -- sh -c", "echo fine");
  const bad = ana.publish({ broken: "" }), reply = repo.json(`changeset validate ${bad}`);
  assert.deepEqual([reply.ok, reply.exit, reply.data.passed, reply.data.exit_code], [true, 1, false, 1]);
  assert.deepEqual(reply.data.checks.map((run) => [run.name, run.passed, run.stdout]), [["test", false, ""], [
    "lint",
    true,
    "fine\n",
  ]]);
  assert.match(repo.refuses("CHECK_FAILED", `changeset accept ${bad}`), /check "test" failed/);

  const good = ana.publish({ broken: null, fixed: "" });
  assert.equal(repo.fmg(`changeset show ${bad}`).status, "SUPERSEDED");
  assert.deepEqual(repo.fmg(`changeset validate ${good} --check lint`).pending_checks, ["test"]);
  assert.match(repo.fmg(`changeset validate ${good} -- true`).warnings[0], /does not count/);
  repo.refuses("CHECK_FAILED", `changeset accept ${good}`);
  repo.refuses("NOT_FOUND", `changeset validate ${good} --check nope`);
  repo.fmg(`changeset validate ${good} -- test ! -e broken`);
  assert.equal(ana.status, "VALIDATED");

  repo.fmg("checks set lint -- true");
  assert.match(repo.refuses("CHECK_FAILED", `changeset accept ${good}`), /"lint" must pass/);
  repo.fmg("checks remove lint");
  repo.fmg(`changeset accept ${good}`);
});

scenario("with nothing to test, work is UNVERIFIED, never passed; and no policy clears a failure", (sandbox) => {
  const repo = sandbox.repo(), ana = new Worker(repo, "ana", []), ben = new Worker(repo, "ben", []);
  const untested = ana.publish();
  repo.refuses("NOT_FOUND", `changeset validate ${untested}`);
  assert.match(repo.refuses("CHECK_FAILED", `changeset accept ${untested}`), /no check is registered/);
  repo.fmg("checks policy advisory");
  assert.equal(repo.fmg(`changeset accept ${untested}`).acceptance_verification, "UNVERIFIED");

  // The same files, first uncommitted, then committed, republished and committed again.
  ben.write({ "new.txt": "x" });
  assert.equal(repo.json(`changeset validate ${ben.publish(null)} -- false`).data.passed, false);
  for (const files of [{}, null, {}]) repo.refuses("CHECK_FAILED", `changeset accept ${ben.publish(files)}`);
  const changeset = ben.publish(null);
  repo.refuses("INVALID_INPUT", `changeset accept ${changeset} --allow-unverified`);
  const forced = repo.fmg(`changeset accept ${changeset} --allow-unverified --override-reason flaky`);
  assert.deepEqual([forced.acceptance_verification, forced.acceptance_reason], ["FAILED", "flaky"]);
});

scenario("where no check is registered an ad-hoc command counts, and the newest run decides", (sandbox) => {
  const repo = sandbox.repo(), ana = new Worker(repo, "ana", []), changeset = ana.publish();
  const after = (program) => (repo.json(`changeset validate ${changeset} -- ${program}`), ana.status);
  assert.deepEqual(["true", "false", "true"].map(after), ["VALIDATED", "PROVISIONAL", "VALIDATED"]);
  assert.ok(repo.fmg("events list").some(({ event_type }) => event_type === "validation.invalidated"));
  assert.equal(repo.fmg(`changeset accept ${changeset}`).acceptance_verification, "VERIFIED");
});

scenario("an open HIGH blocks both sides until it is resolved or overridden", (sandbox) => {
  const repo = checkedRepo(sandbox),
    { ana, ben, conflict } = clash(repo),
    [first, second] = [ana.validated(), ben.validated()];
  for (const changeset of [first, second]) {
    assert.match(repo.refuses("BLOCKING_CONFLICT", `changeset accept ${changeset}`), /ana will.*ben will/);
  }
  repo.refuses("INVALID_INPUT", `changeset accept ${first} --allow-high-conflicts`);
  ana.write({ stray: "" });
  repo.refuses("CHECK_FAILED", `changeset accept ${first} --allow-high-conflicts --override-reason urgent`);
  assert.deepEqual([acceptedRefs(repo), ben.high.length], [[], 1]);
  ana.write({ stray: null }).fmg(`changeset accept ${first} --allow-high-conflicts --override-reason urgent`);
  assert.deepEqual(repo.fmg("conflicts list --status overridden").map(({ id }) => id), [conflict]);
});

scenario("accepted work stays in the comparison until it lands, and then must be built on", (sandbox) => {
  const repo = checkedRepo(sandbox), ana = new Worker(repo, "ana", ["api:pay=replace"]), accepted = ana.accepted();
  const ben = new Worker(repo, "ben", ["api:pay=extend"]), blocked = ben.validated();
  repo.refuses("BLOCKING_CONFLICT", `changeset accept ${blocked}`);
  repo.git("merge", "-q", "ana");
  repo.fmg(`changeset commit ${accepted} --git-ref main`);
  assert.deepEqual(repo.fmg("conflicts check --intent x --scope api:pay=add").conflicts.map((c) => c.severity), [
    "MEDIUM",
  ]);
  assert.match(repo.refuses("BLOCKING_CONFLICT", `changeset accept ${blocked}`), /has landed/);
  ben.git("rebase", "-q", "main");
  ben.accepted(null);
});

scenario("depends_on is enforced: accepted first, pinned still, and contained", (sandbox) => {
  const repo = checkedRepo(sandbox), ana = new Worker(repo, "ana", ["api:pay=replace"]);
  const ben = new Worker(repo, "ben", ["api:pay=extend"], { flags: `--depends-on ${ana.intent.slice(0, 10)}` });
  const early = ben.validated();
  assert.match(repo.refuses("UNSATISFIED_DEPENDENCY", `changeset accept ${early}`), /IN_PROGRESS/);
  const ref = `refs/foremerge/accepted/${ana.accepted()}`;
  assert.match(repo.refuses("UNSATISFIED_DEPENDENCY", `changeset accept ${early}`), /does not contain/);
  ben.git("merge", "-q", "ana");
  repo.refuses("UNSATISFIED_DEPENDENCY", `changeset accept ${ben.validated(null, "--dependency nonsense")}`);
  const merged = ben.validated(null);
  repo.git("update-ref", ref, "main");
  assert.match(repo.refuses("UNSATISFIED_DEPENDENCY", `changeset accept ${merged}`), /moved/);
  repo.git("update-ref", ref, "ana");
  repo.fmg(`changeset accept ${merged}`);
});

for (const how of ["revised", "discarded"]) {
  scenario(`when accepted work is ${how}, whatever builds on it must be validated again`, (sandbox) => {
    const repo = checkedRepo(sandbox),
      ana = new Worker(repo, "ana", []),
      base = ana.accepted(),
      pin = ana.git("rev-parse", "HEAD");
    const ben = new Worker(repo, "ben", [], { flags: `--depends-on ${ana.intent}` }), cy = new Worker(repo, "cy", []);
    ben.git("merge", "-q", "ana");
    const middle = ben.accepted();
    cy.git("merge", "-q", "ben");
    const top = cy.validated(undefined, `--dependency ${ben.intent}`);

    if (how === "revised") ana.publish();
    else repo.fmg(`work discard ${ana.intent} --agent ana --reason wrong`);
    assert.deepEqual([acceptedRefs(repo), ben.status, cy.status], [[], "PROVISIONAL", "PROVISIONAL"]);
    assert.equal(repo.git("rev-parse", `refs/foremerge/withdrawn/${base}`), pin);
    assert.match(cy.inbox.at(-1), new RegExp(how));
    repo.refuses("INVALID_TRANSITION", `changeset commit ${base} --git-ref ana`);
    for (const changeset of [middle, top]) repo.refuses("CHECK_FAILED", `changeset accept ${changeset}`);
    repo.fmg(`changeset validate ${middle}`);
    repo.refuses("UNSATISFIED_DEPENDENCY", `changeset accept ${middle}`);
    repo.fmg(`intent amend ${ben.intent} --agent ben --no-depends-on`);
    repo.fmg(`changeset accept ${middle}`);
  });
}

scenario("a squash or rebase is proved by content, for a landing and for a dependency", (sandbox) => {
  const lines = (first, last) => `${first}\n2\n3\n4\n5\n6\n7\n${last}\n`;
  const repo = checkedRepo(sandbox, { "shared.txt": lines(1, 8), "old.txt": "x", "run.sh": "" }),
    ana = new Worker(repo, "ana", []);
  fs.chmodSync(`${ana.path}/run.sh`, 0o755);
  const changeset = ana.accepted({ "shared.txt": lines("one", 8), "old.txt": null });
  repo.commit({ "shared.txt": lines("one", "eight"), "old.txt": null });
  repo.refuses("TARGET_DIVERGED", `changeset commit ${changeset} --git-ref main`);
  fs.chmodSync(`${repo.path}/run.sh`, 0o755);
  repo.commit();
  const { method, paths_checked, paths_with_other_changes } =
    repo.fmg(`changeset commit ${changeset} --git-ref main`).provenance.integration;
  assert.deepEqual([method, paths_checked, paths_with_other_changes], ["content", 3, ["shared.txt"]]);
  new Worker(repo, "ben", [], { flags: `--depends-on ${ana.intent}` }).accepted({ "shared.txt": "rewritten" });
});

scenario("discard --landed needs Git to agree", (sandbox) => {
  const repo = checkedRepo(sandbox),
    ana = new Worker(repo, "ana", []),
    discard = `work discard ${ana.intent} --agent ana --reason merged --landed main`;
  ana.write({ "a.txt": "x" }).publish(null);
  repo.refuses("STALE_CHANGESET", discard);
  ana.publish();
  repo.refuses("TARGET_DIVERGED", discard);
  repo.git("merge", "-q", "--squash", "ana");
  repo.commit();
  assert.equal(repo.fmg(discard).status, "DISCARDED");
});

scenario("any change to the code after publishing makes the ChangeSet stale", (sandbox) => {
  const repo = checkedRepo(sandbox, { "a.txt": "1", ".gitignore": "cache\n" }), ana = new Worker(repo, "ana", []);
  repo.git("config", "status.showUntrackedFiles", "no");
  const changeset = ana.write({ "a.txt": "2", "né w\n.txt": "1" }).publish(null),
    validate = `changeset validate ${changeset}`;
  ana.write({ cache: "ignored" }).fmg(validate);
  assert.match(repo.refuses("CHECK_FAILED", `changeset accept ${changeset}`), /uncommitted changes \(a.txt/);
  for (const [path, before] of [["a.txt", "2"], ["né w\n.txt", "1"], ["extra.txt", null]]) {
    ana.write({ [path]: "3" }).refuses("STALE_CHANGESET", validate);
    ana.write({ [path]: before }).fmg(validate);
  }
  const committed = ana.validated({});
  repo.refuses("STALE_CHANGESET", `changeset accept ${committed} --git-ref main`);
  ana.commit();
  assert.match(repo.refuses("STALE_CHANGESET", `changeset accept ${committed}`), /HEAD has moved/);
});

for (const mark of ["--assume-unchanged", "--skip-worktree"]) {
  scenario(`an edit hidden by ${mark} cannot get a broken commit accepted`, (sandbox) => {
    const repo = sandbox.repo(), ana = new Worker(repo, "ana", []);
    repo.fmg("checks set test -- sh check.sh");
    ana.commit({ "check.sh": "exit 1", "same.txt": "x" });
    ana.git("update-index", mark, "check.sh", "same.txt");
    const changeset = ana.write({ "check.sh": "exit 0" }).validated(null);
    assert.match(repo.refuses("CHECK_FAILED", `changeset accept ${changeset}`), /changes \(check.sh\)/);
  });
}

scenario("a worktree nested in the checkout is not its uncommitted work, but a changed submodule is", (sandbox) => {
  const library = sandbox.repo(undefined, "library"), repo = checkedRepo(sandbox);
  repo.git("clone", "-q", library.path, "library");
  repo.commit();
  repo.git("worktree", "add", "-q", ".agents/one");
  const { intent } = repo.fmg("work begin --name ana --summary s"), finish = `work finish ${intent.id} --agent ana`;
  assert.match(repo.write({ "library/README.md": "edited" }).refuses("CHECK_FAILED", finish), /\(library\)/);
  const { id } = repo.fmg(`changeset publish --agent ana --intent ${intent.id} --summary s`);
  repo.write({ "library/README.md": "edited again" }).refuses("STALE_CHANGESET", `changeset validate ${id}`);
  assert.equal(repo.write({ "library/README.md": "shop\n" }).fmg(finish).accepted, true);
});

scenario("a run during which the code or the ChangeSet changes is kept, and never counts", async (sandbox) => {
  const repo = sandbox.repo(), ana = new Worker(repo, "ana", []), changeset = ana.publish();
  assert.match(repo.refuses("STALE_CHANGESET", `changeset validate ${changeset} -- touch output.log`), /output.log/);
  ana.write({ "output.log": null });
  const slow = repo.start(
    `--json changeset validate ${changeset} -- sh -c`,
    "touch ../started; until test -e ../go; do sleep 0.02; done",
  );
  await eventually(() => fs.existsSync(`${sandbox.path}/started`));
  const revision = ana.publish(null);
  fs.writeFileSync(`${sandbox.path}/go`, "");
  assert.equal(JSON.parse((await slow.done).stdout).error.code, "STATE_RACE");
  assert.deepEqual(repo.fmg(`changeset attempts ${changeset}`).map((run) => [run.passed, run.authoritative]), [[
    true,
    false,
  ], [true, false]]);
  repo.refuses("CHECK_FAILED", `changeset accept ${revision}`);
});

scenario("an intent adopted while its old owner is publishing stays with the new one", async (sandbox) => {
  const repo = checkedRepo(sandbox), { ana } = clash(repo), git = `${sandbox.env.PATH}/git`;
  ana.fallSilent();
  fs.rmSync(git);
  const pause = `touch ${sandbox.path}/started; until test -e ${sandbox.path}/go; do sleep 0.02; done`;
  fs.writeFileSync(git, `#!/bin/sh\ncase "$*" in *ls-files*) ${pause};; esac\nexec ${locate("git")} "$@"\n`, {
    mode: 0o755,
  });
  const slow = ana.start(`--json changeset publish --agent ana --intent ${ana.intent} --summary s`);
  await eventually(() => fs.existsSync(`${sandbox.path}/started`));
  repo.fmg(`work adopt ${ana.intent} --agent ben --reason gone`);
  fs.writeFileSync(`${sandbox.path}/go`, "");
  assert.equal(JSON.parse((await slow.done).stdout).error.code, "FORBIDDEN");
});

scenario("excluded files may be written by a check, but must not exist before one or at acceptance", (sandbox) => {
  const repo = sandbox.repo({ "out/kept.txt": "1" }), ana = new Worker(repo, "ana", []);
  for (const path of ["*.log", "/abs", "../up", "a/./b", ".git/x", "a\\b"]) {
    repo.refuses("INVALID_INPUT", `validation-exclusions set --path ${path}`);
  }
  assert.deepEqual(repo.fmg("validation-exclusions set --path out/ --path a.log --path out/").ruleset.paths, [
    "a.log",
    "out/",
  ]);
  repo.fmg("checks set build -- touch out/made.txt");
  const changeset = ana.validated();
  assert.match(repo.refuses("CHECK_FAILED", `changeset validate ${changeset}`), /out\/made.txt/);
  repo.refuses("CHECK_FAILED", `changeset accept ${changeset}`);
  ana.write({ "out/made.txt": null, "out/kept.txt": "2" }).refuses(
    "STALE_CHANGESET",
    `changeset validate ${changeset}`,
  );
  ana.write({ "out/kept.txt": "1" }).fmg("validation-exclusions set");
  repo.refuses("STALE_CHANGESET", `changeset accept ${changeset}`);
  repo.fmg("validation-exclusions set --path a.log --path out/");
  repo.fmg(`changeset accept ${changeset}`);
});

scenario(
  "a check runs at the top with no shell, and one that hangs, floods or cannot start is an ordinary failure",
  async (sandbox) => {
    const repo = sandbox.repo(), ana = new Worker(repo, "ana", []);
    fs.writeFileSync(`${ana.path}/show.sh`, '#!/bin/sh\ncat; echo "$PWD $1"', { mode: 0o755 });
    const changeset = ana.publish({ "sub/file": "" }),
      run = (...args) => repo.json(`changeset validate ${changeset} --`, ...args).data;
    assert.equal(run("./show.sh", "$(touch x); --json").stdout, `${ana.path} $(touch x); --json\n`);
    repo.refuses("INVALID_INPUT", `changeset validate ${changeset} --worktree ${ana.path}/sub -- true`);
    const missing = run("no-such-program");
    assert.deepEqual([missing.passed, missing.exit_code], [false, null]);
    assert.match(missing.stderr, /cannot start "no-such-program"/);
    const flood =
      repo.json(`changeset validate ${changeset} --timeout-seconds 2 -- sh -c`, "sleep 60 & echo $! >&2; yes").data;
    assert.deepEqual([flood.passed, flood.exit_code, flood.stdout.length], [false, null, 16_384]);
    assert.match(flood.stderr, /timed out after 2 s/);
    const daemon = run("sh", "-c", "sleep 60 & echo $!");
    assert.equal(daemon.passed, true);

    // Its input ends once the watchdog knows of it. A kill in the instant before that would miss it.
    const stopped = repo.start(`changeset validate ${changeset} -- sh -c`, "cat; echo $$ > ../pid; exec sleep 60");
    const pid = await eventually(() =>
      fs.existsSync(`${sandbox.path}/pid`) && fs.readFileSync(`${sandbox.path}/pid`, "utf8")
    );
    stopped.child.kill("SIGKILL");
    sandbox.allow("ps");
    for (const left of [flood.stderr, daemon.stdout, pid]) {
      await eventually(() => !/^[^Z]/.test(repo.exec("ps", ["-o", "stat=", "-p", `${parseInt(left)}`]).stdout.trim()));
    }
  },
);

scenario("no diff is empty or invented: the base, a root commit, a shallow clone and no commit at all", (sandbox) => {
  const publish = (place, flags = "") => {
    const { agent, intent } = place.fmg("work begin --name ana --summary s");
    return place.json(`changeset publish --agent ${agent.id} --intent ${intent.id} --summary s ${flags}`);
  };
  const base = ({ data }) => [data.provenance.git.base_resolution, data.base_ref];
  const repo = sandbox.repo(), root = repo.git("rev-parse", "HEAD");
  assert.deepEqual(base(publish(repo)), ["root_commit", null]);
  for (const flags of ["--base-ref HEAD", "--git-ref nope", "--git-ref=--all"]) {
    assert.equal(publish(repo, flags).error.code, "INVALID_INPUT");
  }
  repo.commit({ "b.txt": "" });
  assert.deepEqual(base(publish(repo, "--base-ref HEAD~")), ["caller_supplied", root]);
  repo.git("clone", "-q", "--depth=1", `file://${repo.path}`, "../shallow");
  assert.deepEqual(base(publish(new Place(sandbox, `${sandbox.path}/shallow`))), ["shallow_boundary", null]);
  assert.match(publish(repo, `--worktree ${sandbox.path}/shallow`).error.message, /not part of/);

  const unborn = sandbox.repo(null, "unborn"), reply = publish(unborn.write({ "a.txt": "" }));
  assert.deepEqual([...base(reply), reply.data.files], ["unborn_worktree", null, ["a.txt"]]);
  unborn.fmg(`changeset validate ${reply.data.id} -- true`);
  assert.match(unborn.refuses("CHECK_FAILED", `changeset accept ${reply.data.id}`), /no commit yet/);
  assert.match(unborn.refuses("INVALID_INPUT", "worktree create --branch b --path ../b"), /no commit yet/);
});

scenario("an accepted ref is never written over, and a refused ref leaves the ledger as it was", (sandbox) => {
  const repo = checkedRepo(sandbox), ana = new Worker(repo, "ana", []), changeset = ana.validated();
  const ref = `refs/foremerge/accepted/${changeset}`;
  repo.git("update-ref", ref, "main");
  repo.refuses("CHECK_FAILED", `changeset accept ${changeset}`);
  repo.git("update-ref", "-d", ref);
  repo.write({ [`.git/${ref}.lock`]: "" }).refuses("GIT_ERROR", `changeset accept ${changeset}`);
  assert.equal(ana.status, "VALIDATED");
  repo.write({ [`.git/${ref}.lock`]: null }).fmg(`changeset accept ${changeset}`);
  repo.git("update-ref", ref, "main");
  repo.refuses("CHECK_FAILED", `changeset commit ${changeset} --git-ref ana`);
});

scenario("finish takes committed work through the gate, and goes on where it stopped", (sandbox) => {
  const repo = checkedRepo(sandbox), { ana, conflict } = clash(repo), finish = `work finish ${ana.intent} --agent ana`;
  ana.write({ broken: "" }).refuses("CHECK_FAILED", finish);
  ana.commit();
  const failed = repo.json(finish);
  assert.deepEqual([failed.ok, failed.exit, failed.data.accepted, failed.data.checks[0].passed], [
    true,
    1,
    false,
    false,
  ]);
  ana.commit({ broken: null, fixed: "" });
  repo.refuses("BLOCKING_CONFLICT", finish);
  repo.fmg(`conflicts resolve ${conflict} --resolution r --rationale r`);
  const { accepted, changeset } = repo.fmg(finish);
  assert.deepEqual([accepted, acceptedRefs(repo), repo.fmg(`changeset attempts ${changeset.id}`).length], [true, [
    changeset.id,
  ], 1]);
  assert.equal(repo.fmg(finish).changeset.id, changeset.id);
});

scenario("a registry that cannot be read asks more of the work, not less, and is not written over", async (sandbox) => {
  const repo = sandbox.repo(), changeset = new Worker(repo, "ana", []).publish(), path = ".git/fmg/checks.json";
  const names = ["a", "b", "c", "d", "constructor"];
  await Promise.all(names.map((name) => repo.start(`checks set ${name} -- false`).done));
  repo.write({ [path]: `\ufeff${repo.read(path).replaceAll("\n", "\r\n")}` });
  assert.deepEqual(Object.keys(repo.fmg("checks list").registry.checks).sort(), names.sort());
  repo.refuses("INVALID_INPUT", "checks set .hidden -- true");
  repo.write({ [path]: '{"acceptance_policy": "advisory", "checks": ' });
  for (
    const line of [`changeset validate ${changeset} -- true`, `changeset accept ${changeset}`, "checks set t -- true"]
  ) {
    assert.match(repo.refuses("INVALID_INPUT", line), /checks.json/);
  }
  assert.equal(repo.fmg("doctor").acceptance_ready, false);
});

scenario("finishing needs no ids where the worktree or the agent has one intent", (sandbox) => {
  const repo = checkedRepo(sandbox), ana = new Worker(repo, "ana", []), ben = new Worker(repo, "ben", []);
  for (const worker of [ana, ben]) worker.commit({ [worker.name]: "done" });
  assert.match(repo.refuses("NOT_FOUND", "work finish"), /this worktree has no unfinished intent/);
  assert.match(ben.refuses("INVALID_INPUT", `work finish ${ana.intent}`), /--agent/);
  assert.equal(ana.fmg("work finish").changeset.intent_id, ana.intent);
  const more = ben.fmg("work begin --agent ben --summary More").intent.id;
  assert.match(repo.refuses("INVALID_INPUT", "work finish --agent ben"), new RegExp(more.slice(0, 12)));
  assert.equal(ben.fmg(`work finish ${ben.intent}`).accepted, true);
  assert.equal(repo.fmg("work finish --agent ben").changeset.intent_id, more);
});
