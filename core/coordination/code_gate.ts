import { readMainHead, shareHistory } from "../git/commits.ts";
import { findDefaultBranch, type NamedCommit } from "../git/default_branch.ts";
import { landingBranch } from "../git/landing_branch.ts";
import type { Repository } from "../git/repository.ts";
import { findCommits } from "../git/resolve_commits.ts";
import { newId, shortId } from "../ledger/ids.ts";
import { readPeerBranches } from "../scan/peer_branches.ts";
import type { ScanConflict } from "../scan/scan_report.ts";
import type { Work } from "../scan/side.ts";
import { type ChangeSet, changesets, currentChangesets } from "./changesets.ts";
import {
  conflicts,
  dismissConflict,
  isAboutCode,
  isOpen,
  openConflictsOf,
  recordSighting,
  type StoredConflict,
} from "./conflicts.ts";
import { type Intent, intents, isPartOrWhole, ownerOf } from "./intents.ts";
import { displayName } from "./origin.ts";
import { transact, type Transaction, type Workspace } from "./workspace.ts";

/** Others' unaccepted work only warns, so only the newest of it is looked at. */
const MOST_UNACCEPTED = 16;

/** A finding in a ChangeSet's code. It `blocks` if it is a HIGH against the landing branch or accepted work. */
export type CodeConflict = Omit<ScanConflict, "source_intent_id" | "target_intent_id"> & {
  source_intent_id: string;
  /** Null for the landing branch. */
  target_intent_id: string | null;
  blocks: boolean;
};

/** What scanning a ChangeSet found, and the accepted ChangeSets that it was compared with. */
export interface CodeReview {
  conflicts: CodeConflict[];
  /** Each one's intent, by the ChangeSet's id. */
  comparedWith: Map<string, string>;
  /** Why there was no scan, if there was none. */
  unscanned?: string;
  warnings: string[];
}

/** The accepted ChangeSets that have not landed, other than an intent's own. */
export function acceptedBeside(tx: Transaction, intentId: string): ChangeSet[] {
  return currentChangesets(tx, ["ACCEPTED"]).filter(({ intent_id }) => intent_id !== intentId);
}

/**
 * Scans a ChangeSet against the landing branch, accepted work and other agents' worktrees. What blocks is stored as a
 * conflict, and what no longer does is closed.
 */
export async function reviewCode(
  workspace: Workspace,
  worktree: Repository,
  changeset: ChangeSet,
  work: { ref: string } | { worktree: string },
  { acceptedOnly = false } = {},
): Promise<CodeReview> {
  const { own, ownTarget, comparedWith, ...beside } = transact(workspace, (tx) => sidesBeside(tx, changeset, worktree));
  const fetched = await findCommits(worktree, beside.remote.map(({ ref }) => ref));
  const sides = [...beside.local, ...beside.remote.filter((_, index) => fetched[index])]
    .filter(({ isAccepted }) => isAccepted || !acceptedOnly);
  const configured = ownTarget ?? workspace.config.get("landing.branch");
  const branch = configured ? await landingBranch(worktree, configured) : await findDefaultBranch(worktree);
  const target = branch ?? await detachedTarget(worktree);
  if (!target || !await shareHistory(worktree, target.commit, changeset.provenance.git.candidate!)) {
    const unscanned = `it shares no history with ${target?.name ?? "the main checkout"}, so its code cannot be ` +
      'compared with other work. In a shallow clone, run "git fetch --unshallow"; for another branch, set landing.branch.';
    return { conflicts: [], comparedWith, unscanned, warnings: [`As it stands, ${unscanned}`] };
  }
  const { scanCandidate } = await import("../scan/scan.ts");
  const severities = workspace.config.family("conflicts.severity.*");
  const options = { target: branch ? configured : target.name, severities };
  const report = await scanCandidate(worktree, { name: own, ...work }, sides, options);
  const found = report.conflicts.map((conflict): CodeConflict => {
    const side = sides.find(({ name }) => name === conflict.evidence.left.side);
    const blocks = conflict.severity === "HIGH" && (!side || side.isAccepted);
    return { ...conflict, source_intent_id: changeset.intent_id, target_intent_id: side?.intentId ?? null, blocks };
  });
  const unread = report.coverage.gaps.filter(({ side, reason }) => side === own && reason === "syntax error");
  const past = report.coverage.gaps.filter(({ reason, detail }) => reason === "too large" && detail);
  return {
    conflicts: transact(workspace, (tx) => storeBlocking(tx, changesets.get(tx.db, changeset.id), found)),
    comparedWith,
    warnings: [
      ...unread.map(({ path }) => `${path} does not parse, so it was not compared with other work.`),
      ...past.length > 0 ? [`${past.length} files were not compared with other work: ${past[0]!.detail}.`] : [],
    ],
  };
}

/** A clone with no branch, as CI makes them, has only its main checkout's commit to be scanned against. */
async function detachedTarget(worktree: Repository): Promise<NamedCommit | null> {
  const { commit } = await readMainHead(worktree);
  return commit ? { name: commit.slice(0, 12), commit } : null;
}

/** A ChangeSet with what its scan found, if anything. */
export function withReview<Reply extends ChangeSet>(
  changeset: Reply,
  { conflicts, warnings }: Pick<CodeReview, "conflicts" | "warnings">,
): Reply & { code_conflicts?: CodeConflict[]; warnings?: string[] } {
  return {
    ...changeset,
    ...conflicts.length > 0 && { code_conflicts: conflicts },
    ...warnings.length > 0 && { warnings },
  };
}

/** Other work to scan against. That of other clones is `remote`, and counts only once they have pushed it. */
function sidesBeside(tx: Transaction, changeset: ChangeSet, repository: Repository) {
  const nameOf = (intent: Intent) => `${displayName(ownerOf(tx, intent))} (${shortId(intent.id)})`;
  const accepted = acceptedBeside(tx, changeset.intent_id);
  const sideOf = (intent: Intent, ref: string) => (
    { name: nameOf(intent), ref, intentId: intent.id, isAccepted: intent.status === "ACCEPTED" }
  );
  const acceptedSide = ({ intent_id, accepted_commit }: ChangeSet) =>
    sideOf(intents.get(tx.db, intent_id), accepted_commit!);
  const local: (Work & { intentId: string; isAccepted: boolean })[] = accepted.filter(({ origin }) => !origin).map(
    acceptedSide,
  );
  const pushed = readPeerBranches(repository).flatMap(({ branch, commit, origin }) =>
    intents.select(
      tx.db,
      "WHERE origin = ? AND status NOT IN ('ACCEPTED', 'COMMITTED') AND body ->> 'branch' = ? ORDER BY seq DESC LIMIT 1",
      origin.id,
      branch,
    ).map((intent) => sideOf(intent, commit))
  );
  const remote = [...accepted.filter(({ origin }) => origin).map(acceptedSide), ...pushed.slice(0, MOST_UNACCEPTED)];
  const own = intents.get(tx.db, changeset.intent_id), seen = new Set([changeset.provenance.git.worktree]);
  const underWay = ["VALIDATED", "PROVISIONAL", "IN_PROGRESS", "CLAIMED", "INTENT"]
    .flatMap((status) =>
      intents.select(tx.db, "WHERE origin ISNULL AND status = ? ORDER BY seq DESC LIMIT ?", status, MOST_UNACCEPTED)
    );
  for (const intent of underWay) {
    const { worktree } = ownerOf(tx, intent);
    // Parts of one branch were scheduled not to clash, and each meets the others' work once that is accepted.
    if (isPartOrWhole(own, intent) || own.target && !own.collects && own.target === intent.target) continue;
    if (!worktree || seen.has(worktree) || intent.id === changeset.intent_id || seen.size > MOST_UNACCEPTED) continue;
    seen.add(worktree);
    local.push({ name: nameOf(intent), worktree, intentId: intent.id, isAccepted: false });
  }
  return {
    own: nameOf(own),
    ownTarget: own.target,
    local,
    remote,
    comparedWith: new Map(accepted.map(({ id, intent_id }) => [id, intent_id])),
  };
}

function storeBlocking(tx: Transaction, changeset: ChangeSet, found: CodeConflict[]): CodeConflict[] {
  const intent = intents.get(tx.db, changeset.intent_id);
  if (intent.status !== "PROVISIONAL" && intent.status !== "VALIDATED" || changeset.status === "SUPERSEDED") {
    return found;
  }
  const current = new Set<string>();
  const withIds = found.map((conflict) => {
    // Another clone may have withdrawn its work during the scan.
    const isGone = conflict.target_intent_id && !intents.find(tx.db, conflict.target_intent_id);
    if (!conflict.blocks || isGone) return { ...conflict, blocks: false };
    const { blocks: _, ...finding } = conflict, { rule, symbol, left, right } = conflict.evidence;
    const identity = JSON.stringify(["code", rule, symbol, left.file, right.file]);
    const [known] = conflicts.select(
      tx.db,
      "WHERE source = ? AND target IS ? AND identity = ?",
      intent.id,
      conflict.target_intent_id,
      identity,
    );
    if (known?.status === "OVERRIDDEN") return { ...conflict, id: known.id, status: known.status, blocks: false };
    const stored: StoredConflict = {
      ...finding,
      id: known?.id ?? newId("cfl"),
      identity,
      detected_at: known?.detected_at ?? tx.now,
    };
    if (known) conflicts.update(tx.db, stored);
    else conflicts.insert(tx.db, stored);
    if (!known || !isOpen(known)) recordSighting(tx, intent, stored, finding, known !== undefined);
    current.add(stored.id);
    return { ...conflict, id: stored.id };
  });
  for (const conflict of openConflictsOf(tx, intent.id)) {
    const isOwn = isAboutCode(conflict) && conflict.source_intent_id === intent.id;
    if (isOwn && !current.has(conflict.id)) dismissConflict(tx, conflict, intent, "the code no longer has it");
  }
  return withIds;
}
