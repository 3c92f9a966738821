import type { SessionWorkspace } from "../../coordination/agents.ts";
import { takeTurn } from "../../coordination/take_turn.ts";
import { transact } from "../../coordination/workspace.ts";
import { FmgError } from "../../fmg_error.ts";
import { hideKeys } from "../../workers/hide_keys.ts";
import { FeatureBranch } from "../build/feature_branch.ts";
import { endHold, taskLock } from "../build/holds.ts";
import { aboutTask, hasLanded, type TaskRecord } from "../build/task_records.ts";
import { TaskWork } from "../build/task_work.ts";
import { changeFeature, CLIENT, type Feature, features, type Hold } from "../features.ts";
import { type Survey, surveyFeature } from "../survey.ts";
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
    const refusal = hasLanded(task) ? undefined : await gate(workspace, survey, task, text);
    if (refusal) return refuse(workspace, survey, task, hold, refusal);
    endHold(workspace, feature, { type: "task.completed", ...aboutTask(task) });
    kept.forget();
    const landed = `${id} has landed on ${survey.feature.branch}, and its worktree is gone: move your shell out of it.`;
    return { status: "accepted", next: `${landed} Call next_step.` };
  });
}

/** Why a task's files did not land. With `isFinal`, no change to them could help. */
interface Refusal {
  problem: string;
  isFinal: boolean;
  worktree: string;
}

async function gate(
  workspace: SessionWorkspace,
  survey: Survey,
  task: TaskRecord,
  lastWord?: string,
): Promise<Refusal | undefined> {
  const work = await TaskWork.open(await FeatureBranch.open(workspace, survey), task, CLIENT);
  const problem = await work.submit(lastWord);
  if (!problem) {
    await work.close();
    return;
  }
  const obstacle = work.obstacle();
  return { problem: obstacle ?? hideKeys(problem), isFinal: !!obstacle, worktree: work.checkout.path };
}

/** Sends the task back to its agent or, if it has no tries left, gives up on it. */
function refuse(workspace: SessionWorkspace, survey: Survey, task: TaskRecord, hold: Hold, refusal: Refusal): Verdict {
  const { feature } = survey, { problem, isFinal, worktree } = refusal;
  const refusals = hold.refusals + 1, triesLeft = workspace.config.get("pipeline.attempts") - refusals;
  if (isFinal || triesLeft <= 0) {
    giveUpOn(workspace, survey, task, problem);
    keptStep(workspace, feature, hold.step).forget();
    const next = `Leave ${task.id}, and tell the person why it failed. Call next_step for other work.`;
    return { status: "failed", next, problem };
  }
  const renewed = { ...hold, ...holderOf(workspace), refusals };
  const event = { type: "task.refused", ...aboutTask(task), problem: problem.split("\n")[0] };
  changeFeature(workspace, feature, ({ holds }) => ({ holds: { ...holds, [task.id]: renewed } }), event);
  const next = `Fix the problem in ${worktree}, and submit this step again. Tries left: ${triesLeft}.`;
  return { status: "refused", next, problem };
}
