import { openCodeNames } from "../../coordination/code_names.ts";
import { discardWork } from "../../coordination/lifecycle.ts";
import { transact, type Workspace } from "../../coordination/workspace.ts";
import { removeCheckouts } from "../checkouts.ts";
import { changeFeature, type Feature, reread } from "../features.ts";
import type { Run } from "../run.ts";
import type { Survey } from "../survey.ts";
import type { FeatureBranch } from "./feature_branch.ts";
import { runTask } from "./run_task.ts";
import { planSchedule, type Schedulable, startable } from "./schedule.ts";
import { hasLanded, recordOf, taskIntents, type TaskRecord } from "./task_records.ts";

/**
 * Builds the survey's tasks, each as soon as it may start, and gives those that it gave up on with the reasons. After
 * a pause, an edit or an error that would meet every task, it starts no more and lets the running ones end.
 */
export async function buildTasks(run: Run, survey: Survey, branch: FeatureBranch): Promise<Record<string, string>> {
  const { workspace } = run, tasks = await settle(survey, branch);
  const idsOf = (some: TaskRecord[]) => new Set(some.map(({ id }) => id));
  const landed = idsOf(tasks.filter(hasLanded)), begun = idsOf(tasks.filter(({ intent }) => intent));
  const pending = await withFiles(workspace, tasks.filter((task) => !hasLanded(task)));
  const schedule = planSchedule(pending, workspace.config.family("conflicts.severity.*"));
  const running = new Map<string, Promise<void>>(), failures: Record<string, string> = {}, errors: unknown[] = [];

  async function build(task: TaskRecord): Promise<void> {
    const log = (type: string, problem?: string) =>
      changeFeature(workspace, run.feature, () => ({}), {
        type,
        task: task.id,
        summary: `${task.id} ${task.title}`,
        problem,
      });
    log("task.started");
    run.say(`code: ${task.id} ${task.intent ? "goes on" : "starts"} (${task.role}): ${task.title}`);
    const problem = await runTask(run, survey, branch, task);
    if (problem) failures[task.id] = problem;
    else landed.add(task.id);
    log(problem ? "task.failed" : "task.completed", problem?.split("\n")[0]);
    run.say(`code: ${task.id} ${problem ? "failed" : `landed (${landed.size} of ${tasks.length})`}`);
  }

  do {
    const standing = { landed, begun, running: new Set(running.keys()), failed: new Set(Object.keys(failures)) };
    for (const id of errors.length === 0 && mayGoOn(workspace, survey) ? startable(schedule, standing, run.jobs) : []) {
      begun.add(id);
      const work = build(tasks.find((task) => task.id === id)!).catch((error) => void errors.push(error));
      running.set(id, work.finally(() => running.delete(id)));
    }
  } while (running.size > 0 && await Promise.race(running.values()).then(() => true));
  if (errors.length > 0) throw errors[0];
  return failures;
}

/** Gives up the unlanded work of a feature, except for the intents in `keep`. */
export async function discardTasks(workspace: Workspace, feature: Feature, reason: string, keep: string[] = []) {
  for (const { id, agent_id, status } of transact(workspace, (tx) => taskIntents(tx, feature))) {
    if (status !== "COMMITTED" && !keep.includes(id)) {
      await discardWork({ ...workspace }, { agent_id, intent_id: id, reason });
    }
  }
}

/** Finishes a landing that was cut short, and drops the work of tasks that have been reworded or removed since. */
async function settle(survey: Survey, branch: FeatureBranch): Promise<TaskRecord[]> {
  const { workspace, feature } = branch;
  await branch.landAccepted();
  const known = transact(workspace, (tx) => taskIntents(tx, feature));
  const tasks = survey.tasks.map((task) => recordOf(task, survey.spec!, known));
  const begun = tasks.filter((task) => task.intent && !hasLanded(task));
  await discardTasks(workspace, feature, "its task has changed", begun.map(({ intent }) => intent!.id));
  await removeCheckouts(workspace, feature, begun.map(({ id }) => id));
  return tasks;
}

/** Ties symbols to their files, so that two tasks on different symbols of one file are seen to share it. */
async function withFiles({ repository }: Workspace, tasks: TaskRecord[]): Promise<Schedulable[]> {
  const keys = tasks.flatMap(({ scopes }) => scopes.filter(({ kind }) => kind === "symbol").map(({ key }) => key));
  const names = keys.length > 0 ? await openCodeNames(repository!, keys) : undefined;
  return tasks.map((task) => ({ ...task, scopes: task.scopes.map((scope) => names?.resolve(scope) ?? scope) }));
}

/** Whether the feature is still as it was surveyed: not halted, not rejected and not edited. */
function mayGoOn(workspace: Workspace, { feature, folder, texts }: Survey): boolean {
  const { halt, approvals } = reread(workspace, feature);
  try {
    return !halt && JSON.stringify(approvals) === JSON.stringify(feature.approvals) &&
      (["spec", "plan", "tasks"] as const).every((name) => !texts[name] || folder.read(name) === texts[name]);
  } catch {
    // The next survey says what is wrong with the file.
    return false;
  }
}
