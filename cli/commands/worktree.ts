import {
  createWorktree,
  listWorktrees,
  pruneWorktrees,
  removeWorktree,
  repairWorktrees,
} from "../../core/operations/worktrees.ts";
import { command } from "../command.ts";
import { commandLine, fields, table } from "../layout.ts";
import { paint } from "../style.ts";
import { id } from "../views.ts";

/** `fmg worktree`. */
export const commands = [
  command({
    name: "worktree create",
    summary: "Check out a new branch in a new folder, ready to run",
    examples: [
      "fmg worktree create --branch paypal --path ../shop-paypal",
      "fmg worktree create --branch paypal --path ../shop-paypal --copy .env -- npm ci",
    ],
    operation: createWorktree,
    flags: {
      branch: ["--branch <name>", "The new branch"],
      path: ["--path <folder>", "The new folder"],
      base: ["--base <ref>", "Where the branch starts (default: HEAD)"],
      copy: ["--copy <path>", "An ignored file, folder or glob to copy, besides worktrees.copy"],
      setup: ["[command...]", "After --, the set-up command (default: worktrees.setup)"],
      bare: ["--no-setup", "Copy nothing and run nothing"],
    },
    render: ({ branch, path, copied, setup }) => [
      `Created ${path} on the branch ${branch}`,
      fields({ copied: copied.join(", "), ran: setup && commandLine(setup) }),
    ],
  }),
  command({
    name: "worktree list",
    summary: "List worktrees with their owner, intent, distance from the branch and findings",
    examples: ["fmg worktree list"],
    operation: listWorktrees,
    render: (worktrees) =>
      table(
        ["BRANCH", "OWNER", "INTENT", "AHEAD", "BEHIND", "STATE", "FINDINGS", "PATH"],
        worktrees.map(({ branch, owner, intents, ahead, behind, missing, uncommitted, landed, findings, path }) => [
          branch ?? "(detached)",
          owner?.name ?? "",
          intents.map((intent) => `${id(intent.id)} ${intent.status}`).join(", "),
          `${ahead}`,
          `${behind}`,
          missing
            ? "missing"
            : uncommitted.length > 0
            ? `${uncommitted.length} uncommitted`
            : landed
            ? "landed"
            : "clean",
          `${findings.total}${findings.high > 0 ? paint("red", ` (${findings.high} HIGH)`) : ""}`,
          path,
        ]),
      ),
  }),
  command({
    name: "worktree remove",
    summary: "Remove a worktree, unless work would be lost",
    examples: ["fmg worktree remove paypal"],
    operation: removeWorktree,
    flags: {
      worktree: ["<worktree>", "Its folder or its branch"],
      force: ["--force", "Even with uncommitted changes or a live intent"],
    },
    render: ({ path, branch, branch_deleted }) =>
      `Removed ${path}${branch ? `; the branch ${branch} ${branch_deleted ? "too" : "stays"}` : ""}.`,
  }),
  command({
    name: "worktree prune",
    summary: "Remove the worktrees that are clean and whose work has landed",
    examples: ["fmg worktree prune --dry-run"],
    operation: pruneWorktrees,
    flags: { dry_run: ["--dry-run", "Only show what would go"] },
    render: ({ dry_run, removed, kept }) => [
      removed.map(({ path }) => `${dry_run ? "Would remove" : "Removed"} ${path}`),
      kept.map(({ path, why }) => paint("dim", `Kept ${path}: ${why}`)),
      removed.length === 0 && "Nothing to remove.",
    ],
  }),
  command({
    name: "worktree repair",
    summary: "Find the worktrees again after the repository was moved or copied",
    examples: ["fmg worktree repair"],
    operation: repairWorktrees,
    render: ({ from, repaired, lost }) => [
      from ? `The repository came here from ${from}.` : "The repository is where it was.",
      repaired.map((path) => `Repaired ${path}`),
      lost.map((path) =>
        paint("dim", `Left ${path}: it did not come along. If it moved elsewhere, run "git worktree repair FOLDER".`)
      ),
    ],
  }),
];
