import { join } from "node:path";
import { stateFolder } from "../config/locations.ts";
import type { NamedCommit } from "../git/default_branch.ts";
import type { Worktree } from "../git/list_worktrees.ts";
import type { Repository } from "../git/repository.ts";
import { readTextFile, replaceFile } from "../platform/files.ts";

/** A branch that another clone has pushed, as the last sync fetched it. */
export interface PeerBranch {
  remote: string;
  branch: string;
  commit: string;
  origin: { id: string; name: string };
}

/** The peers' branches. They are listed in a file of their own, because a scan opens no ledger. */
export function readPeerBranches(repository: Repository): PeerBranch[] {
  try {
    return [...JSON.parse(readTextFile(pathOf(repository)) ?? "[]")];
  } catch {
    // The next sync writes it anew.
    return [];
  }
}

/** The peers' branches to scan, each with a name: those that are not the target's, nor being worked on here. */
export function branchesBeside(
  repository: Repository,
  worktrees: readonly Worktree[],
  target: NamedCommit,
): (PeerBranch & NamedCommit)[] {
  return readPeerBranches(repository).map((each) => ({ ...each, name: `${each.remote}/${each.branch}` }))
    .filter(({ name, branch, commit }) =>
      ![name, branch].includes(target.name) && !worktrees.some((here) => here.branch === branch || here.head === commit)
    );
}

/** Replaces the list. */
export function writePeerBranches(repository: Repository, branches: PeerBranch[]): void {
  replaceFile(pathOf(repository), JSON.stringify(branches));
}

function pathOf(repository: Repository): string {
  return join(stateFolder(repository), "peer-branches.json");
}
