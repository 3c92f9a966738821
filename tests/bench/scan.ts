// fmg scan. The newest neighbouring commits of each --repo are replayed as two branches, and a first scan of those is
// timed beside a trial merge plus the type checker, and beside clash.
import assert from "node:assert/strict";
import fs from "node:fs";
import { basename, join } from "node:path";
import { FMG } from "../harness.ts";
import { modulePath, moduleText, projectFiles, workOn } from "./generated_project.ts";
import { median, medians, peakOf, printTable, runProcess, timed } from "./measure.ts";
import { cloneProject, recentCommits, settle } from "./real_project.ts";

const REAL_PAIRS = 11, WORKTREES = 20;

const fmg = (repo, ...args) => runProcess(repo, FMG, ["--json", ...args]);
const emptyCache = (repo) => fs.rmSync(join(repo.path, ".git/fmg"), { recursive: true, force: true });

function firstScan(repo, refs = [], program = FMG, run = runProcess) {
  emptyCache(repo);
  return run(repo, program, ["--json", "scan", ...refs]);
}

/** In a checkout that exists already, which is the cheapest way to do it. */
async function trialMerge(repo, tsc) {
  assert.equal(repo.exec(tsc, ["--version"]).code, 0, "--tsc must be the native program, which needs no Node");
  repo.git("checkout", "-q", "--detach", "left");
  const time = await timed(() => {
    repo.git("merge", "-q", "--no-commit", "--no-ff", "right");
    repo.exec(tsc, ["-p", repo.tsconfig, "--noEmit", "--composite", "false", "--incremental", "false"]);
  });
  repo.git("reset", "-q", "--hard");
  return time;
}

/** A first scan of the branches "left" and "right", its peak memory, and the peers' times. */
async function scanAndPeers(repo, { tsc, clash, baseline }) {
  const refs = ["left", "right"], memory = firstScan(repo, refs, FMG, peakOf);
  const ms = await medians(3, {
    scan: () => firstScan(repo, refs),
    clash: clash && (() => repo.exec(clash, ["status", "--json"])),
    baseline: baseline && (() => firstScan(repo, refs, baseline)),
  }, 0);
  const trial = tsc && repo.tsconfig && await trialMerge(repo, tsc);
  return [ms.scan, memory, trial, trial && trial / ms.scan, ms.clash, ms.baseline];
}

function generated(sandbox, size) {
  const repo = Object.assign(sandbox.repo(null, `generated${size}`), { tsconfig: "tsconfig.json" });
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
  await settle([repo, ...worktrees]);
  assert.equal(repo.fmg("scan").conflicts.length, WORKTREES - 1);

  let edits = 0;
  const edit = (worktree) =>
    worktree.write({ [`src/${basename(worktree.path)}.ts`]: `export const n = ${edits++};\n` });
  const measure = async (label) => {
    const memory = firstScan(repo, [], FMG, peakOf), first = await timed(() => firstScan(repo));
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

async function benchReal(repo, options) {
  // clash compares worktrees, so each side has one. The main checkout is then at one of the two as well.
  const commits = recentCommits(repo), right = repo.worktree(`${repo.name}-right`), pairs = [];
  for (let at = 0; at + 1 < commits.length && pairs.length < REAL_PAIRS; at++) {
    repo.git("checkout", "-q", "-f", "-B", "left", commits[at + 1]);
    right.git("checkout", "-q", "-f", "-B", "right", `${commits[at + 1]}^`);
    const applies = right.exec("git", ["cherry-pick", commits[at]]).code === 0;
    right.git("reset", "-q", "--hard");
    const merges = applies && repo.exec("git", ["merge-tree", "--write-tree", "left", "right"]).code === 0;
    if (merges) pairs.push(await scanAndPeers(repo, options));
  }
  const middle = pairs[0].map((_, column) => median(pairs.map((pair) => pair[column])));
  const slowest = pairs.reduce((worst, pair) => pair[0] > worst[0] ? pair : worst);
  return [[`${repo.name}, median of ${pairs.length} pairs`, ...middle], [`${repo.name}, slowest pair`, ...slowest]];
}

export async function run(sandbox, options) {
  const rows = [];
  for (const path of options.repo) rows.push(...await benchReal(cloneProject(sandbox, path), options));
  const small = generated(sandbox, 2000), large = generated(sandbox, 20_000);
  rows.push(["2,000 generated files", ...await scanAndPeers(small, { ...options, clash: undefined })]);
  printTable(["Two branches", "first scan, ms", "peak MB", "trial merge and tsc", "ratio", "clash", "baseline"], rows);
  const ms = await medians(9, {
    small: () => firstScan(small, ["left", "right"]),
    large: () => firstScan(large, ["left", "right"]),
  });
  printTable(["The same diff in 2,000 files, ms", "in 20,000", "ratio"], [[ms.small, ms.large, ms.large / ms.small]]);
  await benchWorktrees(small);
}
