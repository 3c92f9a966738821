import type { Database, SqlValue } from "../../wasm/sqlite/database.ts";
import { FmgError } from "../fmg_error.ts";

/** A table of JSON documents. The SQL fragments given to it are code, never data. */
export class Records<Entity extends { id: string }> {
  /** `noun` names one record in messages, and `prefix` starts its ids. */
  constructor(readonly table: string, readonly noun: string, readonly prefix: string) {}

  insert(db: Database, record: Entity): Entity {
    db.run(`INSERT INTO ${this.table} (body) VALUES (?)`, JSON.stringify(record));
    return record;
  }

  update(db: Database, record: Entity): Entity {
    db.run(`UPDATE ${this.table} SET body = ? WHERE id = ?`, JSON.stringify(record), record.id);
    return record;
  }

  /** The records that `clauses`, such as "WHERE status = ? ORDER BY seq", select. */
  select(db: Database, clauses: string, ...values: SqlValue[]): Entity[] {
    return db.column<string>(`SELECT body FROM ${this.table} ${clauses}`, ...values).map((body) => JSON.parse(body));
  }

  count(db: Database, clauses = "", ...values: SqlValue[]): number {
    return db.value<number>(`SELECT count(*) FROM ${this.table} ${clauses}`, ...values)!;
  }

  /** Finds a record by its id, a unique start of it, or a unique start of at least four of its hex digits. */
  find(db: Database, given: string): Entity | undefined {
    const text = given.trim().toLowerCase(), start = /^[0-9a-f]{4,}$/.test(text) ? `${this.prefix}_${text}` : text;
    if (!start.startsWith(`${this.prefix}_`) || start.length === this.prefix.length + 1) return undefined;
    const [match, other] = this.select(db, "WHERE id >= ?1 AND id < ?1 || 'g' LIMIT 2", start);
    if (!other) return match;
    throw new FmgError(
      "INVALID_INPUT",
      `"${given}" starts the id of more than one ${this.noun}, such as ${match!.id} and ${other.id}. Give more of it.`,
    );
  }

  /** Like {@link find}, where it must exist. */
  get(db: Database, given: string): Entity {
    const record = this.find(db, given);
    if (record) return record;
    throw new FmgError("NOT_FOUND", `There is no ${this.noun} "${given}". "fmg status" shows the current ids.`);
  }
}
