import type { Context } from "hono";
import { FmgError } from "../../core/fmg_error.ts";
import { perform, withNotices } from "../../core/operations/operation.ts";
import type { Holder } from "../gatekeeper.ts";
import type { Host } from "../host.ts";
import { type Route, unwrapped } from "./route.ts";

type Fields = Record<string, unknown>;

/** Answers a request by running the route's operation on its path, and its query or body. */
export async function serveRoute(c: Context, route: Route, host: Host, holder: Holder): Promise<Response> {
  const { operation, token } = route;
  if (holder === "token" && token === "none") {
    throw new FmgError(
      "FORBIDDEN",
      `"${operation.name}" is the operator's, and the API token cannot do it. They can, in "fmg ui" or on the command line.`,
    );
  }
  const given = route.method === "GET" ? readQuery(c, route) : await readBody(c), inPath: Fields = c.req.param();
  const twice = Object.keys(inPath).find((field) => (given[field] ?? inPath[field]) !== inPath[field]);
  if (twice) throw new FmgError("INVALID_INPUT", `"${twice}" differs from the one in the path.`);
  const workspace = await host.workspace(holder === "token" && token === "agent" ? "agent" : "operator");
  const reply = await perform(operation, workspace, { ...given, ...inPath });
  // A list has no place for notices, and one that was taken from the inbox must not be lost.
  const beside = Array.isArray(reply.data) && reply.notices.length > 0 && { notices: reply.notices };
  return c.body(JSON.stringify({ ok: true, data: withNotices(reply), ...beside }), 200, JSON_TYPE);
}

const JSON_TYPE = { "Content-Type": "application/json" };

/** A request's body, which is one JSON object or nothing. */
export async function readBody(c: Context): Promise<Fields> {
  const text = await c.req.text();
  let body: unknown;
  try {
    body = text.trim() ? JSON.parse(text) : {};
  } catch (error) {
    throw new FmgError("INVALID_INPUT", `The body is not JSON: ${(error as Error).message}.`);
  }
  if (typeof body === "object" && body !== null && !Array.isArray(body)) return body as Fields;
  throw new FmgError("INVALID_INPUT", "The body must be a JSON object.");
}

/** Text that is not of its field's type stays text, and validation then says so. */
function readQuery(c: Context, { operation }: Route): Fields {
  return Object.fromEntries(
    Object.entries(c.req.queries()).map(([field, values = []]) => {
      const type = Object.hasOwn(operation.input, field) && unwrapped(operation.input[field]!).type, text = values[0]!;
      if (type === "array" || values.length > 1) return [field, values];
      if (type === "number" && /^-?\d+$/.test(text)) return [field, Number(text)];
      return [field, type === "boolean" && /^(true|false)$/.test(text) ? text === "true" : text];
    }),
  );
}
