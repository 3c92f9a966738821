import { resolve } from "node:path";
import { FmgError } from "../fmg_error.ts";
import { contentTree } from "../git/content_tree.ts";
import { type Exclusions, fingerprintWorktree, type WorktreeState } from "../git/fingerprint.ts";
import { newId, shortId } from "../ledger/ids.ts";
import { announceUse } from "../ledger/users.ts";
import { fs } from "../platform/fs.ts";
import type { CommandResult } from "../platform/run_command.ts";
import { sha256 } from "../platform/sha256.ts";
import {
  type ChangeSet,
  changesets,
  describeDrift,
  publishedFrom,
  requireNoExcludedFiles,
  requireSameFingerprint,
  requireWorktree,
  saveWithIntent,
} from "./changesets.ts";
import { type Check, requiredChecks } from "./check_registry.ts";
import { detectConflicts } from "./detection.ts";
import { readExclusions } from "./exclusions.ts";
import { intents, requireStatus } from "./intents.ts";
import { runCheck } from "./run_check.ts";
import { type Attempt, attempts, isSameCommand, judge } from "./verification.ts";
import { record, transact, type Transaction, type Workspace } from "./workspace.ts";

/** The statuses in which a ChangeSet can be validated or accepted. */
const UNDER_REVIEW = ["PROVISIONAL", "VALIDATED"];

/** Which checks to run: all registered ones unless `check` names one, or the operator gives a `command`. */
export interface ValidateInput {
  changeset_id: string;
  check?: string;
  command?: string[];
  worktree?: string;
  timeout_seconds?: number;
}

/** One command's result. */
export type CheckRun = Pick<Attempt, "id" | "command" | "passed" | "run_at" | keyof CommandResult> & {
  name: string | null;
};

/** The outcome of validating. Its top-level run is the first that failed, or else the last. */
export interface Validation extends Omit<CheckRun, "name"> {
  changeset_id: string;
  fingerprint: string;
  checks: CheckRun[];
  /** Registered checks that have yet to pass on this ChangeSet. */
  pending_checks?: string[];
  warnings?: string[];
}

const NOT_REGISTERED = "checks are registered, and this command is not one of them";

/** Runs checks at the top of a ChangeSet's worktree, one after another, and records each result as it comes. */
export async function validateChangeset(workspace: Workspace, input: ValidateInput): Promise<Validation> {
  const changeset = transact(workspace, (tx) => getUnderReview(tx, input.changeset_id, "validate"));
  const worktree = input.worktree === undefined
    ? publishedFrom(workspace, changeset, "validate")
    : requireWorktree(workspace, input.worktree, "validate");
  if (input.worktree !== undefined && fs.realpathSync(resolve(workspace.cwd, input.worktree)) !== worktree.root) {
    throw new FmgError("INVALID_INPUT", `Cannot validate in "${input.worktree}": checks run at "${worktree.root}".`);
  }
  const required = requiredChecks(workspace), chosen = chooseChecks(required, input);
  const exclusions = readExclusions(workspace), before = await fingerprintWorktree(worktree, exclusions);
  requireSameFingerprint(changeset, before, "validate");
  requireNoExcludedFiles(changeset, before, "validate");
  const tree = await contentTree(worktree, before);
  announceUse(workspace.ledger.place.path);

  const checks: CheckRun[] = [];
  let outcome!: ReturnType<typeof recordRun>;
  for (const check of chosen) {
    const timeout_seconds = input.timeout_seconds ?? check.timeout_seconds;
    const result = await runCheck(workspace, { ...check, timeout_seconds }, worktree.root);
    const after = await fingerprintWorktree(worktree, readExclusions(workspace));
    outcome = transact(
      workspace,
      (tx) => recordRun(tx, { changeset, tree, required, exclusions, check, result, after }),
    );
    if (outcome.refusal) throw outcome.refusal;
    const { id, command, passed, run_at } = outcome.attempt;
    checks.push({ name: check.name, id, command, passed, ...result, run_at });
  }
  const { name: _, ...headline } = checks.find(({ passed }) => !passed) ?? checks.at(-1)!;
  return {
    ...headline,
    changeset_id: changeset.id,
    fingerprint: changeset.fingerprint,
    checks,
    ...outcome.pending.length > 0 && { pending_checks: outcome.pending },
    ...!outcome.attempt.authoritative &&
      { warnings: [`This run does not count toward acceptance: ${NOT_REGISTERED}.`] },
  };
}

/** Gets a ChangeSet for an `action` that needs it, and its intent, to be under review. */
export function getUnderReview(tx: Transaction, given: string, action: string): ChangeSet {
  const changeset = changesets.get(tx.db, given), intent = intents.get(tx.db, changeset.intent_id);
  requireStatus(changeset, UNDER_REVIEW, action);
  requireStatus(intent, UNDER_REVIEW, action);
  tx.workspace.actor = intent.agent_id;
  return changeset;
}

function chooseChecks(required: Check[], { check: name, command }: ValidateInput): Check[] {
  if (command && name !== undefined) throw new FmgError("INVALID_INPUT", "Give a check's name or a command, not both.");
  if (command) {
    const registered = required.find((check) => isSameCommand(check.command, command));
    return [registered ?? { name: null, command, timeout_seconds: 300 }];
  }
  const chosen = required.filter((check) => name === undefined || check.name === name);
  if (chosen.length > 0) return chosen;
  const known = required.length > 0
    ? `The registered checks are ${required.map((check) => check.name).join(", ")}.`
    : 'No check is registered. The operator adds one with "fmg checks set test -- COMMAND".';
  throw new FmgError("NOT_FOUND", `Cannot run ${name === undefined ? "the checks" : `the check "${name}"`}. ${known}`);
}

interface Run {
  /** As it was when validation began. */
  changeset: ChangeSet;
  tree: string;
  required: Check[];
  exclusions: Exclusions;
  check: Check;
  result: CommandResult;
  after: WorktreeState;
}

/** Keeps every run, but counts one only if neither the code nor the ChangeSet changed under it. */
function recordRun(tx: Transaction, run: Run): { attempt: Attempt; pending: string[]; refusal?: FmgError } {
  const { check, result, after, required, tree } = run;
  const changeset = changesets.get(tx.db, run.changeset.id), intent = intents.get(tx.db, changeset.intent_id);
  const refusal = whyVoid(tx, run, [changeset.status, intent.status], changeset.validation_round);
  const stale_reason = refusal?.message ?? (check.name === null && required.length > 0 ? NOT_REGISTERED : null);
  const attempt = attempts.insert(tx.db, {
    id: newId("val"),
    changeset_id: changeset.id,
    check: check.name,
    command: check.command,
    passed: result.exit_code === 0,
    ...result,
    tree,
    validation_round: run.changeset.validation_round,
    expected_fingerprint: changeset.fingerprint,
    observed_fingerprint: after.fingerprint,
    authoritative: stale_reason === null,
    stale_reason,
    changed_files: after.changedFiles,
    excluded_paths: after.excludedPaths,
    exclusion_ruleset_digest: run.exclusions.digest,
    run_at: tx.now,
  });
  const { stdout, stderr, ...facts } = attempt,
    output = { stdout_sha256: sha256(stdout), stderr_sha256: sha256(stderr) };
  const { verification, pending } = judge(tx, changeset, tree, required);
  if (!attempt.authoritative) {
    record(tx, "validation.stale", attempt.id, intent.agent_id, { ...facts, ...output });
    return { attempt, pending, refusal };
  }

  const status = verification === "VERIFIED" ? "VALIDATED" : "PROVISIONAL";
  if (status === "PROVISIONAL" && changeset.status === "VALIDATED") {
    const change = { from: "VALIDATED", to: status, validation_id: attempt.id };
    record(tx, "validation.invalidated", intent.id, intent.agent_id, change);
  }
  saveWithIntent(tx, { ...changeset, status });
  // Validated work is no longer stranded, so findings that were held back while it was are stored now.
  if (status === "VALIDATED") detectConflicts(tx, { ...intent, status });
  const { changeset_id, passed, exit_code, duration_ms } = attempt;
  const completed = { changeset_id, check: check.name, passed, exit_code, duration_ms, ...output };
  record(tx, "validation.completed", attempt.id, intent.agent_id, { ...completed, fingerprint: changeset.fingerprint });
  return { attempt, pending };
}

function whyVoid(tx: Transaction, run: Run, statuses: string[], round: number | undefined): FmgError | undefined {
  const { changeset, after, check } = run;
  const subject = `The run of "${check.name ?? check.command[0]}" for ${shortId(changeset.id)} does not count`;
  if (after.fingerprint !== changeset.fingerprint) {
    return new FmgError(
      "STALE_CHANGESET",
      `${subject}: ${describeDrift(changeset, after)} while it ran. If the check writes those files, add them to ` +
        '.gitignore or to "fmg validation-exclusions set".',
    );
  }
  const moved = statuses.find((status) => !UNDER_REVIEW.includes(status));
  if (moved) return new FmgError("STATE_RACE", `${subject}: the work became ${moved} while it ran.`);
  if (round !== changeset.validation_round) {
    return new FmgError("STATE_RACE", `${subject}: a dependency was withdrawn.`);
  }
  if (tx.workspace.signal?.aborted) return new FmgError("STATE_RACE", `${subject}: it was cancelled.`);
}
