import assert from "node:assert/strict";
import fs from "node:fs";
import { basename } from "node:path";
import { Place, scenario } from "../harness.ts";
import { checkedRepo, clash, Worker } from "../work.ts";

scenario("create makes a branch and a checkout that is ready to run, or neither", (sandbox) => {
  const repo = sandbox.repo({ ".gitignore": "node_modules/\n.env*\nbuilt\n", "packages/lib/index.js": "" });
  repo.write({ "node_modules/pad/index.js": "pad", ".env.local": "KEY=1", "notes.txt": "" });
  fs.symlinkSync("../packages/lib", `${repo.path}/node_modules/lib`);
  const { path, copied, warnings } = repo.fmg(
    "worktree create --branch pay --path ../pay --copy .env* --copy notes.txt",
  );
  assert.deepEqual([copied, warnings.length, new Place(sandbox, path).git("status", "--porcelain")], [
    [".env.local", "node_modules"],
    1,
    "",
  ]);
  assert.equal(fs.realpathSync(`${path}/node_modules/lib`), `${path}/packages/lib`);
  assert.deepEqual(repo.fmg("worktree create --branch own --path ../own -- touch built").copied, []);
  assert.equal(fs.existsSync(`${sandbox.path}/own/built`), true);

  const other = "worktree create --branch other --path ../other";
  repo.refuses("ALREADY_EXISTS", "worktree create --branch other --path ../pay");
  repo.refuses("ALREADY_EXISTS", "worktree create --branch pay --path ../other");
  repo.refuses("INVALID_INPUT", "worktree create --branch=-D --path ../other");
  repo.refuses("INVALID_INPUT", `${other} --copy ../home`);
  repo.refuses("NOT_FOUND", `${other} --copy .missing`);
  assert.match(repo.refuses("CHECK_FAILED", `${other} -- sh -c`, "echo no network; false"), /no network/);
  repo.write({ ".sdd/sdd.config.yaml": "worktrees:\n  setup: [touch, ../ran]\n" }).refuses("FORBIDDEN", other);
  assert.deepEqual([
    repo.git("branch", "--format=%(refname:short)"),
    ["other", "ran"].filter((name) => fs.existsSync(`${sandbox.path}/${name}`)),
  ], ["main\nown\npay", []]);
  assert.deepEqual(repo.fmg(`${other} --no-setup`).copied, []);
});

scenario("list shows owner, intent, ahead and behind, and findings from intents and from code", (sandbox) => {
  const repo = checkedRepo(sandbox, { "tax.py": "def add_tax():\n    pass\n" }), { ana, ben } = clash(repo);
  ana.commit({ "tax.py": "def with_tax():\n    pass\n" });
  ben.write({ "bill.py": "from tax import add_tax\n" });
  repo.commit({ later: "" });
  const rows = repo.fmg("worktree list").map((
    w,
  ) => [w.branch, w.owner?.name, w.intents[0]?.id, w.ahead, w.behind, w.uncommitted, w.findings.high]);
  assert.deepEqual(rows.sort(), [["ana", "ana", ana.intent, 1, 1, [], 2], [
    "ben",
    "ben",
    ben.intent,
    0,
    1,
    ["bill.py"],
    2,
  ], ["main", undefined, undefined, 0, 0, [], 0]]);
  assert.match(repo.run("worktree list").stdout, /ben +ben +int_\w+ IN_PROGRESS +0 +1 +1 uncommitted +3 \(2 HIGH\)/);
  assert.equal(sandbox.repo(null, "unborn").fmg("worktree list").length, 1);
});

scenario("prune removes only what is clean and landed, and remove loses nothing unless forced", (sandbox) => {
  const repo = checkedRepo(sandbox),
    [landed, dirty, busy] = ["landed", "dirty", "busy"].map((name) => new Worker(repo, name, []));
  for (const worker of [landed, dirty, busy]) worker.accepted();
  repo.fmg("land");
  dirty.write({ "notes.txt": "" });
  busy.fmg("work begin --agent busy --summary more");
  const [squashed, unlanded, gone] = ["squashed", "unlanded", "gone", "fresh"].map((name) => repo.worktree(name));
  for (const place of [squashed, unlanded]) place.commit({ [basename(place.path)]: "" });
  repo.git("merge", "-q", "--squash", "squashed");
  repo.commit({}, "Squash");
  fs.rmSync(gone.path, { recursive: true });

  const names = (entries) => entries.map(({ path }) => basename(path)).sort();
  for (const flags of ["--dry-run", ""]) {
    const { removed, kept } = repo.fmg(`worktree prune ${flags}`);
    assert.deepEqual([names(removed), names(kept)], [["gone", "landed", "squashed"], [
      "busy",
      "dirty",
      "fresh",
      "unlanded",
    ]]);
  }
  for (const name of ["dirty", "busy", "main"]) repo.refuses("CHECKOUT_BLOCKED", `worktree remove ${name}`);
  repo.refuses("NOT_FOUND", "worktree remove nope");
  assert.equal(repo.fmg("worktree remove ../unlanded").branch_deleted, false);
  repo.fmg("worktree remove dirty --force");
  assert.equal(repo.git("branch", "--format=%(refname:short)"), "busy\nfresh\nmain\nsquashed\nunlanded");
});

scenario("a tracked config alone copies packages into a worktree, and no other ignored file", (sandbox) => {
  const config = (copy) => ({ ".sdd/sdd.config.yaml": `worktrees:\n  copy: ${copy}\n` });
  const repo = sandbox.repo({ ".gitignore": ".env\nvendor/\n", ...config("[api/vendor/]") });
  repo.write({ ".env": "KEY=1", "api/vendor/pad.php": "" });
  assert.deepEqual(repo.fmg("worktree create --branch one --path ../one").copied, ["api/vendor"]);
  for (const copy of ["[.env]", '["{.env,vendor}"]', '["{.env,x/vendor}"]', '[vendor, ".*"]']) {
    assert.match(
      repo.write(config(copy)).refuses("FORBIDDEN", "worktree create --branch two --path ../two"),
      /fmg trust/,
    );
  }
  repo.write(config("[.env]")).fmg("trust");
  assert.deepEqual(repo.fmg("worktree create --branch two --path ../two").copied, [".env"]);
});

scenario("removing a worktree takes neither a worktree inside it nor a protected branch", (sandbox) => {
  const repo = sandbox.repo({ ".gitignore": ".claude/\n" }), outer = repo.worktree("outer");
  repo.commit({}, "ahead");
  outer.git("worktree", "add", "-q", "-b", "inner", ".claude/worktrees/inner");
  outer.write({ ".claude/worktrees/inner/draft.txt": "hours of work" });
  assert.match(repo.refuses("CHECKOUT_BLOCKED", "worktree remove outer --force"), /holds another worktree/);
  assert.equal(outer.read(".claude/worktrees/inner/draft.txt"), "hours of work");
  for (const [branch, isDeleted] of [["develop", false], ["release/2", false], ["topic", true]]) {
    repo.worktree(branch);
    assert.equal(repo.fmg(`worktree remove ${branch}`).branch_deleted, isDeleted, branch);
  }
});

scenario("by default a worktree gets the packages beside every tracked manifest, however deep", (sandbox) => {
  const manifests = ["web/package.json", "services/a/ui/package.json", "api/composer.json", "docs/package.json"];
  const repo = sandbox.repo({
    ".gitignore": "node_modules/\nvendor/\n",
    ...Object.fromEntries(manifests.map((path) => [path, "{}"])),
  });
  const installed = ["api/vendor", "services/a/ui/node_modules", "web/node_modules"];
  for (const folder of [...installed, "scratch/node_modules", "web/vendor"]) repo.write({ [`${folder}/a`]: "" });
  assert.deepEqual(repo.fmg("worktree create --branch one --path ../one").copied, installed);
});
