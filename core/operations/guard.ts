import * as v from "valibot";
import { list, name } from "../fields.ts";
import { FmgError } from "../fmg_error.ts";
import { judgeToolCall } from "../guard/judge_tool_call.ts";
import { surroundingsOf } from "../guard/surroundings.ts";
import type { ToolCall } from "../guard/tool_call.ts";
import { defineOperation } from "./operation.ts";

/** `fmg guard explain`. */
export const explainGuard = defineOperation({
  name: "explain_guard",
  description: "Say whether the guard would let a command, a read or a write through. Nothing is run.",
  access: "operator",
  effect: "read",
  input: {
    command: v.optional(v.string()),
    read: v.optional(list(name(), 256)),
    write: v.optional(name()),
    text: v.optional(v.string()),
    role: v.optional(name()),
  },
  async run({ cwd, repository, config }, { command, read, write, text, role }) {
    const calls: ToolCall[] = [];
    if (command !== undefined) calls.push({ kind: "shell", command });
    if (read) calls.push({ kind: "read", paths: read });
    if (write) calls.push({ kind: "write", writes: [{ path: write, text }] });
    if (calls.length !== 1 || text !== undefined && !write) {
      throw new FmgError(
        "INVALID_INPUT",
        "Cannot explain: give one of a command in quotes, --read PATH, or --write PATH with an optional --text.",
      );
    }
    const denial = await judgeToolCall(calls[0]!, surroundingsOf({ cwd, repository, config, role }));
    return { verdict: denial ? "deny" as const : "pass" as const, denial };
  },
  failed: ({ denial }) => denial !== null,
});
