import { type Context, Hono } from "hono";
import { bodyLimit } from "hono/body-limit";
import { FmgError, toFmgError } from "../core/fmg_error.ts";
import { VERSION } from "../core/version.ts";
import type { EventStreams } from "./api/event_stream.ts";
import { ROUTES } from "./api/routes.ts";
import { serveRoute } from "./api/serve_route.ts";
import { statusOf } from "./failure.ts";
import { type Gatekeeper, requireSameMachine } from "./gatekeeper.ts";
import type { Host } from "./host.ts";

const LARGEST_BODY = 2 << 20;

/** Long enough for any ordinary write to end. */
const READY_PATIENCE_MS = 100;

const HEADERS = Object.entries({
  "Content-Security-Policy": "default-src 'none'; script-src 'self'; style-src 'self'; connect-src 'self'; " +
    "img-src 'self'; base-uri 'none'; form-action 'none'; frame-ancestors 'none'",
  "X-Content-Type-Options": "nosniff",
  "Referrer-Policy": "same-origin",
  "Cross-Origin-Resource-Policy": "same-origin",
  "Cross-Origin-Opener-Policy": "same-origin",
  "Cache-Control": "no-store",
});

/** The JSON API, and any `dashboard` beside it. */
export function createApp(host: Host, gatekeeper: Gatekeeper, streams: EventStreams, dashboard?: Hono): Hono {
  const app = new Hono(), holderOf = (c: Context) => gatekeeper.identify(c.req.header("Authorization"));
  app.use((c, next) => {
    for (const [name, value] of HEADERS) c.header(name, value);
    requireSameMachine(c.req.header("Host"), c.req.header("Origin"));
    return host.track(next());
  });
  app.use("/v1/*", (c, next) => (holderOf(c), next()));
  app.post("*", bodyLimit({ maxSize: LARGEST_BODY, onError: refuseLargeBody }));

  app.get("/healthz", (c) => c.json({ ok: true, data: { name: "fmg", version: VERSION, status: "alive" } }));
  app.get("/readyz", async (c) => {
    try {
      (await host.workspace("agent", READY_PATIENCE_MS)).ledger.transaction(() => {});
    } catch (error) {
      throw new FmgError("NOT_READY", toFmgError(error).message);
    }
    return c.json({ ok: true, data: { status: "ready" } });
  });
  app.get("/openapi.json", async (c) => {
    return c.json((await import("./api/openapi.ts")).describeApi(ROUTES, gatekeeper.tokenFile !== null));
  });
  app.get("/v1/events/stream", (c) => c.req.method === "HEAD" ? c.body(null) : streams.serve(c));
  // A fixed word in a path wins over an id in the same place, whatever the method.
  const byPath = Map.groupBy(ROUTES, ({ path }) => path.replace(/\{(\w+)\}/g, ":$1"));
  const hasId = (path: string) => Number(path.includes(":"));
  for (const [path, routes] of [...byPath].sort(([one], [other]) => hasId(one) - hasId(other))) {
    for (const route of routes) app.on(route.method, path, (c) => serveRoute(c, route, host, holderOf(c)));
    app.all(path, (c) => refuseMethod(c, routes.map(({ method }) => method)));
  }
  for (const path of ["/healthz", "/readyz", "/openapi.json", "/v1/events/stream"]) {
    app.all(path, (c) => refuseMethod(c, ["GET"]));
  }
  if (dashboard) app.route("/", dashboard);

  app.notFound((c) =>
    fail(
      c,
      new FmgError("NOT_FOUND", `There is nothing at "${c.req.path.slice(0, 200)}". /openapi.json lists the paths.`),
    )
  );
  app.onError((error, c) => fail(c, toFmgError(error)));
  return app;
}

function refuseLargeBody(): never {
  throw new FmgError("RESOURCE_LIMIT", `The body is larger than ${LARGEST_BODY >> 20} MiB.`);
}

function refuseMethod(c: Context, allowed: string[]): never {
  c.header("Allow", allowed.join(", "));
  throw new FmgError("METHOD_NOT_ALLOWED", `This path takes ${allowed.join(" or ")}, not ${c.req.method}.`);
}

function fail(c: Context, error: FmgError): Response {
  if (error.code === "UNAUTHORIZED") c.header("WWW-Authenticate", "Bearer");
  return c.json(error.envelope(), statusOf(error.code));
}
