import type { Database, SqlValue } from "../../wasm/sqlite/database.ts";
import { sha256 } from "../platform/sha256.ts";
import { newId } from "./ids.ts";

/** One entry of the hash-chained log. */
export interface Event {
  seq: number;
  event_id: string;
  event_type: string;
  entity_type: string;
  entity_id: string;
  agent_id: string | null;
  payload: unknown;
  created_at: string;
  prev_hash: string;
  event_hash: string;
}

/** The result of checking the chain. `last_seq` and `head_hash` are those of the last sound event. */
export interface Audit {
  valid: boolean;
  events_verified: number;
  last_seq: number | null;
  head_hash: string | null;
}

type StoredEvent = Event & { payload: string };

type Transactor = <Result>(work: (db: Database) => Result) => Result;

const GENESIS = "GENESIS", SEARCH_PAGE = 2000;
const COLUMNS = [
  ...["seq", "event_id", "event_type", "entity_type", "entity_id", "agent_id"],
  ...["payload", "created_at", "prev_hash", "event_hash"],
] as (keyof Event)[];

function hashOf(event: Omit<StoredEvent, "seq" | "event_hash">): string {
  const { prev_hash, event_id, event_type, entity_type, entity_id, agent_id, created_at, payload } = event;
  return sha256(
    [prev_hash, event_id, 1, event_type, entity_type, entity_id, agent_id ?? "", created_at, payload].join("|"),
  );
}

/** Adds an event to the chain, in the transaction of the change that it records. */
export function appendEvent(db: Database, event: Omit<Event, "seq" | "event_id" | "prev_hash" | "event_hash">): void {
  const prev_hash = db.value<string>("SELECT event_hash FROM events ORDER BY seq DESC LIMIT 1") ?? GENESIS;
  const unsealed = { ...event, event_id: newId("evt"), payload: JSON.stringify(event.payload), prev_hash };
  const stored = { ...unsealed, seq: null, event_hash: hashOf(unsealed) };
  db.run("INSERT INTO events VALUES (?, ?, ?, ?, ?, ?, ?, ?, ?, ?)", ...COLUMNS.map((column) => stored[column]));
}

/** The number of the latest event, or 0. */
export function latestSeq(db: Database): number {
  return db.value<number>("SELECT max(seq) FROM events") ?? 0;
}

function storedEvents(db: Database, afterSeq: number, limit: number): StoredEvent[] {
  return selectEvents(db, "WHERE seq > ? ORDER BY seq LIMIT ?", afterSeq, limit);
}

function parsed(event: StoredEvent): Event {
  return { ...event, payload: JSON.parse(event.payload) };
}

function selectEvents(db: Database, clauses: string, ...values: SqlValue[]): StoredEvent[] {
  return db.rows(`SELECT * FROM events ${clauses}`, ...values)
    .map((row) => Object.fromEntries(COLUMNS.map((column, index) => [column, row[index]])) as unknown as StoredEvent);
}

/** Events after `afterSeq`, oldest first. */
export function listEvents(db: Database, afterSeq: number, limit: number): Event[] {
  return storedEvents(db, afterSeq, limit).map(parsed);
}

/** The newest `limit` events that hold every one of `words`, oldest first. It pages, so that writers get their turn. */
export function findEvents(transaction: Transactor, words: string[], limit: number): Event[] {
  const patterns = JSON.stringify(words.map((word) => `%${word.replace(/[\\%_]/g, "\\$&")}%`)),
    found: StoredEvent[] = [];
  const clauses = `WHERE seq <= ?1 AND seq > ?1 - ${SEARCH_PAGE} AND NOT EXISTS (SELECT 1 FROM json_each(?2)
    WHERE concat_ws(' ', event_type, entity_id, agent_id, payload) NOT LIKE value ESCAPE '\\') ORDER BY seq DESC LIMIT ?3`;
  for (let top = transaction(latestSeq); top > 0 && found.length < limit; top -= SEARCH_PAGE) {
    found.push(...transaction((db) => selectEvents(db, clauses, top, patterns, limit - found.length)));
  }
  return found.reverse().map(parsed);
}

/** Checks the chain up to its first break. Each page is read in a transaction of its own, so writers get their turn. */
export function auditEvents(transaction: Transactor, pageSize = 1000): Audit {
  const audit: Audit = { valid: false, events_verified: 0, last_seq: null, head_hash: null };
  // SQLite remembers the highest number it gave out, which shows when events were cut off the end.
  const end = transaction((db) => db.value<number>("SELECT seq FROM sqlite_sequence WHERE name = 'events'")) ?? 0;
  while (true) {
    const page = transaction((db) => storedEvents(db, audit.last_seq ?? 0, pageSize));
    for (const event of page) {
      if (event.prev_hash !== (audit.head_hash ?? GENESIS) || event.event_hash !== hashOf(event)) return audit;
      audit.events_verified++;
      audit.last_seq = event.seq;
      audit.head_hash = event.event_hash;
    }
    if (page.length < pageSize) return { ...audit, valid: audit.events_verified >= end };
  }
}
