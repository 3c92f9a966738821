import { type ChangeSet, changesets, currentChangesets } from "../coordination/changesets.ts";
import { intents, ownerOf } from "../coordination/intents.ts";
import { planQueue } from "../coordination/landing/plan_queue.ts";
import { awaitedBy } from "../coordination/landing/queue.ts";
import { displayName } from "../coordination/origin.ts";
import { isTaken } from "../coordination/take_turn.ts";
import { type Attempt, attempts } from "../coordination/verification.ts";
import type { Transaction } from "../coordination/workspace.ts";

/** A ChangeSet on its way to the branch, with the newest run of each check. */
export interface QueueEntry {
  changeset: ChangeSet;
  agent: string;
  runs: Attempt[];
  /** The intent that must land before it can, and is not accepted. */
  waits_for?: string;
}

const RUNS_READ = 20;

/**
 * What is accepted, in the order that its declared dependencies give; what is still being verified or was sent back;
 * and what has landed. Each list holds up to `limit`. A feature's tasks and other clones' work land elsewhere.
 */
export function readLandingQueue(tx: Transaction, limit: number) {
  const isLoose = ({ intent_id, origin }: ChangeSet) => !origin && !intents.get(tx.db, intent_id).target;
  const accepted = currentChangesets(tx, ["ACCEPTED"]).filter(isLoose)
    .map((changeset) => ({ id: changeset.intent_id, after: awaitedBy(tx, changeset), changeset }));
  const { order, blocked } = planQueue(accepted, accepted.map(({ id }) => id));
  const queued = [...order.map((item) => ({ item, by: undefined })), ...blocked];
  const unaccepted = currentChangesets(tx, ["PROVISIONAL", "VALIDATED"]).filter(isLoose).reverse();
  const landed = changesets.select(
    tx.db,
    `WHERE status = 'COMMITTED' AND EXISTS (SELECT 1 FROM intents WHERE intents.id = intent_id
       AND (intents.body ->> 'target' ISNULL OR intents.body ->> 'collects' NOTNULL)) ORDER BY seq DESC LIMIT ?`,
    limit,
  );
  const entries = (list: ChangeSet[]) => list.slice(0, limit).map((changeset) => entryFor(tx, changeset));
  return {
    is_landing: isTaken(tx.workspace, "landing"),
    queued: queued.slice(0, limit).map(({ item, by }): QueueEntry => ({
      ...entryFor(tx, item.changeset),
      waits_for: by,
    })),
    returned: entries(unaccepted.filter(({ returned }) => returned)),
    in_review: entries(unaccepted.filter(({ returned }) => !returned)),
    landed: entries(landed),
    total_queued: queued.length,
  };
}

/** The newest run of each command for a ChangeSet. */
function newestRuns({ db }: Transaction, changesetId: string): Attempt[] {
  const runs = attempts.select(db, "WHERE changeset_id = ? ORDER BY seq DESC LIMIT ?", changesetId, RUNS_READ);
  return [...new Map(runs.reverse().map((run) => [JSON.stringify(run.command), run])).values()];
}

function entryFor(tx: Transaction, changeset: ChangeSet): QueueEntry {
  const agent = displayName(ownerOf(tx, intents.get(tx.db, changeset.intent_id)));
  return { changeset, agent, runs: newestRuns(tx, changeset.id) };
}
