import { shortId } from "../ledger/ids.ts";
import { withdrawAccepted } from "./accepted_refs.ts";
import { latestChangeset, saveWithIntent } from "./changesets.ts";
import { allDependents } from "./dependencies.ts";
import { type Intent, intents, statusesThrough } from "./intents.ts";
import { post } from "./messages.ts";
import { record, type Transaction } from "./workspace.ts";

/**
 * Takes back an accepted intent's acceptance because it was revised or discarded. Whatever was checked on top of it
 * must be validated, and if need be accepted, again.
 */
export function withdrawAcceptance(tx: Transaction, intent: Intent, cause: "revised" | "discarded"): void {
  const withdrawn = [latestChangeset(tx, intent.id)!];
  for (const id of allDependents(tx, intent.id, "changeset")) {
    const dependent = intents.get(tx.db, id), changeset = latestChangeset(tx, id);
    if (!changeset || !statusesThrough("ACCEPTED", "PROVISIONAL").includes(dependent.status)) continue;
    if (changeset.status === "ACCEPTED") withdrawn.push(changeset);
    saveWithIntent(tx, {
      ...changeset,
      status: "PROVISIONAL",
      accepted_commit: null,
      acceptance_verification: null,
      acceptance_reason: null,
      validation_round: (changeset.validation_round ?? 0) + 1,
    });
    const change = { from: dependent.status, to: "PROVISIONAL", validation_id: null, dependency_id: intent.id };
    record(tx, "validation.invalidated", id, dependent.agent_id, change);
    const text = `${shortId(intent.id)}, which your intent ${shortId(id)} builds on, was ${cause} after acceptance. ` +
      "Bring your work up to date and validate it again.";
    post(tx, { from: intent.agent_id, to: dependent.agent_id, text, changesetId: changeset.id });
  }
  withdrawAccepted(tx, withdrawn);
}
