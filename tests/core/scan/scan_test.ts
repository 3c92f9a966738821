import assert from "node:assert/strict";
import fs from "node:fs";
import { join } from "node:path";
import { locate, Place, scenario } from "../../harness.ts";
import { CART, findings, gaps, PAGE, RENAME, SHOP, USE } from "./shop.ts";

function clone(sandbox, repo, ...options) {
  repo.git("clone", "-q", ...options, `file://${repo.path}`, "../clone");
  return new Place(sandbox, join(sandbox.path, "clone"));
}

scenario("a stale worktree owns its clash with the target, and fresh ones are not blamed", (sandbox) => {
  const repo = sandbox.repo(SHOP);
  repo.worktree("stale").write(USE);
  repo.commit(RENAME);
  repo.worktree("fresh").write({ "src/new.ts": 'import { sum } from "./cart";\nsum([]);\n' });
  assert.deepEqual(findings(repo.fmg("scan")), ["HIGH total main/stale -> stale"]);
});

scenario("a finding points at the line in the worktree's own file, not in its merge with the target", (sandbox) => {
  const repo = sandbox.repo(SHOP);
  repo.worktree("stale").write({ "src/page.ts": `${PAGE}${USE["src/bill.ts"]}` });
  repo.commit({ "src/page.ts": `// one\n// two\n${PAGE}` });
  repo.worktree("fresh").write(RENAME);
  const [{ evidence: { left, right }, explanation }] = repo.fmg("scan").conflicts;
  assert.equal([left, right].find(({ side }) => side === "stale").line, 4);
  assert.match(explanation, /src\/page.ts:4\b/);
});

scenario("a stack raises nothing, before and after its parent is squash-merged", (sandbox) => {
  const repo = sandbox.repo(SHOP), parent = repo.worktree("parent");
  parent.commit({ "src/tax.ts": "export const rate = 1;\n" });
  parent.commit({ "src/cart.ts": `import { rate } from "./tax";\n${CART.replace("length", "length * rate")}` });
  const child = repo.worktree("child", "parent");
  child.commit({
    "src/tax.ts": "export const vat = 1;\n",
    "src/cart.ts": parent.read("src/cart.ts").replaceAll("rate", "vat"),
  });
  assert.deepEqual(findings(repo.fmg("scan")), []);
  repo.git("merge", "-q", "--squash", "parent");
  repo.commit();
  for (const line of ["scan", "scan main child", "scan child main"]) assert.deepEqual(findings(repo.fmg(line)), []);
  repo.worktree("late").write({ "src/late.ts": 'import { rate } from "./tax";\nexport const x = rate;\n' });
  assert.deepEqual(findings(repo.fmg("scan")), ["HIGH rate child/late -> late"]);
});

scenario("a test module is checked whenever the other side could break it or imports it", (sandbox) => {
  const repo = sandbox.repo({ ...SHOP, "src/kit.test.ts": "export const sample = [1];\n" });
  repo.worktree("ana").write({ ...RENAME, "src/kit.test.ts": "export const other = 2;\n" });
  repo.worktree("ben").write({ "src/bill.test.ts": USE["src/bill.ts"] });
  repo.worktree("cy").write({ "src/cy.test.ts": 'import { sample } from "./kit.test";\nconsole.log(sample);\n' });
  assert.deepEqual(findings(repo.fmg("scan")), ["HIGH total ana/ben -> ben", "HIGH sample ana/cy -> cy"]);
});

scenario("a Go test file is checked when the other side changes its package", (sandbox) => {
  const repo = sandbox.repo({ "go.mod": "module shop\n", "cart/cart.go": "package cart\n" });
  repo.worktree("ana").write({ "cart/more.go": "package cart\n\nfunc sample() int { return 1 }\n" });
  repo.worktree("ben").write({ "cart/cart_test.go": 'package cart\n\nfunc sample() string { return "" }\n' });
  assert.match(findings(repo.fmg("scan")).join(), /^HIGH sample ana\/ben/);
});

scenario("work that cannot be read is a gap, never a HIGH", (sandbox) => {
  const repo = sandbox.repo(SHOP);
  repo.worktree("ben").write(USE);
  repo.worktree("binary").write({ "src/cart.ts": "\0\x01" });
  repo.worktree("huge").write({ "src/cart.ts": `// ${"x".repeat(9_000_000)}\n` });
  repo.worktree("typing").write({ "src/cart.ts": "export function tot(prices: {\n" });
  const link = repo.worktree("link").write({ "src/cart.ts": null, "lib/cart.ts": CART });
  fs.symlinkSync("../lib/cart.ts", join(link.path, "src/cart.ts"));
  repo.worktree("module").git("update-index", "--add", "--cacheinfo", `160000,${repo.git("rev-parse", "HEAD")},vendor`);
  fs.mkdirSync(join(sandbox.path, "module/vendor"));
  const report = repo.fmg("scan");
  assert.equal(report.blocking, false, findings(report).join("\n"));
  const expected = ["binary: src/cart.ts: binary", "huge: src/cart.ts: too large", "link: src/cart.ts: symlink"];
  for (const gap of [...expected, "module: vendor: submodule", "typing: src/cart.ts: syntax error"]) {
    assert.ok(gaps(report).includes(gap), `${gap} in ${gaps(report)}`);
  }
});

scenario("deleted, unborn, unrelated and half-merged worktrees are gaps, and the rest is still scanned", (sandbox) => {
  const repo = sandbox.repo(SHOP);
  repo.worktree("ana").write(RENAME);
  repo.worktree("ben").write(USE);
  fs.rmSync(repo.worktree("deleted").path, { recursive: true });
  repo.worktree("x").git("checkout", "-q", "--orphan", "unborn");
  const pages = repo.worktree("y");
  pages.git("checkout", "-q", "--orphan", "pages");
  pages.commit({}, "no parent");
  const merging = repo.worktree("merging");
  repo.commit({ "main.txt": "x" });
  merging.git("merge", "-q", "--no-ff", "--no-commit", "main");
  const report = repo.fmg("scan");
  assert.deepEqual(findings(report), ["HIGH total ana/ben -> ben"]);
  assert.deepEqual(gaps(report), [
    "deleted: not compared",
    "merging: left out",
    "pages: not compared",
    "unborn: not compared",
  ]);
  assert.match(repo.refuses("GIT_ERROR", "scan main pages"), /share no history/);
  assert.deepEqual(gaps(sandbox.repo(null, "empty").fmg("scan")), ["main: not compared"]);
});

scenario("a shallow clone says what it lacks", (sandbox) => {
  const repo = sandbox.repo(SHOP);
  repo.worktree("ana").commit(RENAME);
  repo.commit(USE);
  const shallow = clone(sandbox, repo, "--depth=1", "--no-single-branch");
  assert.match(shallow.refuses("GIT_ERROR", "scan origin/ana --check"), /git fetch --unshallow/);
});

scenario("a partial clone fetches nothing, and says what it could not read", (sandbox) => {
  const repo = sandbox.repo(SHOP);
  repo.worktree("ana").commit(RENAME);
  repo.worktree("ben").commit(USE);
  repo.git("config", "uploadpack.allowFilter", "true");
  const partial = clone(sandbox, repo, "--filter=blob:none"), objects = partial.git("count-objects", "-v");
  const report = partial.fmg("scan origin/ana origin/ben");
  assert.deepEqual(gaps(report), ["origin/ana: src/cart.ts: too large", "origin/ben: src/bill.ts: too large"]);
  partial.refuses("NOT_FOUND", "scan", "1".repeat(40));
  assert.equal(partial.git("count-objects", "-v"), objects);
  partial.git("diff", "origin/ana", "origin/ben");
  assert.equal(partial.fmg("scan origin/ana origin/ben").blocking, true);
});

scenario("the default branch is origin's choice, and origin's commit when that is ahead", (sandbox) => {
  const repo = sandbox.repo(SHOP);
  repo.git("checkout", "-q", "-b", "release");
  const local = clone(sandbox, repo);
  local.git("checkout", "-q", "main");
  assert.equal(local.fmg("scan").target.name, "release");
  const commit = repo.commit(RENAME);
  local.git("fetch", "-q");
  assert.deepEqual(local.fmg("scan").target, { name: "origin/release", commit });
});

scenario("a CRLF checkout makes no false changes, in a SHA-256 repository with loud settings", (sandbox) => {
  const repo = sandbox.folder("repo");
  repo.git("init", "-q", "-b", "master", "--object-format=sha256");
  repo.commit({ ...SHOP, "notes.txt": "1\n2\n3\n4\n5\n6\n" });
  const settings = {
    "core.autocrlf": "true",
    "color.ui": "always",
    "status.showUntrackedFiles": "no",
    "status.short": "true",
  };
  for (const [key, value] of Object.entries(settings)) repo.git("config", key, value);
  const ana = repo.worktree("ana"), ben = repo.worktree("ben");
  ana.write({ ...RENAME, "notes.txt": `0\r\n${ana.read("notes.txt")}` });
  ben.commit({ "notes.txt": `${ben.read("notes.txt")}7\r\n` });
  ben.write(USE);
  assert.deepEqual(findings(repo.fmg("scan")), ["HIGH total ana/ben -> ben"]);
});

scenario("a Git with no merge-tree --stdin gives the same result", (sandbox) => {
  const repo = sandbox.repo(SHOP);
  for (const name of ["a", "b", "c", "d"]) repo.worktree(name).write({ "README.md": `${name}\n` });
  const expected = findings(repo.fmg("scan")), git = join(sandbox.env.PATH, "git");
  fs.rmSync(git);
  const script = `#!/bin/sh\nfor arg; do [ "$arg" = --stdin ] && exit 129; done\nexec "${locate("git")}" "$@"\n`;
  fs.writeFileSync(git, script, { mode: 0o755 });
  assert.equal(expected.length, 6);
  assert.deepEqual(findings(repo.fmg("scan")), expected);
});

scenario("a damaged or unwritable cache changes nothing", (sandbox) => {
  const repo = sandbox.repo(SHOP), cache = join(repo.path, ".git/fmg/cache");
  repo.worktree("ana").write(RENAME);
  repo.worktree("ben").write(USE);
  const answers = () => [findings(repo.fmg("scan")), repo.fmg("symbols find total").total];
  const expected = [["HIGH total ana/ben -> ben"], 1];
  assert.deepEqual(answers(), expected);
  for (const file of fs.readdirSync(cache, { recursive: true }).map((name) => join(cache, name))) {
    if (fs.statSync(file).isFile()) fs.writeFileSync(file, fs.readFileSync(file, "utf8").replaceAll("total", "tonal"));
  }
  assert.deepEqual(answers(), expected);
  fs.rmSync(cache, { recursive: true });
  fs.writeFileSync(cache, "not a folder");
  assert.deepEqual(answers(), expected);
});
