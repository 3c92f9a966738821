// The pieces that the clients' hook dialects are made of.
import { FmgError } from "../fmg_error.ts";
import { parseApplyPatch } from "../guard/apply_patch.ts";
import type { ToolCall } from "../guard/tool_call.ts";
import type { Fields } from "./client.ts";

type Reader = (input: Fields) => ToolCall;

/** Whether a JSON value is an object. */
export function isFields(value: unknown): value is Fields {
  return typeof value === "object" && value !== null && !Array.isArray(value);
}

/** JSON that is the same whatever the order of keys. */
export function canonicalJson(value: unknown): string {
  const inOrder = (fields: Fields) => Object.fromEntries(Object.keys(fields).sort().map((key) => [key, fields[key]]));
  return JSON.stringify(value, (_key, field) => isFields(field) ? inOrder(field) : field);
}

/** The text in the first of these fields that has any. */
export function optionalText(fields: Fields, ...names: string[]): string | undefined {
  return names.map((name) => fields[name]).find((value): value is string => typeof value === "string" && value !== "");
}

/** Like {@link optionalText}, where the guard could not judge without it. */
export function requiredText(fields: Fields, ...names: string[]): string {
  const text = optionalText(fields, ...names) ?? names.map((name) => fields[name]).find((value) => value === "");
  if (typeof text === "string") return text;
  throw new FmgError("INVALID_INPUT", `it has no text in "${names[0]}"`);
}

/** Clients have spelled this field in several ways over their releases. */
const PATH = ["file_path", "filePath", "notebook_path", "absolute_path", "path"];

/** A tool that runs a command line. */
export const shell: Reader = (input) => ({ kind: "shell", command: requiredText(input, "command") });

/** A tool that reads one file. */
export const read: Reader = (input) => ({ kind: "read", paths: [requiredText(input, ...PATH)] });

/** A tool that searches the contents of a file or folder. */
export const search: Reader = (input) => ({
  kind: "read",
  paths: [optionalText(input, "path", "dir_path") ?? "."],
  glob: optionalText(input, "glob", "include", "include_pattern"),
});

/** A tool that writes a whole file. */
export const write: Reader = (input) => ({
  kind: "write",
  writes: [{ path: requiredText(input, ...PATH), text: optionalText(input, "content", "contents", "new_string") }],
});

/** A tool that replaces one part of a file, or with `edits` several. */
export const edit: Reader = (input) => ({
  kind: "write",
  writes: [input, ...Array.isArray(input.edits) ? input.edits.filter(isFields) : []].map((change) => ({
    path: requiredText(input, ...PATH),
    text: optionalText(change, "new_string", "newString", "new_source"),
    replaces: optionalText(change, "old_string", "oldString") ?? "",
  })),
});

/** A tool that deletes a file. */
export const remove: Reader = (input) => ({
  kind: "write",
  writes: [{ path: requiredText(input, ...PATH), deletes: true }],
});

/** A tool that applies a patch in Codex's format. */
export const patch: Reader = (input) => ({
  kind: "write",
  writes: parseApplyPatch(requiredText(input, "command", "patchText", "input")),
});

/** Text for the model. It holds no decision, so the client's own permission prompt still applies. */
export function additionalContext(hookEventName: string, text: string): object {
  return { hookSpecificOutput: { hookEventName, additionalContext: text } };
}

/** A denial as Claude Code and Codex read it. Codex runs the call if there is any other key. */
export function permissionDenied(reason: string): object {
  return {
    hookSpecificOutput: { hookEventName: "PreToolUse", permissionDecision: "deny", permissionDecisionReason: reason },
  };
}

/** A denial as Gemini CLI reads it. */
export function blocked(reason: string): object {
  return { decision: "block", reason };
}
