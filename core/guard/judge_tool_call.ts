import { findCredential } from "./credentials.ts";
import type { Denial } from "./denial.ts";
import type { Surroundings } from "./surroundings.ts";
import type { ToolCall } from "./tool_call.ts";

/** Why the call may not run, or null if it may. So far it knows one rule. */
export function judgeToolCall(call: ToolCall, _surroundings: Surroundings): Promise<Denial | null> {
  const writes = call.kind === "write" ? call.writes : [];
  const found = writes.map(({ text = "" }) => findCredential(text)).find(Boolean);
  const alternative = "Read it from an environment variable.";
  return Promise.resolve(found ? { rule: "credential", reason: `This writes ${found.kind}.`, alternative } : null);
}
