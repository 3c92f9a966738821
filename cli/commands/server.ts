import { tokenPath } from "../../core/coordination/initialise.ts";
import { FmgError } from "../../core/fmg_error.ts";
import { harmless } from "../../core/harmless.ts";
import { DEFAULT_BIND } from "../../core/loopback.ts";
import { readTextFile } from "../../core/platform/files.ts";
import { openBrowser } from "../../core/platform/open_browser.ts";
import { command } from "../command.ts";
import { envelope, print, printError } from "../output.ts";
import { paint } from "../style.ts";

const DEFAULT_PORT = "3001";

const server = () => import("../../ui/server.ts");

/** `fmg ui`, `fmg daemon` and `fmg request`. */
export const commands = [
  command({
    name: "ui",
    summary: "Open the live dashboard in your browser",
    examples: ["fmg ui", "fmg ui --port 4000 --no-open"],
    flags: {
      port: ["--port <port>", `The port; 0 takes any free one (default: FORGE_UI_PORT, or ${DEFAULT_PORT})`],
      stayShut: ["--no-open", "Only print the link"],
    },
    async run({ port = process.env.FORGE_UI_PORT?.trim() || DEFAULT_PORT, stayShut }, { session, json }) {
      const options = { bind: `127.0.0.1:${port}`, dashboard: true, needsToken: true };
      const { url, token_file, gatekeeper } = await (await server()).startServer(session, options);
      const link = `${url}/#key=${gatekeeper.key}`;
      print(
        json ? envelope({ url: link, api: url, token_file }) : `The dashboard is at ${paint("bold", link)}\n` +
          "That link signs you in as the operator, so keep it from agents. Ctrl-C stops the server.\n",
      );
      const problem = !stayShut && await openBrowser(`${url}/#key=${gatekeeper.issueCode()}`);
      if (problem) printError(`No browser was opened: ${harmless(problem)}. Open the link yourself.\n`);
      return null;
    },
  }),
  command({
    name: "daemon",
    summary: "Serve the JSON API on this machine",
    examples: ["fmg daemon", "fmg daemon --bind 127.0.0.1:0"],
    flags: {
      bind: ["--bind <address>", `A loopback address and a port (default: ${DEFAULT_BIND})`],
      isOpen: ["--no-auth", "Ask for no token: every user and program on this machine may call it"],
    },
    async run({ bind = DEFAULT_BIND, isOpen }, { session, json }) {
      const options = { bind: String(bind), dashboard: false, needsToken: !isOpen };
      const { url, token_file } = await (await server()).startServer(session, options);
      const access = token_file ? `The token is in ${harmless(token_file)}` : "No token is asked for.";
      print(
        json ? envelope({ url, token_file }) : `Listening on ${url}, as ${url}/openapi.json describes.\n${access}\n`,
      );
      return null;
    },
  }),
  command({
    name: "request",
    summary: "Call the JSON API, with the token",
    examples: ["fmg request get /v1/status", `fmg request post /v1/agents/register --body '{"name":"ana"}'`],
    flags: {
      method: ["<method>", "get or post"],
      path: ["<path>", "The path, with any query"],
      body: ["--body <json>", "What to post"],
      url: ["--url <url>", `The server (default: FOREMERGE_URL, or http://${DEFAULT_BIND})`],
    },
    async run({ path, body, url = process.env.FOREMERGE_URL || DEFAULT_BIND, ...typed }, { session, json }) {
      const method = String(typed.method).toUpperCase();
      if (method !== "GET" && method !== "POST" || method === "GET" && body !== undefined) {
        throw new FmgError("INVALID_INPUT", `Cannot send "${typed.method}": use get, or post with any --body.`);
      }
      const token = readTextFile(tokenPath(await session.workspace()))?.trim();
      const call = { method, base: String(url), path: String(path), body: body as string | undefined, token } as const;
      const reply = await (await import("../../ui/call_server.ts")).callServer(call);
      if (json) print(`${JSON.stringify(reply)}\n`);
      else if (reply.ok) print(`${JSON.stringify(reply, null, 2).split("\n").map(harmless).join("\n")}\n`);
      else printError(`error: ${harmless(reply.error.message)}\n`);
      return reply.ok ? 0 : 1;
    },
  }),
];
