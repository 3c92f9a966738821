import { dirname, join } from "node:path";
import { extensionFolder } from "../../config/extension_names.ts";
import { constitutionPaths } from "../../pipeline/constitution/constitution_paths.ts";
import { covers, isWithin } from "../paths.ts";
import { quoted } from "../unknown_text.ts";
import { filesOf, type RuleCheck, targetOf } from "./rule_check.ts";

const PROPOSE = "Propose the change in a worktree's own copy, which acts once it has landed, or ask the operator.";

/**
 * Keeps the files that judge agents out of their hands. The agent that talks to the person may draft the constitution or
 * a stage hook, since neither acts until the person confirms it.
 */
export const operatorFiles: RuleCheck = (effect, surroundings) => {
  if (effect.kind !== "write" && effect.kind !== "delete") return;
  const { config, disk, role } = surroundings, files = filesOf(effect, surroundings);
  const deleted = effect.kind === "delete" && targetOf(effect, surroundings);
  const removes = (path: string) => deleted && covers(deleted, path) && disk.kind(path);
  const changes = (path: string) => removes(path) || files.some((file) => isWithin(file, path));
  const denial = (path: string, what: string, alternative: string) => (
    { rule: "operator-only" as const, reason: `${quoted(path)} ${what}.`, alternative }
  );

  if (changes(config.path)) {
    return denial(
      config.path,
      "sets the checks and the guard for every agent, so it is the operator's to change",
      PROPOSE,
    );
  }
  const roles = extensionFolder(config.path, "roles");
  if (changes(roles)) {
    return denial(roles, "sets who builds and who reviews, so it is the operator's to change", PROPOSE);
  }
  const constitution = role && constitutionPaths(config).find(changes);
  if (constitution) {
    const alternative = "Keep to it, and say in your answer which principle is in the way.";
    return denial(constitution, `binds the role ${quoted(role)}, which may not change it`, alternative);
  }
  const hooks = join(dirname(config.path), "hooks");
  if (removes(hooks) || deleted && files.some((file) => isWithin(file, hooks) && disk.kind(file))) {
    return denial(hooks, "holds the operator's gates on each stage", "Ask them to remove one.");
  }
};
