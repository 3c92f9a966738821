import { matchNames } from "../../conflicts/match_scopes.ts";
import { parsePathPattern } from "../../conflicts/path_pattern.ts";
import { type DeclaredScope, formatScope, isDestructive } from "../../conflicts/scope.ts";
import type { Repository } from "../../git/repository.ts";
import { gitRecords } from "../../git/run_git.ts";
import { findDefinitions, nearestNames, ownName } from "../../symbols/index/find_symbols.ts";
import { withSymbolIndex } from "../../symbols/index/symbol_index.ts";
import { fileNameOf, foldersAbove, joinPath } from "../../symbols/paths.ts";
import { type Problem, problemsIn } from "./problem.ts";
import type { TaskList } from "./task_rules.ts";

/** Compares the scopes of the tasks that are not `done` with the files of `commit` and the checkout's symbols. */
export async function againstCode(
  repository: Repository,
  commit: string | null,
  list: TaskList,
  done: Set<string>,
): Promise<Problem[]> {
  const files = commit
    ? await gitRecords(repository.root, ["ls-tree", "-rz", "--name-only", "--full-tree", commit])
    : [];
  const existing = new Set(files),
    folders = new Set(files.flatMap(foldersAbove)),
    { blocker, warning } = problemsIn(list);
  const all = list.tasks.flatMap(({ id, line, scopes }) => scopes.map((scope) => ({ id, line, scope })));
  const made = all.map(({ scope }) => scope).filter(({ operation }) => operation === "add");
  // A rename's scope has the old name, and the tasks after it may use the new one.
  const renaming = new Set(all.filter(({ scope }) => scope.operation === "rename").map(({ id }) => id));
  const unjudged = done.union(
    new Set(list.tasks.filter((it) => it.depends_on.some((id) => renaming.has(id))).map(({ id }) => id)),
  );
  const pending = all.filter(({ id }) => !unjudged.has(id));
  const problems = pending.flatMap(({ id, line, scope }) => {
    const path = joinPath(scope.key);
    if (scope.kind !== "file" || parsePathPattern(scope.key).isGlob || folders.has(path)) return [];
    if (scope.operation === "add") {
      return existing.has(path) && done.size === 0 ? warning(line, `${id} adds ${path}, which exists already.`) : [];
    }
    if (existing.has(path) || isMadeBy(made, scope)) return [];
    const namesake = files.find((file) => fileNameOf(file).toLowerCase() === fileNameOf(path).toLowerCase());
    const message = `${id} is to ${scope.operation} ${path}, which does not exist and which no task adds.`;
    return (isDestructive(scope.operation) ? blocker : warning)(
      line,
      message + (namesake ? ` Is it ${namesake}?` : ""),
    );
  });
  // Once tasks have landed, the feature's symbols are on its branch and not in this checkout.
  const symbols = pending.filter(({ scope }) =>
    done.size === 0 && scope.kind === "symbol" && scope.operation !== "add" && !isMadeBy(made, scope)
  );
  if (symbols.length === 0 || files.length === 0) return problems;
  // A task that builds on another may change what that one's new files define.
  const builds = new Set(list.tasks.filter(({ depends_on }) => depends_on.length > 0).map(({ id }) => id));
  const expected = symbols.filter(({ id, scope }) => !builds.has(id) || isDestructive(scope.operation));
  return problems.concat(
    await withSymbolIndex(
      repository,
      {},
      (index) =>
        index.paths().length === 0 ? [] : expected.filter(({ scope }) => findDefinitions(index, scope.key).length === 0)
          .map(({ id, line, scope }) => {
            const [nearest] = nearestNames(index, scope.key, 1), hint = nearest ? ` Is it ${nearest}?` : "";
            return warning(
              line,
              `${id} is to ${scope.operation} ${formatScope(scope)}, which the code does not define.${hint}`,
            );
          }),
    ),
  );
}

function isMadeBy(made: DeclaredScope[], scope: DeclaredScope): boolean {
  return made.some((other) => {
    if (other === scope || other.kind !== scope.kind) return false;
    if (scope.kind === "symbol") return ownName(other.key) === ownName(scope.key);
    return matchNames(other, scope) !== null && parsePathPattern(other.key).isGlob ||
      `${joinPath(scope.key)}/`.startsWith(`${joinPath(other.key)}/`);
  });
}
