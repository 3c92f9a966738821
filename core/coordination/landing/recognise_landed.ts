import { findCommit } from "../../git/commits.ts";
import type { NamedCommit } from "../../git/default_branch.ts";
import { type Integration, proveIntegration } from "../../git/integration.ts";
import type { Repository } from "../../git/repository.ts";
import { findLandedWork } from "../../scan/landed_work.ts";
import { type ChangeSet, changesets, currentChangesets } from "../changesets.ts";
import { headedFor, intents, isLive } from "../intents.ts";
import { markLanded } from "../record_commit.ts";
import { transact, type Workspace } from "../workspace.ts";

/** The published work that reached the branch without the queue, by merge, squash or rebase. */
export async function findMergedOutside(
  workspace: Workspace,
  repository: Repository,
  target: NamedCommit,
  statuses: ChangeSet["status"][] = ["PROVISIONAL", "VALIDATED", "ACCEPTED"],
): Promise<ChangeSet[]> {
  const published = transact(workspace, (tx) => {
    const belongs = headedFor(tx, target.name);
    return currentChangesets(tx, statuses).filter(({ intent_id }) => belongs(intent_id))
      .map((changeset) => ({ changeset, collects: intents.get(tx.db, changeset.intent_id).collects }));
  });
  const finished: ChangeSet[] = [];
  for (const { changeset, collects } of published) {
    const { dirty } = changeset.provenance.git, branch = collects ?? changeset.provenance.git.branch;
    if (changeset.status === "ACCEPTED") finished.push(changeset);
    // Unaccepted work counts as finished only if it has a diff of its own and its branch has not gone on since.
    else if (!dirty && branch && branch !== target.name && changeset.files.length > 0) {
      const head = await findCommit(repository, `refs/heads/${branch}`) ??
        await findCommit(repository, changeset.git_ref!);
      if (head === changeset.git_ref) finished.push(changeset);
    }
  }
  const landed = await findLandedWork(repository, target.commit, finished.map(({ git_ref }) => git_ref!));
  return finished.filter(({ git_ref }) => landed.has(git_ref!));
}

/** Closes that work, and gives what it closed. */
export async function closeMergedOutside(
  workspace: Workspace,
  repository: Repository,
  target: NamedCommit,
  statuses?: ChangeSet["status"][],
): Promise<ChangeSet[]> {
  const closed: ChangeSet[] = [];
  for (const { id, git_ref } of await findMergedOutside(workspace, repository, target, statuses)) {
    // Where later commits have changed the same lines, only the branch's history holds the proof.
    const integration: Integration = await proveIntegration(repository, git_ref!, target.commit) ??
      { method: "history" };
    transact(workspace, (tx) => {
      const changeset = changesets.get(tx.db, id);
      if (
        changeset.status === "SUPERSEDED" || !isLive(intents.get(tx.db, changeset.intent_id))
      ) return;
      const mark = changeset.status === "ACCEPTED"
        ? { noticed: true as const }
        : { acceptance_reason: "It was merged without being accepted." };
      closed.push(markLanded(tx, { ...changeset, ...mark }, target.commit, integration));
    });
  }
  return closed;
}
