import assert from "node:assert/strict";
import fs from "node:fs";
import { eventually, Place, scenario } from "../harness.ts";
import { acceptedRefs, Worker } from "../work.ts";

/** The check fails if a file "x.needs" names a file that is missing, or "x.hates" one that exists. It logs each tree. */
const CHECK = `git rev-parse HEAD^{tree} >> "$HOME/runs"
for rule in *.needs; do test -e "$rule" && ! test -e "$(cat "$rule")" && echo "$rule is not met" && exit 1; done
for rule in *.hates; do test -e "$rule" && test -e "$(cat "$rule")" && echo "$rule is violated" && exit 1; done
test -e "$HOME/pause" || exit 0
touch "$HOME/paused"; while test -e "$HOME/pause"; do sleep 0.02; done`;

function shop(sandbox, files = {}) {
  const repo = sandbox.repo({ "check.sh": CHECK, "a.txt": "1\n2\n3\n4\n5\n6\n7\n8\n", ...files });
  repo.fmg("checks set test -- sh check.sh");
  return repo;
}

/** A worker whose `files` are accepted as `changeset`. */
function ready(repo, name, files = { [`${name}.txt`]: name }, { on, declared = true } = {}) {
  const worker = new Worker(repo, name, [], { flags: on && declared ? `--depends-on ${on.intent}` : "" });
  if (on) worker.git("merge", "-q", on.name);
  worker.commit(files, `Work of ${name}`);
  worker.changeset = worker.fmg(`work finish ${worker.intent} --agent ${name}`).changeset.id;
  return worker;
}

const who = (entries) => entries.map(({ agent }) => agent);

/** Starts a landing and waits until its check is running. */
async function pausedLanding(sandbox, repo) {
  const home = sandbox.folder("home").write({ pause: "" }), landing = repo.start("--json land");
  await eventually(() => fs.existsSync(`${home.path}/paused`));
  return {
    ...landing,
    resume: async () => (home.write({ pause: null }), JSON.parse((await landing.done).stdout || "{}")),
  };
}

scenario("of two changes that pass alone and fail together, one lands and the other's owner is told why", (sandbox) => {
  const repo = shop(sandbox), ana = ready(repo, "ana"), ben = ready(repo, "ben", { "ben.hates": "ana.txt" });
  const cy = ready(repo, "cy", undefined, { on: ben }),
    dee = ready(repo, "dee", undefined, { on: ben, declared: false });
  const { exit, data } = repo.json("land");
  assert.deepEqual([exit, who(data.landed), who(data.returned), who(data.waiting)], [1, ["ana"], ["ben"], [
    "cy",
    "dee",
  ]]);
  assert.deepEqual([ana.status, ben.status, cy.status], ["COMMITTED", "PROVISIONAL", "ACCEPTED"]);
  assert.match(ben.inbox.at(-1), /"test" fails[^]*ben.hates is violated/);
  assert.deepEqual([
    acceptedRefs(repo).includes(ben.changeset),
    repo.read("ana.txt"),
    repo.git("status", "--porcelain"),
  ], [false, "ana", ""]);
  assert.match(repo.run("land").stdout, /waiting .*cy[^]*waiting .*dee[^]*after 0 runs/);

  ben.git("merge", "-q", "--no-edit", "main");
  ben.accepted({ "ben.hates": null, "ben.txt": "" });
  assert.equal(cy.status, "PROVISIONAL");
  assert.deepEqual(who(repo.json("land").data.landed), ["dee", "ben"]);
  assert.equal(dee.status, "COMMITTED");
});

for (const culprit of [null, 11]) {
  scenario(
    `16 ChangeSets with ${culprit ? "one" : "no"} bad among them land in ${culprit ? "at most 10 runs" : "one run"}`,
    (sandbox) => {
      const repo = shop(sandbox);
      for (let n = 0; n < 16; n++) ready(repo, `w${n}`, n === culprit ? { "w.hates": "later.txt" } : undefined);
      repo.commit({ "later.txt": "" });
      const home = sandbox.folder("home").write({ runs: "" }),
        { landed, returned, check_runs } = repo.json("land").data;
      const runs = home.read("runs").trim().split("\n");
      assert.deepEqual([landed.length, who(returned), check_runs], [
        culprit ? 15 : 16,
        culprit ? ["w11"] : [],
        runs.length,
      ]);
      assert.ok(runs.length <= (culprit ? 10 : 1), `${runs.length} runs`);
      assert.equal(runs.at(-1), repo.git("rev-parse", "main^{tree}"));
    },
  );
}

for (const [strategy, subjects] of Object.entries({ merge: 7, squash: 4, rebase: 5 })) {
  for (const together of [true, false]) {
    scenario(
      `a stack that rewrites its parent's lines lands by ${strategy}, ${together ? "together" : "in turn"}`,
      (sandbox) => {
        const repo = shop(sandbox), ana = new Worker(repo, "ana", []);
        repo.fmg(`config set landing.strategy ${strategy}`);
        ana.commit({ "b.txt": "draft" }, "First");
        ana.changeset = ana.accepted({ "b.txt": "ana" });
        const ben = ready(repo, "ben", { "b.txt": "ben" }, { on: ana });
        repo.write({ "later.txt": "" }).git("add", "later.txt");
        repo.git("commit", "-q", "-m", "Later");
        if (!together) repo.fmg(`land ${ana.changeset}`);
        const { landed } = repo.fmg(`land ${ben.changeset}`);
        assert.deepEqual(landed.map((entry) => [entry.agent, entry.strategy]), [
          ...together ? [["ana", strategy]] : [],
          ["ben", strategy],
        ]);
        assert.deepEqual([repo.read("b.txt"), repo.git("rev-list", "--count", "main")], ["ben", `${subjects}`]);
        assert.equal(repo.git("rev-list", "--merges", "--count", "main"), strategy === "merge" ? "2" : "0");
        assert.equal(repo.fmg(`changeset show ${ben.changeset}`).integration_commit, repo.git("rev-parse", "main"));
      },
    );
  }
}

scenario("a dry run gives the order and why, and changes nothing", (sandbox) => {
  const repo = shop(sandbox), ana = ready(repo, "ana"), ben = ready(repo, "ben", undefined, { on: ana });
  ready(repo, "cy", { "ana.txt": "mine" });
  const before = [repo.git("for-each-ref"), repo.fmg("events audit")], { order } = repo.fmg("land --dry-run");
  assert.deepEqual(who(order), ["ana", "ben", "cy"]);
  assert.match(order[1].why, new RegExp(`after ${ana.intent.slice(0, 12)}`));
  assert.match(order[2].why, /if those before it land: It conflicts with main in ana.txt/);
  assert.match(repo.fmg(`land --dry-run ${ben.changeset}`).order[0].why, /needed by what was named/);
  assert.deepEqual([repo.git("for-each-ref"), repo.fmg("events audit")], before);
  repo.refuses("INVALID_TRANSITION", `land ${new Worker(repo, "dee", []).validated()}`);
  for (const into of ["nope", "main~1"]) repo.refuses("NOT_FOUND", `land --into ${into}`);
});

scenario("a conflict or a break goes back with its files, without a run; one with a culprit does not", (sandbox) => {
  const repo = shop(sandbox, { "tax.py": "def add_tax(cents):\n    return cents\n" });
  ready(repo, "bad", { "shared.txt": "bad", "bad.hates": "later.txt" });
  ready(repo, "good", { "shared.txt": "good" });
  const text = ready(repo, "text", { "later.txt": "mine" });
  ready(repo, "code", { "bill.py": "from tax import add_tax\n\nadd_tax(1)\n" });
  repo.commit({ "later.txt": "theirs", "tax.py": "def with_tax(cents):\n    return cents\n" });
  const { landed, returned } = repo.json("land").data;
  assert.deepEqual(who(landed), ["good"]);
  assert.deepEqual(
    Object.fromEntries(returned.map(({ agent, reason, files }) => [agent, `${reason} ${files}`])),
    { bad: "check undefined", text: "conflict later.txt", code: "break bill.py" },
  );
  assert.match(returned.find(({ agent }) => agent === "code").message, /main .*add_tax/);
  assert.match(text.inbox.at(-1), /later.txt/);
});

scenario("on a branch that fails by itself nobody is blamed, and a fix gets through", (sandbox) => {
  const repo = shop(sandbox), ana = ready(repo, "ana");
  ready(repo, "fix", { "fix.txt": "" });
  repo.commit({ "main.needs": "fix.txt" });
  const { exit, data } = repo.json(`land ${ana.changeset}`);
  assert.deepEqual([exit, data.returned, who(data.waiting), data.target_failure.name, ana.status], [
    1,
    [],
    ["ana"],
    "test",
    "ACCEPTED",
  ]);
  ready(repo, "bad", { "bad.hates": "ana.txt", "fix.txt": "" });
  const after = repo.json("land").data;
  assert.deepEqual([who(after.landed), who(after.returned), after.target_failure], [
    ["fix", "ana"],
    ["bad"],
    undefined,
  ]);
});

scenario("unrelated edits in the checkout stay, and any that would be overwritten stop the landing", (sandbox) => {
  const repo = shop(sandbox, { "b.txt": "b", ".gitignore": "secret\n" }), ana = new Worker(repo, "ana", []);
  ana.write({ secret: "theirs" }).git("add", "-f", "secret");
  ana.accepted({ "a.txt": "new", "new/file.txt": "" });
  const main = repo.git("rev-parse", "main");
  repo.write({ "b.txt": "staged" }).git("add", "b.txt");
  repo.write({ "b.txt": "edited", "notes.txt": "mine", "a.txt": "mine", new: "a file", secret: "mine" });
  assert.match(repo.refuses("CHECKOUT_BLOCKED", "land"), /\(a.txt, new, secret\)/);
  assert.deepEqual([repo.git("rev-parse", "main"), repo.read("a.txt"), ana.status], [main, "mine", "ACCEPTED"]);
  repo.write({ new: null, secret: null }).git("checkout", "-q", "a.txt");
  repo.fmg("land");
  assert.deepEqual([repo.git("status", "--porcelain"), repo.read("a.txt"), repo.git("show", ":b.txt")], [
    "MM b.txt\n?? notes.txt",
    "new",
    "staged",
  ]);
});

scenario("a branch that is not checked out moves alone, with no identity and nothing pushed", (sandbox) => {
  const repo = shop(sandbox), main = repo.git("rev-parse", "main");
  repo.git("clone", "-q", "--bare", ".", "../remote.git");
  repo.git("remote", "add", "origin", "../remote.git");
  repo.git("branch", "release");
  for (const name of ["ana", "ben"]) ready(repo, name);
  for (const name of ["GIT_AUTHOR_NAME", "GIT_COMMITTER_NAME", "EMAIL"]) delete sandbox.env[name];
  repo.fmg("land --into release");
  assert.deepEqual([repo.git("ls-tree", "--name-only", "release"), repo.git("rev-parse", "main")], [
    "a.txt\nana.txt\nben.txt\ncheck.sh",
    main,
  ]);
  assert.equal(repo.git("-C", "../remote.git", "for-each-ref", "--format=%(objectname)"), main);
  assert.deepEqual(repo.fmg("scan").sides.map(({ name }) => name).slice(1).sort(), ["ana", "ben"]);
});

scenario(
  "if the branch moves during the checks, they run again; if the work is withdrawn, it does not land",
  async (sandbox) => {
    const repo = shop(sandbox), ben = (ready(repo, "ana", { "ana.hates": "later.txt" }), ready(repo, "ben"));
    ready(repo, "cy");
    const landing = await pausedLanding(sandbox, repo);
    repo.commit({ "later.txt": "" });
    repo.fmg(`work discard ${ben.intent} --agent ben --reason no`);
    const { landed, returned } = (await landing.resume()).data;
    assert.deepEqual([who(landed), who(returned), repo.git("ls-files")], [
      ["cy"],
      ["ana"],
      "a.txt\ncheck.sh\ncy.txt\nlater.txt",
    ]);
  },
);

scenario("two landers take turns, after a third was killed in mid-check", async (sandbox) => {
  const repo = shop(sandbox);
  for (const name of ["ana", "ben"]) ready(repo, name);
  const first = await pausedLanding(sandbox, repo), others = [repo.start("--json land"), repo.start("--json land")];
  first.child.kill("SIGKILL");
  await first.resume();
  const reports = await Promise.all(others.map(async ({ done }) => JSON.parse((await done).stdout).data));
  assert.deepEqual(reports.map(({ landed }) => landed.length).sort(), [0, 2]);
});

for (const edited of [false, true]) {
  scenario(
    `a landing cut short after the ref moved is ${edited ? "undone if the user has edited since" : "finished"}`,
    (sandbox) => {
      const repo = shop(sandbox), ana = ready(repo, "ana", { "a.txt": "new", "b.txt": "new" });
      const step = { branch: "main", from: repo.git("rev-parse", "main"), to: repo.git("rev-parse", "ana") };
      repo.sql(
        `INSERT INTO meta VALUES ('landing', '${
          JSON.stringify({ ...step, changesets: [{ id: ana.changeset, commit: step.to, strategy: "merge" }] })
        }')`,
      );
      repo.git("update-ref", "refs/heads/main", step.to);
      repo.refuses("STATE_RACE", `work discard ${ana.intent} --agent ana --reason no`);
      repo.write(edited ? { "a.txt": "mine" } : { "b.txt": "new" });
      assert.equal(repo.json("land").error?.code, edited ? "CHECKOUT_BLOCKED" : undefined);
      assert.deepEqual(
        [repo.git("rev-parse", "main"), repo.git("status", "--porcelain"), repo.read("a.txt"), ana.status],
        edited ? [step.from, "M a.txt", "mine", "ACCEPTED"] : [step.to, "", "new", "COMMITTED"],
      );
    },
  );
}

scenario("work that was merged, squashed or rebased outside is recognised and closed", (sandbox) => {
  const repo = shop(sandbox),
    [merged, squashed, picked] = ["merged", "squashed", "picked"].map((name) => ready(repo, name));
  const [unaccepted, ongoing, idle] = ["unaccepted", "ongoing", "idle"].map((name) => new Worker(repo, name, []));
  for (const worker of [unaccepted, ongoing]) worker.publish();
  idle.publish(null);
  for (const branch of ["merged", "unaccepted", "ongoing"]) repo.git("merge", "-q", "--no-edit", branch);
  ongoing.commit({ more: "" });
  repo.git("merge", "-q", "--squash", "squashed");
  repo.commit();
  repo.git("cherry-pick", "picked");
  const main = repo.commit({ "squashed.txt": "changed again since" }),
    { already_landed, to, check_runs } = repo.fmg("land");
  assert.deepEqual([who(already_landed), to, check_runs], [["merged", "squashed", "picked", "unaccepted"], main, 0]);
  assert.deepEqual([merged, squashed, picked, unaccepted].map(({ status }) => status), Array(4).fill("COMMITTED"));
  assert.deepEqual([ongoing.status, idle.status], ["PROVISIONAL", "PROVISIONAL"]);
});

scenario("agents land only where the operator allows it, and nothing lands unchecked by default", async (sandbox) => {
  const repo = shop(sandbox), ana = ready(repo, "ana"), server = await ana.mcp();
  await server.refuses("FORBIDDEN", "land");
  repo.write({ ".sdd/sdd.config.yaml": "landing:\n  agents_may_land: true\n" });
  await server.refuses("FORBIDDEN", "land");
  assert.equal(repo.json("guard explain", "fmg land").data.verdict, "deny");
  repo.fmg("trust");
  assert.equal(repo.json("guard explain", "fmg land").data.verdict, "pass");
  await server.refuses("FORBIDDEN", "land", { into: "ana" });
  repo.fmg("checks remove test");
  await server.refuses("CHECK_FAILED", "land");
  repo.fmg("checks set test -- sh -c", "echo more >> a.txt");
  assert.match((await server.call("land")).target_failure.stderr, /changed tracked files.*a.txt/);
  repo.fmg("checks set test -- true");
  const both = await Promise.all([server.call("land"), server.call("land")]);
  assert.deepEqual(both.map(({ landed }) => landed.length).sort(), [0, 1]);
});

scenario(
  "the landing worktree gets the dependencies, keeps its caches, and is prepared again when they change",
  (sandbox) => {
    const repo = shop(sandbox, { ".gitignore": "node_modules\ncache\n", "package.json": "{}" });
    const [ana, ben, cy] = [ready(repo, "ana"), ready(repo, "ben"), ready(repo, "cy", { "package.json": '{"a":1}' })];
    repo.write({ "node_modules/left-pad/index.js": "" });
    repo.fmg("config set worktrees.copy [node_modules]");
    repo.fmg("config set worktrees.setup", `[sh, -c, 'echo setup >> "$HOME/log"']`);
    repo.fmg(
      "checks set test -- sh -c",
      'test -e node_modules/left-pad/index.js && test ! -e litter && cat cache >> "$HOME/log"; echo warm > cache; touch litter',
    );
    for (const worker of [ana, ben, cy]) repo.fmg(`land ${worker.changeset}`);
    assert.equal(sandbox.folder("home").read("log"), "setup\nwarm\nsetup\nwarm\n");
    fs.rmSync(`${sandbox.env.HOME}/.cache`, { recursive: true });
    repo.fmg("checks set test -- sh check.sh");
    ready(repo, "dee");
    assert.deepEqual(who(repo.fmg("land").landed), ["dee"]);

    // As "git worktree add" leaves it when it is killed half way.
    ready(repo, "eve");
    repo.write({ ".git/worktrees/repo/HEAD": `${"0".repeat(40)}\n`, ".git/worktrees/repo/locked": "initializing" });
    assert.deepEqual(who(repo.fmg("land").landed), ["eve"]);
  },
);

scenario("work that adds or upgrades a package is checked with what its own worktree installed", (sandbox) => {
  const repo = sandbox.repo({ ".gitignore": "node_modules/\n", "package.json": "" });
  repo.fmg("checks set test -- sh -c", 'test "$(cat package.json)" = "$(cat node_modules/version)"');
  const install = (name, version) => {
    const worker = new Worker(repo, name, []).write({ "node_modules/version": version });
    worker.commit({ "package.json": version, [name]: "" });
    worker.fmg("work finish");
  };
  install("ana", "1");
  assert.deepEqual(who(repo.fmg("land").landed), ["ana"], "the main checkout has no packages at all");
  repo.write({ "node_modules/version": "1" });
  install("ben", "2");
  assert.deepEqual(who(repo.fmg("land").landed), ["ben"]);
  install("cy", "2");
  assert.deepEqual(who(repo.fmg("land").landed), ["cy"], "the main checkout still has the old one");
  const created = (name) => new Place(sandbox, repo.fmg(`worktree create --branch ${name} --path ../${name}`).path);
  assert.equal(created("dee").read("node_modules/version"), "2");
  repo.write({ "node_modules/version": null }).write({ "node_modules/version": "2, installed here" });
  assert.equal(created("eve").read("node_modules/version"), "2, installed here");
});

scenario("the landing worktree gets each submodule at the merged tree's commit, from the checkouts", (sandbox) => {
  const library = sandbox.repo({ version: "1" }, "library"), repo = sandbox.repo({ wanted: "1" });
  const local = ["-c", "protocol.file.allow=always", "submodule"];
  sandbox.allow("basename", "sed", "uname");
  repo.git(...local, "add", library.path, "deps/lib é");
  repo.git("config", "submodule.recurse", "true");
  repo.commit();
  repo.fmg("checks set test -- sh -c", 'test "$(cat wanted)" = "$(cat deps/*/version)"');
  const [ana, ben] = ["ana", "ben"].map((name) => new Worker(repo, name, []));
  for (const worker of [ana, ben]) worker.git(...local, "update", "--init");
  fs.rmSync(library.path, { recursive: true });

  ana.commit({ "ana.txt": "" });
  ana.fmg("work finish");
  assert.deepEqual(who(repo.fmg("land").landed), ["ana"]);
  new Place(sandbox, `${ben.path}/deps/lib é`).commit({ version: "2" });
  ben.commit({ wanted: "2" });
  ben.fmg("work finish");
  assert.deepEqual(who(repo.fmg("land").landed), ["ben"]);
});
