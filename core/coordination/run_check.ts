import { commandLine } from "../command_line.ts";
import { type CommandResult, runCommand } from "../platform/run_command.ts";
import type { ChangeSet } from "./changesets.ts";
import type { Check } from "./check_registry.ts";
import type { Workspace } from "./workspace.ts";

/** Runs a check at the top of the worktree `root`, on that worktree's code, into which `merged` was merged. */
export async function runCheck(
  { signal, checkEnvironment }: Pick<Workspace, "signal" | "checkEnvironment">,
  { name, command, timeout_seconds: timeoutSeconds }: Check,
  root: string,
  merged: ChangeSet[] = [],
): Promise<CommandResult> {
  const { borrowProgram, pythonEnvironment } = await import("../stack/python_environment.ts");
  const work = merged.map(({ files, provenance }) => ({ files, worktree: provenance.git.worktree }));
  const program = borrowProgram(root, command[0]!),
    env = { ...pythonEnvironment(root, program, work), ...checkEnvironment };
  const result = await runCommand([program, ...command.slice(1)], { cwd: root, timeoutSeconds, signal, env });
  if (name === null || result.exit_code !== null || result.duration_ms < timeoutSeconds * 1000) return result;
  const longer = `fmg checks set ${name} --timeout-seconds N -- ${commandLine(command)}`;
  return { ...result, stderr: `${result.stderr}fmg: if it is only slow, the operator gives it more time: ${longer}\n` };
}
