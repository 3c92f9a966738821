import type { Shell } from "../shell/shell.ts";
import { ALL_CHANGES, ANY_UNKNOWN, UNKNOWN } from "../unknown_text.ts";
import { Arguments } from "./arguments.ts";
import { repositoryOf, switchBranch } from "./git_refs.ts";
import type { Call, Programs } from "./program.ts";

const SET_ASIDE = 'Set the changes aside with "git stash push -u", or undo single files with "git restore FILE".';

/** The Git subcommands that can drop work that no commit holds. */
export const WORKTREE_COMMANDS: Programs = {
  "reset": ({ args, shell }) => {
    if (!new Arguments(args).has("--hard")) return;
    const alternative = `${SET_ASIDE} "git reset --keep COMMIT" moves the branch and loses nothing.`;
    discards(shell, '"git reset --hard" drops every uncommitted change.', alternative);
  },
  "clean": ({ args, shell }) => {
    const given = new Arguments(args, "-e --exclude");
    if (!given.has("-f --force") || given.has("-n --dry-run")) return;
    const alternative = 'List them with "git clean -nd", then remove those that you made by name with rm.';
    discards(shell, 'A forced "git clean" deletes untracked files for good.', alternative);
  },
  "checkout": checkout,
  "switch": checkout,
  "restore": ({ args, shell }) => {
    const given = new Arguments(args, "-s --source");
    if (given.has("-S --staged") && !given.has("-W --worktree") || given.has("-p --patch")) return;
    if (namesEverything(shell, given.operands)) discards(shell, "This drops the uncommitted changes to every file.");
  },
  "rm": ({ args, shell }) => {
    const given = new Arguments(args);
    if (given.has("--cached -n --dry-run")) return;
    if (given.has("-f --force") && namesEverything(shell, given.operands)) {
      discards(shell, "This deletes every tracked file, with its uncommitted changes.");
    }
    for (const path of given.operands) shell.delete(path, false);
  },
  "read-tree": ({ args, shell }) => {
    if (args.includes("--reset") && args.includes("-u")) discards(shell, "This drops every uncommitted change.");
  },
  "stash": ({ args, shell }) => {
    if (args[0] !== "clear") return;
    const alternative = 'Find your own in "git stash list", and drop that one with "git stash drop".';
    discards(shell, '"git stash clear" drops the stashes of every worktree.', alternative);
  },
  "reflog": ({ args, shell }) => {
    if (args[0] !== "expire" || !args.some((arg) => /^--expire(-unreachable)?=(now|all|0)$/.test(arg))) return;
    if (new Arguments(args).has("-n --dry-run")) return;
    discards(shell, "Expiring the reflog removes the way back to lost commits.", 'Plain "git gc" tidies up safely.');
  },
  "worktree": ({ args, shell }) => {
    const given = new Arguments(args), [verb, path = ""] = given.operands;
    if (verb !== "remove" || !given.has("-f --force")) return;
    const isGone = !ANY_UNKNOWN.test(path) && !shell.trace.surroundings.disk.kind(shell.fullPath(`${path}/.git`));
    if (isGone) return;
    const alternative = "Commit or stash what it holds, then remove it without --force.";
    discards(shell, "Removing a worktree by force drops its uncommitted work.", alternative);
  },
};

function discards(shell: Shell, reason: string, alternative = SET_ASIDE): void {
  shell.hazard("discard-work", reason, alternative);
}

/** Whether the pathspecs take in the whole checkout. */
function namesEverything(shell: Shell, pathspecs: string[]): boolean {
  return pathspecs.includes(ALL_CHANGES) ||
    pathspecs.some((pathspec) =>
      /^:\/[.*]?$/.test(pathspec) || shell.fullPath(pathspec.replace(/(^|\/)\*$/, "$1.")) === repositoryOf(shell)?.root
    );
}

function checkout({ args, shell }: Call): void {
  const creating = "-b -B -c -C --create --force-create --orphan", given = new Arguments(args, creating);
  if (given.has("-p --patch --ours --theirs")) return;
  const namesFiles = given.afterDashes.length > 0 || given.operands.length > 1 && !given.has(creating);
  const forces = !namesFiles && given.has("-f --force --discard-changes");
  if (forces || namesEverything(shell, given.operands)) discards(shell, "This drops every uncommitted change.");
  const branch = given.value(creating) ?? given.operands[0];
  if (namesFiles || branch === undefined) return;
  if (branch === "-" || given.has("--detach")) return switchBranch(shell, UNKNOWN);
  // "git checkout FILE" leaves the branch as it is.
  if (given.has(creating) || shell.trace.surroundings.disk.kind(shell.fullPath(branch)) !== "file") {
    switchBranch(shell, given.has("-t --track") && !given.has(creating) ? branch.replace(/^[^/]+\//, "") : branch);
  }
}
