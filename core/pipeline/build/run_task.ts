import type { Workspace } from "../../coordination/workspace.ts";
import { promptMemory } from "../../memory/prompt_memory.ts";
import { hideKeys } from "../../workers/hide_keys.ts";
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

/** What the builder of a task is told. `problem` is why its last attempt did not land. */
export async function taskBrief(
  workspace: Workspace,
  survey: Survey,
  task: TaskRecord,
  problem?: string,
): Promise<Brief> {
  const { config } = workspace, { title, instructions, covers } = task;
  const prompt = withContext(JOB_PROMPTS.task, {
    spec: survey.texts.spec,
    plan: survey.texts.plan,
    checks: describeChecks(workspace, survey),
    limits: `Keep functions within ${config.get("quality.max_function_lines")} lines, and files within ${
      config.get("quality.max_file_lines")
    }.`,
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

/** Has the worker build a task until it lands. It gives nothing if it did, and otherwise why not. */
export async function runTask(
  run: Run,
  survey: Survey,
  branch: FeatureBranch,
  task: TaskRecord,
): Promise<string | undefined> {
  const { workspace } = run, work = await TaskWork.open(branch, task, run.worker.name);
  const obstacle = await work.start(), attempts = workspace.config.get("pipeline.attempts");
  if (obstacle) return obstacle;
  let problem: string | undefined;
  const isFinished = !!task.intent && await work.wasSubmitted();
  for (let attempt = isFinished ? 0 : 1; attempt <= attempts; attempt++) {
    if (problem) run.say(`  ${task.id} goes back to its worker: ${problem.split("\n")[0]}`);
    try {
      const who = { id: task.id, agentId: work.intent.agent_id };
      if (attempt > 0) await run.assign(await taskBrief(workspace, survey, task, problem), work.checkout.path, who);
    } catch (error) {
      if (!(error instanceof JobFailed)) throw error;
      problem = error.message;
      continue;
    }
    const refusal = await work.submit();
    if (!refusal) return await work.close().then(() => undefined);
    problem = hideKeys(refusal);
    if (work.obstacle()) return work.obstacle();
  }
  return problem;
}
