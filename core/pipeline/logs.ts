import { type Activity, readActivity } from "../clients/activity.ts";
import { transact, type Workspace } from "../coordination/workspace.ts";
import { type Event, latestSeq, listEvents } from "../ledger/events.ts";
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

/** The newest `limit` entries of each of `streams`, together and oldest first. */
export function readLogs(workspace: Workspace, streams: readonly Stream[], limit: number): LogEntry[] {
  function read(stream: Stream): LogEntry[] {
    if (stream === "usage") return readUsage(workspace, limit).map((entry) => ({ stream, ...entry }));
    if (stream === "events") {
      return transact(workspace, ({ db }) => listEvents(db, Math.max(0, latestSeq(db) - limit), limit))
        .map((event) => ({ stream, at: event.created_at, ...event }));
    }
    return readActivity(workspace.stateFolder, limit, ({ kind }) => (kind === "change") === (stream === "mutations"))
      .map((entry) => ({ stream, ...entry }));
  }
  return streams.flatMap(read).sort((one, other) => one.at < other.at ? -1 : Number(one.at > other.at));
}
