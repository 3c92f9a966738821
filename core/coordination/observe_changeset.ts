import type { ObservedScope } from "../conflicts/drift.ts";
import { isDestructive } from "../conflicts/scope.ts";
import { FmgError } from "../fmg_error.ts";
import { findDefaultBranch } from "../git/default_branch.ts";
import type { Repository } from "../git/repository.ts";
import { gitText } from "../git/run_git.ts";
import { type ObservedWork, observeWork } from "../scan/observe_work.ts";
import type { SymbolChange } from "../symbols/symbol_changes.ts";
import { type GitProvenance, publishedWork } from "./changesets.ts";

const MOST_OBSERVED = 500, MOST_PARENTS = 4;

/** What a ChangeSet's diff holds. */
export interface Observation {
  files: string[];
  symbols: string[];
  /** What it did to things that existed, the destructive changes first. */
  scopes: ObservedScope[];
  /** Some of it could not be read, or is left out. */
  truncated: boolean;
}

/** What tells an intent's own work apart from what it builds on. */
export interface Surroundings {
  /** The branch that work lands on, if one is configured. */
  target: string | undefined;
  /** The commit that the agent's worktree was at when it registered. */
  startedAt: string | null;
  /** The commits of other intents' unlanded ChangeSets. */
  published: string[];
}

/** Reads the changes of a ChangeSet since it forked, uncommitted ones too, less the published work that it is stacked on. */
export async function observeChangeset(
  worktree: Repository,
  git: GitProvenance,
  around: Surroundings,
): Promise<Observation> {
  const unread = { files: git.changed_files, symbols: [], scopes: [], truncated: true };
  if (!git.candidate) return unread;
  const work = { name: "work", ...publishedWork(git) };
  try {
    const base = await baseOf(worktree, git, around);
    const parents = git.base_resolution === "caller_supplied"
      ? []
      : await stackParents(worktree, git, base, around.published);
    const [whole, ...above] = await Promise.all(
      [base, ...parents].map((target) => observeWork(worktree, work, target)),
    );
    return summarise(above.reduce(commonChanges, whole!));
  } catch (error) {
    // Unrelated or cut-off history has no diff to give, and none is made up.
    if (error instanceof FmgError && error.code === "GIT_ERROR") return unread;
    throw error;
  }
}

async function baseOf(worktree: Repository, git: GitProvenance, { target, startedAt }: Surroundings): Promise<string> {
  if (git.base_resolution === "caller_supplied") return git.base_ref!;
  const branch = target ? { name: target, commit: target } : await findDefaultBranch(worktree);
  if (branch && branch.name !== git.branch) return branch.commit;
  // On the landing branch itself nothing marks where the work began, except that the last commit is new to the agent.
  return git.candidate === startedAt ? git.candidate! : git.base_ref ?? git.candidate!;
}

/** The nearest published commits in the candidate's own history. */
async function stackParents(
  { root }: Repository,
  git: GitProvenance,
  base: string,
  published: string[],
): Promise<string[]> {
  if (published.length === 0) return [];
  const history = (await gitText(root, ["rev-list", "--topo-order", git.candidate!, `^${base}`, "--"])).split("\n");
  const known = new Set(published);
  return history.filter((commit) => known.has(commit) && (commit !== git.candidate || git.dirty)).slice(0, MOST_PARENTS)
    .reverse();
}

/** Own work differs both from the target and from each parent. The nearer parent says how. */
function commonChanges(outer: ObservedWork, nearer: ObservedWork): ObservedWork {
  const paths = new Set(outer.files.map(({ path }) => path));
  const symbols = new Set(outer.symbols.map(({ file, name }) => `${file} ${name}`));
  return {
    files: nearer.files.filter(({ path }) => paths.has(path)),
    symbols: nearer.symbols.filter(({ file, name }) => symbols.has(`${file} ${name}`)),
    gaps: nearer.gaps,
  };
}

function summarise({ files, symbols, gaps }: ObservedWork): Observation {
  const scopes: ObservedScope[] = [
    ...symbols.map((change): ObservedScope => {
      const { name, file } = change;
      return { kind: "symbol", key: name, resolved: { name, file }, operation: operationOf(change), observed: true };
    }),
    ...files.map(({ path, operation }): ObservedScope => ({ kind: "file", key: path, operation, observed: true })),
  ].filter(({ operation }) => operation !== "add");
  scopes.sort((one, other) => Number(isDestructive(other.operation)) - Number(isDestructive(one.operation)));
  return {
    files: files.map(({ path }) => path).sort(),
    symbols: [...new Set(symbols.flatMap(({ name, to }) => to ? [name, to.name] : [name]))],
    scopes: scopes.slice(0, MOST_OBSERVED),
    truncated: scopes.length > MOST_OBSERVED || gaps.some(({ reason }) => reason !== "unsupported language"),
  };
}

/** A symbol that only moved keeps its name. Whether that breaks anyone is for the scan to prove. */
function operationOf({ operation, name, to }: SymbolChange): ObservedScope["operation"] {
  return operation === "rename" && to?.name === name ? "modify" : operation;
}
