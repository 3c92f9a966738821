import type { Shell } from "../shell/shell.ts";
import { ALL_CHANGES, ANY_UNKNOWN, UNKNOWN } from "../unknown_text.ts";
import { Arguments } from "./arguments.ts";
import { repositoryOf, switchBranch } from "./git_refs.ts";
import { type Call, lines, type Programs } from "./program.ts";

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
    takeFrom(shell, given.value("-s --source"), given.operands);
  },
  "apply": ({ args, input, shell }) => {
    const given = new Arguments(args);
    if (!given.has("-R --reverse") || given.has("--cached --check --stat") || !input.startsWith(ALL_CHANGES)) return;
    const isSaved = [...shell.trace.files.values()].includes(input);
    if (!isSaved) discards(shell, "Applying the whole diff in reverse drops every uncommitted change.");
  },
  "mv": ({ args, shell }) => {
    const given = new Arguments(args);
    if (!given.has("-n --dry-run")) shell.run(["mv", "--", ...given.operands]);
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
  "checkout-index": ({ args, shell }) => {
    const given = new Arguments(args);
    if (given.has("-a --all") && given.has("-f --force") && !given.has("--prefix")) {
      discards(shell, "This drops the unstaged changes to every file.");
    }
  },
  "stash": ({ args, shell }) => {
    if (args.join(" ") === "list") return lines([ALL_CHANGES]);
    const [verb, entry = "0"] = new Arguments(args).operands;
    if (verb === "clear" || verb === "drop" && entry === ALL_CHANGES) {
      const alternative = 'Find your own in "git stash list", and drop that one with "git stash drop".';
      discards(shell, "This drops the stashes of every worktree.", alternative);
    } else if (verb === "drop" && /^(0|stash@\{0\})$/.test(entry) && hasJustStashed(shell)) {
      discards(shell, "Stashing everything and dropping the stash loses every uncommitted change.", "Keep the stash.");
    }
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

/** Whether the last "git stash" on this line, other than a listing, set every change aside. */
function hasJustStashed(shell: Shell): boolean {
  const runs = shell.trace.effects.flatMap((effect) => effect.kind === "run" ? [effect.argv] : []);
  const last = runs.findLast(([name, verb, action]) => name === "git" && verb === "stash" && action !== "list");
  const given = new Arguments(last?.slice(2) ?? [], "-m --message"), [action = "push", ...paths] = given.operands;
  return !!last && !given.has("-p --patch") && (action === "save" || action === "push" && paths.length === 0);
}

/** Whether the pathspecs take in the whole checkout. */
function namesEverything(shell: Shell, pathspecs: string[]): boolean {
  return pathspecs.includes(ALL_CHANGES) ||
    pathspecs.some((pathspec) =>
      /^:\/[.*]?$/.test(pathspec) ||
      shell.fullPath(pathspec.replace(/(^|\/)(\*\*\/)?\*+$/, "$1.")) === repositoryOf(shell)?.root
    );
}

/** Files that are taken from another commit are written. Going back to HEAD's only undoes a change. */
function takeFrom(shell: Shell, commit: string | undefined, paths: string[]): void {
  if (commit !== undefined && commit !== "HEAD") { for (const path of paths) shell.write(path); }
}

function checkout({ args, shell }: Call): void {
  const creating = "-b -B -c -C --create --force-create --orphan", given = new Arguments(args, creating);
  if (given.has("-p --patch --ours --theirs")) return;
  const namesFiles = given.afterDashes.length > 0 || given.operands.length > 1 && !given.has(creating);
  const forces = !namesFiles && given.has("-f --force --discard-changes");
  if (forces || namesEverything(shell, given.operands)) discards(shell, "This drops every uncommitted change.");
  const branch = given.value(creating) ?? given.operands[0];
  const isFile = (path: string) => shell.trace.surroundings.disk.kind(shell.fullPath(path)) === "file";
  const namesCommit = given.afterDashes.length > 0
    ? given.operands.length > given.afterDashes.length
    : !isFile(branch ?? "");
  if (namesFiles && namesCommit) takeFrom(shell, branch, given.operands.slice(1));
  if (namesFiles || branch === undefined) return;
  if (branch === "-" || given.has("--detach")) return switchBranch(shell, UNKNOWN);
  // "git checkout FILE" leaves the branch as it is.
  if (given.has(creating) || !isFile(branch)) {
    switchBranch(shell, given.has("-t --track") && !given.has(creating) ? branch.replace(/^[^/]+\//, "") : branch);
  }
}
