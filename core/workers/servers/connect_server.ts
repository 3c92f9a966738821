import { dirname } from "node:path";
import { type CallToolResult, Client, StreamableHTTPClientTransport } from "@modelcontextprotocol/client";
import { StdioClientTransport } from "@modelcontextprotocol/client/stdio";
import type { Config } from "../../config/config.ts";
import { sha256 } from "../../platform/sha256.ts";
import { VERSION } from "../../version.ts";
import { hideKeys, safeLine } from "../hide_keys.ts";
import { ProviderFailed, WORKER_VARIABLE } from "../worker.ts";
import type { OutsideServer } from "./configured_servers.ts";

/** A tool of an outside server. */
export interface ServerTool {
  /** "SERVER__TOOL", in letters that every provider and client takes. */
  name: string;
  description: string;
  inputSchema: { type: "object" };
  call(input: Record<string, unknown>, signal?: AbortSignal): Promise<{ output: string; failed: boolean }>;
}

/** A server that is connected. */
export interface ServerConnection {
  tools: ServerTool[];
  close(): Promise<void>;
}

/** Providers take 64 characters, and a client puts 16 of its own in front. */
const LONGEST_NAME = 48, LONGEST_DESCRIPTION = 2000, MOST_TOOLS = 100;

/** A local server that says nothing for this long is taken to know only the older protocol. */
const PROBE_MS = 5000;

/** Starts or reaches a server, and lists the tools that the config lets it offer. */
export async function connectServer(
  config: Config,
  server: OutsideServer,
  signal?: AbortSignal,
): Promise<ServerConnection> {
  const timeout = server.timeout_seconds * 1000,
    probe = { timeoutMs: server.url ? timeout : Math.min(timeout, PROBE_MS) };
  const client = new Client({ name: "fmg", version: VERSION }, { versionNegotiation: { mode: "auto", probe } });
  let said = "";
  try {
    await client.connect(transportTo(config, server, (text) => said = (said + text).slice(-4000)), { timeout, signal });
    const { tools: offered } = await client.listTools(undefined, { timeout, signal });
    const lacking = server.tools?.find((wanted) => !offered.some(({ name }) => name === wanted));
    if (lacking) throw new Error(`it has no tool "${lacking}"`);
    const chosen = offered.filter(({ name }) => server.tools?.includes(name) ?? true);
    if (chosen.length > MOST_TOOLS) throw new Error(`it has over ${MOST_TOOLS} tools. List the wanted ones in "tools"`);
    const tools = chosen.map(({ name, description = "", inputSchema }): ServerTool => ({
      name: safeName(server.name, name),
      description: hideKeys(description).slice(0, LONGEST_DESCRIPTION),
      inputSchema,
      call: (input, signal) => client.callTool({ name, arguments: input }, { timeout, signal }).then(readResult),
    }));
    return { tools, close: () => client.close() };
  } catch (error) {
    await client.close();
    signal?.throwIfAborted();
    const why = safeLine(`${(error as Error).message}. ${hideKeys(said).slice(-300)}`, 600);
    throw new ProviderFailed(`Cannot use the MCP server "${server.name}": ${why}`);
  }
}

function transportTo({ path }: Config, server: OutsideServer, onStderr: (text: string) => void) {
  const { command, url, secrets, token_env, headers_env = {} } = server;
  if (url) {
    const headers = Object.fromEntries(
      Object.entries(headers_env).map(([header, variable]) => [header, secrets[variable]!]),
    );
    if (token_env) headers.authorization = `Bearer ${secrets[token_env]}`;
    // A redirect would take the secrets to an address that the operator has not trusted.
    return new StreamableHTTPClientTransport(new URL(url), {
      requestInit: { headers },
      fetch: (address, init) => fetch(address, { ...init, redirect: "error" }),
    });
  }
  // In the main checkout, since in a task's worktree a model could have rewritten the server's own code.
  const transport = new StdioClientTransport({
    command: command![0]!,
    args: command!.slice(1),
    cwd: dirname(dirname(path)),
    env: { ...secrets, [WORKER_VARIABLE]: "1" },
    stderr: "pipe",
  });
  transport.stderr?.on("data", (chunk) => onStderr(String(chunk)));
  return transport;
}

/** A name that had to be changed ends in a hash, so that no two tools share one. */
function safeName(server: string, tool: string): string {
  const whole = `${server}__${tool}`, plain = whole.replace(/\W/g, "_");
  if (plain === whole && whole.length <= LONGEST_NAME) return whole;
  return `${plain.slice(0, LONGEST_NAME - 5)}_${sha256(whole).slice(0, 4)}`;
}

/** Only text reaches the model. */
function readResult({ content, structuredContent, isError }: CallToolResult): { output: string; failed: boolean } {
  const texts = content.map((part) => {
    if (part.type === "text") return part.text;
    if (part.type === "resource_link") return part.uri;
    return part.type === "resource" && "text" in part.resource ? part.resource.text : `(${part.type} left out)`;
  });
  return { output: texts.join("\n") || JSON.stringify(structuredContent) || "(empty)", failed: isError ?? false };
}
