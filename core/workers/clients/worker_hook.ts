import type { Client } from "../../clients/client.ts";
import { permissionDenied } from "../../clients/dialect.ts";
import { shellWord } from "../../clients/entries.ts";
import { parseEvent, readEvent } from "../../clients/hooks/hook_event.ts";
import { findClient } from "../../clients/index.ts";
import type { Workspace } from "../../coordination/workspace.ts";
import { toFmgError } from "../../fmg_error.ts";
import { selfCommand } from "../../platform/self_command.ts";
import { type Assignment, JobGuard } from "../job_guard.ts";
import { RELAY } from "./headless_client.ts";

/** Carries a job's {@link Assignment} through the client to its hook. */
export const ASSIGNMENT_VARIABLE = "FMG_ASSIGNMENT";

/** Is set if the job has outside tools, so that a server of the relay's name is the relay. */
export const RELAY_VARIABLE = "FMG_RELAY";

/** The command line that a client runs before each tool call. It is the same for all jobs, so one trust serves. */
export function workerHookCommand({ cwd }: Workspace): string {
  return [...selfCommand(), "--cwd", cwd, "worker", "hook"].map(shellWord).join(" ");
}

/** Judges the tool call in a client's event, as fmg's own tools are judged. Whatever goes wrong, it is denied. */
export async function answerWorkerHook(
  workspace: () => Promise<Workspace>,
  readInput: () => string,
): Promise<object | undefined> {
  try {
    const assignment: Assignment | null = JSON.parse(process.env[ASSIGNMENT_VARIABLE] ?? "null");
    if (!assignment) throw new Error("it is not part of a job");
    const client = findClient(assignment.provider) as Client,
      event = readEvent(client, "pre-tool", parseEvent(readInput()));
    const { name, call } = event.tool!, { tools } = assignment;
    // The runner has only the role's tools there, and logs each call itself.
    if (process.env[RELAY_VARIABLE] && name.startsWith(`mcp__${RELAY}__`)) return;
    // Codex reads and searches only through its shell, so a role with no shell gets one that may change nothing.
    const readsByShell = client.name === "codex" && call.kind === "shell" && !tools.includes("shell") &&
      (tools.includes("read") || tools.includes("search"));
    const guard = new JobGuard(
      await workspace(),
      { ...assignment, tools: readsByShell ? ["shell"] : tools },
      event.cwd,
    );
    const refusal = name.startsWith("mcp__") ? guard.refuseTool(name) : await guard.admit(name, call);
    return refusal ? permissionDenied(refusal) : undefined;
  } catch (error) {
    return permissionDenied(`fmg cannot judge this call, so nothing was run: ${toFmgError(error).message}`);
  }
}
