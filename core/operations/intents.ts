import * as v from "valibot";
import { declareAgainstCode } from "../coordination/against_code.ts";
import { ACTIONS, assessments, recordAssessment as record, VERDICTS } from "../coordination/assessments.ts";
import { summariseOpenConflicts } from "../coordination/conflicts.ts";
import { intents, ownerOf } from "../coordination/intents.ts";
import { amendIntent as amend, publishIntent as publish } from "../coordination/publish_intent.ts";

import { transact } from "../coordination/workspace.ts";
import { jsonObject, text, word } from "../fields.ts";
import { FmgError } from "../fmg_error.ts";
import { withDecisions } from "../memory/recall.ts";
import { Declarations, Dependencies, Id, OwnWork } from "./inputs.ts";
import { defineOperation } from "./operation.ts";

/** Publishes an intent. */
export const publishIntent = defineOperation({
  name: "publish_intent",
  description: "Declare what you will change, before editing. Returns conflicts and related work.",
  access: "anyone",
  effect: "write",
  input: {
    agent_id: Id,
    task: text(),
    summary: text(),
    rationale: v.optional(text()),
    scopes: v.optional(Declarations),
    depends_on: v.optional(Dependencies),
    metadata: v.optional(jsonObject()),
  },
  run: (workspace, input) =>
    withDecisions(
      workspace,
      declareAgainstCode(workspace, input.scopes, () => transact(workspace, (tx) => publish(tx, input))),
    ),
});

/** Amends an intent. */
export const amendIntent = defineOperation({
  name: "amend_intent",
  description: "Replace your intent's scopes, depends_on or summary. Its conflicts are judged again.",
  access: "anyone",
  effect: "write",
  input: {
    ...OwnWork,
    scopes: v.optional(Declarations),
    depends_on: v.optional(Dependencies),
    summary: v.optional(text()),
  },
  run(workspace, input) {
    if (!input.scopes && !input.depends_on && !input.summary) {
      throw new FmgError("INVALID_INPUT", "Cannot amend: give new scopes, dependencies or a summary.");
    }
    const amending = declareAgainstCode(workspace, input.scopes, () => transact(workspace, (tx) => amend(tx, input)));
    return input.scopes ? withDecisions(workspace, amending) : amending;
  },
});

/** Reads one intent. */
export const getIntent = defineOperation({
  name: "get_intent",
  description: "Read an intent.",
  access: "anyone",
  effect: "read",
  input: { id: Id },
  run: (workspace, { id }) =>
    transact(workspace, (tx) => {
      const intent = intents.get(tx.db, id);
      return { intent, agent: ownerOf(tx, intent), open_conflicts: summariseOpenConflicts(tx, intent.id) };
    }),
});

/** Records an assessment. */
export const recordAssessment = defineOperation({
  name: "record_assessment",
  description: "Record how related work bears on your intent.",
  access: "anyone",
  effect: "write",
  input: { ...OwnWork, related_intent_id: Id, verdict: word(VERDICTS), rationale: text(), action: word(ACTIONS) },
  run: (workspace, input) => transact(workspace, (tx) => record(tx, input)),
});

/** Lists an intent's assessments, oldest first. */
export const listAssessments = defineOperation({
  name: "list_assessments",
  description: "List an intent's assessments.",
  access: "operator",
  effect: "read",
  input: { intent_id: Id },
  run: (workspace, { intent_id }) =>
    transact(
      workspace,
      ({ db }) => assessments.select(db, "WHERE intent_id = ? ORDER BY seq", intents.get(db, intent_id).id),
    ),
});
