import type { Repository } from "../../git/repository.ts";
import type { Shell } from "../shell/shell.ts";
import { UNKNOWN } from "../unknown_text.ts";
import { Arguments } from "./arguments.ts";
import { type Call, lines, type Programs } from "./program.ts";

/** The Git subcommands that move and delete refs. */
export const REF_COMMANDS: Programs = {
  "push": push,
  "fetch": ({ args, shell }) => {
    for (const refspec of new Arguments(args).operands.slice(1)) {
      const ref = refspec.split(":")[1];
      if (ref && refspec.startsWith("+")) shell.emit({ kind: "force-ref", ref, action: "move" });
    }
  },
  "branch": ({ args, shell }) => {
    const given = new Arguments(args, "-u --merged --no-merged --contains");
    if (given.has("--show-current")) return lines([currentBranch(shell)]);
    if (given.operands.length === 0 || given.has("-l -a -r --list --remotes")) return;
    for (const name of given.has("-d -D --delete") ? given.operands : []) {
      shell.emit({ kind: "force-ref", ref: `refs/heads/${name}`, action: "delete" });
    }
    const [newName, oldName] = given.operands.toReversed();
    if (given.has("-m -M --move") && (!oldName || oldName === currentBranch(shell))) switchBranch(shell, newName!);
    shell.change("git branch");
  },
  "update-ref": ({ args, input, shell }) => {
    const given = new Arguments(args, "-m");
    const updates = given.has("--stdin")
      ? input.split("\n").map((line) => line.split(" "))
      : [[given.has("-d") ? "delete" : "update", given.operands[0]]];
    for (const [verb, ref] of updates) {
      if (ref) shell.emit({ kind: "force-ref", ref, action: verb === "delete" ? "delete" : "move" });
    }
  },
  "symbolic-ref": ({ args, shell }) => args.join(" ") === "--short HEAD" ? lines([currentBranch(shell)]) : undefined,
  "for-each-ref": ({ args }) => {
    const given = new Arguments(args, "--format --sort --merged"), format = given.value("--format") ?? "%(refname)";
    if (!format.includes("%(refname)")) return;
    return lines(given.operands.map((prefix) => format.split("%(refname)").join(`${prefix}/${UNKNOWN}`)));
  },
};

/** The repository that a shell is in, if that is known. */
export function repositoryOf(shell: Shell): Repository | undefined {
  const folder = shell.fullPath(".");
  return folder.startsWith("/") ? shell.trace.surroundings.disk.repositoryAt(folder) : undefined;
}

/** The branch that is checked out by the time a command runs; unknown text if there is none. */
export function currentBranch(shell: Shell): string {
  const repository = repositoryOf(shell), { branches, reftables, surroundings } = shell.trace;
  if (!repository) return UNKNOWN;
  const { gitDir } = repository;
  const branch = branches.get(gitDir) ??
    /^ref: refs\/heads\/(.+)/.exec(surroundings.disk.read(`${gitDir}/HEAD`) ?? "")?.[1];
  // That is all that the file says where refs are kept in a reftable.
  if (branch === ".invalid") reftables.set(gitDir, repository);
  return branch ?? UNKNOWN;
}

/** Notes that later commands find this branch checked out. */
export function switchBranch(shell: Shell, branch: string): void {
  const gitDir = repositoryOf(shell)?.gitDir;
  if (gitDir) shell.trace.branches.set(gitDir, branch);
}

function push({ args, shell }: Call): void {
  const given = new Arguments(args, "-o --push-option --repo --receive-pack --exec");
  if (given.has("-n --dry-run")) return;
  const forces = given.has("-f --force --force-with-lease --mirror");
  const named = given.operands.slice(1), implied = given.has("--tags") ? [] : ["HEAD"];
  const refspecs = given.has("--all --branches --mirror") ? ["refs/heads/*"] : named.length > 0 ? named : implied;
  for (const refspec of refspecs) {
    const [source, destination] = refspec.replace(/^\+/, "").split(":"), name = destination || source || "*";
    const deletes = given.has("-d --delete") || !source && !!destination || given.has("--prune") && name.includes("*");
    if (!deletes && !forces && !refspec.startsWith("+")) continue;
    const branch = name === "HEAD" || name === "@" ? currentBranch(shell) : name;
    const ref = branch.startsWith("refs/") ? branch : `refs/heads/${branch.replace(/^heads\//, "")}`;
    shell.emit({ kind: "force-ref", ref, action: deletes ? "delete" : "force-push" });
  }
}
