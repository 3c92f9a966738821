import { FmgError } from "../fmg_error.ts";
import { shortId } from "../ledger/ids.ts";
import { intents } from "./intents.ts";
import type { Transaction } from "./workspace.ts";

/** Which declarations count: an intent's own `depends_on`, which orders work, or also those of its ChangeSet. */
type Source = "intent" | "changeset";

/** Replaces what one source says that an intent depends on. */
export function setDependencies({ db }: Transaction, intentId: string, source: Source, ids: string[]): void {
  const ordered = Number(source === "intent");
  db.run("DELETE FROM dependencies WHERE intent_id = ? AND ordered = ?", intentId, ordered);
  for (const id of ids) db.run("INSERT OR IGNORE INTO dependencies VALUES (?, ?, ?)", intentId, id, ordered);
}

/** The intents that name this one as a dependency. */
export function directDependents({ db }: Transaction, intentId: string): string[] {
  return db.column("SELECT DISTINCT intent_id FROM dependencies WHERE dependency_id = ?", intentId);
}

/** The intents that wait for this one, directly or not. */
export function allDependents({ db }: Transaction, intentId: string, upTo: Source): string[] {
  return db.column(
    `WITH RECURSIVE later(id) AS (
       SELECT ?1 UNION SELECT intent_id FROM dependencies JOIN later ON dependency_id = id WHERE ordered >= ?2
     ) SELECT id FROM later WHERE id != ?1`,
    intentId,
    Number(upTo === "intent"),
  );
}

/** The intents that `depends_on` puts before or after this one, directly or not. */
export function orderedWith(tx: Transaction, intentId: string): Set<string> {
  const earlier = tx.db.column<string>(
    `WITH RECURSIVE earlier(id) AS (
       SELECT ? UNION SELECT dependency_id FROM dependencies JOIN earlier ON intent_id = id WHERE ordered
     ) SELECT id FROM earlier`,
    intentId,
  );
  return new Set([...earlier, ...allDependents(tx, intentId, "intent")]);
}

/** Turns a `depends_on` list into whole ids, refusing any that could never be satisfied. */
export function resolveDependencies(tx: Transaction, intentId: string, given: string[]): string[] {
  if (given.length === 0) return [];
  const waiting = new Set([intentId, ...allDependents(tx, intentId, "changeset")]);
  const ids = given.map((text) => {
    const { id, status } = intents.get(tx.db, text);
    const flaw = status === "DISCARDED" ? "it was discarded" : waiting.has(id) && "that would make a cycle";
    if (flaw) throw new FmgError("INVALID_INPUT", `Cannot depend on ${shortId(id)}: ${flaw}.`);
    return id;
  });
  return [...new Set(ids)];
}
