import type { SessionWorkspace } from "../../coordination/agents.ts";
import { takeTurn } from "../../coordination/take_turn.ts";
import { transact } from "../../coordination/workspace.ts";
import { FmgError } from "../../fmg_error.ts";
import { hideKeys } from "../../workers/hide_keys.ts";
import { FeatureBranch } from "../build/feature_branch.ts";
import { endHold, taskLock } from "../build/holds.ts";
import { aboutTask, hasLanded } from "../build/task_records.ts";
import { TaskWork } from "../build/task_work.ts";
import { changeFeature, CLIENT, type Feature, features, type Hold } from "../features.ts";
import { surveyFeature } from "../survey.ts";
import { withFix } from "../verify/fix_task.ts";
import { type IssuedStep, keptStep } from "./issued_step.ts";
import { standstill, type Verdict } from "./step_reply.ts";
import { giveUpOn, holderOf } from "./take_task.ts";

/** Notes that the step's agent is still at work. It fails if the task is no longer that step's. */
export function renewHold(workspace: SessionWorkspace, { id }: Feature, { step, name }: IssuedStep): Hold {
  const holder = holderOf(workspace);
  const hold = transact(workspace, ({ db }) => {
    const feature = features.get(db, id), held = feature.holds?.[name];
    if (held?.step !== step) return;
    // A sign of life is no change of state, so it is not logged.
    const renewed = { ...held, ...holder };
    features.update(db, { ...feature, holds: { ...feature.holds, [name]: renewed } });
    return renewed;
  });
  if (hold) return hold;
  throw new FmgError(
    "STATE_RACE",
    `Cannot go on with ${step}: ${name} was released, reworded or given to another agent. Change no more of its files. ` +
      `To take it up where it was left, ask for the next step with the task ${name}.`,
  );
}

/** Gates and lands a task's files just as the runner does or, with `release`, leaves the task to someone else. */
export function submitTask(
  workspace: SessionWorkspace,
  feature: Feature,
  issued: IssuedStep,
  { text, release }: { text?: string; release: boolean },
) {
  const { name: id, step } = issued, kept = keptStep(workspace, feature, step);
  return takeTurn(workspace, taskLock(feature, id), `the gate of ${id}`, async (): Promise<Verdict> => {
    const hold = renewHold(workspace, feature, issued);
    if (release) {
      endHold(workspace, feature, { type: "task.released", task: id, why: "it was given back" });
      kept.forget();
      return { status: "released", next: `${id} is free for the next agent or run, with its files as they are.` };
    }
    const survey = withFix(workspace, await surveyFeature(workspace, feature));
    // Until an edit is approved, the checks that it names must not run. A pause lets begun tasks end.
    if (survey.step.kind !== "build" && survey.step.kind !== "verify") {
      const next = standstill(survey)?.next ?? "The plan or the tasks must be revised first. Call next_step.";
      return { status: "waiting", next: `${next}\nYour files are kept. Submit this step again afterwards.` };
    }
    const task = survey.tasks.find((task) => task.id === id && task.digest === hold.digest);
    if (!task) {
      throw new FmgError(
        "STATE_RACE",
        `Cannot submit ${step}: ${id} has been reworded or removed. Ask for the next step.`,
      );
    }
    const work = hasLanded(task)
      ? undefined
      : await TaskWork.open(await FeatureBranch.open(workspace, survey), task, CLIENT);
    const refusal = await work?.submit(text);
    if (!work || !refusal) {
      await work?.close();
      endHold(workspace, feature, { type: "task.completed", ...aboutTask(task) });
      kept.forget();
      return {
        status: "accepted",
        next:
          `${id} has landed on ${survey.feature.branch}, and its worktree is gone: move your shell out of it. Call next_step.`,
      };
    }
    const obstacle = work.obstacle(), problem = obstacle ?? hideKeys(refusal), refusals = hold.refusals + 1;
    const triesLeft = workspace.config.get("pipeline.attempts") - refusals;
    if (obstacle || triesLeft <= 0) {
      giveUpOn(workspace, survey, task, problem);
      kept.forget();
      return {
        status: "failed",
        next: `Leave ${id}, and tell the person why it failed. Call next_step for other work.`,
        problem,
      };
    }
    changeFeature(
      workspace,
      feature,
      ({ holds }) => ({ holds: { ...holds, [id]: { ...hold, ...holderOf(workspace), refusals } } }),
      {
        ...{ type: "task.refused", ...aboutTask(task), problem: problem.split("\n")[0] },
      },
    );
    return {
      status: "refused",
      next: `Fix the problem in ${work.checkout.path}, and submit this step again. Tries left: ${triesLeft}.`,
      problem,
    };
  });
}
