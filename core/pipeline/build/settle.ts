import { openCodeNames } from "../../coordination/code_names.ts";
import type { Intent } from "../../coordination/intents.ts";
import { discardWork } from "../../coordination/lifecycle.ts";
import { transact, type Workspace } from "../../coordination/workspace.ts";
import { removeCheckouts } from "../checkouts.ts";
import type { Feature, Hold } from "../features.ts";
import type { Survey } from "../survey.ts";
import type { FeatureBranch } from "./feature_branch.ts";
import { reviewHolds } from "./holds.ts";
import { planSchedule, type Schedulable, type Schedule } from "./schedule.ts";
import { hasLanded, recordOf, taskIntents, type TaskRecord } from "./task_records.ts";

/** A feature's tasks at the moment at which more of them are to be started. */
export interface Board {
  tasks: TaskRecord[];
  schedule: Schedule;
  landed: Set<string>;
  begun: Set<string>;
  /** The tasks that clients' agents are working on. */
  holds: Record<string, Hold>;
}

/** Finishes a landing that was cut short, and drops the work of tasks that have been reworded or removed since. */
export async function settle(survey: Survey, branch: FeatureBranch): Promise<Board> {
  const { workspace, feature } = branch;
  await branch.landAccepted();
  // The holds come first: a task that lands after this is held or landed, and never seen as neither.
  const holds = reviewHolds(workspace, feature, survey.tasks);
  const known = transact(workspace, (tx) => taskIntents(tx, feature));
  const tasks = survey.tasks.map((task) => recordOf(task, survey.spec!, known));
  const pending = tasks.filter((task) => !hasLanded(task)), begun = pending.filter(({ intent }) => intent);
  const isWanted = ({ id, metadata }: Intent) =>
    `${metadata.task}` in holds || begun.some(({ intent }) => intent!.id === id);
  await discardTasks(workspace, feature, "its task has changed", isWanted);
  await removeCheckouts(workspace, feature, [...begun.map(({ id }) => id), ...Object.keys(holds)]);
  const schedule = planSchedule(await withFiles(workspace, pending), workspace.config.family("conflicts.severity.*"));
  const idsOf = (some: TaskRecord[]) => new Set(some.map(({ id }) => id));
  return { tasks, schedule, holds, landed: idsOf(tasks.filter(hasLanded)), begun: idsOf(begun) };
}

/** Gives up the unlanded work of a feature, except for the intents that are wanted. */
export async function discardTasks(
  workspace: Workspace,
  feature: Feature,
  reason: string,
  isWanted: (intent: Intent) => boolean = () => false,
): Promise<void> {
  for (const intent of transact(workspace, (tx) => taskIntents(tx, feature))) {
    if (intent.status === "COMMITTED" || isWanted(intent)) continue;
    await discardWork({ ...workspace }, { agent_id: intent.agent_id, intent_id: intent.id, reason });
  }
}

/** Ties symbols to their files, so that two tasks on different symbols of one file are seen to share it. */
async function withFiles({ repository }: Workspace, tasks: TaskRecord[]): Promise<Schedulable[]> {
  const keys = tasks.flatMap(({ scopes }) => scopes.filter(({ kind }) => kind === "symbol").map(({ key }) => key));
  const names = keys.length > 0 ? await openCodeNames(repository!, keys) : undefined;
  return tasks.map((task) => ({ ...task, scopes: task.scopes.map((scope) => names?.resolve(scope) ?? scope) }));
}
