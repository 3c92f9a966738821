import { conflictIdOf, conflicts, isAboutCode } from "../conflicts.ts";
import { LIVE_STATUSES } from "../intents.ts";
import { record, type Transaction } from "../workspace.ts";

/** The tables whose records name a conflict, and the field in which they do. */
const REFERENCES = { detections: "conflict_id", messages: "conflict_id", decisions: "subject_id", conflicts: "id" };

/** Schema 1 gave conflicts random ids. Those between live intents now get the ids that other clones will know them by. */
export function renameOldConflicts(tx: Transaction): void {
  const live = "(SELECT id FROM intents WHERE status IN (SELECT value FROM json_each(?1)))";
  for (
    const conflict of conflicts.select(
      tx.db,
      `WHERE source IN ${live} AND +target IN ${live}`,
      JSON.stringify(LIVE_STATUSES),
    )
  ) {
    const id = conflictIdOf(conflict);
    if (id === conflict.id || isAboutCode(conflict)) continue;
    for (const [table, field] of Object.entries(REFERENCES)) {
      tx.db.run(
        `UPDATE ${table} SET body = json_set(body, '$.${field}', ?) WHERE body ->> '${field}' = ?`,
        id,
        conflict.id,
      );
    }
    record(tx, "conflict.renamed", id, null, { from: conflict.id, to: id });
  }
}
