import * as v from "valibot";
import { list, name } from "../fields.ts";
import { FmgError } from "../fmg_error.ts";
import { requireRepository } from "../git/repository.ts";
import { defineOperation } from "./operation.ts";

/** Pairs grow with the square of this. */
const MAX_REFS = 100;

/** Finds the merges that would break, from the code alone. */
export const scan = defineOperation({
  name: "scan",
  description: "Find code that merges but breaks, between worktrees (uncommitted work too) and the default branch, " +
    "or between refs. here: only this worktree's.",
  access: "anyone",
  effect: "read",
  input: {
    refs: v.optional(list(name(), MAX_REFS), []),
    target: v.optional(name()),
    here: v.optional(v.boolean()),
  },
  async run({ cwd, config }, { refs, target, here }) {
    const repository = requireRepository(cwd, "scan");
    if (here && (refs.length > 0 || repository.root === repository.gitDir)) {
      throw new FmgError("INVALID_INPUT", 'Cannot scan "here": run it inside a worktree, and name no refs.');
    }
    const options = {
      target: target ?? (refs.length > 1 ? undefined : config.get("landing.branch")),
      severities: config.family("conflicts.severity.*"),
    };
    const { scanRefs, scanWorktrees } = await import("../scan/scan.ts");
    if (refs.length > 0) return await scanRefs(repository, refs, options);
    return await scanWorktrees(repository, { ...options, only: here ? repository.root : undefined });
  },
});
