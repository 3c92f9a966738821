import { resolve } from "node:path";
import * as v from "valibot";
import { inEnglish } from "../config/spanish_aliases.ts";
import type { Workspace } from "../coordination/workspace.ts";
import { integer, name, text, word } from "../fields.ts";
import { FmgError } from "../fmg_error.ts";
import { type Feature, GATES } from "../pipeline/features.ts";
import { readLogs, STREAMS } from "../pipeline/logs.ts";
import { readTextFile } from "../platform/files.ts";
import { defineOperation } from "./operation.ts";

const LONGEST_IDEA = 100_000;

const FeatureName = v.optional(name()), Jobs = v.optional(integer(1, 64));
const Judged = {
  artifact: v.optional(v.pipe(v.string(), v.transform(inEnglish), word(GATES)), "spec"),
  feature: FeatureName,
  sha256: v.optional(name(64)),
};

const runner = () => import("../pipeline/run_feature.ts");
const approval = () => import("../pipeline/approval.ts");
const halting = () => import("../pipeline/halt_feature.ts");

async function reported(workspace: Workspace, feature: Feature) {
  return await (await import("../pipeline/report.ts")).reportFeature(workspace, feature);
}

function ideaIn({ cwd }: Workspace, file: string): string {
  const idea = readTextFile(resolve(cwd, file));
  if (idea === null) throw new FmgError("NOT_FOUND", `Cannot read the idea: there is no file "${file}".`);
  if (idea.trim() && idea.length <= LONGEST_IDEA) return idea;
  const why = idea.trim() ? `is longer than ${LONGEST_IDEA} characters` : "is empty";
  throw new FmgError("INVALID_INPUT", `Cannot read the idea: "${file}" ${why}.`);
}

/** Starts a feature or, without an idea, goes on with one. */
export const runFeature = defineOperation({
  name: "run_feature",
  description: "Take an idea as far as it may go.",
  access: "operator",
  effect: "write",
  input: {
    idea: v.optional(text(LONGEST_IDEA)),
    from: v.optional(name(4096)),
    quick: v.optional(v.boolean()),
    into: v.optional(name()),
    feature: FeatureName,
    jobs: Jobs,
  },
  async run(workspace, { from, ...input }) {
    if ([input.idea, from, input.feature].filter((given) => given !== undefined).length > 1) {
      throw new FmgError("INVALID_INPUT", "Cannot run: give one of an idea, --from FILE and --feature.");
    }
    const idea = from === undefined ? input.idea : ideaIn(workspace, from);
    if (idea === undefined && (input.quick || input.into)) {
      throw new FmgError("INVALID_INPUT", "Cannot run: --quick and --into are for a new feature. Give its idea.");
    }
    const feature = await (await runner()).runFeature(workspace, { ...input, idea });
    const report = await reported(workspace, feature);
    const unseen = idea ? await (await import("../pipeline/create_feature.ts")).leftOut(workspace, feature) : [];
    return unseen.length > 0 ? { ...report, warnings: [...report.warnings ?? [], ...unseen] } : report;
  },
  failed: ({ state }) => state === "failed" || state === "cancelled",
});

/** Approves a spec, a plan or the tasks. */
export const approveArtifact = defineOperation({
  name: "approve_artifact",
  description: "Approve an artifact as it is now.",
  access: "operator",
  effect: "write",
  input: Judged,
  run: async (workspace, input) => reported(workspace, await (await approval()).approve(workspace, input)),
});

/** Sends a spec, a plan or the tasks back. */
export const rejectArtifact = defineOperation({
  name: "reject_artifact",
  description: "Send an artifact back to be written again.",
  access: "operator",
  effect: "write",
  input: { ...Judged, reason: text() },
  run: async (workspace, input) => reported(workspace, await (await approval()).reject(workspace, input)),
});

/** Pauses a feature. */
export const pauseFeature = defineOperation({
  name: "pause_feature",
  description: "Start nothing more of a feature.",
  access: "operator",
  effect: "write",
  input: { feature: FeatureName },
  run: async (workspace, { feature }) => reported(workspace, await (await halting()).pauseFeature(workspace, feature)),
});

/** Cancels a feature. */
export const cancelFeature = defineOperation({
  name: "cancel_feature",
  description: "End a feature for good.",
  access: "operator",
  effect: "destructive",
  input: { feature: FeatureName },
  run: async (workspace, { feature }) => reported(workspace, await (await halting()).cancelFeature(workspace, feature)),
});

/** Reads the logs. */
export const listLogs = defineOperation({
  name: "list_logs",
  description: "List the newest entries of the usage, mutations, events and audit logs.",
  access: "operator",
  effect: "read",
  input: {
    stream: v.optional(word(STREAMS)),
    last: v.optional(integer(1, 100_000), 20),
    search: v.optional(name(200)),
  },
  run: (workspace, { stream, last, search }) => readLogs(workspace, stream ? [stream] : STREAMS, last, search),
});
