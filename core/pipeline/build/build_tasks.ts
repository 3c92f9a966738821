import type { Workspace } from "../../coordination/workspace.ts";
import { readConstitution } from "../constitution/constitution.ts";
import { logFeatureEvent, reread } from "../features.ts";
import type { Run } from "../run.ts";
import type { Survey } from "../survey.ts";
import type { FeatureBranch } from "./feature_branch.ts";
import { runTask, type TaskOutcome } from "./run_task.ts";
import { startable } from "./schedule.ts";
import type { Board } from "./settle.ts";
import { aboutTask, type TaskRecord } from "./task_records.ts";

/**
 * Builds the board's tasks, each as soon as it may start, and gives those that it gave up on with the reasons. After
 * a pause, an edit or an error that would meet every task, it starts no more and lets the running ones end. It keeps
 * clear of the tasks that clients hold.
 */
export async function buildTasks(
  run: Run,
  survey: Survey,
  branch: FeatureBranch,
  { tasks, schedule, landed, begun, holds }: Board,
): Promise<Record<string, string>> {
  const { workspace } = run, held = Object.keys(holds).filter((id) => !landed.has(id));
  const running = new Map<string, Promise<void>>(), failures: Record<string, string> = {}, errors: unknown[] = [];

  async function build(task: TaskRecord): Promise<void> {
    const log = (type: string, outcome?: TaskOutcome) =>
      logFeatureEvent(workspace, run.feature, { type, ...aboutTask(task), ...outcome });
    log("task.started");
    run.say(`code: ${task.id} ${task.intent ? "goes on" : "starts"} (${task.role}): ${task.title}`);
    const { problem, report } = await runTask(run, survey, branch, task);
    if (report) run.say(`  ${task.id}: ${report}`);
    if (problem) failures[task.id] = report ? `${problem}\nIts builder said: ${report}` : problem;
    else landed.add(task.id);
    log(problem ? "task.failed" : "task.completed", { problem: problem?.split("\n")[0], report });
    run.say(`code: ${task.id} ${problem ? "failed" : `landed (${landed.size} of ${tasks.length})`}`);
  }

  do {
    const standing = {
      landed,
      begun,
      running: new Set([...held, ...running.keys()]),
      failed: new Set(Object.keys(failures)),
    };
    const jobs = run.jobs + held.length;
    for (const id of errors.length === 0 && mayGoOn(workspace, survey) ? startable(schedule, standing, jobs) : []) {
      begun.add(id);
      const work = build(tasks.find((task) => task.id === id)!).catch((error) => void errors.push(error));
      running.set(id, work.finally(() => running.delete(id)));
    }
  } while (running.size > 0 && await Promise.race(running.values()).then(() => true));
  if (errors.length > 0) throw errors[0];
  return failures;
}

/** Whether the feature is still as it was surveyed: not halted, not rejected and not edited. */
function mayGoOn(workspace: Workspace, { feature, folder, texts, constitution }: Survey): boolean {
  const { halt, approvals } = reread(workspace, feature);
  try {
    return !halt && JSON.stringify(approvals) === JSON.stringify(feature.approvals) &&
      readConstitution(workspace.config)?.sha256 === constitution?.sha256 &&
      (["spec", "plan", "tasks"] as const).every((name) => !texts[name] || folder.read(name) === texts[name]);
  } catch {
    // The next survey says what is wrong with the file.
    return false;
  }
}
