import type { Conflict } from "../conflicts/conflict.ts";
import { type ErrorCode, FmgError } from "../fmg_error.ts";
import { findCommit, isAncestor, requireCommit } from "../git/commits.ts";
import { fingerprintWorktree } from "../git/fingerprint.ts";
import { proveIntegration } from "../git/integration.ts";
import { namePaths } from "../git/name_paths.ts";
import type { Repository } from "../git/repository.ts";
import { shortId } from "../ledger/ids.ts";
import { acceptedRef, pinAccepted } from "./accepted_refs.ts";
import {
  type ChangeSet,
  latestChangeset,
  publishedFrom,
  requireNoExcludedFiles,
  requireSameFingerprint,
  saveWithIntent,
  type Verification,
} from "./changesets.ts";
import { readRegistry, requiredChecks } from "./check_registry.ts";
import { acceptedBeside, type CodeReview, reviewCode, withReview } from "./code_gate.ts";
import { blocks, isAboutCode, openConflictsOf, otherSide, type StoredConflict } from "./conflicts.ts";
import { readExclusions } from "./exclusions.ts";
import { intents, ownerOf } from "./intents.ts";
import { displayName } from "./origin.ts";
import { noticeMerges } from "./landing/notice_merges.ts";
import { overrideConflicts } from "./override_conflicts.ts";
import { getUnderReview } from "./validate_changeset.ts";
import { takeTurn } from "./take_turn.ts";
import { judge } from "./verification.ts";
import { record, transact, type Transaction, type Workspace } from "./workspace.ts";

/** What to accept. The two overrides are the operator's alone, and need a reason. */
export interface AcceptInput {
  changeset_id: string;
  git_ref?: string;
  allow_high_conflicts?: boolean;
  allow_unverified?: boolean;
  override_reason?: string;
}

/** An accepted ChangeSet, with the findings in its code that did not stop it. */
export type Accepted = ReturnType<typeof withReview<ChangeSet>>;

/** What the ledger's gates let through, and what Git has yet to confirm. */
interface Review {
  changeset: ChangeSet;
  verification: Verification;
  reason: string | null;
  /** Open HIGH conflicts that the operator overrides. */
  overridden: StoredConflict[];
  /** The ChangeSets that the candidate must hold: its dependencies, and landed work that it has a HIGH with. */
  foundations: { changeset: ChangeSet; conflict?: StoredConflict }[];
}

/** Pins a ChangeSet's commit as accepted if every gate lets it through. A refusal changes nothing; nothing is merged. */
export async function acceptChangeset(workspace: Workspace, input: AcceptInput): Promise<Accepted> {
  const first = await prepareAcceptance(workspace, input).catch(async (error) => {
    if (error?.code !== "BLOCKING_CONFLICT" || !await noticeMerges(workspace)) throw error;
    return await prepareAcceptance(workspace, input);
  });
  // Work that was accepted during the scan has not been compared with. The second scan keeps all others waiting, or in
  // a busy fleet they would get ahead of it for ever. So it leaves out unaccepted work, which only warns.
  return await takeTurn({ ...workspace, progress: undefined }, "acceptance", "another acceptance", async () => {
    let accepted = first.accept();
    while (!accepted) accepted = (await prepareAcceptance(workspace, input, first.code)).accept();
    return accepted;
  });
}

/** Does the slow part, and gives the step that accepts, unless other work has been accepted meanwhile. */
async function prepareAcceptance(workspace: Workspace, input: AcceptInput, earlier?: CodeReview) {
  const first = transact(workspace, (tx) => review(tx, input)), { changeset } = first;
  const worktree = publishedFrom(workspace, changeset, "accept");
  const commit = await candidateCommit(workspace, worktree, changeset, input.git_ref);
  for (const foundation of first.foundations) await requireFoundation(worktree, changeset, commit, foundation);
  const code = await reviewCode(workspace, worktree, changeset, { ref: commit }, { acceptedOnly: !!earlier });
  if (code.unscanned && !input.allow_high_conflicts) throw refusal("TARGET_DIVERGED", changeset, code.unscanned);
  const scanned = new Set([null, ...code.comparedWith.values()]);
  code.conflicts.push(
    ...earlier?.conflicts.filter(({ blocks, target_intent_id }) => !blocks && !scanned.has(target_intent_id)) ?? [],
  );
  const broken = code.conflicts.find(({ blocks }) => blocks);
  if (broken && !input.allow_high_conflicts) throw blockedBy(changeset, broken, broken.suggestion);
  const pinned = await findCommit(worktree, acceptedRef(changeset.id));
  if (pinned && pinned !== commit) {
    throw refusal("CHECK_FAILED", changeset, `${acceptedRef(changeset.id)} already points at another commit.`);
  }

  const accept = (): Accepted | undefined =>
    transact(workspace, (tx) => {
      const { changeset, verification, reason, overridden, foundations } = review(tx, input);
      if (acceptedBeside(tx, changeset.intent_id).some(({ id }) => !code.comparedWith.has(id))) return undefined;
      const confirmed = new Set(first.foundations.map(({ changeset }) => changeset.id + changeset.accepted_commit));
      if (foundations.some(({ changeset }) => !confirmed.has(changeset.id + changeset.accepted_commit))) {
        throw refusal("STATE_RACE", changeset, "the work that it builds on changed meanwhile. Try again.");
      }
      const agentId = intents.get(tx.db, changeset.intent_id).agent_id;
      if (overridden.length > 0) overrideConflicts(tx, overridden, input.override_reason!, changeset);
      const acceptance = { git_ref: commit, accepted_commit: commit, acceptance_reason: reason };
      const accepted = saveWithIntent(tx, {
        ...changeset,
        ...acceptance,
        status: "ACCEPTED",
        acceptance_verification: verification,
        returned: undefined,
      });
      const accepted_ref = acceptedRef(changeset.id);
      const dependencies = foundations.map(({ changeset: { id, intent_id, accepted_commit } }) => (
        { intent_id, changeset_id: id, accepted_commit }
      ));
      record(tx, "changeset.accepted", changeset.id, agentId, {
        ...acceptance,
        accepted_ref,
        verification,
        dependencies,
      });
      pinAccepted(worktree, changeset.id, commit, pinned !== null);
      return withReview(accepted, code);
    });
  return { code, accept };
}

function refusal(code: ErrorCode, changeset: ChangeSet, why: string): FmgError {
  return new FmgError(code, `Cannot accept ${shortId(changeset.id)}: ${why}`);
}

/** The gates that the ledger alone decides: state, verification, conflicts and dependencies, in that order. */
function review(tx: Transaction, input: AcceptInput): Review {
  const changeset = getUnderReview(tx, input.changeset_id, "accept"), intent = intents.get(tx.db, changeset.intent_id);
  if ((input.allow_unverified || input.allow_high_conflicts) && !input.override_reason) {
    throw refusal("INVALID_INPUT", changeset, "an override needs its reason. Add --override-reason.");
  }
  const verified = verificationGate(tx, changeset, input);

  const high = openConflictsOf(tx, intent.id).filter((conflict) => blocks(tx, conflict, intent.id));
  const foundations: Review["foundations"] = [];
  // Whether a conflict in the code still stands is for the scan to say.
  for (const conflict of input.allow_high_conflicts ? [] : high.filter((conflict) => !isAboutCode(conflict))) {
    const other = intents.get(tx.db, otherSide(conflict, intent.id));
    // Once the other side has landed, the checks settle the matter, provided that they ran on top of it.
    if (other.status === "COMMITTED") foundations.push({ changeset: latestChangeset(tx, other.id)!, conflict });
    else throw blockedBy(changeset, conflict, "Resolve it with the other owner, or amend your scopes or depends_on.");
  }

  for (const id of new Set([...intent.depends_on, ...changeset.dependencies])) {
    const dependency = intents.find(tx.db, id);
    if (dependency?.status !== "ACCEPTED" && dependency?.status !== "COMMITTED") {
      const advice = !dependency || dependency.status === "DISCARDED"
        ? "Drop the dependency"
        : `Wait for its acceptance, or ask ${displayName(ownerOf(tx, dependency))}`;
      const state = dependency ? `${shortId(id)} is ${dependency.status}` : `"${id}" is no intent`;
      throw refusal("UNSATISFIED_DEPENDENCY", changeset, `its dependency ${state}. ${advice}.`);
    }
    foundations.push({ changeset: latestChangeset(tx, id)! });
  }
  return { changeset, ...verified, overridden: input.allow_high_conflicts ? high : [], foundations };
}

function verificationGate(tx: Transaction, changeset: ChangeSet, input: AcceptInput) {
  const required = requiredChecks(tx.workspace), id = shortId(changeset.id);
  const { verification, failures, pending } = judge(tx, changeset, changeset.provenance.git.tree, required);
  if (verification === "VERIFIED") return { verification, reason: null };
  if (input.allow_unverified) return { verification, reason: input.override_reason! };
  const [failure] = failures;
  if (failure) {
    const what = failure.check ? `check "${failure.check}"` : `"${failure.command.join(" ")}"`;
    const advice = `See "fmg changeset attempts ${shortId(failure.changeset_id)}", fix it, and publish again.`;
    throw refusal("CHECK_FAILED", changeset, `${what} failed on this code. ${advice}`);
  }
  if (required.length > 0) {
    const names = pending.map((name) => `"${name}"`).join(", ");
    throw refusal("CHECK_FAILED", changeset, `${names} must pass on it first. Run "fmg changeset validate ${id}".`);
  }
  if (readRegistry(tx.workspace).acceptance_policy === "advisory") {
    return { verification, reason: "No check is registered, and the acceptance policy is advisory." };
  }
  throw refusal(
    "CHECK_FAILED",
    changeset,
    'nothing has verified it, and no check is registered. The operator adds one with "fmg init --register-checks" or ' +
      '"fmg checks set test -- COMMAND", or allows unverified work with "fmg checks policy advisory".',
  );
}

function blockedBy(changeset: ChangeSet, conflict: Conflict, advice: string): FmgError {
  const why = `HIGH conflict ${shortId(conflict.id)} is open. ${conflict.explanation} ${advice}`;
  return refusal("BLOCKING_CONFLICT", changeset, why);
}

/** The commit to pin, which must be exactly what is in the worktree and what was published. */
async function candidateCommit(workspace: Workspace, worktree: Repository, changeset: ChangeSet, ref?: string) {
  const state = await fingerprintWorktree(worktree, readExclusions(workspace));
  if (state.changedFiles.length > 0 || !state.head) {
    const what = state.head ? `uncommitted changes (${namePaths(state.changedFiles)})` : "no commit yet";
    throw refusal("CHECK_FAILED", changeset, `its worktree has ${what}. Commit the work, then publish again.`);
  }
  requireNoExcludedFiles(changeset, state, "accept");
  requireSameFingerprint(changeset, state, "accept");
  const commit = ref === undefined ? changeset.git_ref : await requireCommit(worktree, ref);
  if (commit === state.head) return commit;
  throw refusal(
    "STALE_CHANGESET",
    changeset,
    `"${ref ?? commit}" is not the worktree's HEAD, which the checks ran on.`,
  );
}

async function requireFoundation(
  worktree: Repository,
  changeset: ChangeSet,
  commit: string,
  { changeset: foundation, conflict }: Review["foundations"][number],
): Promise<void> {
  const pin = foundation.accepted_commit ?? foundation.provenance.git.candidate!,
    landed = foundation.integration_commit,
    id = shortId(foundation.intent_id);
  if (
    !conflict && !foundation.origin && foundation.accepted_commit &&
    await findCommit(worktree, acceptedRef(foundation.id)) !== pin
  ) {
    throw refusal("UNSATISFIED_DEPENDENCY", changeset, `${acceptedRef(foundation.id)} was moved or deleted.`);
  }
  // Another clone's commits may not have been fetched, or even pushed.
  const isHere = async (each: string) => !foundation.origin || await findCommit(worktree, each) !== null;
  const holds = landed
    ? await isHere(landed) && await isAncestor(worktree, landed, commit) ||
      await isHere(pin) && await proveIntegration(worktree, pin, commit)
    : await isHere(pin) && await isAncestor(worktree, pin, commit);
  if (holds) return;
  const source = foundation.origin ? `Fetch it once "${foundation.origin.name}" has pushed it. ` : "";
  const advice = `${source}Merge or rebase onto ${(landed ?? pin).slice(0, 12)}, then finish the work again.`;
  if (conflict) throw blockedBy(changeset, conflict, `The other side has landed. ${advice}`);
  throw refusal("UNSATISFIED_DEPENDENCY", changeset, `it does not contain its dependency ${id}. ${advice}`);
}
