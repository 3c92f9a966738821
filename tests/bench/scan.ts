// fmg scan and the symbol index. With --tsc PROGRAM, a first scan is timed beside a trial merge plus that type checker.
// Each --repo PATH[:TSCONFIG] is cloned, and its newest neighbouring commits are replayed as two branches.
import assert from "node:assert/strict";
import fs from "node:fs";
import { basename, join, resolve } from "node:path";
import { FMG } from "../harness.ts";
import { modulePath, moduleText, projectFiles, workOn } from "./generated_project.ts";
import { medians, printTable, runProcess } from "./measure.ts";

const REAL_PAIRS = 15, WORKTREES = 20;
const SOURCES = ["*.ts", "*.tsx", "*.js", "*.py", "*.go", "*.rs", "*.java", "*.c"];

const median = (values) => values.toSorted((a, b) => a - b)[values.length >> 1];
const fmg = (repo, ...args) => runProcess(repo, FMG, ["--json", ...args]);
const emptyCache = (repo) => fs.rmSync(join(repo.path, ".git/fmg"), { recursive: true, force: true });

function timed(work) {
  const start = performance.now();
  work();
  return performance.now() - start;
}

function firstScan(repo, ...refs) {
  emptyCache(repo);
  return timed(() => fmg(repo, "scan", ...refs));
}

/** In a checkout that exists already, which is the cheapest way to do it. */
function trialMerge(repo, tsc, project) {
  assert.equal(repo.exec(resolve(tsc), ["--version"]).code, 0, "--tsc must be the native program, which needs no Node");
  repo.git("checkout", "-q", "--detach", "left");
  const time = timed(() => {
    repo.git("merge", "-q", "--no-commit", "--no-ff", "right");
    repo.exec(resolve(tsc), ["-p", project, "--noEmit", "--composite", "false", "--incremental", "false"]);
  });
  repo.git("reset", "-q", "--hard");
  return time;
}

/** Median times of a first scan and of a trial merge, taking turns. */
function scanAndTrial(repo, tsc, project = ".") {
  const rounds = [1, 2, 3].map(() => [firstScan(repo, "left", "right"), tsc && trialMerge(repo, tsc, project)]);
  const [scan, trial] = [0, 1].map((column) => median(rounds.map((round) => round[column])));
  return { scan, trial, ratio: trial && trial / scan };
}

/** Time and peak memory from an empty cache. Memory needs GNU time. */
function firstRun(repo, ...args) {
  emptyCache(repo);
  if (process.platform !== "linux" || !fs.existsSync("/usr/bin/time")) {
    return [timed(() => fmg(repo, ...args)), undefined];
  }
  const report = join(repo.sandbox.path, "memory");
  const time = timed(() => runProcess(repo, "/usr/bin/time", ["-f", "%M", "-o", report, FMG, ...args]));
  return [time, Number(fs.readFileSync(report, "utf8")) / 1024];
}

function generated(sandbox, size) {
  const repo = sandbox.repo(null, `generated${size}`);
  repo.git("config", "gc.auto", "0");
  repo.commit(projectFiles(size));
  for (const [branch, work] of [["left", workOn(1500, 1700)], ["right", workOn(1800, 1500)]]) {
    repo.git("checkout", "-q", "-b", branch, "main");
    repo.commit(work);
  }
  repo.git("gc", "-q");
  assert.deepEqual(repo.fmg("scan left right").conflicts.map(({ scope }) => scope.key), ["Store1500::total5"]);
  return repo;
}

/** Every worktree has uncommitted work and a break with the next one, and main has moved on. */
async function benchWorktrees(repo) {
  repo.git("checkout", "-q", "main");
  const worktrees = Array.from({ length: WORKTREES }, (_, n) => repo.worktree(`agent${n}`, "main"));
  repo.commit(workOn(1900, 1950));
  worktrees.forEach((worktree, n) => worktree.write(workOn(100 + n * 50, 150 + n * 50)));
  // Until Git has refreshed an index that is as new as its files, every status reads them all.
  await new Promise((resolve) => setTimeout(resolve, 1100));
  for (const worktree of [repo, ...worktrees]) worktree.git("status");
  assert.equal(repo.fmg("scan").conflicts.length, WORKTREES - 1);

  let edits = 0;
  const edit = (worktree) =>
    worktree.write({ [`src/${basename(worktree.path)}.ts`]: `export const n = ${edits++};\n` });
  const measure = async (label) => {
    const [first, memory] = firstRun(repo, "scan");
    const again = await medians(3, {
      unchanged: () => fmg(repo, "scan"),
      one: () => (edit(worktrees[0]), fmg(repo, "scan")),
      all: () => (worktrees.forEach(edit), fmg(repo, "scan")),
    });
    return [label, first, ...Object.values(again), memory];
  };
  const apart = await measure("in different files");
  const lines = moduleText(5).split("\n");
  worktrees.forEach((worktree, n) =>
    worktree.write({ [modulePath(5)]: lines.toSpliced(n * 3, 0, `// ${n}`).join("\n") })
  );
  const header = [`${WORKTREES} worktrees`, "first scan, ms", "rescan", "after an edit in one", "in all", "MB"];
  printTable(header, [apart, await measure("all in one file too")]);
}

async function benchIndex(repo, size) {
  const [first, memory] = firstRun(repo, "symbols", "find", "price7");
  const again = await medians(3, {
    find: () => fmg(repo, "symbols", "find", "price7"),
    refs: () => fmg(repo, "symbols", "refs", "price7"),
    map: () => fmg(repo, "map"),
  });
  return [`${size}`, first, ...Object.values(again), memory];
}

function benchReal(sandbox, tsc, argument) {
  const [source, project] = argument.split(":"), repo = sandbox.folder(`real-${basename(source)}`);
  repo.git("clone", "-q", resolve(source), ".");
  const dependencies = resolve(source, "node_modules");
  if (fs.existsSync(dependencies)) fs.symlinkSync(dependencies, join(repo.path, "node_modules"));
  const checker = fs.existsSync(join(repo.path, project ?? "tsconfig.json")) ? tsc : undefined;
  const commits = repo.git("rev-list", "--no-merges", "-n", "200", "HEAD", "--", ...SOURCES).split("\n");
  const pairs = [];
  for (let at = 0; at + 1 < commits.length && pairs.length < REAL_PAIRS; at++) {
    repo.git("checkout", "-q", "-f", "-B", "right", `${commits[at + 1]}^`);
    repo.git("branch", "-f", "left", commits[at + 1]);
    const applies = repo.exec("git", ["cherry-pick", commits[at]]).code === 0;
    repo.git("reset", "-q", "--hard");
    const merges = applies && repo.exec("git", ["merge-tree", "--write-tree", "left", "right"]).code === 0;
    if (merges) pairs.push(scanAndTrial(repo, checker, project));
  }
  const middle = (figure) => median(pairs.map((pair) => pair[figure]));
  const slowest = pairs.reduce((worst, pair) => pair.scan > worst.scan ? pair : worst);
  return [
    [`${basename(source)}, median of ${pairs.length} pairs`, middle("scan"), middle("trial"), middle("ratio")],
    [`${basename(source)}, slowest pair`, ...Object.values(slowest)],
  ];
}

export async function run(sandbox, { repo: real, tsc }) {
  const header = ["Two branches", "first scan, ms", "trial merge and tsc", "ratio"];
  if (real.length > 0) return printTable(header, real.flatMap((path) => benchReal(sandbox, tsc, path)));

  const small = generated(sandbox, 2000), large = generated(sandbox, 20_000);
  printTable(header, [["2,000 generated files", ...Object.values(scanAndTrial(small, tsc))]]);
  const sizes = await medians(9, {
    small: () => firstScan(small, "left", "right"),
    large: () => firstScan(large, "left", "right"),
  });
  printTable(["The same diff in 2,000 files, ms", "in 20,000", "ratio"], [[
    sizes.small,
    sizes.large,
    sizes.large / sizes.small,
  ]]);
  await benchWorktrees(small);
  printTable(["Files", "first index, ms", "find", "refs", "map", "MB"], [
    await benchIndex(small, 2000),
    await benchIndex(large, 20_000),
  ]);
}
