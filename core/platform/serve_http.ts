/** A server that is listening. */
export interface HttpServer {
  port: number;
  /** Takes no more connections. Those that are open go on. */
  stopListening(): void;
}

const LARGEST_HEAD = 1 << 20;

type Handler = (request: Request) => Response | Promise<Response>;

/** Serves with the runtime's own server, which is several times as fast as its node:http. It throws if it cannot bind. */
export function serveHttp(hostname: string, port: number, fetch: Handler): HttpServer {
  // deno-lint-ignore no-explicit-any -- the runtime boundary
  const { Deno: deno, Bun: bun } = globalThis as any;
  if (deno) {
    const server = deno.serve({ hostname, port, onListen() {} }, fetch);
    return { port: server.addr.port, stopListening: () => void server.shutdown() };
  }
  // Bun's own server obeys this too. Its default of 16 KiB would refuse some queries that are within their fields' limits.
  Reflect.set(process.getBuiltinModule("node:http"), "maxHeaderSize", LARGEST_HEAD);
  // A check or a stream may be silent for long, and the handler refuses a large body in its own words.
  const limits = { idleTimeout: 0, maxRequestBodySize: Number.MAX_SAFE_INTEGER };
  const server = bun.serve({ hostname, port, fetch, development: false, ...limits });
  return { port: server.port, stopListening: () => void server.stop() };
}
