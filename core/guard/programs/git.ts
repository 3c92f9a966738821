import { dirname } from "node:path";
import { ALL_CHANGES, ANY_UNKNOWN, UNKNOWN } from "../unknown_text.ts";
import { Arguments } from "./arguments.ts";
import { currentBranch, REF_COMMANDS, repositoryOf } from "./git_refs.ts";
import { WORKTREE_COMMANDS } from "./git_worktree.ts";
import { type Call, lines, type Programs } from "./program.ts";

/** The subcommands that change the checkout, the index or history. */
const CHANGES =
  /^(add|am|apply|checkout|cherry-pick|clean|commit|merge|mv|pull|push|rebase|reset|restore|revert|rm|switch) /;
const CHANGES_BY_VERB = /^(update-ref |tag ([^-]|-[adfsm]$)|stash (?!list|show)|worktree (add|remove|move|prune))/;

const LOG_FLAGS = "-S -G -n -L -e --grep --author --since --until --format --pretty";

const OTHER_COMMANDS: Programs = {
  "rev-parse": ({ args, shell }) => {
    const repository = repositoryOf(shell);
    if (args.includes("--show-toplevel")) return lines([repository?.root ?? UNKNOWN]);
    if (args.includes("--git-common-dir")) return lines([repository?.commonDir ?? UNKNOWN]);
    if (args.includes("--git-dir") || args.includes("--absolute-git-dir")) {
      return lines([repository?.gitDir ?? UNKNOWN]);
    }
    if (args[0] === "--git-path") return lines([`${repository?.gitDir ?? UNKNOWN}/${args[1]}`]);
    if (args.join(" ") === "--abbrev-ref HEAD") return lines([currentBranch(shell)]);
  },
  "show": showFiles,
  "diff": (call) => {
    const given = new Arguments(call.args, LOG_FLAGS);
    const isOfAll = given.operands.every((operand) => operand === "HEAD") && !given.has("--diff-filter -S -G");
    return isOfAll ? lines([ALL_CHANGES]) : showFiles(call);
  },
  "ls-files": ({ args }) => {
    const given = new Arguments(args), isOfAll = given.operands.every((operand) => operand === ".");
    if (isOfAll && given.has("-m -o --modified --others") && !given.has("-i --ignored")) return lines([ALL_CHANGES]);
  },
  "status": ({ args }) => {
    const given = new Arguments(args);
    if (given.operands.length === 0 && given.has("-s --short --porcelain")) return lines([ALL_CHANGES]);
  },
  "blame": showFiles,
  "cat-file": showFiles,
  "log": (call) => new Arguments(call.args, LOG_FLAGS).has("-p -u --patch") ? showFiles(call) : undefined,
  "grep": ({ args, input, shell }) => shell.run(["grep", ...args], input),
  "add": ({ args, shell }) => {
    const given = new Arguments(args);
    if (!given.has("-n --dry-run")) { for (const path of withoutExclusions(given.operands)) shell.read(path, true); }
  },
  "submodule": ({ args, shell }) => {
    if (!args.includes("foreach")) return;
    const { operands } = new Arguments(args.slice(args.indexOf("foreach") + 1), "", { flagsFirst: true });
    shell.fork(`./${UNKNOWN}`).runScript(operands.join(" "));
  },
  "rebase": ({ args, shell }) => {
    for (const script of new Arguments(args, "-x --exec -X -s").values("-x --exec")) shell.fork().runScript(script);
  },
  "bisect": ({ args, shell }) => args[0] === "run" ? shell.fork().run(args.slice(1)) : undefined,
};

const COMMANDS = new Map(Object.entries({ ...REF_COMMANDS, ...WORKTREE_COMMANDS, ...OTHER_COMMANDS }));

/** Git. Its own options are read here, and each subcommand is described like a program. */
export const GIT: Programs = {
  git(call) {
    const given = new Arguments(call.args, "-C -c --git-dir --work-tree --namespace --config-env", {
      flagsFirst: true,
    });
    const [name = "", ...args] = given.operands, gitDir = given.value("--git-dir");
    const folders = [...given.values("-C"), ...gitDir?.endsWith("/.git") ? [dirname(gitDir)] : []];
    const shell = call.shell.fork();
    for (const folder of folders) shell.cwd = shell.path(folder);
    if (args[0] === "--help" || args[0] === "-h" || args.at(-1) === "--help" || given.has("--help")) return;

    const settings = given.values("-c");
    const alias = settings.find((setting) => setting.startsWith(`alias.${name}=`))?.replace(/^[^=]*=/, "");
    if (alias) return shell.runScript([alias.startsWith("!") ? alias.slice(1) : `git ${alias}`, ...args].join(" "));
    if (name === "clean" && settings.some((setting) => /^clean\.requireforce=/i.test(setting))) args.unshift("-f");

    const output = COMMANDS.get(name)?.({ ...call, name, args, shell });
    const line = `${name} ${args[0] ?? ""}`,
      isTrial = args.some((arg) => /^--(dry-run|check)$/.test(arg)) ||
        name === "apply" && args.some((arg) => /^--(stat|numstat|summary)$/.test(arg));
    if ((CHANGES.test(line) || CHANGES_BY_VERB.test(line)) && !isTrial) {
      shell.change(`git ${name}`);
    }
    return output;
  },
};

function withoutExclusions(pathspecs: string[]): string[] {
  return pathspecs.filter((pathspec) => !/^:([!^]|\(.*exclude)/.test(pathspec));
}

/** Reads the files that are named alone or as "REVISION:PATH", unless only their names would be shown. */
function showFiles({ args, shell }: Call): void {
  const given = new Arguments(args, LOG_FLAGS);
  if (given.has("--stat --numstat --name-only --name-status --quiet") || args.includes("-e")) return;
  for (const operand of withoutExclusions(given.operands)) {
    if (!ANY_UNKNOWN.test(operand.at(-1) ?? "")) shell.read(operand.slice(operand.indexOf(":") + 1), true);
  }
}
