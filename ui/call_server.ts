import { request } from "node:http";
import { FmgError } from "../core/fmg_error.ts";
import { isLoopback } from "../core/loopback.ts";

/** A reply of the API. */
export type Envelope = { ok: true; data: unknown } | { ok: false; error: { code: string; message: string } };

/** One request. */
export interface Call {
  method: "GET" | "POST";
  /** The server's address. */
  base: string;
  path: string;
  body?: string;
  token?: string;
}

/** Calls a server on this machine. The token goes nowhere else: through no proxy, and after no redirect. */
export async function callServer({ method, base, path, body, token }: Call): Promise<Envelope> {
  const server = URL.parse(/^\w+:\/\//.test(base) ? base : `http://${base}`);
  if (server?.protocol !== "http:" || !isLoopback(server.hostname) || server.username) {
    throw new FmgError(
      "INVALID_INPUT",
      `Cannot call "${base}": give a loopback address, as in http://127.0.0.1:47811.`,
    );
  }
  const url = URL.parse(path, server);
  if (url?.origin !== server.origin) {
    throw new FmgError("INVALID_INPUT", `Cannot call "${path}": give a path, as in /v1/status.`);
  }
  if (url.hostname === "localhost") url.hostname = "127.0.0.1";
  for (const name of Object.keys(process.env)) if (/_proxy$/i.test(name)) delete process.env[name];
  const headers = { "Content-Type": "application/json", ...token && { Authorization: `Bearer ${token}` } };
  const text = await new Promise<string>((resolve, reject) => {
    const unreachable = (error: Error) =>
      reject(
        new FmgError("API_ERROR", `Cannot reach ${url.origin}: ${error.message}. Start "fmg daemon", or pass --url.`),
      );
    request(url, { method, headers, agent: false }, (response) => {
      let text = "";
      if (response.headers["content-type"] === "text/event-stream") {
        reject(new FmgError("INVALID_INPUT", `Cannot print "${path}": it never ends. Use "fmg work watch".`));
      }
      response.setEncoding("utf8").on("data", (chunk) => text += chunk);
      response.on("end", () => resolve(text)).on("error", unreachable);
    }).on("error", unreachable).end(body);
  });
  try {
    const reply = JSON.parse(text);
    if (reply.openapi) return { ok: true, data: reply };
    if (reply.ok === true || typeof reply.error.message === "string") return reply;
  } catch {
    // Said below.
  }
  throw new FmgError("API_ERROR", `Cannot read the answer of ${url.origin}${url.pathname}: it is not from fmg's API.`);
}
