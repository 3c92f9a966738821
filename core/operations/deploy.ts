import * as v from "valibot";
import { clamped, integer } from "../fields.ts";
import { listDeployments as list } from "../pipeline/deploy/deployments.ts";
import { defineOperation } from "./operation.ts";

const Switch = v.optional(v.boolean());

/** Deploys verified work, or rolls back. */
export const deploy = defineOperation({
  name: "deploy",
  description: "Run the configured deploy command on verified work.",
  access: "operator",
  effect: "destructive",
  input: { yes: Switch, dry_run: Switch, rollback: Switch },
  run: async (workspace, input) => (await import("../pipeline/deploy/deploy.ts")).deploy(workspace, input),
  // A rollback is good news only to someone who asked for nothing else.
  failed: (report) =>
    "dry_run" in report ? !report.dry_run : report.status !== (report.commit ? "deployed" : "rolled_back"),
});

/** Lists deployments, newest first. */
export const listDeployments = defineOperation({
  name: "list_deployments",
  description: "List deployments, newest first.",
  access: "operator",
  effect: "read",
  input: { limit: v.optional(clamped(1, 10_000), 20) },
  run: (workspace, { limit }) => list(workspace, limit),
});

/** Watches the health URL. */
export const canary = defineOperation({
  name: "canary",
  description: "Poll the health URL, and report its latency.",
  access: "operator",
  effect: "write",
  input: { polls: v.optional(integer(0, 1_000_000), 5), interval: v.optional(integer(1, 86_400), 30) },
  run: async (workspace, input) => (await import("../pipeline/deploy/canary.ts")).canary(workspace, input),
  failed: ({ healthy, cut_short }) => !healthy || cut_short,
});
