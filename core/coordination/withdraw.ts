import { shortId } from "../ledger/ids.ts";
import { withdrawAccepted } from "./accepted_refs.ts";
import { type ChangeSet, latestChangeset, type Return, saveWithIntent } from "./changesets.ts";
import { allDependents } from "./dependencies.ts";
import { type Intent, intents, statusesThrough } from "./intents.ts";
import { requireNotLanding } from "./landing/journal.ts";
import { post } from "./messages.ts";
import { record, type Transaction } from "./workspace.ts";

const OUTPUT_LENGTH = 4000;

/**
 * Takes back an intent's acceptance, if it ever had one, because it is being revised or discarded. Whatever was checked
 * on top of it must be validated, and if need be accepted, again.
 */
export function withdrawAcceptance(tx: Transaction, intent: Intent, cause: "revised" | "discarded"): void {
  const own = latestChangeset(tx, intent.id);
  if (own?.status !== "ACCEPTED" && !own?.returned) return;
  const affected = own.origin ? [] : [own];
  for (const id of allDependents(tx, intent.id, "changeset")) {
    const dependent = intents.get(tx.db, id), changeset = latestChangeset(tx, id);
    if (!changeset || dependent.origin || !statusesThrough("ACCEPTED", "PROVISIONAL").includes(dependent.status)) {
      continue;
    }
    affected.push(changeset);
    reopen(tx, changeset);
    const change = { from: dependent.status, to: "PROVISIONAL", validation_id: null, dependency_id: intent.id };
    record(tx, "validation.invalidated", id, dependent.agent_id, change);
    const text = `${shortId(intent.id)}, which your intent ${shortId(id)} builds on, was ${cause} after acceptance. ` +
      "Bring your work up to date and validate it again.";
    post(tx, { from: intent.agent_id, to: dependent.agent_id, text, changesetId: changeset.id });
  }
  const withdrawn = affected.filter(({ status }) => status === "ACCEPTED");
  for (const { id } of withdrawn) requireNotLanding(tx, id);
  if (withdrawn.length > 0) withdrawAccepted(tx, withdrawn);
}

/** Sends accepted work that cannot land back to its owner. What builds on it stays accepted, and waits. */
export function returnToOwner(tx: Transaction, changeset: ChangeSet, cause: Return): void {
  const { agent_id } = intents.get(tx.db, changeset.intent_id), { reason, message, files, check } = cause;
  reopen(tx, { ...changeset, returned: cause });
  record(tx, "changeset.returned", changeset.id, agent_id, { reason, message, files });
  const output = check ? `\n${`${check.stdout}${check.stderr}`.trim().slice(-OUTPUT_LENGTH)}` : "";
  post(tx, {
    from: null,
    to: agent_id,
    text: `${shortId(changeset.id)} could not land. ${message}${output}`,
    changesetId: changeset.id,
  });
  withdrawAccepted(tx, [changeset]);
}

function reopen(tx: Transaction, changeset: ChangeSet): void {
  saveWithIntent(tx, {
    ...changeset,
    status: "PROVISIONAL",
    accepted_commit: null,
    acceptance_verification: null,
    acceptance_reason: null,
    validation_round: (changeset.validation_round ?? 0) + 1,
  });
}
