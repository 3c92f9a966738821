import type { Workspace } from "../coordination/workspace.ts";
import { changeFeature } from "./features.ts";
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

/** Records why a feature has stopped short: for the tasks that were given up on, or for what verification found. */
export function noteFailure(
  workspace: Workspace,
  { feature }: Survey,
  tasks: Record<string, string>,
  problems: string[] = [],
): void {
  const message = problems.length > 0
    ? `Verification failed. ${problems.join("\n")}`
    : `${Object.keys(tasks).join(", ")} could not be finished.`;
  changeFeature(workspace, feature, () => ({ failure: { message, tasks } }), { type: "feature.failed" });
}
