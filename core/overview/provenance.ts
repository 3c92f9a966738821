import { changesets, latestChangeset } from "../coordination/changesets.ts";
import { conflicts, presented } from "../coordination/conflicts.ts";
import { intents, ownerOf } from "../coordination/intents.ts";
import { attempts } from "../coordination/verification.ts";
import type { Transaction } from "../coordination/workspace.ts";
import { FmgError } from "../fmg_error.ts";
import { decisions } from "../memory/decisions.ts";
import { features } from "../pipeline/features.ts";
import { withParties } from "./named_conflicts.ts";

const MOST = 50;

/** Where a ChangeSet came from and what became of it, from the idea to the commit. An intent stands for its latest. */
export function readProvenance(tx: Transaction, given: string) {
  const { db } = tx;
  const changeset = given.startsWith("int_")
    ? latestChangeset(tx, intents.get(db, given).id)
    : changesets.get(db, given);
  if (!changeset) throw new FmgError("NOT_FOUND", `The intent "${given}" has published no ChangeSet yet.`);
  const intent = intents.get(db, changeset.intent_id), branch = intent.collects ?? intent.target ?? null;
  const [feature] = features.select(db, "WHERE body ->> 'branch' = ? ORDER BY seq DESC LIMIT 1", branch);
  const met = conflicts.select(db, "WHERE source = ?1 OR target = ?1 ORDER BY seq LIMIT ?2", intent.id, MOST);
  const subjects = JSON.stringify([changeset.id, ...met.map(({ id }) => id)]);
  const whole = feature?.intent_id && feature.intent_id !== intent.id
    ? latestChangeset(tx, feature.intent_id)
    : undefined;
  return {
    feature: feature
      ? { name: feature.name, idea: feature.idea, created_at: feature.created_at, approvals: feature.approvals }
      : null,
    intent,
    agent: ownerOf(tx, intent),
    conflicts: met.map((conflict) => withParties(tx, presented(conflict))),
    changeset,
    versions: changesets.select(db, "WHERE intent_id = ? ORDER BY seq DESC LIMIT ?", intent.id, MOST).reverse()
      .map(({ id, status, created_at }) => ({ id, status, created_at })),
    attempts: attempts.select(db, "WHERE changeset_id = ? ORDER BY seq DESC LIMIT ?", changeset.id, MOST).reverse(),
    decisions: decisions.select(
      db,
      "WHERE body ->> 'subject_id' IN (SELECT value FROM json_each(?)) ORDER BY seq",
      subjects,
    ),
    /** For a task of a feature that has landed, the commit that brought the whole feature in. */
    feature_commit: whole?.integration_commit ?? null,
  };
}
