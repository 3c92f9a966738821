import type { ObservedScope } from "../conflicts/drift.ts";
import type { DeclaredScope } from "../conflicts/scope.ts";
import { FmgError } from "../fmg_error.ts";
import { shortId } from "../ledger/ids.ts";
import { Records } from "../ledger/records.ts";
import { sha256 } from "../platform/sha256.ts";
import { type Agent, agents } from "./agents.ts";
import { type MaybeRemote, requireLocal } from "./origin.ts";
import { record, type Transaction } from "./workspace.ts";

/** An intent's life, in order. */
export const INTENT_STATUSES = [
  "INTENT",
  "CLAIMED",
  "IN_PROGRESS",
  "PROVISIONAL",
  "VALIDATED",
  "ACCEPTED",
  "COMMITTED",
  "DISCARDED",
] as const;

/** One of {@link INTENT_STATUSES}. */
export type IntentStatus = typeof INTENT_STATUSES[number];

/** The statuses up to and including `last`, from `first` on. */
export function statusesThrough(last: IntentStatus, first: IntentStatus = "INTENT"): IntentStatus[] {
  return INTENT_STATUSES.slice(INTENT_STATUSES.indexOf(first), INTENT_STATUSES.indexOf(last) + 1);
}

/** Work that has neither landed nor been given up, and so takes part in every comparison. */
export const LIVE_STATUSES = statusesThrough("ACCEPTED");

/** What an agent means to change. */
export interface Intent extends MaybeRemote {
  id: string;
  agent_id: string;
  task_id: string;
  task: string;
  summary: string;
  rationale: string | null;
  scopes: DeclaredScope[];
  depends_on: string[];
  metadata: Record<string, unknown>;
  /** The branch that it is gated against and lands on, if it has its own. Such work lands only when it is named. */
  target?: string;
  /** The branch on which its parts land. It stands for them in every comparison, and is never compared with them. */
  collects?: string;
  /** For another clone's intent: what its committed code was seen to do there, and the branch that holds it. */
  observed?: ObservedScope[];
  branch?: string;
  status: IntentStatus;
  created_at: string;
  updated_at: string;
}

/** Whether an intent is in one of the {@link LIVE_STATUSES}. */
export function isLive({ status }: Pick<Intent, "status">): boolean {
  return LIVE_STATUSES.includes(status);
}

/** Intents that name one task share its id, in every clone. */
export function taskIdOf(task: string): string {
  return `tsk_${sha256(task).slice(0, 32)}`;
}

/** Every intent that was ever published. */
export const intents = new Records<Intent>("intents", "intent", "int");

/** The agent that owns an intent now. */
export function ownerOf({ db }: Transaction, intent: Intent): Agent {
  return agents.get(db, intent.agent_id);
}

/** Gets an intent for an `action` that only its owner may take. */
export function getOwnedIntent(tx: Transaction, given: string, agent: Agent, action: string): Intent {
  const intent = intents.get(tx.db, given);
  requireLocal(intent, action);
  if (intent.agent_id === agent.id) return intent;
  throw new FmgError(
    "FORBIDDEN",
    `Cannot ${action} ${shortId(intent.id)}: it belongs to ${ownerOf(tx, intent).name} (${
      shortId(intent.agent_id)
    }). ` +
      "Message its owner, or adopt it once the owner is stale.",
  );
}

/** Refuses an `action` on an intent or ChangeSet that is another clone's, or in none of the `allowed` statuses. */
export function requireStatus(
  work: MaybeRemote & { id: string; status: string },
  allowed: readonly string[],
  action: string,
): void {
  requireLocal(work, action);
  if (allowed.includes(work.status)) return;
  const next: Record<string, string> = {
    INTENT: " Claim its scopes first.",
    SUPERSEDED: " Use the intent's latest ChangeSet.",
    COMMITTED: " Publish a new intent for further work.",
    DISCARDED: " Publish a new intent for further work.",
  };
  throw new FmgError(
    "INVALID_TRANSITION",
    `Cannot ${action} ${shortId(work.id)}: it is ${work.status}, not ${allowed.join(" or ")}.${
      next[work.status] ?? ""
    }`,
  );
}

/** Moves an intent to a status, and logs it if that is a change. */
export function transition(tx: Transaction, intent: Intent, to: IntentStatus): Intent {
  if (intent.status === to) return intent;
  record(tx, "lifecycle.transitioned", intent.id, intent.agent_id, { from: intent.status, to });
  return intents.update(tx.db, { ...intent, status: to, updated_at: tx.now });
}

/** Whether one of the two is a part of the other. */
export function isPartOrWhole(one: Pick<Intent, "target" | "collects">, other: typeof one): boolean {
  return !!one.target && one.target === other.collects || !!other.target && other.target === one.collects;
}

/** Gives the test for this clone's work that may land on `branch`. A branch that collects parts takes nothing else. */
export function headedFor({ db }: Transaction, branch: string): (intentId: string) => boolean {
  const isCollecting = intents.count(
    db,
    "WHERE status IN (SELECT value FROM json_each(?)) AND body ->> 'collects' = ?",
    JSON.stringify(LIVE_STATUSES),
    branch,
  ) > 0;
  return (intentId) => {
    const { target, origin } = intents.get(db, intentId);
    return !origin && (target ? target === branch : !isCollecting);
  };
}
