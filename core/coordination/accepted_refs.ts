import { type Repository, requireRepository } from "../git/repository.ts";
import { runGitSync } from "../git/run_git.ts";
import type { ChangeSet } from "./changesets.ts";
import type { Transaction } from "./workspace.ts";

// Refs change inside the ledger's transaction: if Git refuses, the ledger does not change either.

/** The ref that pins an accepted ChangeSet's commit, under the name that existing scripts read. */
export function acceptedRef(changesetId: string): string {
  return `refs/foremerge/accepted/${changesetId}`;
}

/** Pins a commit. `pinned` is what the ref held a moment ago; Git refuses if it has changed since. */
export function pinAccepted(repository: Repository, changesetId: string, commit: string, pinned: boolean): void {
  const command = pinned ? "verify" : "create";
  runGitSync(repository.root, ["update-ref", "--stdin"], `${command} ${acceptedRef(changesetId)} ${commit}\n`);
}

/** Takes commits out of the accepted refs, so that no script lands them, and keeps them from garbage collection. */
export function withdrawAccepted(tx: Transaction, withdrawn: ChangeSet[]): void {
  const commands = withdrawn.map(({ id, accepted_commit }) =>
    `update refs/foremerge/withdrawn/${id} ${accepted_commit}\ndelete ${acceptedRef(id)}\n`
  );
  const { root } = requireRepository(tx.workspace.cwd, "withdraw accepted work");
  runGitSync(root, ["update-ref", "--stdin"], commands.join(""));
}
