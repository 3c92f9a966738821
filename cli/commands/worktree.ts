import { createWorktree } from "../../core/operations/worktrees.ts";
import { command } from "../command.ts";

/** `fmg worktree`. */
export const commands = [
  command({
    name: "worktree create",
    summary: "Check out a new branch in a new folder",
    examples: ["fmg worktree create --branch paypal --path ../shop-paypal"],
    operation: createWorktree,
    flags: {
      branch: ["--branch <name>", "The new branch"],
      path: ["--path <folder>", "The new folder"],
      base: ["--base <ref>", "Where the branch starts (default: HEAD)"],
    },
    render: ({ branch, path }) => `Created ${path} on the branch ${branch}`,
  }),
];
