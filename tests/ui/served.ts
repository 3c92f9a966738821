// The built binary's server, as a test's client sees it.
import assert from "node:assert/strict";
import fs from "node:fs";
import http from "node:http";
import { eventually } from "../harness.ts";

/** Starts `fmg daemon` or `fmg ui` on a free port. For the dashboard, `link` signs in and `key` is the operator's. */
export async function serve(place, line = "daemon --bind 127.0.0.1:0") {
  const process = place.start(`--json ${line}`);
  const reply = JSON.parse(await eventually(() => process.output.stdout.endsWith("\n") && process.output.stdout));
  assert.ok(reply.ok, JSON.stringify(reply));
  const { url, token_file } = reply.data, { origin, port, hash } = new URL(url);
  const token = token_file && fs.readFileSync(token_file, "utf8");

  /** Gives the envelope, with `status` and `headers`. A body that is not text is sent as JSON. */
  function send(line, body, headers = {}) {
    const [method, path] = line.split(" "), all = { Authorization: `Bearer ${token}`, ...headers };
    const given = Object.fromEntries(Object.entries(all).filter(([, value]) => value !== null));
    return new Promise((resolve, reject) => {
      http.request({ host: "127.0.0.1", port, path, method, headers: given, agent: false }, async (response) => {
        const text = Buffer.concat(await Array.fromAsync(response)).toString();
        const isJson = response.headers["content-type"]?.startsWith("application/json") && text;
        resolve({ ...isJson ? JSON.parse(text) : { text }, status: response.statusCode, headers: response.headers });
      }).on("error", reject).end(typeof body === "object" ? JSON.stringify(body) : body);
    });
  }
  return {
    ...{ ...process, origin, port, token, token_file, link: url, key: hash.slice("#key=".length), send },
    async call(line, body, headers) {
      const reply = await send(line, body, headers);
      assert.deepEqual([reply.status, reply.ok], [200, true], `${line}: ${JSON.stringify(reply.error)}`);
      return reply.data;
    },
    async refuses(status, code, line, body, headers) {
      const reply = await send(line, body, headers);
      assert.deepEqual(
        [reply.status, reply.ok, reply.error?.code],
        [status, false, code],
        `${line}: ${JSON.stringify(reply)}`,
      );
      return reply.error.message;
    },
    /** Opens the stream. `messages` grows as they come, and `events` are those of the log among them. */
    async stream(query = "", headers = {}) {
      const stop = new AbortController(), messages = [], { signal } = stop;
      const response = await fetch(`${origin}/v1/events/stream${query}`, {
        signal,
        headers: { Authorization: `Bearer ${token}`, ...headers },
      });
      assert.equal(response.headers.get("content-type"), "text/event-stream");
      const ended = (async () => {
        let rest = "";
        for await (const text of response.body.pipeThrough(new TextDecoderStream())) {
          const blocks = (rest + text).split("\n\n");
          rest = blocks.pop();
          messages.push(
            ...blocks.map((block) => Object.fromEntries(block.split("\n").map((line) => line.split(/: (.*)/s, 2)))),
          );
        }
      })().catch(() => {});
      await eventually(() => messages.length > 0);
      const events = () => messages.filter(({ event, data }) => !event && data).map(({ data }) => JSON.parse(data));
      const changes = () => messages.filter(({ event }) => event === "changed").length;
      return { messages, events, changes, ended, close: () => (stop.abort(), ended) };
    },
  };
}

/** Starts the dashboard's server. */
export function serveDashboard(place) {
  return serve(place, "ui --port 0 --no-open");
}
