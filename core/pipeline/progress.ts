import type { Workspace } from "../coordination/workspace.ts";
import { changeFeature, type Feature } from "./features.ts";
import type { Survey } from "./survey.ts";

/** Whether a feature's next step is one for a worker or an agent. */
export function hasWork({ step }: Survey): boolean {
  return step.kind === "write" || step.kind === "build" || step.kind === "verify";
}

/** Logs that a feature has come to another stage, if it has. */
export function noteStage(workspace: Workspace, { feature, stage: to }: Survey): void {
  const from = feature.logged_stage;
  if (from !== to) changeFeature(workspace, feature, () => ({ logged_stage: to }), { type: "feature.stage", from, to });
}

/** Why a feature has stopped short: for the tasks that were given up on, or for what verification found. */
export function failureOf(tasks: Record<string, string>, problems: string[] = []): Feature["failure"] {
  const message = problems.length > 0
    ? `Verification failed. ${problems.join("\n")}`
    : `${Object.keys(tasks).join(", ")} could not be finished.`;
  return { message, tasks };
}

/** Records that a feature has stopped short. */
export function noteFailure(workspace: Workspace, { feature }: Survey, failure: Feature["failure"]): void {
  changeFeature(workspace, feature, () => ({ failure }), { type: "feature.failed" });
}
