import type { NamedCommit } from "../../git/default_branch.ts";
import type { Repository } from "../../git/repository.ts";
import { gitText } from "../../git/run_git.ts";
import { mapLimited } from "../../platform/map_limited.ts";
import { type ChangeSet, currentChangesets } from "../changesets.ts";
import { headedFor, intents, ownerOf } from "../intents.ts";
import { transact, type Transaction, type Workspace } from "../workspace.ts";
import type { Waiting } from "./plan_queue.ts";

/** An accepted ChangeSet in the queue. Its `id` is its intent's. */
export interface Candidate extends Waiting {
  changeset: ChangeSet;
  agent: string;
  commit: string;
  /** Its commits that the branch lacks. */
  history: Set<string>;
}

/**
 * The declared dependencies that have yet to land. Another clone's work is not among them: it is waited for only while
 * the candidate holds commits of it that the branch lacks.
 */
export function awaitedBy({ db }: Transaction, { intent_id, dependencies }: ChangeSet): string[] {
  return [...intents.get(db, intent_id).depends_on, ...dependencies].filter((id) => {
    const dependency = intents.find(db, id);
    return dependency && !dependency.origin && dependency.status !== "COMMITTED";
  });
}

/** The branch's accepted work, each with what it comes after: its declared dependencies, and other work that its commits hold. */
export async function readQueue(
  workspace: Workspace,
  repository: Repository,
  target: NamedCommit,
): Promise<Candidate[]> {
  const { accepted, returned } = transact(workspace, (tx) => ({
    accepted: currentChangesets(tx, ["ACCEPTED"]).map((changeset) => {
      const intent = intents.get(tx.db, changeset.intent_id);
      const after = awaitedBy(tx, changeset);
      return { id: intent.id, after, changeset, agent: ownerOf(tx, intent).name, commit: changeset.accepted_commit! };
    }),
    returned: currentChangesets(tx, ["PROVISIONAL", "VALIDATED"]).filter(({ returned }) => returned),
  }));
  const queued = transact(workspace, (tx) => {
    const belongs = headedFor(tx, target.name);
    return accepted.filter(({ id }) => belongs(id));
  });
  const others = [...accepted, ...returned.map(({ intent_id, git_ref }) => ({ id: intent_id, commit: git_ref! }))];
  return await mapLimited(queued, 8, async (candidate) => {
    const history = new Set(
      (await gitText(repository.root, ["rev-list", candidate.commit, `^${target.commit}`, "--"])).split("\n"),
    );
    const stackedOn = others.filter(({ commit }) => commit !== candidate.commit && history.has(commit)).map(({ id }) =>
      id
    );
    return { ...candidate, history, after: [...new Set([...candidate.after, ...stackedOn])] };
  });
}
