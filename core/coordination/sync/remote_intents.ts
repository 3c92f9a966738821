// Another clone's intents lie in the same tables and indexes as this clone's, so that one engine compares them all.
import { shortId } from "../../ledger/ids.ts";

import { agents } from "../agents.ts";
import { type ChangeSet, changesets, latestChangeset } from "../changesets.ts";
import { dismissLapsedClaimConflicts, meetClaims } from "../claim_work.ts";
import { claims, claimsOf, liveClaimsOf } from "../claims.ts";
import { dismissConflict, openConflictsOf, otherSide } from "../conflicts.ts";
import { directDependents, setDependencies } from "../dependencies.ts";
import { compareDependents, reevaluate, storeChanges } from "../detection.ts";
import { observedScopes } from "../effective_scopes.ts";
import { indexIntent, indexScopes, unindexIntent } from "../intent_index.ts";
import { type Intent, intents, isLive, taskIdOf } from "../intents.ts";
import { closeWork } from "../lifecycle.ts";
import type { Origin } from "../origin.ts";
import { withdrawAcceptance } from "../withdraw.ts";
import type { Transaction } from "../workspace.ts";
import type { Payload, SentIntent } from "./payload.ts";
import { enqueue } from "./queues.ts";

/** One payload on its way in. `localTime` reads one of its times; `ahead` is how far into the future that may lie. */
export interface Arrival {
  origin: Origin;
  localTime(time: string, aheadSeconds?: number): string;
}

/** What {@link storeIntent} changed that bears on conflicts. */
export interface Stored {
  id: string;
  isReordered: boolean;
  hasReleased: boolean;
  hasOtherSymbols: boolean;
}

const LONGEST_LEASE_SECONDS = 86_400;

/** Stores an intent with its claims and ChangeSet, in place of its earlier version. It is not compared yet. */
export function storeIntent(tx: Transaction, sent: SentIntent, { origin, localTime }: Arrival): Stored {
  const { db } = tx, { claims: leases, changeset, ...declared } = sent, { id, agent_id } = sent;
  const previous = intents.find(db, id), held = previous ? claimsOf(tx, id) : [];
  if (previous) {
    const isRevised = latestChangeset(tx, id)?.accepted_commit !== changeset?.commit;
    if (previous.origin && isRevised) withdrawAcceptance(tx, previous, "revised");
    strip(tx, previous);
  }
  const intent: Intent = {
    ...declared,
    task_id: taskIdOf(sent.task),
    rationale: sent.rationale ?? null,
    metadata: {},
    // These only tie a feature to its tasks. No branch's name has a colon, so they can match nothing of this clone's.
    target: sent.target && `${shortId(origin.id)}:${sent.target}`,
    collects: sent.collects && `${shortId(origin.id)}:${sent.collects}`,
    created_at: previous?.created_at ?? localTime(sent.created_at),
    updated_at: localTime(sent.updated_at),
    origin,
  };
  if (previous) intents.update(db, intent);
  else intents.insert(db, intent);
  for (const lease of leases) {
    claims.insert(db, {
      ...lease,
      agent_id,
      intent_id: id,
      status: "ACTIVE",
      reason: null,
      lease_expires_at: localTime(lease.lease_expires_at, LONGEST_LEASE_SECONDS),
      created_at: localTime(lease.created_at),
    });
  }
  if (changeset) changesets.insert(db, changesetOf(tx, intent, changeset));
  const isReordered = `${previous?.depends_on ?? ""}` !== `${intent.depends_on}`;
  if (isReordered) setDependencies(tx, id, "intent", intent.depends_on);
  indexIntent(db, intent);
  indexScopes(db, id, [...leases.map(({ scope }) => scope), ...intent.observed ?? []]);
  const symbols = (each?: Intent) => JSON.stringify(each?.scopes.filter(({ resolved }) => resolved) ?? []);
  const hasReleased = held.some((claim) => !leases.some((lease) => lease.id === claim.id));
  return { id, isReordered, hasReleased, hasOtherSymbols: symbols(intent) !== symbols(previous) };
}

/** Brings a stored intent's conflicts in line with it, as publishing, amending and claiming do for a local one. */
export function compareIntent(tx: Transaction, { id, isReordered, hasReleased }: Stored): void {
  const intent = intents.get(tx.db, id), held = liveClaimsOf(tx, id).map(({ scope }) => scope);
  reevaluate(tx, intent, "the intent was amended");
  for (const { other, findings } of held.length > 0 ? meetClaims(tx, intent, held) : []) {
    storeChanges(tx, intent, other, findings);
  }
  if (hasReleased) dismissLapsedClaimConflicts(tx, intent);
  if (isReordered) compareDependents(tx, id);
}

/** Closes an intent that its clone has landed. */
export function closeLanded(tx: Transaction, intent: Intent, landing: Payload["landed"][number], origin: Origin): void {
  const { changeset_id: id, commit, landed_as } = landing, known = latestChangeset(tx, intent.id);
  const landed = intents.update(tx.db, { ...intent, status: "COMMITTED", updated_at: tx.now, origin });
  const { summary, files } = known?.id === id ? known : { summary: intent.summary, files: [] };
  tx.db.run("DELETE FROM changesets WHERE intent_id = ?", intent.id);
  changesets.insert(tx.db, {
    ...changesetOf(tx, landed, { id, commit, summary, files }),
    status: "COMMITTED",
    git_ref: landed_as,
    integration_commit: landed_as,
  });
  closeWork(tx, landed, "both sides have landed");
  // A conflict with landed work is the affair of whoever has yet to merge it, and a clone that syncs later never sees it.
  for (const conflict of openConflictsOf(tx, intent.id)) {
    if (intents.get(tx.db, otherSide(conflict, intent.id)).origin) {
      dismissConflict(tx, conflict, landed, "it has landed");
    }
  }
}

/** Whether local work has yet to prove that it contains this landed intent. */
export function isNeededHere(tx: Transaction, { id }: Intent): boolean {
  const waiting = [...directDependents(tx, id), ...openConflictsOf(tx, id).map((conflict) => otherSide(conflict, id))];
  return waiting.map((each) => intents.get(tx.db, each)).some((other) => !other.origin && isLive(other));
}

/** Forgets an intent that its clone no longer publishes, with its conflicts. The event log keeps their history. */
export function forgetIntent(tx: Transaction, intent: Intent, reason: string): void {
  const { db } = tx, { id } = intent;
  if (intent.status === "COMMITTED" && isNeededHere(tx, intent)) return enqueue(tx, "sync_kept", [id]);
  withdrawAcceptance(tx, intent, "discarded");
  for (const conflict of openConflictsOf(tx, id)) dismissConflict(tx, conflict, intent, reason);
  strip(tx, intent);
  const involving = "FROM conflicts WHERE source = ?1 OR target = ?1";
  db.run(`DELETE FROM detections WHERE conflict_id IN (SELECT id ${involving})`, id);
  db.run(`DELETE ${involving}`, id);
  db.run("DELETE FROM dependencies WHERE intent_id = ?", id);
  db.run("DELETE FROM intents WHERE id = ?", id);
  if (intent.depends_on.length > 0) compareDependents(tx, id);
}

/** Takes away all that hangs on an intent, and that its next version brings again. */
function strip(tx: Transaction, intent: Intent): void {
  unindexIntent(tx.db, intent, [...claimsOf(tx, intent.id).map(({ scope }) => scope), ...observedScopes(tx, intent)]);
  tx.db.run("DELETE FROM claims WHERE intent_id = ?", intent.id);
  tx.db.run("DELETE FROM changesets WHERE intent_id = ?", intent.id);
}

/** It has no fingerprint, worktree or verification: whatever was checked was not checked here. */
function changesetOf(tx: Transaction, intent: Intent, sent: NonNullable<SentIntent["changeset"]>): ChangeSet {
  const { id: intent_id, agent_id, task_id, summary, rationale, scopes, origin, updated_at } = intent;
  const { name, model } = agents.get(tx.db, agent_id), { commit } = sent;
  return {
    id: sent.id,
    agent_id,
    task_id,
    intent_id,
    summary: sent.summary,
    files: sent.files,
    symbols: [],
    contracts: [],
    dependencies: [],
    tests: [],
    decisions: [],
    provenance: {
      agent: { id: agent_id, name, model, capabilities: [] },
      task: { id: task_id, title: intent.task },
      intent: { id: intent_id, summary, rationale, scopes, metadata: {} },
      git: {
        worktree: "",
        branch: intent.branch ?? null,
        head: commit,
        tree: null,
        candidate: commit,
        base_ref: null,
        base_resolution: "first_parent",
        diff_hash: "",
        dirty: false,
        changed_files: [],
        excluded_paths: [],
        exclusion_ruleset_digest: "",
        symbol_inference: { source: "git_diff", truncated: true },
      },
      declared: {},
      captured_at: updated_at,
    },
    base_ref: null,
    git_ref: commit,
    accepted_commit: commit,
    integration_commit: null,
    supersedes_changeset_id: null,
    fingerprint: "",
    status: "ACCEPTED",
    acceptance_verification: null,
    acceptance_reason: null,
    created_at: updated_at,
    updated_at,
    origin,
  };
}
