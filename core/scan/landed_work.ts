import { FmgError } from "../fmg_error.ts";
import { withObjectStore } from "../git/object_store.ts";
import type { Repository } from "../git/repository.ts";
import { Lineup } from "./lineup.ts";
import { commitSide } from "./side.ts";

/** Those of `commits` that have nothing left to add to `target`: they were merged, squashed or rebased into it. */
export async function findLandedWork(repository: Repository, target: string, commits: string[]): Promise<Set<string>> {
  if (commits.length === 0) return new Set();
  return await withObjectStore(repository, async (store) => {
    const [onto, ...sides] = await Promise.all([target, ...commits].map((commit) => commitSide(store, commit, commit)));
    const lineup = await Lineup.of(store, onto!, sides);
    const landed = await Promise.all(sides.map(async (side) => {
      try {
        const { tree, conflicts } = await lineup.withTarget(side);
        return tree === onto!.tree && conflicts.length === 0 ? [side.commit] : [];
      } catch (error) {
        // Work from an unrelated history has not landed.
        if (error instanceof FmgError) return [];
        throw error;
      }
    }));
    return new Set(landed.flat());
  });
}
