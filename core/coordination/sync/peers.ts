import { LIVE_STATUSES } from "../intents.ts";
import type { Transaction } from "../workspace.ts";

/** Another clone that publishes on the remote. */
export interface Peer {
  id: string;
  name: string;
  /** When its last usable state arrived, by this machine's clock; null if none has. */
  seen_at: string | null;
  /** Why its newest state was skipped. Its last usable one stays, and goes stale. */
  problem: string | null;
  /** The ids in its state that are some other clone's, and were left out. Only the first few are kept. */
  refused: string[];
  /** How far its clock is certain to be ahead of this one, or behind if negative; 0 if that is not far. */
  clock_skew_seconds: number;
  /** The branches that its work is on. */
  branches: string[];
  /** The commit that was last examined, and by which version of fmg, so that it is not fetched again. */
  examined: string | null;
}

/** Every known peer, by id. */
export function readPeers({ db }: Transaction): Map<string, Peer> {
  return new Map(db.rows<[string, string]>("SELECT id, body FROM peers").map(([id, body]) => [id, JSON.parse(body)]));
}

/** Stores a peer. */
export function savePeer({ db }: Transaction, peer: Peer): void {
  db.run("INSERT OR REPLACE INTO peers VALUES (?, ?)", peer.id, JSON.stringify(peer));
}

/** The peers as callers see them, by name, each with how much live work it has. */
export function describePeers(tx: Transaction): (Omit<Peer, "examined"> & { live_intents: number })[] {
  return [...readPeers(tx).values()].map(({ examined: _, ...peer }) => ({
    ...peer,
    live_intents: tx.db.value<number>(
      "SELECT count(*) FROM intents WHERE origin = ? AND status IN (SELECT value FROM json_each(?))",
      peer.id,
      JSON.stringify(LIVE_STATUSES),
    )!,
  })).sort((one, other) => one.name < other.name ? -1 : one.name > other.name ? 1 : 0);
}
