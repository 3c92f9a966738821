// One MCP server can serve a session and all its subagents, and most clients do not say which of them calls. But each
// runs the pre-tool hook first, which knows. The hook leaves a ticket for the call, and the server picks it up.
import { join, resolve } from "node:path";
import type { Repository } from "../git/repository.ts";
import { DISK } from "../guard/disk.ts";
import { fs } from "../platform/fs.ts";
import { sha256 } from "../platform/sha256.ts";
import { cachePath, pruneCacheFolder, readCacheFile, writeCacheFile } from "../symbols/index/cache_file.ts";
import type { Fields } from "./client.ts";
import { canonicalJson } from "./dialect.ts";
import { CLIENT_VARIABLE } from "./entries.ts";
import { type HookEvent, sessionAgentId } from "./hooks/hook_event.ts";
import { CLIENTS } from "./index.ts";
import { isSetUp } from "./switches.ts";

interface Ticket {
  agentId: string;
  client: string;
  worktree: string;
  /** Of the tool's name and input. */
  digest: string;
  callId?: string;
  issuedAt: number;
}

/** The user may take long to approve a call. The ticket of one that they refuse is never picked up. */
const TICKET_LIFE_MS = 3_600_000, MOST_BYTES = 1 << 20;

/** If the event is about one of fmg's own tools, notes who is about to call it. */
export function leaveTicket(repository: Repository, { client, agentId, tool }: HookEvent): void {
  if (!agentId || !tool?.name.startsWith(client.mcpPrefix)) return;
  const folder = cachePath(repository, "calls"),
    digest = digestOf(tool.name.slice(client.mcpPrefix.length), tool.input);
  const ticket = { agentId, client: client.name, worktree: repository.root, digest, callId: tool.id };
  pruneCacheFolder(folder, MOST_BYTES);
  writeCacheFile(join(folder, sha256(JSON.stringify(ticket))), JSON.stringify({ ...ticket, issuedAt: Date.now() }));
}

/** The agent whose session makes an MCP call; undefined if no hook runs for it. `meta` is the request's `_meta`. */
export function findCaller(
  repository: Repository,
  call: { name: string; input: Fields; meta: Fields },
  isRegistered: (agentId: string) => boolean,
): string | undefined {
  const entry = process.env[CLIENT_VARIABLE];
  const hints = CLIENTS.filter(({ name }) => !entry || name === entry).flatMap((client) => {
    const { callId, session, subagent } = client.callerOf?.(call.meta) ?? {};
    return callId || session ? { callId, agentId: session && sessionAgentId(client.name, session, subagent) } : [];
  });
  const tickets = readTickets(repository), digest = tickets.length > 0 && digestOf(call.name, call.input);
  const alike = tickets.filter((ticket) => ticket.digest === digest && (!entry || ticket.client === entry));
  const ticket = tickets.find(({ callId }) => callId && hints.some((hint) => hint.callId === callId)) ??
    alike.find(({ agentId }) => hints.some((hint) => hint.agentId === agentId)) ??
    alike.find(({ worktree }) => worktree === repository.root) ?? alike[0];
  if (!ticket) return hints.map(({ agentId }) => agentId).find((agentId) => agentId && isRegistered(agentId));
  fs.rmSync(ticket.file, { force: true });
  return ticket.agentId;
}

/** Whether a client's entry started this server in a repository where that client was not set up. */
export function isUninvited(cwd: string): boolean {
  const entry = process.env[CLIENT_VARIABLE];
  return !!entry && !isSetUp(DISK.repositoryAt(resolve(cwd)) ?? null, entry, "mcp");
}

/** The newest first. */
function readTickets(repository: Repository): (Ticket & { file: string })[] {
  const folder = cachePath(repository, "calls");
  return (fs.existsSync(folder) ? fs.readdirSync(folder) : []).flatMap((name) => {
    const file = join(folder, name), text = readCacheFile(file), ticket: Ticket | undefined = text && JSON.parse(text);
    return ticket && Date.now() - ticket.issuedAt < TICKET_LIFE_MS ? { ...ticket, file } : [];
  }).sort((one, other) => other.issuedAt - one.issuedAt);
}

/** On the way to the server a client may reorder fields, drop nulls and, in Gemini CLI, a field of its own. */
function digestOf(name: string, input: Fields): string {
  const fields = Object.entries(input).filter(([key, value]) => value !== null && key !== "wait_for_previous");
  return sha256(canonicalJson([name, Object.fromEntries(fields)]));
}
