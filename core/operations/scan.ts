import * as v from "valibot";
import { list, name } from "../fields.ts";
import { FmgError } from "../fmg_error.ts";
import { requireRepository } from "../git/repository.ts";
import { defineOperation } from "./operation.ts";

/** Pairs grow with the square of the first. Against one worktree, there are only as many as refs. */
const MAX_REFS = 100, MAX_REFS_HERE = 1000;

/** Finds the merges that would break, from the code alone. */
export const scan = defineOperation({
  name: "scan",
  description: "Find code that merges but breaks, between worktrees (uncommitted work too) and the default branch, " +
    "or between refs. here: only this worktree's.",
  access: "anyone",
  effect: "read",
  input: {
    refs: v.optional(list(name(), MAX_REFS_HERE), []),
    target: v.optional(name()),
    here: v.optional(v.boolean()),
  },
  async run({ cwd, config }, { refs, target, here }) {
    const repository = requireRepository(cwd, "scan");
    if (here && repository.root === repository.gitDir) {
      throw new FmgError("INVALID_INPUT", 'Cannot scan "here": run it inside a worktree.');
    }
    if (!here && refs.length > MAX_REFS) {
      throw new FmgError("INVALID_INPUT", `Cannot scan ${refs.length} refs with each other: name up to ${MAX_REFS}.`);
    }
    const options = {
      target: target ?? (refs.length > 1 && !here ? undefined : config.get("landing.branch")),
      severities: config.family("conflicts.severity.*"),
    };
    const { scanAgainstRefs, scanRefs, scanWorktrees } = await import("../scan/scan.ts");
    if (refs.length > 0) return await (here ? scanAgainstRefs : scanRefs)(repository, refs, options);
    return await scanWorktrees(repository, { ...options, only: here ? repository.root : undefined });
  },
});
