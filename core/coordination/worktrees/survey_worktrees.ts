import { join } from "node:path";
import type { NamedCommit } from "../../git/default_branch.ts";
import { listWorktrees, type Worktree } from "../../git/list_worktrees.ts";
import { findRepository, type Repository } from "../../git/repository.ts";
import { gitText } from "../../git/run_git.ts";
import { uncommittedPaths } from "../../git/uncommitted_paths.ts";
import { fs } from "../../platform/fs.ts";
import { mapLimited } from "../../platform/map_limited.ts";
import { findLandedWork } from "../../scan/landed_work.ts";
import { agents } from "../agents.ts";
import { latestChangeset } from "../changesets.ts";
import { openConflictsOf } from "../conflicts.ts";
import { type Intent, intents, LIVE_STATUSES, ownerOf } from "../intents.ts";
import { transact, type Transaction, type Workspace } from "../workspace.ts";
import { requireNotStranded } from "./relocation.ts";

/** A worktree, who works in it, and how it stands to the landing branch. */
export interface WorktreeSurvey extends Worktree {
  is_main: boolean;
  /** Its folder is gone. */
  missing: boolean;
  uncommitted: string[];
  ahead: number;
  behind: number;
  /** It has had commits of its own, and the branch holds all of their work. */
  landed: boolean;
  owner: { id: string; name: string } | null;
  /** Its live intents. */
  intents: (Pick<Intent, "id" | "summary" | "status"> & { conflicts: { id: string; severity: string }[] })[];
}

/** Looks at every worktree, the main one first. */
export async function surveyWorktrees(
  workspace: Workspace,
  repository: Repository,
  target: NamedCommit | null,
): Promise<WorktreeSurvey[]> {
  const worktrees = await listWorktrees(repository), heads = worktrees.flatMap(({ head }) => head ?? []);
  const landed = target ? await findLandedWork(repository, target.commit, heads) : new Set();
  const people = transact(workspace, (tx) => peopleByWorktree(tx, worktrees));
  const delivered = transact(
    workspace,
    ({ db }) =>
      new Set(
        db.column<string>(
          "SELECT (body ->> '$.provenance.git.worktree') || ' ' || (body ->> '$.provenance.git.head') FROM changesets WHERE status = 'COMMITTED'",
        ),
      ),
  );
  return await mapLimited([...worktrees.entries()], 6, async ([index, worktree]) => {
    const { path, head } = worktree, checkout = fs.existsSync(join(path, ".git")) ? findRepository(path) : null;
    if (!checkout) requireNotStranded(workspace, path);
    const [changes, counts] = await Promise.all([
      checkout && uncommittedPaths(path),
      head && target
        ? gitText(repository.root, ["rev-list", "--left-right", "--count", `${head}...${target.commit}`, "--"])
        : "0 0",
    ]);
    const [ahead, behind] = counts.split(/\s/).map(Number) as [number, number];
    return {
      ...worktree,
      is_main: checkout?.gitDir === repository.commonDir,
      missing: !checkout,
      uncommitted: changes ? [...changes.tracked, ...changes.untracked] : [],
      ahead,
      behind,
      landed: worktree.branch !== target?.name && landed.has(head) &&
        (ahead > 0 || delivered.has(`${path} ${head}`) || !!checkout && hasCommitted(checkout)),
      ...people[index]!,
    };
  });
}

/** A worktree that was only just made has nothing to land either, but someone is about to use it. Reflogs can be off. */
function hasCommitted({ gitDir }: Repository): boolean {
  const log = join(gitDir, "logs/HEAD");
  return fs.existsSync(log) && /\t(commit|cherry-pick|revert|am)\b/.test(fs.readFileSync(log, "utf8"));
}

function peopleByWorktree(tx: Transaction, worktrees: Worktree[]): Pick<WorktreeSurvey, "owner" | "intents">[] {
  const live = intents.select(
    tx.db,
    "WHERE status IN (SELECT value FROM json_each(?)) ORDER BY seq",
    JSON.stringify(LIVE_STATUSES),
  );
  const byPlace = Map.groupBy(
    live,
    (intent) => {
      const published = latestChangeset(tx, intent.id)?.provenance.git.worktree;
      return worktrees.some(({ path }) => path === published) ? published : ownerOf(tx, intent).worktree;
    },
  );
  const newest = new Map(
    agents.select(tx.db, "ORDER BY body ->> 'last_seen_at'").map((agent) => [agent.worktree, agent]),
  );
  return worktrees.map(({ path }) => {
    const here = byPlace.get(path) ?? [], owner = here.length > 0 ? ownerOf(tx, here.at(-1)!) : newest.get(path);
    return {
      owner: owner ? { id: owner.id, name: owner.name } : null,
      intents: here.map(({ id, summary, status }) => (
        { id, summary, status, conflicts: openConflictsOf(tx, id).map(({ id, severity }) => ({ id, severity })) }
      )),
    };
  });
}
