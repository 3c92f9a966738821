// The soak's clients. Each interface is one function from an operation and its input to an envelope, or to null if the
// process that should have answered was killed.
import { spawn } from "node:child_process";
import fs from "node:fs";
import { createInterface } from "node:readline";
import { FMG } from "../harness.ts";

/** Every fmg that is running, so that any can be killed, and the servers' memory read. */
export const running = new Set();

/** Starts fmg or Git. `done` gives `{code, signal, stdout, stderr}`; a server's output is not kept. */
export function launch(place, args, { kind = "command", program = FMG, input } = {}) {
  const child = spawn(program, args, { cwd: place.path, env: place.sandbox.env }), output = { stdout: "", stderr: "" };
  for (const stream of kind === "mcp" ? ["stderr"] : ["stdout", "stderr"]) {
    child[stream].setEncoding("utf8").on("data", (text) => output[stream] += text);
  }
  child.stdin.on("error", () => {});
  if (kind !== "mcp") child.stdin.end(input);
  const entry = { child, kind, output };
  if (program === FMG) running.add(entry);
  entry.done = new Promise((resolve) =>
    child.on("close", (code, signal) => (running.delete(entry), resolve({ code, signal, ...output })))
  );
  return entry;
}

function crashed(detail) {
  return { ok: false, error: { code: "CRASH", message: JSON.stringify(detail) } };
}

const repeated = (flag, values) => values.flatMap((value) => [flag, value]);
const own = ({ agent_id }) => ["--agent", agent_id];

/** Each operation's command line, and its HTTP route. */
const SPELLINGS = {
  register_agent: [(i) => ["agent", "register", "--name", i.name, "--worktree", i.worktree], "POST agents/register"],
  begin_work: [
    (i) => ["work", "begin", ...own(i), "--summary", i.summary, ...repeated("--scope", i.scopes)],
    "POST work/begin",
  ],
  claim_work: [
    (i) => ["work", "claim", ...own(i), "--intent", i.intent_id, ...repeated("--scope", i.scopes)],
    "POST claims",
  ],
  coordinate_with_agent: [
    (i) => ["coordinate", "send", "--from", i.from_agent_id, "--to", i.to_agent_id, "--message", i.message],
    "POST coordinate",
  ],
  add_decision: [(i) => ["decisions", "add", i.text], "POST decisions"],
  finish_work: [(i) => ["work", "finish", i.intent_id, ...own(i)], "POST work/{}/finish"],
  discard_work: [(i) => ["work", "discard", i.intent_id, ...own(i), "--reason", i.reason], "POST work/{}/discard"],
  land: [() => ["land"], "POST land"],
  status: [() => ["status"], "GET status"],
};

export function cliClient(place) {
  return async (operation, input) => {
    const result = await launch(place, ["--json", ...SPELLINGS[operation][0](input)]).done;
    if (result.stdout.endsWith("\n")) return JSON.parse(result.stdout);
    return result.signal === "SIGKILL" ? null : crashed(result);
  };
}

/** A server that `isSpared` is never killed, so that its memory can be followed. */
export function mcpClient(place, isSpared) {
  let server, lines, id = 0;
  async function ask(method, params) {
    server.child.stdin.write(`${JSON.stringify({ jsonrpc: "2.0", id: ++id, method, params })}\n`);
    const line = (await lines.next()).value;
    return line?.endsWith("}") ? JSON.parse(line) : undefined;
  }
  return async (name, input) => {
    if (!running.has(server)) {
      server = Object.assign(launch(place, ["mcp"], { kind: "mcp" }), { isSpared });
      lines = createInterface({ input: server.child.stdout })[Symbol.asyncIterator]();
      const clientInfo = { name: "soak", version: "1" };
      await ask("initialize", { protocolVersion: "2025-06-18", capabilities: {}, clientInfo });
    }
    const reply = await ask("tools/call", { name, arguments: input });
    if (!reply) return await server.done.then((result) => result.signal === "SIGKILL" ? null : crashed(result));
    if (!reply.result) return crashed(reply);
    const data = JSON.parse(reply.result.content[0].text);
    return reply.result.isError
      ? { ok: false, error: { code: data.error.split(":")[0], message: data.error } }
      : { ok: true, data };
  };
}

/** A daemon that is started again whenever it is needed and gone. */
export function daemonOf(repo, isSpared) {
  let server;
  return async () => {
    if (!running.has(server)) {
      server = launch(repo, ["--json", "daemon", "--bind", "127.0.0.1:0"], { kind: "daemon" });
      server.isSpared = isSpared;
    }
    const current = server;
    while (running.has(current) && !current.output.stdout.endsWith("\n")) await pause(20);
    if (!current.output.stdout.endsWith("\n")) return null;
    const { url, token_file } = JSON.parse(current.output.stdout).data;
    return { ...current, url, headers: { Authorization: `Bearer ${fs.readFileSync(token_file, "utf8").trim()}` } };
  };
}

export function httpClient(daemon) {
  return async (operation, input) => {
    const server = await daemon(), [method, route] = SPELLINGS[operation][1].split(" ");
    if (!server) return null;
    const { intent_id, ...rest } = input, url = new URL(`/v1/${route.replace("{}", intent_id)}`, server.url);
    const body = method === "POST" ? JSON.stringify(route.includes("{}") ? rest : input) : undefined;
    try {
      return await (await fetch(url, { method, body, headers: server.headers })).json();
    } catch (error) {
      const ended = await Promise.race([server.done, pause(5000)]);
      return ended?.signal === "SIGKILL" ? null : crashed({ error: String(error), ended });
    }
  };
}

/** Follows the log across restarts of the daemon until one ends after `signal` is aborted, and gives `onEvent` each event's number. */
export async function followEvents(daemon, signal, onEvent) {
  for (let last = 0; !signal.aborted; await pause(50)) {
    const server = await daemon();
    if (!server) continue;
    try {
      const headers = { ...server.headers, "Last-Event-ID": String(last) };
      const response = await fetch(new URL("/v1/events/stream", server.url), { headers });
      let rest = "";
      for await (const text of response.body.pipeThrough(new TextDecoderStream())) {
        const blocks = (rest + text).split("\n\n");
        rest = blocks.pop();
        for (const block of blocks.filter((block) => !/^event:/m.test(block) && /^data:/m.test(block))) {
          onEvent(last = Number(/^id: (\d+)/m.exec(block)[1]));
        }
      }
    } catch {
      // The daemon was killed, or the run is over.
    }
  }
}

export function pause(ms) {
  return new Promise((resolve) => setTimeout(resolve, ms));
}
