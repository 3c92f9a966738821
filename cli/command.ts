import type * as v from "valibot";
import type { Operation } from "../core/operations/operation.ts";
import type { Session } from "../core/operations/session.ts";
import type { Lines } from "./layout.ts";

/**
 * How a field is typed, and its help: `["--agent <id>", "…"]` for a flag, `["<id>", "…"]` or `["[ids...]", "…"]` for
 * an argument. Whether it is required, repeatable, a number or JSON follows from the operation's field of that name.
 */
export type Flag = [syntax: string, help: string];

/** What the user typed, by field name. */
export type Typed = Record<string, unknown>;

/** What every command is given. */
export interface Invocation {
  session: Session;
  json: boolean;
  /** Runs the command's operation on this input, prints the reply in the chosen form, and gives the exit code. */
  perform(input: Typed): Promise<number>;
}

/** One command. Most only name an operation and say how to show its answer. */
export interface Command<Output = unknown> {
  /** As typed, such as "intent publish". */
  name: string;
  summary: string;
  examples: string[];
  operation?: Operation<v.ObjectEntries, Output>;
  flags?: Record<string, Flag>;
  /** Turns what was typed into the operation's input, where the two differ. */
  adapt?(typed: Typed): Typed;
  /** Its agent and its intent may be left out, and are then those at work in this worktree. */
  findsWork?: boolean;
  /** It takes long, so its progress goes to standard error even where that is no terminal. */
  showsProgress?: boolean;
  /** Shows the answer to people. Its text has been made harmless to terminals; warnings and notices are added. */
  render?(data: Output): Lines;
  /** Takes over from the usual single `perform`, and gives the exit code; or null, to leave the process running. */
  run?(typed: Typed, invocation: Invocation): number | null | Promise<number | null>;
}

/** Declares a command, with `render` typed by its operation. */
export function command<Output>(definition: Command<Output>): Command {
  return definition;
}
