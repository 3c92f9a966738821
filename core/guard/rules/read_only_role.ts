import { roleName } from "../../config/extension_names.ts";
import { locate } from "../paths.ts";
import type { Surroundings } from "../surroundings.ts";
import { quoted } from "../unknown_text.ts";
import { type RuleCheck, targetOf, tempFolderOf } from "./rule_check.ts";

/** Denies every change outside scratch folders to a role that only reads. */
export const readOnlyRole: RuleCheck = (effect, surroundings) => {
  const { role, config } = surroundings;
  if (!role || effect.kind !== "change" && (!("path" in effect) || effect.kind === "read")) return;
  const isListed = config.get("guard.read_only_roles").map(roleName).includes(roleName(role));
  if (!isListed && !surroundings.roleOnlyReads) return;
  const place = effect.kind === "change" ? separateFolder(effect, surroundings) : targetOf(effect, surroundings)?.base;
  if (place && tempFolderOf(place, surroundings)) return;
  const action = effect.kind === "change" ? `runs ${quoted(effect.command)}` : `changes ${quoted(effect.path)}`;
  return {
    rule: "read-only-role",
    reason: `The role ${quoted(role)} only reads, and this ${action}.`,
    alternative: "Describe the change in your answer, for an agent that may write. Notes can go in the temp folder.",
  };
};

/** The folder that a change stays in. One in a worktree of this repository does not, nor does a push. */
function separateFolder({ command, folder }: { command: string; folder: string }, { disk, repository }: Surroundings) {
  const base = command === "git push" ? undefined : locate(folder, disk, { followsLink: true })?.base;
  return base && repository && disk.repositoryAt(base)?.commonDir === repository.commonDir ? undefined : base;
}
