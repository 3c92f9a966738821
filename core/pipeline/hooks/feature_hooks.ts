import type { Workspace } from "../../coordination/workspace.ts";
import { ArtifactFolder } from "../artifacts/folder.ts";
import type { TaskRecord } from "../build/task_records.ts";
import { changeFeature, type Feature } from "../features.ts";
import { Kept } from "../kept.ts";
import type { Survey } from "../survey.ts";
import { type HookFile, type HookStage, readHookFiles } from "./hook_files.ts";
import { runStageHooks } from "./run_stage_hooks.ts";

/** The stage whose "before" hooks have passed and whose "after" hooks are due, whoever finishes it. */
interface Entered {
  stage: HookStage;
  hooks: string;
}

const ORDER: string[] = ["idea", "discovery", "ir", "design", "spec", "plan", "tasks", "code", "verify", "done"];

/** Runs the hooks before the work that a feature needs next, once. It says whether any ran, and so may have changed it. */
export async function enterStage(workspace: Workspace, survey: Survey): Promise<boolean> {
  const { feature } = survey, stage = placeOf(survey) as HookStage, kept = keptStage(workspace, feature);
  const hooks = fingerprint(workspace, stage), entered = kept.read();
  if (entered?.stage === stage && entered.hooks === hooks || !entered && !hooks) return false;
  await runFor(workspace, feature, "before", stage);
  kept.write({ stage, hooks });
  return hooks !== "";
}

/** Runs the hooks after the stage that was entered, if that is finished now. It says whether any were due. */
export async function leaveStage(workspace: Workspace, survey: Survey): Promise<boolean> {
  const { feature, step } = survey, kept = keptStage(workspace, feature), entered = kept.read();
  if (!entered || step.kind === "mend" || step.kind === "none") return false;
  const ahead = ORDER.indexOf(placeOf(survey)) - ORDER.indexOf(entered.stage);
  if (ahead === 0 && step.kind !== "approve") return false;
  kept.forget();
  // An amendment has sent the feature back, and so the stage was not finished.
  if (ahead < 0) return false;
  await runFor(workspace, feature, "after", entered.stage);
  return true;
}

/** Runs the hooks before a task in its worktree, unless they have passed for this wording of it. */
export async function enterTask(workspace: Workspace, feature: Feature, task: TaskRecord, cwd: string): Promise<void> {
  const hooks = fingerprint(workspace, "task"),
    passed = new Kept(workspace, feature, "task", [task.id, task.digest, hooks]);
  if (!hooks || passed.read()) return;
  await runFor(workspace, feature, "before", "task", { id: task.id, cwd });
  passed.write(true);
}

/** Runs the hooks after a task that has landed, in its worktree. */
export async function leaveTask(
  workspace: Workspace,
  feature: Feature,
  { id }: TaskRecord,
  cwd: string,
): Promise<void> {
  await runFor(workspace, feature, "after", "task", { id, cwd });
}

function placeOf({ stage, step }: Survey): string {
  return step.kind === "verify" ? "verify" : stage;
}

function keptStage(workspace: Workspace, feature: Feature): Kept<Entered> {
  return new Kept(workspace, feature, "stage", null);
}

/** Empty if the stage has no hooks. A hook that is added or changed in the middle of a stage still has its say. */
function fingerprint(workspace: Workspace, stage: HookStage): string {
  return readHookFiles(workspace).hooks.filter((hook) => hook.stage === stage).map(({ value }) => value).join();
}

function runFor(
  workspace: Workspace,
  feature: Feature,
  when: HookFile["when"],
  stage: HookStage,
  task?: { id: string; cwd: string },
): Promise<string[]> {
  const { name, branch } = feature, artifacts = new ArtifactFolder(workspace, feature).path;
  return runStageHooks(workspace, when, stage, {
    cwd: task?.cwd,
    args: [task?.id ?? name],
    env: { FMG_FEATURE: name, FMG_ARTIFACTS: artifacts, FMG_BRANCH: branch ?? "", FMG_TASK: task?.id ?? "" },
    onEnd(hook, problem) {
      const event = { type: problem ? "hook.failed" : "hook.passed", hook, task: task?.id };
      const change = ({ hook_failures }: Feature) => ({ hook_failures: { ...hook_failures, [hook]: problem } });
      changeFeature(workspace, feature, when === "after" ? change : () => ({}), event);
    },
  });
}
