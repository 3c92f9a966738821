import { redactSecrets } from "./credentials.ts";
import type { Denial } from "./denial.ts";
import { type Effect, effectOfWrite } from "./effect.ts";
import { onlyReads } from "./only_reads.ts";
import { pathFrom } from "./paths.ts";
import { RULE_CHECKS } from "./rules/index.ts";
import type { Surroundings } from "./surroundings.ts";
import type { ToolCall } from "./tool_call.ts";

/** Why the call may not run, or null if it may. */
export async function judgeToolCall(call: ToolCall, given: Surroundings): Promise<Denial | null> {
  const mayWrite = call.kind === "shell" || call.kind === "write";
  const surroundings = mayWrite && await onlyReads(given) ? { ...given, roleOnlyReads: true } : given;
  const switches = surroundings.config.family("guard.rules.*");
  for (const effect of await effectsOf(call, surroundings)) {
    for (const check of RULE_CHECKS) {
      const denial = check(effect, surroundings);
      if (denial && switches[denial.rule] !== "off") return { ...denial, reason: redactSecrets(denial.reason) };
    }
  }
  return null;
}

async function effectsOf(call: ToolCall, surroundings: Surroundings): Promise<Effect[]> {
  const place = (path: string) => pathFrom(surroundings.cwd, path.replace(/^~(?=\/|$)/, () => surroundings.home));
  switch (call.kind) {
    case "shell":
      return (await import("./shell/trace_command.ts")).traceCommand(call.command, surroundings);
    case "read": {
      const paths = (call.paths.length > 0 ? call.paths : ["."]).map(place);
      const filtered = call.glob && !call.glob.startsWith("!") ? paths.map((path) => `${path}/${call.glob}`) : [];
      return [...paths, ...filtered].map((path) => ({ kind: "read", path, searches: true }));
    }
    case "write":
      return call.writes.map((write) => effectOfWrite(write, place(write.path)));
    case "other":
      return [];
  }
}
