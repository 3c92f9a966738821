import * as v from "valibot";
import { checkAgainstCode } from "../coordination/against_code.ts";
import { conflicts, detections, getConflict, presented } from "../coordination/conflicts.ts";
import { overrideConflict as override } from "../coordination/override_conflicts.ts";
import { resolveConflict as resolve } from "../coordination/resolve_conflict.ts";
import { transact } from "../coordination/workspace.ts";
import { text, word } from "../fields.ts";
import { Declarations, Id } from "./inputs.ts";
import { defineOperation } from "./operation.ts";

/** Reads or previews conflicts. */
export const checkConflicts = defineOperation({
  name: "check_conflicts",
  description: "Read intent_id's open conflicts, or preview a plan (intent text, scopes) without storing it.",
  access: "anyone",
  effect: "read",
  input: {
    intent_id: v.optional(Id),
    intent: v.optional(text()),
    agent_id: v.optional(Id),
    scopes: v.optional(Declarations),
  },
  run: checkAgainstCode,
});

/** Lists conflicts, newest first. */
export const listConflicts = defineOperation({
  name: "list_conflicts",
  description: "List stored conflicts.",
  access: "operator",
  effect: "read",
  input: { status: v.optional(word(["OPEN", "COORDINATING", "RESOLVED", "OVERRIDDEN", "DISMISSED"])) },
  run: (workspace, { status }) =>
    transact(
      workspace,
      ({ db }) =>
        conflicts.select(db, "WHERE ?1 IS NULL OR body ->> 'status' = ?1 ORDER BY seq DESC", status ?? null).map(
          presented,
        ),
    ),
});

/** Lists a conflict's sightings, oldest first. */
export const listDetections = defineOperation({
  name: "list_detections",
  description: "List each time that a conflict was seen.",
  access: "operator",
  effect: "read",
  input: { conflict_id: Id },
  run: (workspace, { conflict_id }) =>
    transact(
      workspace,
      (tx) => detections.select(tx.db, "WHERE conflict_id = ? ORDER BY seq", getConflict(tx, conflict_id).id),
    ),
});

/** Resolves a conflict, or proposes to. */
export const resolveConflict = defineOperation({
  name: "resolve_conflict",
  description: "Resolve a conflict of agent_id's. A HIGH takes a call from each owner.",
  access: "anyone",
  effect: "write",
  input: { conflict_id: Id, agent_id: v.optional(Id), resolution: text(), rationale: text() },
  run: (workspace, input) => transact(workspace, (tx) => resolve(tx, input)),
});

/** Lets work pass a conflict that still stands. */
export const overrideConflict = defineOperation({
  name: "override_conflict",
  description: "Let work be accepted despite a conflict.",
  access: "operator",
  effect: "write",
  input: { conflict_id: Id, reason: text() },
  run: (workspace, { conflict_id, reason }) => transact(workspace, (tx) => override(tx, conflict_id, reason)),
});
