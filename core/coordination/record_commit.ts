import { FmgError } from "../fmg_error.ts";
import { findCommit, requireCommit } from "../git/commits.ts";
import { type Integration, proveIntegration } from "../git/integration.ts";
import { requireRepository } from "../git/repository.ts";
import { shortId } from "../ledger/ids.ts";
import { acceptedRef } from "./accepted_refs.ts";
import { type ChangeSet, changesets, saveWithIntent } from "./changesets.ts";
import { intents, requireStatus } from "./intents.ts";
import { closeWork } from "./lifecycle.ts";
import { record, transact, type Transaction, type Workspace } from "./workspace.ts";

/** Records that accepted work has landed in `git_ref`, by merge, squash or rebase, once Git proves it. */
export async function recordCommit(
  workspace: Workspace,
  input: { changeset_id: string; git_ref: string },
): Promise<ChangeSet> {
  const { id, accepted_commit } = transact(workspace, (tx) => getRecordable(tx, input.changeset_id));
  const repository = requireRepository(workspace.cwd, "record a commit"), cannot = `Cannot record ${shortId(id)}`;
  const [pinned, commit] = await Promise.all([
    findCommit(repository, acceptedRef(id)),
    requireCommit(repository, input.git_ref),
  ]);
  if (pinned !== accepted_commit) {
    const repair = `git update-ref ${acceptedRef(id)} ${accepted_commit}`;
    throw new FmgError(
      "CHECK_FAILED",
      `${cannot}: its accepted ref was moved or deleted. Restore it with "${repair}".`,
    );
  }
  const integration = await proveIntegration(repository, accepted_commit!, commit);
  if (!integration) {
    const advice = `Merge ${acceptedRef(id)} into it first.`;
    throw new FmgError("TARGET_DIVERGED", `${cannot}: "${input.git_ref}" does not hold the accepted change. ${advice}`);
  }
  return transact(
    workspace,
    (tx) => markLanded(tx, { ...getRecordable(tx, id), noticed: undefined }, commit, integration),
  );
}

/** Closes a ChangeSet and its intent, whose work `commit` has been shown to hold. */
export function markLanded(tx: Transaction, changeset: ChangeSet, commit: string, integration: Integration): ChangeSet {
  const landing = { git_ref: commit, integration_commit: commit },
    provenance = { ...changeset.provenance, integration };
  const committed = saveWithIntent(tx, {
    ...changeset,
    ...landing,
    provenance,
    status: "COMMITTED",
    returned: undefined,
  });
  const intent = intents.get(tx.db, changeset.intent_id), { id, accepted_commit } = changeset;
  record(tx, "changeset.committed", id, intent.agent_id, { ...landing, accepted_commit, integration });
  if (changeset.status !== "COMMITTED") closeWork(tx, intent, "both sides have landed");
  return committed;
}

/** A script that merges and then records must not fail because fmg noticed the merge in between. */
function getRecordable(tx: Transaction, given: string): ChangeSet {
  const changeset = changesets.get(tx.db, given), intent = intents.get(tx.db, changeset.intent_id);
  for (const work of changeset.noticed ? [] : [changeset, intent]) {
    requireStatus(work, ["ACCEPTED"], "record the commit of");
  }
  tx.workspace.actor = intent.agent_id;
  return changeset;
}
