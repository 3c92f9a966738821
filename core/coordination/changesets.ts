import type { Drift, ObservedScope } from "../conflicts/drift.ts";
import { FmgError } from "../fmg_error.ts";
import type { WorktreeState } from "../git/fingerprint.ts";
import type { Integration } from "../git/integration.ts";
import { namePaths } from "../git/name_paths.ts";
import { type Repository, requireRepository } from "../git/repository.ts";
import { shortId } from "../ledger/ids.ts";
import { Records } from "../ledger/records.ts";
import type { CommandResult } from "../platform/run_command.ts";
import { fs } from "../platform/fs.ts";
import { worktreeAt } from "./agents.ts";
import { type Intent, intents, transition } from "./intents.ts";
import type { MaybeRemote } from "./origin.ts";
import type { Transaction, Workspace } from "./workspace.ts";

/** A ChangeSet's life, in order. A newer ChangeSet of its intent supersedes it. */
export const CHANGESET_STATUSES = ["PROVISIONAL", "VALIDATED", "ACCEPTED", "COMMITTED", "SUPERSEDED"] as const;

/** What the checks say about a ChangeSet. */
export type Verification = "VERIFIED" | "FAILED" | "UNVERIFIED";

/** Where a ChangeSet's code came from. */
export interface GitProvenance {
  worktree: string;
  branch: string | null;
  head: string | null;
  tree: string | null;
  candidate: string | null;
  base_ref: string | null;
  base_resolution: "caller_supplied" | "first_parent" | "root_commit" | "shallow_boundary" | "unborn_worktree";
  diff_hash: string;
  dirty: boolean;
  changed_files: string[];
  excluded_paths: string[];
  exclusion_ruleset_digest: string;
  symbol_inference: { source: "git_diff"; truncated: boolean };
}

/** Why accepted work could not land: Git cannot merge it, the scan proves a break, or a check fails on the result. */
export interface Return {
  reason: "conflict" | "break" | "check";
  message: string;
  files?: string[];
  check?: CommandResult & { name: string; command: string[]; passed: boolean };
}

/** One version of an intent's code, tied to the exact state of its worktree. */
export interface ChangeSet extends MaybeRemote {
  id: string;
  agent_id: string;
  task_id: string;
  intent_id: string;
  summary: string;
  files: string[];
  symbols: string[];
  contracts: string[];
  dependencies: string[];
  /** What the agent says it ran. It never counts as verification. */
  tests: { command: string; status: string; summary: string | null }[];
  decisions: { title: string; rationale: string; alternatives: string[] }[];
  provenance: {
    agent: { id: string; name: string; model: string | null; capabilities: string[] };
    task: { id: string; title: string };
    intent: Pick<Intent, "id" | "summary" | "rationale" | "scopes" | "metadata">;
    git: GitProvenance;
    declared: Record<string, unknown>;
    captured_at: string;
    integration?: Integration;
  };
  base_ref: string | null;
  git_ref: string | null;
  accepted_commit: string | null;
  integration_commit: string | null;
  supersedes_changeset_id: string | null;
  fingerprint: string;
  status: typeof CHANGESET_STATUSES[number];
  acceptance_verification: Verification | null;
  acceptance_reason: string | null;
  created_at: string;
  updated_at: string;
  /** What its diff does to the symbols and files that existed. */
  observed?: ObservedScope[];
  /** Where that differs from what its intent declared. */
  drift?: Drift[];
  /** Why the queue sent it back, until it is accepted again. */
  returned?: Return;
  /** It was accepted, and then found on the branch. Its commit has yet to be recorded by whoever merged it. */
  noticed?: true;
  /** Raised when a dependency is withdrawn. Only checks that passed in the current round count. */
  validation_round?: number;
}

/** Every ChangeSet. */
export const changesets = new Records<ChangeSet>("changesets", "ChangeSet", "chg");

/** An intent's current ChangeSet. */
export function latestChangeset({ db }: Transaction, intentId: string): ChangeSet | undefined {
  return changesets.select(db, "WHERE intent_id = ? ORDER BY seq DESC LIMIT 1", intentId)[0];
}

/** The current ChangeSets in these statuses, of intents that are still live, in the order in which they got there. */
export function currentChangesets({ db }: Transaction, statuses: string[]): ChangeSet[] {
  return changesets.select(
    db,
    `WHERE status IN (SELECT value FROM json_each(?))
       AND (SELECT status FROM intents WHERE intents.id = intent_id) != 'DISCARDED' ORDER BY body ->> 'updated_at', seq`,
    JSON.stringify(statuses),
  );
}

/** Saves a ChangeSet, and moves its intent to the same status. */
export function saveWithIntent(
  tx: Transaction,
  changeset: ChangeSet & { status: Exclude<ChangeSet["status"], "SUPERSEDED"> },
): ChangeSet {
  transition(tx, intents.get(tx.db, changeset.intent_id), changeset.status);
  return changesets.update(tx.db, { ...changeset, updated_at: tx.now });
}

/** The worktree of this repository that holds `folder`, for an `action` that needs Git. */
export function requireWorktree(workspace: Workspace, folder: string, action: string): Repository {
  requireRepository(workspace.cwd, action);
  return worktreeAt(workspace, folder)!;
}

/** The worktree that a ChangeSet was published from, which its fingerprint ties it to. */
export function publishedFrom(
  workspace: Workspace,
  { id, provenance: { git } }: ChangeSet,
  action: string,
): Repository {
  if (fs.existsSync(git.worktree)) return requireWorktree(workspace, git.worktree, action);
  throw new FmgError(
    "STALE_CHANGESET",
    `Cannot ${action} ${
      shortId(id)
    }: its worktree "${git.worktree}" was moved or deleted. Finish or publish the work again.`,
  );
}

/** Refuses an `action` while files exist that the fingerprint cannot see, since a check could depend on them. */
export function requireNoExcludedFiles(changeset: ChangeSet, state: WorktreeState, action: string): void {
  if (state.excludedPaths.length === 0) return;
  throw new FmgError(
    "CHECK_FAILED",
    `Cannot ${action} ${shortId(changeset.id)}: excluded files exist (${namePaths(state.excludedPaths)}). Delete them.`,
  );
}

/** Refuses an `action` unless the worktree is exactly as it was when the ChangeSet was published. */
export function requireSameFingerprint(changeset: ChangeSet, state: WorktreeState, action: string): void {
  if (state.fingerprint === changeset.fingerprint) return;
  throw new FmgError(
    "STALE_CHANGESET",
    `Cannot ${action} ${shortId(changeset.id)}: ${describeDrift(changeset, state)} since it was published. ` +
      "Publish a new ChangeSet.",
  );
}

/** What differs between a worktree and the ChangeSet that was published from it. */
export function describeDrift({ provenance: { git } }: ChangeSet, state: WorktreeState): string {
  if (state.head !== git.head) return "HEAD has moved";
  const before = new Set(git.changed_files), after = new Set(state.changedFiles);
  const paths = [...before.symmetricDifference(after)];
  if (paths.length > 0 || after.size > 0) return `files changed (${namePaths(paths.length ? paths : [...after])})`;
  return "the worktree's place or the validation exclusions changed";
}

/** Where a candidate's code is read: in its worktree only if that adds something, which saves looking at every file again. */
export function publishedWork(git: GitProvenance): { worktree: string } | { ref: string } {
  const isCommitted = git.candidate !== git.head || !git.dirty && git.excluded_paths.length === 0;
  return isCommitted ? { ref: git.candidate! } : { worktree: git.worktree };
}
