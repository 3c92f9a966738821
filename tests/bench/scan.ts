// How fast fmg scan is. Run "deno task build" first.
//
//   deno run -A tests/bench/scan.ts [--tsc PROGRAM] [REPOSITORY[:TSCONFIG]...]
//
// With --tsc, a first scan is compared with a trial merge plus that type checker. Each real repository is cloned, and
// its newest neighbouring commits that change source files are replayed as two branches.
import assert from "node:assert/strict";
import fs from "node:fs";
import { basename, join, resolve } from "node:path";
import { parseArgs } from "node:util";
import { FMG, Place, Sandbox } from "../harness.ts";
import { modulePath, moduleText, projectFiles, workOn } from "./generated_project.ts";

const RUNS = 7, REAL_PAIRS = 15, WORKTREES = 20;

const median = (values) => values.toSorted((a, b) => a - b)[values.length >> 1];
const report = (what, figure) => console.log(`${what.padEnd(64)}${figure}`);
const ms = (time) => `${time.toFixed(0)} ms`;

function timed(work) {
  const start = performance.now();
  work();
  return performance.now() - start;
}

function firstScan(repo, ...args) {
  fs.rmSync(join(repo.path, ".git/fmg"), { recursive: true, force: true });
  return timed(() => repo.fmg("scan", ...args));
}

/** In a checkout that exists already, which is the cheapest way to do it. */
function trialMerge(repo, tsc, project) {
  repo.git("checkout", "-q", "--detach", "left");
  const time = timed(() => {
    repo.git("merge", "-q", "--no-commit", "--no-ff", "right");
    repo.exec(tsc, ["-p", project, "--noEmit", "--composite", "false", "--incremental", "false"]);
  });
  repo.git("reset", "-q", "--hard");
  return time;
}

function peakMemory(repo, ...args) {
  if (!fs.existsSync("/usr/bin/time") || process.platform !== "linux") return "not measured";
  fs.rmSync(join(repo.path, ".git/fmg"), { recursive: true, force: true });
  const { stderr } = repo.exec("/usr/bin/time", ["-f", "%M", FMG, ...args]);
  return `${Math.round(Number(stderr.trim().split("\n").at(-1)) / 1024)} MB`;
}

function generated(sandbox, size) {
  const repo = sandbox.repo(null, `generated${size}`);
  repo.git("config", "gc.auto", "0");
  repo.commit(projectFiles(size));
  for (const [branch, work] of [["left", workOn(1500, 1700)], ["right", workOn(1800, 1500)]]) {
    repo.git("checkout", "-q", "-b", branch, "main");
    repo.commit(work);
  }
  repo.git("checkout", "-q", "main");
  repo.git("gc", "-q");
  assert.deepEqual(repo.fmg("scan left right").conflicts.map(({ scope }) => scope.key), ["Store1500::total5"]);
  return repo;
}

function benchGenerated(sandbox, tsc) {
  const [small, large] = [generated(sandbox, 2000), generated(sandbox, 20_000)];
  const runs = Array.from({ length: RUNS }, () => [small, large].map((repo) => firstScan(repo, "left", "right")));
  const [inSmall, inLarge] = [0, 1].map((column) => median(runs.map((run) => run[column])));
  report("First scan of two 5-file branches, 2,000 files", ms(inSmall));
  report("The same in 20,000 files (target: at most 2x)", `${ms(inLarge)}, ${(inLarge / inSmall).toFixed(2)}x`);
  if (tsc) {
    const trial = median([1, 2, 3].map(() => trialMerge(small, tsc, ".")));
    report("Trial merge and tsc, 2,000 files (target: 10x)", `${ms(trial)}, ${(trial / inSmall).toFixed(1)}x`);
    small.git("checkout", "-q", "main");
  }
  benchWorktrees(small);
  for (const [repo, size] of [[small, "2,000"], [large, "20,000"]]) {
    let memory;
    const first = timed(() => memory = peakMemory(repo, "symbols", "find", "price7"));
    const again = median([1, 2, 3].map(() => timed(() => repo.fmg("symbols find price7"))));
    report(`symbols find in ${size} files: first, again, memory`, `${ms(first)}, ${ms(again)}, ${memory}`);
  }
}

/** Every worktree has uncommitted work and a break with the next one, and main has moved on. */
function benchWorktrees(repo) {
  const worktrees = Array.from({ length: WORKTREES }, (_, n) => repo.worktree(`agent${n}`, "main"));
  repo.commit(workOn(1900, 1950));
  worktrees.forEach((worktree, n) => worktree.write(workOn(100 + n * 50, 150 + n * 50)));
  // Until Git has refreshed an index that is as new as its files, every status reads them all.
  Atomics.wait(new Int32Array(new SharedArrayBuffer(4)), 0, 0, 1100);
  for (const worktree of [repo, ...worktrees]) worktree.git("status");
  assert.equal(repo.fmg("scan").conflicts.length, WORKTREES - 1);
  const rescan = () => ms(median(Array.from({ length: RUNS }, () => timed(() => repo.fmg("scan")))));
  report(`${WORKTREES} dirty worktrees of 2,000 files: first scan`, ms(firstScan(repo)));
  report("  rescan (target: about 1 s)", rescan());
  const afterEdits = [1, 2, 3].map((round) => {
    for (const worktree of worktrees) {
      worktree.write({ [`src/${basename(worktree.path)}.ts`]: `export const n = ${round};\n` });
    }
    return timed(() => repo.fmg("scan"));
  });
  report("  rescan after an edit in every worktree", ms(median(afterEdits)));
  worktrees.forEach((worktree, n) => {
    const lines = moduleText(5).split("\n");
    worktree.write({ [modulePath(5)]: lines.toSpliced(n * 3, 0, `// agent ${n}`).join("\n") });
  });
  report("  rescan when all also edit one file", rescan());
  report("  peak memory (target: under 400 MB)", peakMemory(repo, "scan"));
}

function benchReal(sandbox, tsc, argument) {
  const [source, project = "."] = argument.split(":");
  const repo = new Place(sandbox, fs.mkdtempSync(join(sandbox.path, "real")));
  repo.git("clone", "-q", resolve(source), ".");
  if (fs.existsSync(join(source, "node_modules"))) {
    fs.symlinkSync(resolve(source, "node_modules"), join(repo.path, "node_modules"));
  }
  const sources = ["*.ts", "*.tsx", "*.js", "*.py", "*.go", "*.rs", "*.java", "*.c"];
  const commits = repo.git("rev-list", "--no-merges", "-n", "200", "HEAD", "--", ...sources).split("\n");
  const pairs = [];
  for (let at = 0; at + 1 < commits.length && pairs.length < REAL_PAIRS; at++) {
    repo.git("checkout", "-q", "-f", "-B", "right", `${commits[at + 1]}^`);
    repo.git("branch", "-f", "left", commits[at + 1]);
    const applies = repo.exec("git", ["cherry-pick", commits[at]]).code === 0;
    repo.git("reset", "-q", "--hard");
    if (!applies || repo.exec("git", ["merge-tree", "--write-tree", "left", "right"]).code !== 0) continue;
    const scan = median([1, 2, 3].map(() => firstScan(repo, "left", "right")));
    pairs.push({ scan, trial: tsc ? trialMerge(repo, tsc, project) : 0 });
  }
  const scans = pairs.map(({ scan }) => scan), ratios = pairs.map(({ scan, trial }) => trial / scan);
  report(
    `${source}: first scan of ${pairs.length} pairs, median and worst`,
    `${ms(median(scans))}, ${ms(Math.max(...scans))}`,
  );
  if (!tsc) return;
  const figures = `${median(ratios).toFixed(1)}x, worst ${Math.min(...ratios).toFixed(1)}x`;
  report("  trial merge and tsc (target: 5x)", `${ms(median(pairs.map(({ trial }) => trial)))}, ${figures}`);
}

/** Prints the figures: for the given real repositories, or else for generated projects. */
export async function benchScan(args = []) {
  const { values, positionals } = parseArgs({ args, options: { tsc: { type: "string" } }, allowPositionals: true });
  const sandbox = new Sandbox(), tsc = values.tsc && resolve(values.tsc);
  try {
    if (positionals.length === 0) benchGenerated(sandbox, tsc);
    for (const repository of positionals) benchReal(sandbox, tsc, repository);
  } finally {
    await sandbox.remove();
  }
}

if (import.meta.main) await benchScan(process.argv.slice(2));
