import { isTaken } from "../coordination/take_turn.ts";
import { transact, type Workspace } from "../coordination/workspace.ts";
import { sha256 } from "../platform/sha256.ts";
import { memo } from "../symbols/memo.ts";
import { readBreakers } from "../workers/breaker.ts";
import { readSpend } from "../workers/spend.ts";
import { liveHolds } from "./build/holds.ts";
import { hasLanded } from "./build/task_records.ts";
import { type Feature, latestFeature, openFeatures, runnerLock } from "./features.ts";
import { isApproved, type Survey, surveyFeature } from "./survey.ts";
import { type ListedTask, tasksWithFixes } from "./verify/fix_task.ts";

/** How a feature is doing, beside its stage. A "ready" one has work that "fmg resume" would do. */
export type FeatureState = "running" | "ready" | "waiting" | "paused" | "failed" | "done" | "landed" | "cancelled";

/** How a task is doing. A "blocked" one depends on one that failed. */
export type TaskState = "pending" | "running" | "interrupted" | "done" | "failed" | "blocked";

/** A feature as every interface shows it. */
export type FeatureReport = Awaited<ReturnType<typeof reportFeature>>;

const STUB = "This feature uses the stub, which writes placeholder files and does not implement the idea.";

/** Where a feature stands, and what to do next. */
export async function reportFeature(workspace: Workspace, given: Feature) {
  return reportSurvey(workspace, await surveyFeature(workspace, given));
}

/** The same, for a caller that has surveyed the feature already. */
export function reportSurvey(workspace: Workspace, survey: Survey) {
  const { feature, stage, step, folder, texts } = survey;
  const isRunning = isTaken(workspace, runnerLock(feature)), holds = liveHolds(workspace, feature);
  const state = featureState(survey, isRunning || Object.keys(holds).length > 0);
  const failures = state === "failed" ? feature.failure?.tasks ?? {} : {};
  const warnings = [...feature.provider === "stub" ? [STUB] : [], ...remarksOn(survey)];
  return {
    id: feature.name,
    feature: feature.name,
    title: survey.spec?.title ?? feature.idea.split("\n")[0]!.slice(0, 200),
    stage,
    state,
    branch: survey.tip ? feature.branch! : null,
    target: feature.target,
    provider: feature.provider,
    folder: folder.path,
    approval: isApproved(survey, "spec") ? feature.approvals.spec! : null,
    awaiting: step.kind !== "approve" ? null : {
      artifact: step.artifact,
      path: folder.pathOf(step.artifact),
      sha256: sha256(texts[step.artifact]!),
      /** An earlier text was approved, and has been edited since. */
      edited: ![undefined, sha256(texts[step.artifact]!)].includes(feature.approvals[step.artifact]?.sha256),
      constitution_changed: hasNewConstitution(survey),
    },
    constitution: survey.constitution ? { path: survey.constitution.path, version: survey.constitution.version } : null,
    /** The principles that the plan asks to break. */
    exceptions: survey.exceptions,
    criteria: survey.spec?.criteria ?? [],
    checks: survey.checks.map(({ name, command }) => ({ name, command })),
    tasks: reportTasks(tasksWithFixes(workspace, survey), { failures, holds, isRunning }),
    /** The tasks that clients' agents have. */
    held: Object.entries(holds).map(([task, { step, since }]) => ({ task, step, since })),
    verification: stage === "done" ? folder.pathOf("verification") : null,
    failure: step.kind === "mend"
      ? { message: step.error.message, tasks: {} }
      : state === "failed"
      ? feature.failure!
      : null,
    spend: readSpend(workspace, feature.name),
    next_step: nextStepOf(survey),
    ...warnings.length > 0 && { warnings },
  };
}

function reportTasks(
  tasks: ListedTask[],
  { failures, holds, isRunning }: { failures: object; holds: object; isRunning: boolean },
) {
  const byId = new Map(tasks.map((task) => [task.id, task])), states = new Map<string, TaskState>();
  const stateOf = (id: string): TaskState => memo(states, id, () => findState(byId.get(id)!));
  function findState(task: ListedTask): TaskState {
    if (hasLanded(task)) return "done";
    if (task.id in failures) return "failed";
    if (task.id in holds) return "running";
    if (task.intent) return isRunning ? "running" : "interrupted";
    return task.depends_on.map(stateOf).some((state) => state === "failed" || state === "blocked")
      ? "blocked"
      : "pending";
  }
  return tasks.map(({ id, title, role, depends_on, criteria, intent }) => (
    { id, title, role, depends_on, criteria, state: stateOf(id), intent_id: intent?.id ?? null }
  ));
}

/** The pipeline's part of the status: the open features, or else the last one. The newest also stands at the top. */
export async function pipelineStatus(workspace: Workspace, limit: number) {
  const shown = transact(workspace, (tx) => {
    const open = openFeatures(tx).slice(-limit);
    return open.length > 0 ? open : [latestFeature(tx)!];
  });
  const reports = await Promise.all(shown.map((feature) => reportFeature(workspace, feature)));
  const { feature, stage, branch, tasks, spend } = reports.at(-1)!, breakers = readBreakers(workspace);
  const state = (["open", "half-open"] as const).find((state) => breakers.some((each) => each.state === state)) ??
    "closed";
  const features = reports.map(({ criteria: _criteria, warnings: _warnings, ...report }) => report);
  return { feature, stage, branch, tasks, spend, breaker: { state, providers: breakers }, features };
}

/** Whether the constitution has been added, amended or removed since the spec was approved. */
export function hasNewConstitution({ feature: { approvals }, constitution }: Survey): boolean {
  return !!approvals.spec && approvals.spec.constitution !== constitution?.sha256;
}

/** What did not stop a feature, and a person should know: of its hooks, its tasks and its verification. */
export function remarksOn({ feature, step }: Survey): string[] {
  if (step.kind === "none") return [];
  const fromHooks = Object.values(feature.hook_failures ?? {}).filter((problem) => problem !== undefined);
  const fromTasks = Object.entries(feature.unchanged ?? {})
    .flatMap(([id, reason]) => reason ? `${id} changed no file. Its builder said: ${reason}` : []);
  return [...fromHooks, ...fromTasks, ...step.kind === "land" && feature.verification?.remarks || []];
}

/** The command that takes a feature on. */
export function nextStepOf({ feature: { name, halt }, step }: Survey): string {
  if (step.kind === "approve") return `fmg approve ${step.artifact} ${name}`;
  if (step.kind === "none") return halt === "cancelled" ? 'fmg run "IDEA"' : 'fmg run "NEXT IDEA"';
  return `fmg ${step.kind === "land" ? "land" : "resume"} ${name}`;
}

function featureState({ feature: { halt, failure }, step: { kind }, stage }: Survey, isRunning: boolean): FeatureState {
  if (halt === "cancelled") return halt;
  if (stage === "done") return kind === "land" ? "done" : "landed";
  if (kind === "approve") return "waiting";
  if (kind === "mend" || failure) return "failed";
  return halt ?? (isRunning ? "running" : "ready");
}
