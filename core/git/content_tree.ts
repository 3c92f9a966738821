import type { WorktreeState } from "./fingerprint.ts";
import { withObjectStore } from "./object_store.ts";
import type { Repository } from "./repository.ts";
import { snapshotWorktree } from "./snapshot_worktree.ts";
import { readWorktreeStatus } from "./worktree_status.ts";

/** The id of the tree that committing everything in the worktree would give. */
export async function contentTree(worktree: Repository, state: WorktreeState): Promise<string> {
  if (state.tree && state.changedFiles.length === 0) return state.tree;
  const status = await readWorktreeStatus(worktree.root);
  return await withObjectStore(worktree, async (store) => (await snapshotWorktree(store, worktree, status)).tree);
}
