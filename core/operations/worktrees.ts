import * as v from "valibot";
import { createWorktree as create } from "../coordination/worktrees/create_worktree.ts";
import { argv, list, name } from "../fields.ts";
import { defineOperation } from "./operation.ts";

/** It brings the scanner with it, which creating a worktree does not need. */
const manager = () => import("../coordination/worktrees/manage_worktrees.ts");

/** Creates a worktree on a new branch. */
export const createWorktree = defineOperation({
  name: "create_worktree",
  description: "Create a worktree on a new branch, ready to run.",
  access: "operator",
  effect: "write",
  input: {
    branch: name(),
    path: name(4096),
    base: v.optional(name(), "HEAD"),
    copy: v.optional(list(name(), 100)),
    setup: v.optional(argv()),
    bare: v.optional(v.boolean()),
  },
  run: create,
});

/** Lists the worktrees. */
export const listWorktrees = defineOperation({
  name: "list_worktrees",
  description: "List worktrees with their owners, intents and findings.",
  access: "operator",
  effect: "read",
  input: {},
  run: async (workspace) => await (await manager()).listWorktreesWithFindings(workspace),
});

/** Removes one worktree. */
export const removeWorktree = defineOperation({
  name: "remove_worktree",
  description: "Remove a worktree.",
  access: "operator",
  effect: "destructive",
  input: { worktree: name(4096), force: v.optional(v.boolean()) },
  run: async (workspace, input) => await (await manager()).removeWorktree(workspace, input),
});

/** Follows the repository to its new place. */
export const repairWorktrees = defineOperation({
  name: "repair_worktrees",
  description: "Find the worktrees again after the repository was moved or copied.",
  access: "operator",
  effect: "write",
  input: {},
  run: async (workspace) => (await import("../coordination/worktrees/repair_worktrees.ts")).repairWorktrees(workspace),
});

/** Removes the worktrees that are done with. */
export const pruneWorktrees = defineOperation({
  name: "prune_worktrees",
  description: "Remove the worktrees that are clean and landed.",
  access: "operator",
  effect: "destructive",
  input: { dry_run: v.optional(v.boolean()) },
  run: async (workspace, input) => await (await manager()).pruneWorktrees(workspace, input),
});
