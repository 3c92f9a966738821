import { commandLine } from "../command_line.ts";
import type { CommandResult } from "../platform/run_command.ts";

type FailedCheck = Omit<CommandResult, "duration_ms"> & { name: string | null; command: string[] };

const OUTPUT_LENGTH = 6000;

/** A failed check, with the end of its output. */
export function describeFailure({ name, command, exit_code, stdout, stderr }: FailedCheck): string {
  const how = exit_code === null ? "" : ` with exit code ${exit_code}`;
  const output = [stdout, stderr].map((text) => text.trim().slice(-OUTPUT_LENGTH));
  return [`The check "${name}" (${commandLine(command)}) failed${how}.`, ...output].filter(Boolean).join("\n");
}
