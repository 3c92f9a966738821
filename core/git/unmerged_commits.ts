import { memo } from "../symbols/memo.ts";
import { mergeTrees } from "./merge_trees.ts";
import type { ObjectStore } from "./object_store.ts";
import { gitText } from "./run_git.ts";
import { OFFLINE } from "./scratch_repository.ts";

/** The commits that some tips have and a target lacks, read with one Git process however many tips there are. */
export class UnmergedCommits {
  readonly #store: ObjectStore;
  /** Each commit's parents, children before their parents. */
  readonly #parents: Map<string, string[]>;
  readonly #forkTrees = new Map<string, Promise<string | null>>();

  private constructor(store: ObjectStore, readonly target: string, parents: Map<string, string[]>) {
    this.#store = store;
    this.#parents = parents;
  }

  static async read(store: ObjectStore, target: string, tips: readonly string[]): Promise<UnmergedCommits> {
    const others = [...new Set(tips)].filter((tip) => tip !== target);
    const args = ["rev-list", "--topo-order", "--parents", ...others, `^${target}`, "--"];
    const lines = others.length ? await gitLines(store, args) : [];
    const parents = new Map(lines.map((line) => line.split(" ")).map(([commit, ...rest]) => [commit!, rest]));
    return new UnmergedCommits(store, target, parents);
  }

  parentsOf(commit: string): readonly string[] {
    return this.#parents.get(commit) ?? [];
  }

  /** The unmerged commits that any of `tips` has, newest first. */
  reachableFrom(...tips: string[]): Set<string> {
    const wanted = new Set(tips);
    const reached = new Set<string>();
    for (const [commit, parents] of this.#parents) {
      if (!wanted.has(commit)) continue;
      reached.add(commit);
      for (const parent of parents) wanted.add(parent);
    }
    return reached;
  }

  /**
   * The tree that `tip` forked from, as `git merge` would choose it, or null if it shares no history with the target.
   * Commits in `merged` count as part of the target.
   */
  forkTree(tip: string, merged: ReadonlySet<string> = new Set()): Promise<string | null> {
    const own = this.reachableFrom(tip).difference(merged);
    const forks = own.size ? new Set([...own].flatMap((commit) => this.parentsOf(commit))).difference(own) : [tip];
    const sorted = [...forks].sort();
    return memo(this.#forkTrees, sorted.join(), async () => {
      const newest = sorted.length > 1
        ? await gitLines(this.#store, ["merge-base", "--independent", ...sorted])
        : sorted;
      return await combineBases(this.#store, newest);
    });
  }
}

/** The target's commits that `tip` lacks and that touch any of `paths`, newest first, each with its first parent. */
export async function commitsTouching(
  store: ObjectStore,
  target: string,
  tip: string,
  paths: readonly string[],
): Promise<{ commit: string; parent: string }[]> {
  const args = ["rev-list", "--no-merges", "--format=%H %P", "--no-commit-header", target, `^${tip}`, "--", ...paths];
  const commits = (await gitLines(store, args)).map((line) => line.split(" "));
  return commits.flatMap(([commit, parent]) => commit && parent ? [{ commit, parent }] : []);
}

/** After criss-cross merges there are several best bases, and Git merges them into one. */
async function combineBases(store: ObjectStore, bases: string[]): Promise<string | null> {
  if (!bases.length) return null;
  let tree = await store.treeOf(bases[0]!);
  for (let index = 1; index < bases.length; index++) {
    const older = await gitLines(store, ["merge-base", "--all", bases[index]!, ...bases.slice(0, index)]);
    const base = await combineBases(store, older) ?? await store.addFolder(new Map());
    tree = (await mergeTrees(store, base, tree, await store.treeOf(bases[index]!))).tree;
  }
  return tree;
}

async function gitLines(store: ObjectStore, args: string[]): Promise<string[]> {
  const output = await gitText(store.repository.root, args, { env: OFFLINE, allowExit: [1] });
  return output ? output.split("\n") : [];
}
