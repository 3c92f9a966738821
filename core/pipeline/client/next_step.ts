import type { SessionWorkspace } from "../../coordination/agents.ts";
import { requiredChecks } from "../../coordination/check_registry.ts";
import { isTaken } from "../../coordination/take_turn.ts";
import { FmgError } from "../../fmg_error.ts";
import { ARTIFACTS, type Authored } from "../artifacts/folder.ts";
import { isFixId } from "../artifacts/task_id.ts";
import { nextBrief } from "../author/advice.ts";
import { describeProject } from "../author/briefs.ts";
import { storeQuickTasks } from "../author/submit_artifact.ts";
import { FeatureBranch } from "../build/feature_branch.ts";
import { requireSoundBase } from "../build/require_sound_base.ts";
import { hasLanded } from "../build/task_records.ts";
import { Checkout, startingPoint } from "../checkouts.ts";
import { chooseFeature, refuseWorkers } from "../choose_feature.ts";
import { createFeature, type IdeaInput, leftOut } from "../create_feature.ts";
import { changeFeature, CLIENT, type Feature, runnerLock, type Stage, STAGES } from "../features.ts";
import { enterStage, leaveStage } from "../hooks/feature_hooks.ts";
import { hasWork, noteStage } from "../progress.ts";
import { remarksOn } from "../report.ts";
import { inStepTurn } from "../step_turn.ts";
import { type Survey, surveyFeature } from "../survey.ts";
import { atHome, checkoutForClient, READING } from "./client_folder.ts";
import { findStep, issueStep, partOf, stepId } from "./issued_step.ts";
import { reply, standstill, type StepReply } from "./step_reply.ts";
import { renewHold } from "./submit_task.ts";
import { type Sequel, takeTask } from "./take_task.ts";
import { verifyStep } from "./verify_step.ts";

/** Which step is wanted: that of a new idea, the next of a feature, or a part of one that was given already. */
export interface NextInput extends Partial<IdeaInput> {
  feature?: string;
  /** The last stage to work on. With "code", the tasks are built and not verified. */
  until?: Stage;
  task?: string;
  step?: string;
  part?: number;
}

/** Takes a feature up to the next thing that needs an agent or the operator, and says what that is. */
export async function nextStep(given: SessionWorkspace, input: NextInput): Promise<StepReply> {
  refuseWorkers("take a step");
  const workspace = atHome(given);
  if (input.step !== undefined) {
    const { feature, issued } = findStep(workspace, input.step);
    if (issued.kind === "task") renewHold(workspace, feature, issued);
    return partOf(feature, issued, input.part ?? 1);
  }
  requiredChecks(workspace);
  const { idea } = input;
  const feature = idea === undefined
    ? (await chooseFeature(workspace, input.feature, "take a step", hasWork, ({ stage }) => stage !== "done")).feature
    : await createFeature(workspace, { ...input, idea }, CLIENT);
  for (;;) {
    const outcome = await inStepTurn(workspace, feature, () => decide(workspace, feature, input));
    const answer = typeof outcome === "function" ? await outcome() : outcome;
    if (!answer) continue;
    const warnings = [...answer.warnings ?? [], ...idea === undefined ? [] : await leftOut(workspace, feature)];
    return { ...answer, warnings: warnings.length > 0 ? warnings : undefined };
  }
}

/** It gives nothing if it took a step itself, so that the feature is to be surveyed again. */
async function decide(
  workspace: SessionWorkspace,
  feature: Feature,
  input: NextInput,
): Promise<StepReply | Sequel | undefined> {
  const survey = await surveyFeature(workspace, feature), { step } = survey;
  const hasRunner = isTaken(workspace, runnerLock(feature));
  if (!hasRunner && step.kind !== "mend") noteStage(workspace, survey);
  if (!hasRunner && await leaveStage(workspace, survey)) return;
  const stop = reached(survey, input) ?? standstill(survey);
  if (stop) {
    const reading = new Checkout(workspace, feature, READING);
    if (reading.isPlaced && !hasWork(survey)) await reading.discard();
    return { ...stop, warnings: remarksOn(survey) };
  }
  if (hasRunner) {
    const next = '"fmg run" is working on this feature, and takes every step until it ends. Tell the person.';
    return reply(survey, "busy", next);
  }
  if (await enterStage(workspace, survey)) return;
  // A failure that names no task was the last run's or the last verification's, and asking again is a new try.
  changeFeature(workspace, feature, ({ failure }) => (
    {
      provider: CLIENT,
      failure: step.kind !== "write" && Object.keys(failure?.tasks ?? {}).length ? failure : undefined,
    }
  ));
  if (step.kind === "write") return await authorStep(workspace, survey, step.artifact);
  await requireSoundBase(workspace, survey);
  const branch = await FeatureBranch.open(workspace, survey);
  if (step.kind === "build") return await takeTask(workspace, survey, branch, input.task);
  return await verifyStep(workspace, survey, branch, input.task);
}

/** The reply for a caller who has got as far as they asked to go. */
function reached(survey: Survey, { until, task }: NextInput): StepReply | undefined {
  const { stage, step, tasks, feature } = survey,
    stop = "That is as far as you were asked to go, so take no further step.";
  if (step.kind === "mend" || step.kind === "none") return;
  if (until && (STAGES.indexOf(stage) > STAGES.indexOf(until) || until === "code" && step.kind === "verify")) {
    return reply(survey, "reached", `The stage "${until}" is finished. ${stop}`, { path: survey.folder.path });
  }
  // A task for what verification found is not in tasks.md.
  const isFix = isFixId(task) && (step.kind === "verify" || step.kind === "land");
  if (!task || isFix || step.kind === "approve") return;
  if (step.kind === "write") {
    throw new FmgError(
      "INVALID_TRANSITION",
      `Cannot start ${task}: ${feature.name} needs its ${ARTIFACTS[step.artifact]} first. Ask again without a task.`,
    );
  }
  const found = tasks.find(({ id }) => id === task);
  if (found) return hasLanded(found) ? reply(survey, "reached", `${task} is built. ${stop}`) : undefined;
  throw new FmgError(
    "NOT_FOUND",
    `${feature.name} has no task "${task}". It has ${tasks.map(({ id }) => id).join(", ")}.`,
  );
}

/** Anyone may be given the same artifact to write. The first that is submitted counts. */
async function authorStep(workspace: SessionWorkspace, survey: Survey, artifact: Authored) {
  if (storeQuickTasks(workspace, survey, artifact)) return;
  const { feature, tip } = survey, checkout = await checkoutForClient(workspace, feature, READING);
  await checkout.reset(tip ?? await startingPoint(workspace.repository!, feature));
  const brief = await nextBrief(workspace, survey, artifact, await describeProject(checkout.repository!));
  const kind = brief.hint.job === "advice" ? "advice" : "artifact";
  const name = kind === "advice" ? brief.role : ARTIFACTS[artifact],
    format = name.endsWith(".json") ? "json" : "markdown";
  return issueStep(workspace, survey, brief, {
    step: stepId(survey, kind, name),
    kind,
    name,
    format,
    worktree: checkout.path,
  });
}
