import { SCOPE_KINDS, SCOPE_OPERATIONS } from "../core/conflicts/scope.ts";
import { FmgError } from "../core/fmg_error.ts";
import type { Flag } from "./command.ts";

/** The flags that several commands share. */
export const FLAGS = {
  agent: ["--agent <id>", "The acting agent: its id, the start of it, or its name"],
  intent: ["--intent <id>", "The intent"],
  intentArgument: ["<intent>", "The intent's id, or the start of it"],
  ownAgent: ["--agent <id>", "The acting agent: its id, the start of it, or its name (default: this worktree's)"],
  ownIntent: ["--intent <id>", "The intent (default: the agent's only unfinished one)"],
  ownIntentArgument: ["[intent]", "The intent's id, or the start of it (default: the agent's only unfinished one)"],
  changesetArgument: ["<changeset>", "The ChangeSet's id, or the start of it"],
  declarations: [
    "--scope <kind:key=op>",
    `What changes, and how. Kinds: ${SCOPE_KINDS.join(", ")}. Operations: ${SCOPE_OPERATIONS.join(", ")}`,
  ],
  dependsOn: ["--depends-on <intent>", "An intent that must be accepted first"],
  lease: ["--lease-seconds <n>", "How long claims last, from 60 to 86400 (default: 3600, or as configured)"],
  model: ["--model <model>", "The model behind the agent"],
  summary: ["--summary <text>", "What the work will do, in a sentence"],
  rationale: ["--rationale <text>", "Why"],
  worktree: ["--worktree <folder>", "The checkout (default: the agent's, or this one)"],
} satisfies Record<string, Flag>;

/** Reads the value of a flag that takes JSON. */
export function jsonFlag(flag: string, text: unknown): unknown {
  try {
    return text === undefined ? undefined : JSON.parse(text as string);
  } catch (error) {
    throw new FmgError("INVALID_INPUT", `"${flag}" is not JSON: ${(error as Error).message}.`);
  }
}

/** The value of a field that can be typed in two ways, which must agree if both are used. */
export function either(what: string, one: unknown, other: unknown): unknown {
  if (one === undefined || other === undefined || one === other) return one ?? other;
  throw new FmgError("INVALID_INPUT", `The ${what} is given twice, as "${one}" and as "${other}". Give one.`);
}
