import { type JSONRPCMessage, parseJSONRPCMessage, type Transport } from "@modelcontextprotocol/server";

const LONGEST_LINE = 10 * 1024 * 1024;

/** How long calls that are under way may still take once the client has closed its end. */
const DRAIN_MS = 30_000;

const PARSE_ERROR = -32700, INVALID_REQUEST = -32600;

/** Requests that came in one array, and are answered in one. */
interface Batch {
  waiting: number;
  replies: unknown[];
}

/**
 * JSON-RPC over standard input and output, one message per line. Unlike the SDK's stdio transport it answers a bad
 * line, takes batches, and finishes what it was asked before it closes, as a script that pipes requests in expects.
 */
export class LineTransport implements Transport {
  onmessage?: Transport["onmessage"];
  onclose?: () => void;
  readonly #unanswered = new Map<unknown, Batch | undefined>();
  #line = "";
  #ended = false;

  start(): Promise<void> {
    process.stdout.on("error", () => this.close());
    process.stdin.setEncoding("utf8").on("data", (chunk: string) => {
      const pieces = chunk.split("\n");
      for (const [index, piece] of pieces.entries()) {
        if (this.#line.length <= LONGEST_LINE) this.#line += piece;
        if (index < pieces.length - 1) this.#receiveLine();
      }
    }).on("end", () => {
      this.#receiveLine();
      this.#ended = true;
      setTimeout(() => this.close(), this.#unanswered.size > 0 ? DRAIN_MS : 0);
    });
    return Promise.resolve();
  }

  send(message: JSONRPCMessage): Promise<void> {
    if ("method" in message) this.#write(message);
    else this.#settle(message.id, message);
    return Promise.resolve();
  }

  close(): Promise<void> {
    this.onclose?.();
    process.stdout.write("", () => process.exit(0));
    return Promise.resolve();
  }

  #receiveLine(): void {
    const line = this.#line.trim(), isTooLong = this.#line.length > LONGEST_LINE;
    this.#line = "";
    if (isTooLong) return this.#write(failure(null, INVALID_REQUEST, "The message is over 10 MiB"));
    if (!line) return;
    let json: unknown;
    try {
      json = JSON.parse(line);
    } catch (error) {
      return this.#write(failure(null, PARSE_ERROR, (error as Error).message));
    }
    if (!Array.isArray(json) || json.length === 0) return this.#receive(json, undefined);
    const batch: Batch = { waiting: 1, replies: [] };
    for (const item of json) this.#receive(item, batch);
    this.#reply(batch, undefined);
  }

  #receive(json: unknown, batch: Batch | undefined): void {
    let message: JSONRPCMessage;
    try {
      message = parseJSONRPCMessage(json);
    } catch {
      if (batch) batch.waiting++;
      return this.#reply(
        batch,
        failure((json as { id?: unknown })?.id ?? null, INVALID_REQUEST, "Not a JSON-RPC request"),
      );
    }
    if ("method" in message && "id" in message) {
      if (batch) batch.waiting++;
      this.#unanswered.set(message.id, batch);
    }
    this.onmessage?.(message);
    if ("method" in message && message.method === "notifications/cancelled") this.#settle(message.params?.requestId);
  }

  /** Ends a request, with its reply unless it was cancelled. */
  #settle(id: unknown, reply?: unknown): void {
    this.#reply(this.#unanswered.get(id), reply);
    this.#unanswered.delete(id);
    if (this.#ended && this.#unanswered.size === 0) this.close();
  }

  #reply(batch: Batch | undefined, reply: unknown): void {
    if (!batch) return reply ? this.#write(reply) : undefined;
    if (reply) batch.replies.push(reply);
    if (--batch.waiting === 0 && batch.replies.length > 0) this.#write(batch.replies);
  }

  #write(message: unknown): void {
    process.stdout.write(`${JSON.stringify(message)}\n`);
  }
}

function failure(id: unknown, code: number, message: string) {
  return { jsonrpc: "2.0", id, error: { code, message } };
}
