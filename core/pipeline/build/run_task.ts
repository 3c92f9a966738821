import type { Workspace } from "../../coordination/workspace.ts";
import { promptMemory } from "../../memory/prompt_memory.ts";
import { hideKeys, safeLine } from "../../workers/hide_keys.ts";
import { JobFailed } from "../../workers/worker.ts";
import { formatTasks } from "../artifacts/tasks.ts";
import { JOB_PROMPTS, withContext } from "../prompts.ts";
import type { Brief } from "../outfit.ts";
import { describeChecks, type Run } from "../run.ts";
import type { Survey } from "../survey.ts";
import { castRole } from "../team.ts";
import type { FeatureBranch } from "./feature_branch.ts";
import type { TaskRecord } from "./task_records.ts";
import { TaskWork } from "./task_work.ts";

const LONGEST_REPORT = 500;

/** What the builder of a task is told. `problem` is why its last attempt did not land. */
export async function taskBrief(
  workspace: Workspace,
  survey: Survey,
  task: TaskRecord,
  problem?: string,
): Promise<Brief> {
  const { config } = workspace, { title, instructions, covers } = task;
  const functionLines = config.get("quality.max_function_lines"), fileLines = config.get("quality.max_file_lines");
  const prompt = withContext(JOB_PROMPTS.task, {
    spec: survey.texts.spec,
    plan: survey.texts.plan,
    checks: describeChecks(workspace, survey),
    limits:
      `Keep functions within ${functionLines} lines, and files within ${fileLines}. Do not split what was longer before, unless the task says so.`,
    ...await promptMemory(workspace, [task.role, castRole(config, task.role).name], task.intent?.scopes ?? task.scopes),
    task: formatTasks([task]).replace("# Tasks", ""),
    criteria: covers.map(({ id, text }) => `- ${id}: ${text}`).join("\n"),
    amended: task.reopened &&
      "An earlier wording of this task is built. Bring its code and its tests in line with this one.",
    earlier_attempt: (problem || task.intent) && "The files hold an earlier attempt at this task. Go on from there.",
    problem,
  });
  return { role: task.role, prompt, hint: { job: "task", title, instructions, criteria: covers } };
}

/** How a task's tries ended. Without a `problem`, it has landed. */
export interface TaskOutcome {
  problem?: string;
  /** The builder's last reply, on one line. It may say what is left undone, or why no try could pass. */
  report?: string;
}

/** Has the worker build a task until it lands, or has no tries left. */
export async function runTask(run: Run, survey: Survey, branch: FeatureBranch, task: TaskRecord): Promise<TaskOutcome> {
  const { workspace } = run, work = await TaskWork.open(branch, task, run.worker.name);
  let problem = await work.start(), lastWord = "";
  if (problem) return { problem };
  const who = { id: task.id, agentId: work.intent.agent_id }, attempts = workspace.config.get("pipeline.attempts");
  // Work whose gate was cut short is gated again as attempt 0, which asks no model.
  const first = task.intent && await work.wasSubmitted() ? 0 : 1;
  for (let attempt = first; attempt <= attempts; attempt++) {
    if (problem) run.say(`  ${task.id} goes back to its worker: ${problem.split("\n")[0]}`);
    try {
      if (attempt > 0) {
        lastWord = await run.assign(await taskBrief(workspace, survey, task, problem), work.checkout.path, who);
      }
    } catch (error) {
      if (!(error instanceof JobFailed)) throw error;
      problem = error.message;
      continue;
    }
    const refusal = await work.submit(lastWord), obstacle = refusal && work.obstacle();
    if (obstacle) return { problem: obstacle };
    problem = refusal && hideKeys(refusal);
    if (!problem) break;
  }
  if (!problem) await work.close();
  return { problem, report: safeLine(lastWord, LONGEST_REPORT) || undefined };
}
