import { dirname, join } from "node:path";
import { constitutionPaths } from "../../pipeline/constitution/constitution_paths.ts";
import { covers, isWithin } from "../paths.ts";
import { quoted } from "../unknown_text.ts";
import { filesOf, type RuleCheck, targetOf } from "./rule_check.ts";

/**
 * Denies the pipeline's own gates to those whom they judge: the constitution to workers and subagents, and removing a
 * stage hook to all. The agent that talks to the person may draft either, since neither acts until they confirm it.
 */
export const pipelineRules: RuleCheck = (effect, surroundings) => {
  if (effect.kind !== "write" && effect.kind !== "delete") return;
  const { config, disk, role } = surroundings, rule = "operator-only", files = filesOf(effect, surroundings);
  const target = effect.kind === "delete" && targetOf(effect, surroundings);
  const removes = (path: string) => target && covers(target, path) && disk.kind(path);
  const constitution = role && constitutionPaths(config).find((path) => files.includes(path) || removes(path));
  if (constitution) {
    const alternative = "Keep to it, and say in your answer which principle is in the way.";
    return {
      rule,
      reason: `${quoted(constitution)} binds the role ${quoted(role)}, which may not change it.`,
      alternative,
    };
  }
  const hooks = join(dirname(config.path), "hooks");
  if (!target || !removes(hooks) && !files.some((path) => isWithin(path, hooks) && disk.kind(path))) return;
  return {
    rule,
    reason: `${quoted(hooks)} holds the operator's gates on each stage.`,
    alternative: "Ask them to remove one.",
  };
};
