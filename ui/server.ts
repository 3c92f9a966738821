import { initialise } from "../core/coordination/initialise.ts";
import { FmgError } from "../core/fmg_error.ts";
import { announceUse } from "../core/ledger/users.ts";
import { isLoopback } from "../core/loopback.ts";
import { Session } from "../core/operations/session.ts";
import { requireOperator } from "../core/pipeline/choose_feature.ts";
import { type HttpServer, serveHttp } from "../core/platform/serve_http.ts";
import { EventStreams } from "./api/event_stream.ts";
import { createApp } from "./app.ts";
import { ChangeFeed } from "./change_feed.ts";
import { Gatekeeper } from "./gatekeeper.ts";
import { Host } from "./host.ts";

/** What to serve, and where. */
export interface ServerOptions {
  /** ADDRESS:PORT. Port 0 is any free one. */
  bind: string;
  dashboard: boolean;
  needsToken: boolean;
}

const DRAIN_MS = 30_000, LAST_CHANCE_MS = 4000;

/** Starts the server, which then runs until a signal ends the process. */
export async function startServer(session: Session, { bind, dashboard, needsToken }: ServerOptions) {
  const { hostname, port } = readBind(bind), workspace = await session.workspace();
  if (dashboard) requireOperator(workspace, "open the dashboard");
  // This refuses a folder outside Git, where only "fmg init" makes a ledger.
  workspace.ledger.transaction(() => {});
  const { token_file, database } = initialise(workspace);
  workspace.ledger.close();
  announceUse(database);

  // If the ledger goes away under the server, it must say so and not start another.
  const host = new Host(new Session({ ...session.options, caller: "agent" })), feed = new ChangeFeed(host);
  const gatekeeper = new Gatekeeper(needsToken ? token_file : null, dashboard), streams = new EventStreams(feed);
  const pages = dashboard
    ? (await import("./dashboard/dashboard.tsx")).createDashboard(host, gatekeeper, feed)
    : undefined;
  const app = createApp(host, gatekeeper, streams, pages);
  const server = listen(hostname, port, (request) => app.fetch(request));

  let deadline: number | undefined;
  async function stop(): Promise<void> {
    // A second signal ends the wait.
    if (deadline !== undefined) return void (deadline = 0);
    deadline = Date.now() + DRAIN_MS;
    server.stopListening();
    streams.close();
    if (await host.drain(() => Date.now() > deadline!)) process.exit(0);
    host.giveUp();
    const last = Date.now() + LAST_CHANCE_MS;
    await host.drain(() => Date.now() > last);
    process.exit(1);
  }
  for (const signal of ["SIGINT", "SIGTERM", "SIGHUP"]) process.on(signal, stop);
  return { url: `http://${hostname}:${server.port}`, token_file: gatekeeper.tokenFile, gatekeeper };
}

function readBind(bind: string): { hostname: string; port: number } {
  const [, address, digits] = /^([^/@\s]+):(\d{1,5})$/.exec(bind.trim()) ?? [];
  const hostname = URL.parse(`http://${address}`)?.hostname, port = Number(digits);
  if (!address || !hostname || port > 65_535) {
    throw new FmgError(
      "INVALID_INPUT",
      `Cannot listen on "${bind}": give an address and a port up to 65535, as in 127.0.0.1:47811.`,
    );
  }
  if (!isLoopback(hostname)) {
    throw new FmgError(
      "REFUSED_BIND",
      `Cannot listen on "${bind}": fmg serves only this machine. Use 127.0.0.1 or [::1].`,
    );
  }
  return { hostname: hostname === "localhost" ? "127.0.0.1" : hostname, port };
}

function listen(hostname: string, port: number, handler: Parameters<typeof serveHttp>[2]): HttpServer {
  try {
    return serveHttp(hostname.replace(/[[\]]/g, ""), port, handler);
  } catch (error) {
    const { code, message } = error as NodeJS.ErrnoException;
    const why = code === "EADDRINUSE" ? "that port is in use, perhaps by another fmg" : message;
    throw new FmgError(
      "REFUSED_BIND",
      `Cannot listen on ${hostname}:${port}: ${why}. Choose another port; 0 takes any free one.`,
    );
  }
}
