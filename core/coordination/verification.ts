import { Records } from "../ledger/records.ts";
import type { CommandResult } from "../platform/run_command.ts";
import type { ChangeSet, Verification } from "./changesets.ts";
import type { Check } from "./check_registry.ts";
import type { Transaction } from "./workspace.ts";

/** One run of one command for a ChangeSet. Only an authoritative one counts. */
export interface Attempt extends CommandResult {
  id: string;
  changeset_id: string;
  /** The registered check's name; null for an ad-hoc command. */
  check: string | null;
  command: string[];
  passed: boolean;
  /** The Git tree of the files that it ran on, committed or not. */
  tree: string;
  validation_round?: number;
  expected_fingerprint: string;
  observed_fingerprint: string;
  authoritative: boolean;
  stale_reason: string | null;
  changed_files: string[];
  excluded_paths: string[];
  exclusion_ruleset_digest: string;
  run_at: string;
}

/** Every attempt. The table only takes new rows. */
export const attempts = new Records<Attempt>("validations", "validation", "val");

/** What the checks say, with the runs that failed and the checks that have yet to pass. */
export interface Verdict {
  verification: Verification;
  failures: Attempt[];
  pending: string[];
}

/**
 * Judges a ChangeSet by the newest run of each check on the same `tree`. A pass counts only for the ChangeSet it was
 * run for, but a failure stays with the code, so publishing or committing the same files again never clears it.
 */
export function judge({ db }: Transaction, changeset: ChangeSet, tree: string | null, required: Check[]): Verdict {
  const runs = attempts.select(db, "WHERE tree = ?1 OR changeset_id = ?2 ORDER BY seq DESC", tree, changeset.id)
    .filter(({ authoritative }) => authoritative);
  const isOwn = (run: Attempt) =>
    run.changeset_id === changeset.id && run.validation_round === changeset.validation_round;
  const verdict: Verdict = { verification: "VERIFIED", failures: [], pending: [] };
  // With nothing registered, any command stands for the one check.
  for (const check of required.length > 0 ? required : [null]) {
    const relevant = runs.filter((run) => !check || isSameCommand(run.command, check.command));
    if (relevant[0]?.passed === false) verdict.failures.push(relevant[0]);
    else if (!relevant.find(isOwn)?.passed) verdict.pending.push(check?.name ?? "");
  }
  if (verdict.failures.length > 0) verdict.verification = "FAILED";
  else if (verdict.pending.length > 0) verdict.verification = "UNVERIFIED";
  return { ...verdict, pending: verdict.pending.filter(Boolean) };
}

/** Whether two argument lists are the same command. */
export function isSameCommand(one: string[], other: string[]): boolean {
  return JSON.stringify(one) === JSON.stringify(other);
}
