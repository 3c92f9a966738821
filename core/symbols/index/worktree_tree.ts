import type { GitTree } from "../../git/git_tree.ts";
import type { ObjectStore } from "../../git/object_store.ts";
import type { Repository } from "../../git/repository.ts";
import { resolveCommits } from "../../git/resolve_commits.ts";
import { snapshotWorktree } from "../../git/snapshot_worktree.ts";
import { readWorktreeStatus } from "../../git/worktree_status.ts";
import { statusByPrivateIndex } from "../../scan/private_index.ts";

/**
 * The store's worktree as it is now, uncommitted files included; in a bare repository, HEAD. Given a `path`, the tree
 * is right only there, and Git looks at no other file.
 */
export async function worktreeTree(store: ObjectStore, path?: string): Promise<GitTree> {
  const { repository } = store;
  if (repository.root === repository.gitDir) return store.tree(await store.treeOf(await headOf(repository)));
  const status = await (path ? readWorktreeStatus(repository.root, { path }) : statusByPrivateIndex(repository));
  return store.tree((await snapshotWorktree(store, repository, status)).tree);
}

async function headOf(repository: Repository): Promise<string> {
  return (await resolveCommits(repository, ["HEAD"], "index symbols"))[0]!;
}
