import { basename, dirname, join, resolve } from "node:path";
import type { Disk } from "../disk.ts";
import { covers, hasWildcard, isWhole, isWithin, locate, type Target } from "../paths.ts";
import type { Surroundings } from "../surroundings.ts";
import { ANY_UNKNOWN, quoted, UNSET } from "../unknown_text.ts";
import { type FileEffect, filesOf, pathOf, type RuleCheck, targetOf, tempFolderOf } from "./rule_check.ts";

/** The parts of a Git folder without which history is lost. */
const HISTORY = ["objects", "refs/heads", "HEAD", "packed-refs", "reftable", "worktrees", "logs"];

/** Those of them that need every file they hold. */
const STORES = ["objects", "reftable"];

/** How far a scratch folder is searched for a repository. */
const SEARCH_DEPTH = 3, SEARCH_WIDTH = 200;

/** Denies deleting the whole checkout, its history, or another worktree that lies inside it. */
export const deleteRepository: RuleCheck = (effect, surroundings) => {
  const { repository, disk } = surroundings;
  if (effect.kind !== "delete" || !repository) return;
  const { root, commonDir } = repository, target = targetOf(effect, surroundings);
  if (!target) return;
  const denial = (what: string, alternative: string) => (
    { rule: "delete-repository" as const, reason: `Deleting ${quoted(pathOf(target))} removes ${what}.`, alternative }
  );
  if (effect.recursive && target.base === root && isWhole(target)) {
    return denial(
      "the whole checkout",
      'Name the files and folders that should go. After a "cd", use "&&", so that a failure stops the rest.',
    );
  }
  if (!isWithin(target.base, root) && !isWithin(target.base, commonDir)) return;
  const history = [join(root, ".git"), ...HISTORY.map((part) => join(commonDir, part))];
  const isStored = STORES.some((store) => isWithin(target.base, join(commonDir, store))) &&
    !/\.lock$|tmp_/.test(effect.path);
  if (isStored || history.some((path) => covers(target, path)) && (effect.recursive || target.base !== root)) {
    return denial("the repository's history", 'Use a Git command for it, such as "git gc" or "git branch -d".');
  }
  const worktrees = effect.recursive ? disk.list(join(commonDir, "worktrees")) : [];
  for (const name of worktrees) {
    const link = disk.read(join(commonDir, "worktrees", name, "gitdir"))?.trim();
    if (!link || !disk.kind(link) || !covers(target, dirname(link))) continue;
    return denial("another worktree", '"git worktree remove" does that, and refuses if work would be lost.');
  }
};

/** Denies deleting folders, or files by pattern, anywhere but in the project and in scratch folders. */
export const deleteOutside: RuleCheck = (effect, surroundings) => {
  if (effect.kind !== "delete") return;
  const target = targetOf(effect, surroundings);
  const isFolder = target?.rest.length === 0 && surroundings.disk.kind(target.base) === "folder";
  const isMany = effect.recursive || hasWildcard(effect.path) || ANY_UNKNOWN.test(basename(effect.path)) || isFolder;
  if (effect.moves ? !target || !covers(target, surroundings.home) : !isMany) return;
  if (target && !isExpendable(effect, target, surroundings)) {
    return {
      rule: "delete-outside",
      reason: `This deletes ${quoted(pathOf(target))}, which is neither in the repository nor a scratch folder.`,
      alternative: 'Delete only inside the repository, or a folder from "mktemp -d" that holds no repository. ' +
        "For anything else, ask the operator.",
    };
  }
  const ifEmpty = effect.path.includes(UNSET) && withEmptyVariables(effect, surroundings);
  if (!ifEmpty) return;
  return {
    rule: "delete-outside",
    reason: `A variable in this path is not set, so this would delete ${quoted(ifEmpty)}.`,
    alternative: 'Set the variable in the same command, or write it as "${NAME:?}", which stops if it is empty.',
  };
};

/** What would be deleted if the variables that nothing sets are empty, where that is a loss. */
function withEmptyVariables(effect: FileEffect, surroundings: Surroundings): string | undefined {
  const { disk, project } = surroundings, emptied = { ...effect, path: effect.path.replaceAll(UNSET, "") };
  const target = locate(emptied.path, disk, { followsLink: false });
  if (!target || filesOf(emptied, surroundings).every((path) => !disk.kind(path))) return;
  if (target.base === project && isWhole(target) || !isExpendable(emptied, target, surroundings)) return pathOf(target);
}

function isExpendable(effect: FileEffect, target: Target, surroundings: Surroundings): boolean {
  const { project, home, disk, repository } = surroundings;
  if (project && isWithin(target.base, project)) return true;
  const temp = tempFolderOf(target.base, surroundings);
  if (!temp || target.base === temp && isWhole(target)) return false;
  // Climbing out of the project with ".." is a slip even where it happens to end in a temp folder.
  const [start = "", ...climbs] = effect.path.split(/\/\.\.(?=\/|$)/);
  if (climbs.length > 0 && !tempFolderOf(disk.realPath(resolve(start || "/")), surroundings)) return false;
  if (repository && disk.repositoryAt(target.base)?.commonDir === repository.commonDir) return false;
  return !filesOf(effect, surroundings).some((path) => isWithin(home, path) || holdsRepository(path, disk));
}

function holdsRepository(folder: string, disk: Disk): boolean {
  let level = [folder];
  for (let depth = 0; depth < SEARCH_DEPTH; depth++) {
    const entries = level.slice(0, SEARCH_WIDTH).flatMap((path) => disk.list(path).map((name) => `${path}/${name}`));
    if (entries.some((path) => path.endsWith("/.git"))) return true;
    level = entries;
  }
  return false;
}
