import type { SessionWorkspace } from "../../coordination/agents.ts";
import { isTaken } from "../../coordination/take_turn.ts";
import { FmgError } from "../../fmg_error.ts";
import { InvalidArtifact } from "../artifacts/markdown.ts";
import { submitAdvice } from "../author/advice.ts";
import { readSubmission, storeArtifact } from "../author/submit_artifact.ts";
import { refuseWorkers } from "../choose_feature.ts";
import { type Feature, runnerLock } from "../features.ts";
import { leaveStage } from "../hooks/feature_hooks.ts";
import { noteStage } from "../progress.ts";
import { inStepTurn } from "../step_turn.ts";
import { surveyFeature } from "../survey.ts";
import { submitReview } from "../verify/reviews.ts";
import { atHome } from "./client_folder.ts";
import { findStep, type IssuedStep, keptStep, stepId } from "./issued_step.ts";
import type { Verdict } from "./step_reply.ts";
import { submitTask } from "./submit_task.ts";

/** A step's result. A task's is the files in its worktree. */
export interface SubmitInput {
  step: string;
  text?: string;
  release?: boolean;
}

/** Checks the result of a step, and takes it in if it passes. */
export async function submitStep(given: SessionWorkspace, { step, text, release = false }: SubmitInput) {
  refuseWorkers("submit a step");
  const workspace = atHome(given), { feature, issued } = findStep(workspace, step);
  const about = { feature: feature.name, step: issued.step };
  if (issued.kind === "task") return { ...await submitTask(workspace, feature, issued, { text, release }), ...about };
  const verdict: Verdict = release
    ? { status: "released", next: "Nothing was written. The step is open to anyone." }
    : await inStepTurn(workspace, feature, () => submitText(workspace, feature, issued, text));
  return { ...verdict, ...about };
}

async function submitText(
  workspace: SessionWorkspace,
  feature: Feature,
  { step: id, kind, name, format }: IssuedStep,
  text: string | undefined,
): Promise<Verdict> {
  if (text === undefined) {
    throw new FmgError("INVALID_INPUT", `Cannot submit ${id}: give the whole ${format} as its text.`);
  }
  const survey = await surveyFeature(workspace, feature), { step } = survey, kept = keptStep(workspace, feature, id);
  if (id !== stepId(survey, kind, name) || !kept.read()) {
    throw new FmgError(
      "STATE_RACE",
      `Cannot submit ${id}: the feature has changed since, or someone else has taken that step. Ask for the next step.`,
    );
  }
  let path: string | undefined;
  try {
    if (kind === "review") submitReview(workspace, survey, name, survey.tip!, text);
    else if (kind === "advice") submitAdvice(workspace, survey, name, text);
    else if (step.kind === "write") {
      storeArtifact(workspace, survey, step.artifact, readSubmission(workspace, survey, step.artifact, text));
      path = survey.folder.pathOf(step.artifact);
    }
  } catch (error) {
    if (!(error instanceof InvalidArtifact)) throw error;
    return {
      status: "refused",
      next: "Correct it, and submit this step again with the whole text.",
      problem: error.withLine,
    };
  }
  kept.forget();
  // The agent may stop here, so what follows from the step does not wait for the next one.
  if (!isTaken(workspace, runnerLock(feature))) {
    const after = await surveyFeature(workspace, feature);
    noteStage(workspace, after);
    await leaveStage(workspace, after);
  }
  return { status: "accepted", next: "Call next_step.", path };
}
