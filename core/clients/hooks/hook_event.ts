import { resolve } from "node:path";
import { FmgError } from "../../fmg_error.ts";
import type { ToolCall } from "../../guard/tool_call.ts";
import { sha256 } from "../../platform/sha256.ts";
import type { Client, Fields, Phase } from "../client.ts";
import { cursor } from "../cursor.ts";
import { isFields, optionalText, requiredText } from "../dialect.ts";

/** One use of a tool. */
export interface ToolUse {
  /** The client's name for the tool. */
  name: string;
  input: Fields;
  call: ToolCall;
  id?: string;
}

/** What a client told a hook, in no dialect. */
export interface HookEvent {
  client: Client;
  phase: Phase;
  /** The client's name for the event, if the answer to it can carry text to the model. */
  tellsAs?: string;
  /** Where the call runs, and what its relative paths start from. */
  cwd: string;
  /** The agent that stands for this session or subagent; null if the event names no session. */
  agentId: string | null;
  /** The kind of subagent. */
  role?: string;
  model?: string;
  /** The model's context was just made anew, so it needs its brief again. */
  isFreshContext: boolean;
  tool?: ToolUse;
}

/** Names that an event repeats are stored, so they are bounded. */
const NAME_LENGTH = 200;

/** The id of a session's or subagent's agent. It follows from the event, so that no hook has to look it up. */
export function sessionAgentId(client: string, session: string, subagent = ""): string {
  return `agt_${sha256(JSON.stringify([client, session, subagent])).slice(0, 32)}`;
}

/** Reads the JSON that a client gave a hook. */
export function parseEvent(text: string): Fields {
  if (text.trim() === "") throw new FmgError("INVALID_INPUT", "standard input is empty");
  let event: unknown;
  try {
    event = JSON.parse(text);
  } catch {
    // The parser's own message quotes the input, which may hold a secret.
    throw new FmgError("INVALID_INPUT", "it is not JSON");
  }
  if (isFields(event)) return event;
  throw new FmgError("INVALID_INPUT", "it is not a JSON object");
}

/** Who really sent an event: Cursor also runs Claude Code's hooks, in its own dialect. */
export function senderOf(event: Fields, named: Client): Client {
  return "cursor_version" in event ? cursor : named;
}

/** Translates an event. Before a tool runs, one whose call cannot be made out is an error. */
export function readEvent(client: Client, phase: Phase, event: Fields): HookEvent {
  const short = (...names: string[]) => optionalText(event, ...names)?.slice(0, NAME_LENGTH);
  const session = optionalText(event, "session_id"), names = client.tellsAt[phase] ?? [];
  const name = optionalText(event, "hook_event_name") ?? names[0];
  const tool = phase.endsWith("-tool") ? { ...readTool(client, phase, event), id: short("tool_use_id") } : undefined;
  const workdir = tool?.call.kind === "shell" && client.workdirField && optionalText(tool.input, client.workdirField);
  return {
    client,
    phase,
    tellsAs: names.find((known) => known === name),
    cwd: resolve(optionalText(event, "cwd") ?? ".", workdir || "."),
    agentId: session ? sessionAgentId(client.name, session, optionalText(event, "agent_id")) : null,
    role: short("agent_type"),
    model: short("model"),
    isFreshContext: ["resume", "compact", "clear"].includes(String(event.source)),
    tool,
  };
}

function readTool(client: Client, phase: Phase, event: Fields): ToolUse {
  const name = requiredText(event, "tool_name").slice(0, NAME_LENGTH);
  const input = isFields(event.tool_input) ? event.tool_input : {};
  try {
    return {
      name,
      input,
      call: Object.hasOwn(client.tools, name) ? client.tools[name]!(input) : { kind: "other", name },
    };
  } catch (error) {
    if (phase === "pre-tool") throw error;
    // The call has run, and may have changed anything.
    return { name, input, call: { kind: "shell", command: "" } };
  }
}
