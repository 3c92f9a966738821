import { loadConfig } from "../../config/config.ts";
import { configPath, stateFolder } from "../../config/locations.ts";
import { toFmgError } from "../../fmg_error.ts";
import type { Repository } from "../../git/repository.ts";
import type { Denial } from "../../guard/denial.ts";
import { DISK } from "../../guard/disk.ts";
import { judgeToolCall } from "../../guard/judge_tool_call.ts";
import { surroundingsOf } from "../../guard/surroundings.ts";
import type { ToolCall } from "../../guard/tool_call.ts";
import { fs } from "../../platform/fs.ts";
import { recordActivity } from "../activity.ts";
import type { Client, Fields, Phase } from "../client.ts";
import { optionalText } from "../dialect.ts";
import { PROBE_VARIABLE } from "../entries.ts";
import { isSetUp } from "../switches.ts";
import { type HookEvent, parseEvent, readEvent, senderOf } from "./hook_event.ts";
import { isLost, servedRepository } from "./served_repository.ts";

/** One run of a hook. */
export interface HookRun {
  client: Client;
  phase: Phase;
  /** Do nothing in a repository where this client's hooks were not set up. */
  ifSetUp: boolean;
  readInput(): string;
  /** Is told of what went wrong without changing the answer. */
  warn(problem: string): void;
}

/** Answers one event: with a denial, with text for the model, or with nothing. */
export async function runHook(run: HookRun): Promise<object | undefined> {
  const { client, fields, event, problem } = receive(run);
  // An agent that steps out of its repository is still under that repository's rules.
  const folders = [event?.cwd, optionalText(fields, "cwd"), process.env[client.launchVariable ?? ""], "."];
  const served = servedRepository(
    folders,
    (repository) =>
      run.ifSetUp ? isSetUp(repository, run.client.name, "hooks") : fs.existsSync(stateFolder(repository)),
  );
  // Nothing can tell whether a lost folder's repository was set up, so the guard acts there by its default rules.
  if (run.ifSetUp && !served && !(event && isLost(event.cwd))) return;
  if (!event) return run.phase === "pre-tool" ? client.deny(`${problem} Nothing was run.`) : void run.warn(problem!);

  const repository = served ?? DISK.repositoryAt(event.cwd) ?? null;
  const config = await loadConfig(configPath(repository, event.cwd), stateFolder(repository, event.cwd));
  const home = process.env[PROBE_VARIABLE] ? undefined : served;
  if (event.phase === "pre-tool") {
    const { call } = event.tool!;
    const denial = await judgeToolCall(call, surroundingsOf({ cwd: event.cwd, repository, config, role: event.role }));
    if (home) recordCall(event, home, denial);
    if (denial) return client.deny(`fmg denied this call (${denial.rule}). ${denial.reason} ${denial.alternative}`);
    if (home && call.kind === "other") (await import("../mcp_caller.ts")).leaveTicket(home, event);
    // Only an edit is worth opening the ledger while the tool waits. Notices follow with the tool's result.
    if (call.kind !== "write") return;
  }

  if (!home || !event.agentId) return;
  try {
    const { attend } = await import("./attend.ts");
    const text = await attend({ ...event, agentId: event.agentId }, home, config, run.warn);
    return text === undefined ? undefined : client.tell(event.tellsAs!, text);
  } catch (error) {
    run.warn(`fmg skipped its notices: ${toFmgError(error).message}`);
  }
}

/** Reads the event as far as it can be read, and says why if that is not to its end. */
function receive(run: HookRun): { client: Client; fields: Fields; event?: HookEvent; problem?: string } {
  let { client } = run, fields: Fields = {};
  try {
    fields = parseEvent(run.readInput());
    client = senderOf(fields, client);
    fields = client.normalise?.(fields) ?? fields;
    return { client, fields, event: readEvent(client, run.phase, fields) };
  } catch (error) {
    return { client, fields, problem: `fmg cannot read this ${run.phase} event: ${toFmgError(error).message}.` };
  }
}

function recordCall({ agentId, client, tool }: HookEvent, home: Repository, denial: Denial | null): void {
  recordActivity(stateFolder(home), [{
    at: new Date().toISOString(),
    agent_id: agentId,
    client: client.name,
    worktree: home.root,
    kind: denial ? "denied" : "call",
    tool: tool!.name,
    subject: subjectOf(tool!.call),
    detail: denial?.rule,
    call_id: tool!.id,
  }]);
}

function subjectOf(call: ToolCall): string {
  if (call.kind === "shell") return call.command;
  if (call.kind === "other") return "";
  return [...new Set(call.kind === "read" ? call.paths : call.writes.map(({ path }) => path))].join(", ");
}
