import type { Transaction } from "../workspace.ts";

/**
 * Other clones' intents that a sync must come back to: `sync_uses` holds those that have yet to be looked up in the
 * code, and `sync_kept` those that their clone has dropped while local work still needs them.
 */
export type Queue = "sync_uses" | "sync_kept";

/** The ids in a queue. */
export function readQueue({ db }: Transaction, queue: Queue): string[] {
  return JSON.parse(db.value<string>("SELECT value FROM meta WHERE key = ?", queue) ?? "[]");
}

/** Replaces the ids in a queue. */
export function writeQueue({ db }: Transaction, queue: Queue, ids: string[]): void {
  db.run("INSERT OR REPLACE INTO meta VALUES (?, ?)", queue, JSON.stringify(ids));
}

/** Adds ids to a queue that lacks them. */
export function enqueue(tx: Transaction, queue: Queue, ids: string[]): void {
  if (ids.length > 0) writeQueue(tx, queue, [...new Set([...readQueue(tx, queue), ...ids])]);
}
