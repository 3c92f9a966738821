import type { TextConflict } from "../conflicts/merge_rules/textual_conflict.ts";
import { FmgError } from "../fmg_error.ts";
import { diffTrees } from "../git/diff_trees.ts";
import { editTree } from "../git/edit_tree.ts";
import { type Destination, findLanded } from "../git/find_landed.ts";
import { mergeTrees } from "../git/merge_trees.ts";
import type { MergedTree } from "../git/merge_with_git.ts";
import type { ObjectStore } from "../git/object_store.ts";
import { commitsTouching, UnmergedCommits } from "../git/unmerged_commits.ts";
import { fs } from "../platform/fs.ts";
import { memo } from "../symbols/memo.ts";
import type { Side } from "./side.ts";

/** Three trees and their merge. `left` and `right` may have been carried forward from the sides' own trees. */
export interface TreeMerge extends MergedTree {
  base: string;
  left: string;
  right: string;
  /** Paths where a side's work is missing, because it conflicts with the target there. */
  withheld: { side: string; path: string }[];
}

/** One side's work, merged onto the target. */
interface Carried extends MergedTree {
  /** The tree that its own work starts from. */
  fork: string;
  /** Its commits that the target holds under other ids. */
  landed: Set<string>;
}

type Tip = Pick<Side, "name" | "commit" | "tree">;

/**
 * Lines sides up on one target. Each is first merged onto the target, so what clashes there is its own affair, and two
 * sides are compared only by what they add to the target, however far apart they forked.
 */
export class Lineup {
  readonly #store: ObjectStore;
  readonly #target: Side;
  readonly #history: UnmergedCommits;
  readonly #carried = new Map<string, Promise<Carried>>();

  private constructor(store: ObjectStore, target: Side, history: UnmergedCommits) {
    this.#store = store;
    this.#target = target;
    this.#history = history;
  }

  static async of(store: ObjectStore, target: Side, sides: readonly Side[]): Promise<Lineup> {
    const history = await UnmergedCommits.read(store, target.commit, sides.map((side) => side.commit));
    return new Lineup(store, target, history);
  }

  /** The target, on the left, against the side. */
  async withTarget(side: Side): Promise<TreeMerge> {
    const { fork, tree, conflicts } = await this.#carry(side);
    return { base: fork, left: this.#target.tree, right: side.tree, tree, conflicts, withheld: [] };
  }

  /** Whether the target holds some of the side's commits under other ids. */
  async hasLandedInPart(side: Side): Promise<boolean> {
    return (await this.#carry(side)).landed.size > 0;
  }

  /** Two sides against each other, both carried onto the target. */
  async between(leftSide: Side, rightSide: Side): Promise<TreeMerge> {
    const carried = await Promise.all([this.#carry(leftSide), this.#carry(rightSide)]);
    const base = await this.#sharedWork(leftSide, rightSide, carried[0].landed.union(carried[1].landed));
    const [left, right] = await Promise.all([this.#settle(carried[0], base), this.#settle(carried[1], base)]);
    const withheld = [leftSide, rightSide].flatMap(({ name }, index) =>
      unmergedPaths(carried[index]!.conflicts).map((path) => ({ side: name, path }))
    );
    return { base, left, right, withheld, ...await mergeTrees(this.#store, base, left, right) };
  }

  #carry({ name, commit, tree }: Tip): Promise<Carried> {
    return memo(this.#carried, commit + tree, async () => {
      const gitsFork = await this.#history.forkTree(commit);
      if (!gitsFork) throw this.#unrelated(name);
      const target: Destination = {
        tree: this.#target.tree,
        commits: (paths) => commitsTouching(this.#store, this.#target.commit, commit, paths),
      };
      const newestLanded = await overlap(this.#store, gitsFork, tree, target.tree)
        ? await findLanded(this.#store, this.#history, [...this.#history.reachableFrom(commit)], target)
        : undefined;
      const landed = newestLanded ? this.#history.reachableFrom(newestLanded) : new Set<string>();
      const fork = newestLanded ? (await this.#history.forkTree(commit, landed))! : gitsFork;
      return { fork, landed, ...await mergeTrees(this.#store, fork, target.tree, tree) };
    });
  }

  /** The target, plus the unlanded work that both sides have: one is stacked on the other, or both on a third. */
  async #sharedWork(left: Side, right: Side, landed: Set<string>): Promise<string> {
    const ofLeft = this.#history.reachableFrom(left.commit).difference(landed);
    const ofRight = this.#history.reachableFrom(right.commit).difference(landed);
    const shared = ofLeft.intersection(ofRight);
    const [onlyLeft, onlyRight] = [[...ofLeft.difference(shared)], [...ofRight.difference(shared)]];
    // A parent that was rebased after its child forked shares work with it, but no commits.
    const copied = await this.#findCopied(onlyRight, left, onlyLeft) ??
      await this.#findCopied(onlyLeft, right, onlyRight);
    const all = copied ? shared.union(this.#history.reachableFrom(copied).difference(landed)) : shared;
    const newest = all.difference(new Set([...all].flatMap((commit) => this.#history.parentsOf(commit))));

    let base = this.#target.tree;
    for (const commit of newest) {
      const carried = await this.#carry({ name: left.name, commit, tree: await this.#store.treeOf(commit) });
      const work = await this.#settle(carried, this.#target.tree);
      base = await this.#settle(await mergeTrees(this.#store, this.#target.tree, base, work), base);
    }
    return base;
  }

  async #findCopied(commits: string[], holder: Side, holdersCommits: string[]): Promise<string | undefined> {
    const copies = holdersCommits.flatMap((commit) =>
      this.#history.parentsOf(commit).slice(0, 1).map((parent) => ({ commit, parent }))
    );
    if (!copies.length) return undefined;
    return await findLanded(this.#store, this.#history, commits, {
      tree: holder.tree,
      commits: () => Promise.resolve(copies),
    });
  }

  /** A merged tree with `fallback`'s version wherever it has conflict markers. */
  async #settle({ tree, conflicts }: MergedTree, fallback: string): Promise<string> {
    const versions = this.#store.tree(fallback);
    const edits = unmergedPaths(conflicts).map(async (path) => ({ path, after: await versions.entry(path) }));
    return await editTree(this.#store, tree, await Promise.all(edits));
  }

  #unrelated(name: string): FmgError {
    const cause = fs.existsSync(`${this.#store.repository.commonDir}/shallow`)
      ? 'this shallow clone lacks their merge base. Run "git fetch --unshallow"'
      : "they share no history. Compare branches that fork from one commit";
    return new FmgError("GIT_ERROR", `Cannot compare "${name}" with "${this.#target.name}": ${cause}.`);
  }
}

/** Two sides from their merge base, with no target. Either may be the one that holds squashed work of the other. */
export async function mergeDirectly(store: ObjectStore, left: Side, right: Side): Promise<TreeMerge> {
  const onLeft = await Lineup.of(store, left, [right]);
  const merge = await onLeft.withTarget(right);
  if (await onLeft.hasLandedInPart(right) || !await overlap(store, merge.base, left.tree, right.tree)) return merge;
  const onRight = await Lineup.of(store, right, [left]);
  if (!await onRight.hasLandedInPart(left)) return merge;
  const { base } = await onRight.withTarget(left);
  return { ...merge, base, ...await mergeTrees(store, base, left.tree, right.tree) };
}

/** Where a merged tree's content proves nothing. A file that only followed a renamed folder is whole. */
export function unmergedPaths(conflicts: readonly TextConflict[]): string[] {
  return conflicts.filter(({ type }) => type !== "directory rename suggested").flatMap(({ paths }) => paths);
}

async function overlap(store: ObjectStore, base: string, left: string, right: string): Promise<boolean> {
  if (base === left || base === right) return false;
  const [ofLeft, ofRight] = await Promise.all([diffTrees(store, base, left), diffTrees(store, base, right)]);
  const paths = new Set(ofLeft.map((change) => change.path));
  return ofRight.some((change) => paths.has(change.path));
}
