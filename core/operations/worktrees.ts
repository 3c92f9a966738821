import * as v from "valibot";
import { name } from "../fields.ts";
import { addWorktree } from "../git/add_worktree.ts";
import { requireRepository } from "../git/repository.ts";
import { resolve } from "node:path";
import { defineOperation } from "./operation.ts";

/** Creates a worktree on a new branch. */
export const createWorktree = defineOperation({
  name: "create_worktree",
  description: "Create a worktree on a new branch.",
  access: "operator",
  effect: "write",
  input: { branch: name(), path: name(4096), base: v.optional(name(), "HEAD") },
  async run({ cwd }, { branch, base, ...input }) {
    const path = resolve(cwd, input.path);
    await addWorktree(requireRepository(cwd, "create a worktree"), { branch, path, base });
    return { branch, path, base, created: true };
  },
});
