// Scans real history for false alarms: deno run -A tests/bench/history_alarms.ts FMG COUNT REPOSITORY...
// Set ONLY to the name of one way of making pairs to skip the others.
// Every HIGH is printed, to be judged: a project's history also holds merges and commits that really were broken.
import { spawnSync } from "node:child_process";
import { mkdtempSync, rmSync } from "node:fs";
import { tmpdir } from "node:os";
import { join, resolve } from "node:path";

const [binary = "", count = "", ...repositories] = process.argv.slice(2);
const IDENTITY = ["-c", "user.name=fmg", "-c", "user.email=fmg@example.invalid"];

function git(cwd: string, ...args: string[]): string | undefined {
  const { status, stdout } = spawnSync("git", [...IDENTITY, ...args], { cwd, encoding: "utf8", maxBuffer: 1 << 28 });
  return status === 0 ? stdout.trim() : undefined;
}

function commitOf(clone: string, tree: string, ...parents: string[]): string {
  return git(clone, "commit-tree", `${tree}^{tree}`, "-m", "side", ...parents.flatMap((parent) => ["-p", parent]))!;
}

/** The items, spread evenly, from which `count` are taken. */
function spread<T>(items: T[]): T[] {
  const step = Math.max(1, Math.floor(items.length / (2 * Number(count))));
  return [0, 1].flatMap((half) => items.filter((_, at) => at % (2 * step) === half * step));
}

/** The parents of merge commits in which both sides had work of their own. */
function* realMerges(clone: string): Generator<[string, string]> {
  for (
    const line of spread(
      git(clone, "rev-list", "--merges", "--max-parents=2", "--parents", "-n3000", "HEAD")!.split("\n"),
    )
  ) {
    const [, left, right] = line.split(" ");
    const base = left && git(clone, "merge-base", left, right!);
    if (base && base !== left && base !== right) yield [left!, right!];
  }
}

/** Two neighbouring runs of commits, the later one moved onto the start of the earlier. Their merge is a real commit. */
function* neighbours(clone: string): Generator<[string, string]> {
  const commits = git(clone, "rev-list", "--first-parent", "-n3000", "HEAD")!.split("\n");
  for (const at of spread([...commits.keys()].slice(0, -10))) {
    const run = 1 + at % 5;
    const [end, middle, start] = [commits[at]!, commits[at + run]!, commits[at + 2 * run]!];
    const root = commitOf(clone, middle);
    const moved = git(clone, "merge-tree", "--write-tree", commitOf(clone, start, root), commitOf(clone, end, root));
    if (moved) yield [middle, commitOf(clone, moved, start)];
  }
}

/** The files that a run of commits changed, dealt out to two sides. They depend on each other far more than usual. */
function* splits(clone: string): Generator<[string, string]> {
  const commits = git(clone, "rev-list", "--first-parent", "-n3000", "HEAD")!.split("\n");
  for (const at of spread([...commits.keys()].slice(0, -20))) {
    const [end, start] = [commits[at]!, commits[at + 20]!];
    const changes = git(clone, "diff-tree", "-r", start, end)!.split("\n").filter(Boolean);
    if (changes.length < 2 || changes.length > 300) continue;
    yield [0, 1].map((side) => {
      const input = changes.filter((_, index) => index % 2 === side).map((line) =>
        line.replace(/^:\d+ (\d+) \w+ (\w+) \w/, "$1 $2")
      ).join("\n");
      git(clone, "read-tree", start);
      spawnSync("git", ["update-index", "--index-info"], { cwd: clone, input });
      return commitOf(clone, git(clone, "write-tree")!, start);
    }) as [string, string];
  }
}

for (const repository of repositories) {
  const clone = join(mkdtempSync(join(tmpdir(), "fmg-history-")), "clone");
  git(".", "clone", "--quiet", "--shared", "--no-checkout", repository, clone);
  for (const pairs of [realMerges, neighbours, splits].filter(({ name }) => name.includes(process.env.ONLY ?? ""))) {
    const totals = { pairs: 0, withHigh: 0, failed: 0, slowestMs: 0 };
    for (const [left, right] of pairs(clone).take(Number(count))) {
      const started = performance.now();
      const options = { cwd: clone, encoding: "utf8", maxBuffer: 1 << 28 } as const;
      const { stdout, stderr } = spawnSync(resolve(binary), ["--json", "scan", left, right], options);
      totals.slowestMs = Math.max(totals.slowestMs, Math.round(performance.now() - started));
      const conflicts: { severity: string; explanation: string }[] | undefined = JSON.parse(stdout || "{}").data
        ?.conflicts;
      const high = conflicts?.filter(({ severity }) => severity === "HIGH") ?? [];
      totals.pairs++;
      if (!conflicts) console.log(`  failed ${totals.failed += 1}: ${left} ${right} ${stdout}${stderr}`);
      if (high.length > 0) totals.withHigh++;
      for (const { explanation } of high) {
        console.log(`  ${explanation.replace(/\b([0-9a-f]{10})[0-9a-f]{30}\b/g, "$1")}`);
      }
    }
    console.log(repository, pairs.name, JSON.stringify(totals));
  }
  rmSync(join(clone, ".."), { recursive: true });
}
