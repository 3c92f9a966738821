import type { Effect } from "../effect.ts";
import type { Surroundings } from "../surroundings.ts";
import { UNKNOWN } from "../unknown_text.ts";
import { OverBudget } from "./budget.ts";
import { INTERPRETER } from "./interpreter.ts";
import { Shell, Trace } from "./shell.ts";

const LONGEST_COMMAND = 2 << 20;

/** Everything that a command line would evidently do, in order. One that cannot be followed ends in a hazard. */
export async function traceCommand(command: string, surroundings: Surroundings): Promise<Effect[]> {
  const first = new Trace(surroundings, INTERPRETER), effects = follow(command, first);
  if (first.reftables.size === 0) return effects;
  // Git is loaded and started only for the few commands that need it, which are then followed again.
  const { readHead } = await import("../../git/commits.ts"), second = new Trace(surroundings, INTERPRETER);
  for (const [gitDir, repository] of first.reftables) {
    const head = await readHead(repository).catch(() => undefined);
    second.branches.set(gitDir, head?.branch ?? UNKNOWN);
  }
  return follow(command, second);
}

function follow(command: string, trace: Trace): Effect[] {
  try {
    if (command.length > LONGEST_COMMAND) throw new OverBudget("is over 2 MiB long");
    // A stray carriage return would hide a flag from the guard that a shell on Windows still reads.
    new Shell(trace).runScript(command.replaceAll("\r\n", "\n"));
    for (const trap of trace.traps) trap();
  } catch (error) {
    // The runtime's own limits, on the stack and on arguments, are RangeErrors.
    if (!(error instanceof OverBudget || error instanceof RangeError)) throw error;
    const cause = error instanceof OverBudget ? error.message : "is too large";
    const reason = `The command ${cause}, so the guard cannot tell what it does.`;
    const alternative = "Split it into smaller commands, and write long text with the file tool.";
    trace.effects.push({ kind: "hazard", denial: { rule: "unreadable", reason, alternative } });
  }
  return trace.effects;
}
