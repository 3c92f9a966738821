import { dirname, join, resolve } from "node:path";
import { requireRepository } from "../../git/repository.ts";
import { bindTo } from "../../ledger/ledger.ts";
import { changeFeature, features } from "../../pipeline/features.ts";
import { readTextFile, replaceFile } from "../../platform/files.ts";
import { fs } from "../../platform/fs.ts";
import { agents } from "../agents.ts";
import { record, transact, type Workspace } from "../workspace.ts";
import { Relocation } from "./relocation.ts";

/** What a repair did. */
export interface Repair {
  /** Where the common Git folder was; null if it has not moved. */
  from: string | null;
  repaired: string[];
  /** The worktrees that are nowhere to be found, or that stay the original's. */
  lost: string[];
}

/** Brings worktrees, agents and features up to date with the repository's place. Cut short, it can be run again. */
export function repairWorktrees(workspace: Workspace): Repair {
  const { commonDir } = requireRepository(workspace.cwd, "repair the worktrees"), relocation = Relocation.of(workspace);
  if (!relocation) return { from: null, repaired: [], lost: [] };
  for (const [before, now] of relocation.isCopy ? [] : relocation.caches) moveInto(before, now);
  const folder = join(commonDir, "worktrees"), repair: Repair = { from: relocation.from, repaired: [], lost: [] };
  for (const name of fs.existsSync(folder) ? fs.readdirSync(folder) : []) relink(relocation, name, repair);

  const own = new Set([dirname(commonDir), ...repair.repaired]);
  const placeOf = (path: string) => [path, relocation.follow(path)].find((place) => own.has(place));
  for (const feature of transact(workspace, ({ db }) => features.select(db, "WHERE body -> 'worktrees' NOTNULL"))) {
    changeFeature(workspace, feature, ({ worktrees = {} }) => ({
      worktrees: Object.fromEntries(
        Object.entries(worktrees).flatMap(([task, path]) => placeOf(path) ? [[task, placeOf(path)!]] : []),
      ),
    }));
  }
  transact(workspace, (tx) => {
    for (const agent of agents.select(tx.db, "WHERE body ->> 'worktree' NOTNULL")) {
      const worktree = placeOf(agent.worktree!);
      if (!worktree || worktree === agent.worktree) continue;
      record(tx, "agent.moved", agent.id, agent.id, agents.update(tx.db, { ...agent, worktree }));
    }
    bindTo(tx.db, commonDir);
  });
  return repair;
}

function moveInto(before: string, now: string): void {
  if (!fs.existsSync(before)) return;
  fs.mkdirSync(now, { recursive: true, mode: 0o700 });
  for (const name of fs.readdirSync(before)) {
    if (!fs.existsSync(join(now, name))) fs.renameSync(join(before, name), join(now, name));
  }
  if (fs.readdirSync(before).length === 0) fs.rmdirSync(before);
}

/** Writes the two files that join a worktree to its repository. In a copy, Git's own repair would take the original's. */
function relink(relocation: Relocation, name: string, repair: Repair): void {
  const { repository, from, isCopy } = relocation, gitDir = join(repository.commonDir, "worktrees", name);
  const recorded = readTextFile(join(gitDir, "gitdir"))?.trimEnd();
  if (!recorded) return;
  const known = dirname(resolve(gitDir, recorded));
  const path = [relocation.follow(known), known].find((place) => {
    const link = linkOf(place);
    return link === gitDir || link === join(from, "worktrees", name) && !(isCopy && place === known);
  });
  if (!path) return void repair.lost.push(known);
  replaceFile(join(path, ".git"), `gitdir: ${gitDir}\n`, 0o644);
  replaceFile(join(gitDir, "gitdir"), `${join(path, ".git")}\n`, 0o644);
  repair.repaired.push(path);
}

function linkOf(worktree: string): string | undefined {
  const dotGit = join(worktree, ".git");
  if (!fs.statSync(dotGit, { throwIfNoEntry: false })?.isFile()) return undefined;
  return resolve(worktree, readTextFile(dotGit)!.replace(/^gitdir: /, "").trimEnd());
}
