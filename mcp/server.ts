import { type CallToolResult, ProtocolError, ProtocolErrorCode, Server } from "@modelcontextprotocol/server";
import { serveStdio } from "@modelcontextprotocol/server/stdio";
import type { Fields } from "../core/clients/client.ts";
import { findCaller, isUninvited } from "../core/clients/mcp_caller.ts";
import { agents, type SessionWorkspace } from "../core/coordination/agents.ts";
import { transact, type Workspace } from "../core/coordination/workspace.ts";
import { type ErrorCode, type FmgError, toFmgError } from "../core/fmg_error.ts";
import { announceUse } from "../core/ledger/users.ts";
import { AGENT_OPERATIONS } from "../core/operations/index.ts";
import { perform, type Reply } from "../core/operations/operation.ts";
import type { Session } from "../core/operations/session.ts";
import { VERSION } from "../core/version.ts";
import { fitReply } from "./fit_reply.ts";
import instructions from "./instructions.md" with { type: "text" };
import { keepWaiting } from "./keep_waiting.ts";
import { LineTransport } from "./line_transport.ts";
import { describeTool } from "./tool_list.ts";

/** What the operator must do about each way in which the ledger can be unusable. */
const REMEDIES: Partial<Record<ErrorCode, string>> = {
  NOT_INITIALIZED: "fmg init",
  NOT_A_REPOSITORY: "Start the server inside a Git repository, or pass --cwd",
  MIGRATION_REQUIRED: "fmg ledger migrate --yes",
  UNSUPPORTED_SCHEMA: "Upgrade fmg and restart this server",
  CORRUPT_STORE: "fmg ledger reset",
  STORE_UNWRITABLE: "Make the ledger and its folder writable",
};

const GUIDANCE = "Tell the operator; do not create or repair the ledger yourself. Calls work as soon as it is usable.";

/** Serves MCP on standard input and output, in either protocol era, until the client closes it. */
export function serveMcp(session: Session): void {
  /** The agents that calls have been made for. If there is just one, calls that name nobody are its too. */
  const actors = new Set<string>();
  /** A client's user-level entry starts the server everywhere. Where fmg was not set up, it has nothing to offer. */
  const isIdle = isUninvited(session.options.cwd);

  async function call(name: string, input: Fields, meta: Fields, signal: AbortSignal): Promise<CallToolResult> {
    const operation = AGENT_OPERATIONS.find((operation) => operation.name === name);
    if (!operation || isIdle) throw new ProtocolError(ProtocolErrorCode.InvalidParams, `There is no tool "${name}"`);
    let workspace: SessionWorkspace | undefined;
    try {
      const base = workspace = await session.workspace();
      const isRegistered = (id: string) => transact(base, ({ db }) => !!agents.find(db, id));
      const sessionAgent = base.repository
        ? findCaller(base.repository, { name, input, meta }, isRegistered)
        : undefined;
      workspace = {
        ...base,
        signal,
        sessionAgent,
        actor: sessionAgent ?? (actors.size === 1 ? [...actors][0] : undefined),
      };
      announceUse(workspace.ledger.place.path);
      // Gemini CLI adds this field to every tool for its own scheduling.
      const reply = await perform(operation, workspace, { ...input, wait_for_previous: undefined });
      if (workspace.actor) actors.add(workspace.actor);
      return success(reply);
    } catch (error) {
      return failure(toFmgError(error), workspace);
    }
  }

  serveStdio(async () => {
    // Prompts and clients that were set up for Foremerge know the server by that name.
    const server = new Server({ name: "foremerge", title: "fmg", version: VERSION }, {
      capabilities: { tools: {} },
      instructions: isIdle ? undefined : await greeting(session),
    });
    server.setRequestHandler("tools/list", () => ({ tools: isIdle ? [] : AGENT_OPERATIONS.map(describeTool) }));
    server.setRequestHandler("tools/call", ({ params }, context) => {
      const { _meta = {}, signal } = context.mcpReq;
      return keepWaiting(context, call(params.name, params.arguments ?? {}, _meta, signal));
    });
    return server;
  }, { transport: new LineTransport() });
}

async function greeting(session: Session): Promise<string> {
  try {
    const { ledger } = await session.workspace();
    ledger.transaction(() => {});
    announceUse(ledger.place.path);
    return instructions;
  } catch (error) {
    return `Foremerge unavailable: ${toFmgError(error).message} ${GUIDANCE}\n\n${instructions}`;
  }
}

/** Strict clients take only objects as structured content, so what goes with a list follows it as a second text. */
function success({ data, notices }: Reply<unknown>): CallToolResult {
  const fitted = fitReply(data), truncated = Object.keys(fitted.omitted).length > 0 ? fitted.omitted : undefined;
  const extras = { ...notices.length > 0 && { notices }, ...truncated && { truncated } };
  const hasExtras = notices.length > 0 || truncated !== undefined;
  if (Array.isArray(data)) {
    const texts = hasExtras ? [fitted.json, JSON.stringify(extras)] : [fitted.json];
    return { content: texts.map((text) => ({ type: "text", text })) };
  }
  const structuredContent = { ...fitted.data as object, ...extras };
  return {
    content: [{ type: "text", text: hasExtras ? JSON.stringify(structuredContent) : fitted.json }],
    structuredContent,
  };
}

function failure({ code, message }: FmgError, workspace: Workspace | undefined): CallToolResult {
  const remedy = REMEDIES[code], database = workspace?.ledger.place.path ?? null;
  const body = { error: `${code}: ${message}`, ...remedy && { code, message, database, guidance: GUIDANCE, remedy } };
  const { data, json } = fitReply(body);
  return { isError: true, content: [{ type: "text", text: json }], structuredContent: data as Record<string, unknown> };
}
