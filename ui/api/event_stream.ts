import type { Context } from "hono";
import { streamSSE } from "hono/streaming";
import { FmgError } from "../../core/fmg_error.ts";
import type { ChangeFeed } from "../change_feed.ts";

const MOST_STREAMS = 500, HEARTBEAT_MS = 25_000;

/** The server-sent events of every open stream. Each stream reads the log at its own pace, so a slow one piles up nothing. */
export class EventStreams {
  readonly #open = new Set<() => void>();

  constructor(readonly feed: ChangeFeed) {}

  /** Sends the events after the one that the caller last saw, or else those from now on. */
  async serve(c: Context): Promise<Response> {
    const { feed } = this, resumeAt = startOf(c.req.header("Last-Event-ID") ?? c.req.query("after_seq"));
    if (this.#open.size >= MOST_STREAMS) throw new FmgError("NOT_READY", `${MOST_STREAMS} streams are open already.`);
    let wake = () => {}, isOver = false;
    const unsubscribe = await feed.subscribe(() => wake()), end = () => (isOver = true, wake());
    let cursor = Math.min(resumeAt ?? Infinity, feed.latest), version = feed.version;
    this.#open.add(end);
    return streamSSE(c, async (stream) => {
      stream.onAbort(end);
      const heartbeat = setInterval(() => stream.write(":\n\n"), HEARTBEAT_MS);
      try {
        await stream.writeSSE({ event: "ready", id: String(cursor), data: `{"seq":${cursor}}`, retry: 1000 });
        while (!isOver) {
          const events = cursor < feed.latest ? await feed.eventsAfter(cursor) : [];
          if (events.length > 0) {
            cursor = events.at(-1)!.seq;
            await stream.write(events.map((event) => `id: ${event.seq}\ndata: ${JSON.stringify(event)}\n\n`).join(""));
          } else if (version !== feed.version) {
            version = feed.version;
            await stream.writeSSE({ event: "changed", data: "{}" });
          } else await new Promise<void>((resolve) => wake = resolve);
        }
      } catch {
        // The ledger cannot be read. The caller connects again, and is told why.
      } finally {
        clearInterval(heartbeat);
        unsubscribe();
        this.#open.delete(end);
      }
    });
  }

  /** Ends every stream. */
  close(): void {
    for (const end of this.#open) end();
  }
}

function startOf(given: string | undefined): number | undefined {
  if (given === undefined) return undefined;
  if (/^\d{1,15}$/.test(given)) return Number(given);
  throw new FmgError("INVALID_INPUT", `Cannot resume after "${given.slice(0, 60)}": give an event's seq.`);
}
