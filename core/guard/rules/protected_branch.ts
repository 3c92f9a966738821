import { matchesGlob } from "../paths.ts";
import { quoted } from "../unknown_text.ts";
import type { RuleCheck } from "./rule_check.ts";

/** Denies force-pushing or deleting a protected branch, by its name or by a pattern that takes it in. */
export const protectedBranch: RuleCheck = (effect, { config }) => {
  if (effect.kind !== "force-ref" || effect.action === "move") return;
  const name = effect.ref === "refs/*" ? "*" : /^refs\/heads\/(.+)/.exec(effect.ref)?.[1];
  if (!name) return;
  const listed = config.get("guard.protected_branches").find((glob) =>
    matchesGlob(glob, name) || matchesGlob(name, glob)
  );
  if (!listed) return;
  const branch = quoted(name.includes("*") ? listed : name);
  return effect.action === "delete"
    ? {
      rule: "protected-branch",
      reason: `This deletes the protected branch ${branch}.`,
      alternative: "Delete only your own branches, by name.",
    }
    : {
      rule: "protected-branch",
      reason: `This force-pushes the protected branch ${branch}, which can erase other people's commits.`,
      alternative: 'Push to a branch of your own, as in "git push origin HEAD:my-branch", or undo with "git revert".',
    };
};
