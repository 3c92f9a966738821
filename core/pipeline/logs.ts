import { type Activity, readActivity } from "../clients/activity.ts";
import type { Workspace } from "../coordination/workspace.ts";
import { type Event, findEvents } from "../ledger/events.ts";
import { readUsage, type UsageRecord } from "../workers/spend.ts";

/** Calls to models, changes to files, the ledger's events, and tool calls. */
export const STREAMS = ["usage", "mutations", "events", "audit"] as const;

/** One of {@link STREAMS}. */
export type Stream = typeof STREAMS[number];

/** An entry of any stream. Each has its stream and its time. */
export type LogEntry =
  | { stream: "usage" } & UsageRecord
  | { stream: "mutations" | "audit" } & Activity
  | { stream: "events"; at: string } & Event;

/** The newest `limit` entries of each of `streams` that hold every word of `search`, together and oldest first. */
export function readLogs(workspace: Workspace, streams: readonly Stream[], limit: number, search = ""): LogEntry[] {
  const words = search.split(/\s+/).filter(Boolean);
  function matches(entry: object): boolean {
    const text = words.length > 0 ? Object.values(entry).join(" ").toLowerCase() : "";
    return words.every((word) => text.includes(word.toLowerCase()));
  }
  function read(stream: Stream): LogEntry[] {
    if (stream === "usage") {
      return readUsage(workspace, words.length > 0 ? -1 : limit).filter(matches).slice(-limit).map((entry) => ({
        stream,
        ...entry,
      }));
    }
    if (stream === "events") {
      return findEvents((work) => workspace.ledger.transaction(work), words, limit)
        .map((event) => ({ stream, at: event.created_at, ...event }));
    }
    return readActivity(
      workspace.stateFolder,
      limit,
      (entry) => (entry.kind === "change") === (stream === "mutations") && matches(entry),
    )
      .map((entry) => ({ stream, ...entry }));
  }
  return streams.flatMap(read).sort((one, other) => one.at < other.at ? -1 : Number(one.at > other.at));
}
