import * as v from "valibot";
import { transact } from "../coordination/workspace.ts";
import { integer, name } from "../fields.ts";
import { readConflict } from "../overview/conflict_detail.ts";
import { listFeatures as list, readFeature } from "../overview/feature_detail.ts";
import { readLandingQueue } from "../overview/landing_queue.ts";
import { readProvenance } from "../overview/provenance.ts";
import { reportFeature } from "../pipeline/report.ts";
import { resumeInBackground } from "../pipeline/resume_in_background.ts";
import { Id } from "./inputs.ts";
import { defineOperation } from "./operation.ts";

const Limit = v.optional(integer(1, 500), 50);

/** Reads a conflict with its code. */
export const getConflict = defineOperation({
  name: "get_conflict",
  description: "Read a conflict, with both sides' code, its messages and its decisions.",
  access: "operator",
  effect: "read",
  input: { conflict_id: Id },
  run: (workspace, { conflict_id }) => readConflict(workspace, conflict_id),
});

/** Lists features, newest first. */
export const listFeatures = defineOperation({
  name: "list_features",
  description: "List features, newest first.",
  access: "operator",
  effect: "read",
  input: { limit: Limit },
  run: (workspace, { limit }) => list(workspace, limit),
});

/** Reads a feature with its artifacts. */
export const getFeature = defineOperation({
  name: "get_feature",
  description: "Read a feature, with its spec, plan and tasks, their hashes, and its verification.",
  access: "operator",
  effect: "read",
  input: { feature: name() },
  run: (workspace, { feature }) => readFeature(workspace, feature),
});

/** Reads the landing queue. */
export const getLandingQueue = defineOperation({
  name: "get_landing_queue",
  description: "Read what is queued, returned, in review and landed, with the checks' output.",
  access: "operator",
  effect: "read",
  input: { limit: Limit },
  run: (workspace, { limit }) => transact(workspace, (tx) => readLandingQueue(tx, limit)),
});

/** Traces a ChangeSet. */
export const getProvenance = defineOperation({
  name: "get_provenance",
  description: "Trace a ChangeSet from its idea to its commit.",
  access: "operator",
  effect: "read",
  input: { changeset_id: Id },
  run: (workspace, { changeset_id }) => transact(workspace, (tx) => readProvenance(tx, changeset_id)),
});

/** Resumes a feature without waiting for it. */
export const startRun = defineOperation({
  name: "start_run",
  description: "Take a feature as far as it may go, in a process of its own.",
  access: "operator",
  effect: "write",
  input: { feature: name() },
  run: async (workspace, { feature }) => reportFeature(workspace, await resumeInBackground(workspace, feature)),
});
