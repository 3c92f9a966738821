import type { SeverityOverrides } from "../conflicts/rules.ts";
import { readHead } from "../git/commits.ts";
import { listWorktrees } from "../git/list_worktrees.ts";
import { type ObjectStore, withObjectStore } from "../git/object_store.ts";
import type { Repository } from "../git/repository.ts";
import { resolveCommits } from "../git/resolve_commits.ts";
import { mapLimited } from "../platform/map_limited.ts";
import { Comparisons } from "./comparisons.ts";
import { Lineup, mergeDirectly } from "./lineup.ts";
import { branchesBeside } from "./peer_branches.ts";
import type { ScanReport } from "./scan_report.ts";
import {
  commitSide,
  nameWorktrees,
  readSide,
  readTarget,
  refSides,
  requireTarget,
  type Side,
  type Work,
  worktreeSide,
} from "./side.ts";

/** What every scan can be told. */
export interface ScanOptions {
  /** The ref that the work will land on. Without it, that is the default branch. */
  target?: string;
  severities?: SeverityOverrides;
}

/** Which worktrees to scan. */
export interface WorktreeScanOptions extends ScanOptions {
  /** The top of one worktree: only its own clashes are looked for. */
  only?: string;
  /** With `only`, rereads just the files that were dirty in the others at their last scan, to save asking Git. */
  recall?: boolean;
  /** With `recall`, the same for `only` itself, whose remembered status the caller has just brought up to date. */
  recallOwn?: boolean;
}

/** Up to this many of other clones' branches are compared with each other too, and in the scan that a hook waits for. */
const FEW_BRANCHES = 16;
const PARALLEL_SNAPSHOTS = 6;
/** Many pairs are under way at once, so that their merges share Git processes. */
const PARALLEL_PAIRS = 128;

/** Compares the worktrees, uncommitted work included, and other clones' branches with the target and with each other. */
export function scanWorktrees(repository: Repository, options: WorktreeScanOptions = {}): Promise<ScanReport> {
  return withObjectStore(repository, async (store) => {
    const [worktrees, found] = await Promise.all([listWorktrees(repository), readTarget(store, options.target)]);
    const first = worktrees.find(({ head }) => head);
    const target = found ?? (first ? await commitSide(store, first.branch ?? "HEAD", first.head!) : null);
    const comparisons = new Comparisons(store, target);
    const names = nameWorktrees(worktrees, target?.name);
    const snapshots = await mapLimited([...worktrees.entries()], PARALLEL_SNAPSHOTS, ([index, { path, head }]) => {
      const knownHead = options.recall && (options.recallOwn || path !== options.only) ? head : null;
      return comparisons.orGap(names[index]!, () => worktreeSide(store, names[index]!, path, knownHead));
    });
    const own = snapshots.filter((side) => side !== undefined);
    const branches = target ? branchesBeside(repository, worktrees, target) : [];
    const pushed = (await mapLimited(
      branches.slice(0, options.recallOwn ? FEW_BRANCHES : undefined),
      PARALLEL_SNAPSHOTS,
      ({ name, commit, origin }) =>
        comparisons.orGap(name, async () => ({ ...await commitSide(store, name, commit), origin })),
    )).filter((side) => side !== undefined);
    const sides = [...pushed, ...own];
    const focus = options.only
      ? own.filter(({ worktree }) => worktree === options.only)
      : pushed.length > FEW_BRANCHES
      ? own
      : sides;
    if (target) await compareOnTarget(store, comparisons, target, { sides, focus, mustCompare: [] });
    return await comparisons.report(sides, options.severities);
  });
}

/**
 * Compares refs with each other, each pair from its merge base. Given a target or only one ref, it compares them with
 * the target too, and each pair by what it adds to the target. A pair that cannot be compared is an error.
 */
export function scanRefs(
  repository: Repository,
  refs: readonly string[],
  options: ScanOptions = {},
): Promise<ScanReport> {
  return withObjectStore(repository, async (store) => {
    const sides = await refSides(store, [...new Set(refs)]);
    const target = options.target !== undefined || refs.length === 1
      ? await requireTarget(store, options.target)
      : null;
    const comparisons = new Comparisons(store, target);
    if (target) await compareOnTarget(store, comparisons, target, { sides, focus: sides, mustCompare: sides });
    else {
      await mapLimited(pairsOf(sides, sides), PARALLEL_SNAPSHOTS, async ([left, right]) => {
        await comparisons.add(left, right, await mergeDirectly(store, left, right));
      });
    }
    return await comparisons.report(sides, options.severities);
  });
}

/**
 * Compares one candidate with the target and with each of `others`, but not those with each other. In every finding
 * the candidate is the right side. A candidate that cannot be compared is an error; any other side is a gap.
 */
export function scanCandidate(
  repository: Repository,
  candidate: Work,
  others: readonly Work[],
  options: ScanOptions = {},
): Promise<ScanReport> {
  return withObjectStore(repository, async (store) => {
    const [target, side] = await Promise.all([requireTarget(store, options.target), readSide(store, candidate)]);
    const comparisons = new Comparisons(store, target);
    const read = await mapLimited(
      others,
      PARALLEL_SNAPSHOTS,
      (work) => comparisons.orGap(work.name, () => readSide(store, work)),
    );
    const sides = [...read.filter((other) => other !== undefined), side];
    await compareOnTarget(store, comparisons, target, { sides, focus: [side], mustCompare: [side] });
    return await comparisons.report(sides, options.severities);
  });
}

/** Compares this worktree with the target and with each of `refs`. What those have with each other is left out. */
export async function scanAgainstRefs(
  repository: Repository,
  refs: readonly string[],
  options: ScanOptions = {},
): Promise<ScanReport> {
  const names = [...new Set(refs)];
  const [commits, { branch }] = await Promise.all([resolveCommits(repository, names, "scan"), readHead(repository)]);
  const own = branch ?? "HEAD", name = names.includes(own) ? `${own} (here)` : own;
  const others = names.map((name, index) => ({ name, ref: commits[index]! }));
  return await scanCandidate(repository, { name, worktree: repository.root }, others, options);
}

/** Compares each side in `focus` with the target and with all other sides. */
async function compareOnTarget(
  store: ObjectStore,
  comparisons: Comparisons,
  target: Side,
  { sides, focus, mustCompare }: Record<"sides" | "focus" | "mustCompare", readonly Side[]>,
): Promise<void> {
  const lineup = await Lineup.of(store, target, sides);
  const attempt = <T>(involved: Side[], step: () => Promise<T>) =>
    involved.every((side) => mustCompare.includes(side)) ? step() : comparisons.orGap(involved[0]!.name, step);
  const placed = (await mapLimited(sides, PARALLEL_PAIRS, async (side) => {
    const trees = await attempt([side], () => lineup.withTarget(side));
    return trees ? [{ side, trees }] : [];
  })).flat();

  // Each fork point brings its own versions of all that the target has changed since, so they take turns in memory.
  const focused = placed.filter(({ side }) => focus.includes(side));
  for (const group of Map.groupBy(focused, ({ trees }) => trees.base).values()) {
    await Promise.all(group.map(({ side, trees }) => attempt([side], () => comparisons.add(target, side, trees))));
    comparisons.code.shedFacts();
  }

  const working = placed.filter(({ trees }) => trees.tree !== target.tree).map(({ side }) => side);
  await mapLimited(pairsOf(working, focus), PARALLEL_PAIRS, ([left, right]) => {
    return attempt([left, right], async () => comparisons.add(left, right, await lineup.between(left, right)));
  });
}

/** Every pair that has a side in `focus`. */
function pairsOf(sides: readonly Side[], focus: readonly Side[]): [Side, Side][] {
  return sides.flatMap((left, index) => sides.slice(index + 1).map((right): [Side, Side] => [left, right]))
    .filter((pair) => pair.some((side) => focus.includes(side)));
}
