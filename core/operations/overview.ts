import * as v from "valibot";
import { readGraph } from "../coordination/graph.ts";
import { readStatus } from "../coordination/status.ts";
import { transact } from "../coordination/workspace.ts";
import { clamped, integer } from "../fields.ts";
import { auditEvents as audit, listEvents as list } from "../ledger/events.ts";
import { latestFeature } from "../pipeline/features.ts";
import type { pipelineStatus } from "../pipeline/report.ts";
import { defineOperation } from "./operation.ts";

/** The pipeline's part is there once a feature has been started. */
export type Status =
  & ReturnType<typeof readStatus>
  & (Awaited<ReturnType<typeof pipelineStatus>> | { features?: undefined });

/** Shows who is doing what. */
export const status = defineOperation({
  name: "status",
  description: "See who is doing what.",
  access: "anyone",
  effect: "read",
  input: { limit: v.optional(clamped(1, 10_000), 25) },
  operatorFields: ["limit"],
  async run(workspace, { limit }): Promise<Status> {
    const [status, feature] = transact(workspace, (tx) => [readStatus(tx, limit), latestFeature(tx)] as const);
    if (!feature || !workspace.repository) return status;
    return { ...status, ...await (await import("../pipeline/report.ts")).pipelineStatus(workspace, limit) };
  },
});

/** Exports the graph. */
export const graph = defineOperation({
  name: "graph",
  description: "Export the ledger as nodes and edges.",
  access: "operator",
  effect: "read",
  input: {},
  run: (workspace) => transact(workspace, readGraph),
});

/** Lists events, oldest first. */
export const listEvents = defineOperation({
  name: "list_events",
  description: "List events.",
  access: "operator",
  effect: "read",
  input: { after_seq: v.optional(integer(0, Number.MAX_SAFE_INTEGER), 0), limit: v.optional(clamped(1, 1000), 100) },
  run: (workspace, { after_seq, limit }) => workspace.ledger.transaction((db) => list(db, after_seq, limit)),
});

/** Checks the event chain. */
export const auditEvents = defineOperation({
  name: "audit_events",
  description: "Check the event log's hash chain.",
  access: "operator",
  effect: "read",
  input: { page_size: v.optional(integer(1, 10_000), 1000) },
  run: ({ ledger }, { page_size }) => audit((work) => ledger.transaction(work), page_size),
  failed: ({ valid }) => !valid,
});
