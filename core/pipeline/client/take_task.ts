import type { SessionWorkspace } from "../../coordination/agents.ts";
import { takeTurn } from "../../coordination/take_turn.ts";
import { FmgError } from "../../fmg_error.ts";
import { newId } from "../../ledger/ids.ts";
import type { FeatureBranch } from "../build/feature_branch.ts";
import { endHold, taskLock, withoutHold } from "../build/holds.ts";
import { taskBrief } from "../build/run_task.ts";
import { startable } from "../build/schedule.ts";
import { type Board, settle } from "../build/settle.ts";
import { aboutTask, type TaskRecord } from "../build/task_records.ts";
import { TaskWork } from "../build/task_work.ts";
import { changeFeature, CLIENT, type Hold, reread } from "../features.ts";
import { failureOf } from "../progress.ts";
import type { Survey } from "../survey.ts";
import { checkoutForClient } from "./client_folder.ts";
import { issueStep } from "./issued_step.ts";
import { reply, type StepReply, underWay } from "./step_reply.ts";

/** What is left to do once the feature's turn is given up. It gives nothing if the feature is to be surveyed again. */
export type Sequel = () => Promise<StepReply | undefined>;

/** Who holds a task from now on, as far as fmg can tell. A command ends at once, so only a server's process counts. */
export function holderOf({ caller, sessionAgent }: SessionWorkspace): Pick<Hold, "seen_at" | "agent_id" | "pid"> {
  return {
    seen_at: new Date().toISOString(),
    agent_id: sessionAgent,
    pid: caller === "agent" ? process.pid : undefined,
  };
}

/**
 * Takes the `wanted` task, or the most urgent that may start, for the caller. Making its worktree ready can take
 * minutes, and so is left to the sequel.
 */
export async function takeTask(
  workspace: SessionWorkspace,
  survey: Survey,
  branch: FeatureBranch,
  wanted?: string,
): Promise<StepReply | Sequel> {
  const board = await settle(survey, branch), { tasks, schedule, landed, begun, holds } = board;
  if (tasks.every(({ id }) => landed.has(id)) || wanted && landed.has(wanted)) return () => Promise.resolve(undefined);
  const { feature } = branch, failures = { ...reread(workspace, feature).failure?.tasks };
  delete failures[wanted ?? ""];
  const standing = { landed, begun, running: new Set(Object.keys(holds)), failed: new Set(Object.keys(failures)) };
  // A task that was asked for goes before more urgent ones, but not before work that has been begun.
  const order = schedule.order.filter(({ id }) => !wanted || id === wanted || begun.has(id))
    .sort((one, other) => Number(other.id === wanted) - Number(one.id === wanted));
  const ready = startable({ ...schedule, order }, standing, Infinity).filter((id) => id === (wanted ?? id));
  const task = tasks.find(({ id }) => id === ready[0]);
  if (!task) return whyNone(survey, board, failures, wanted);

  const holder = holderOf(workspace), step = `${feature.name}/${task.id}@${newId("stp").slice(4, 12)}`;
  const hold: Hold = { step, digest: task.digest, since: holder.seen_at, refusals: 0, ...holder };
  const problem = reread(workspace, feature).failure?.tasks[task.id];
  changeFeature(workspace, feature, ({ holds, failure }) => {
    const others = Object.entries(failure?.tasks ?? {}).filter(([id]) => id !== task.id);
    return {
      holds: { ...holds, [task.id]: hold },
      failure: others.length > 0 ? failureOf(Object.fromEntries(others)) : undefined,
    };
  }, { type: "task.started", ...aboutTask(task), agent_id: holder.agent_id });

  return () =>
    takeTurn(workspace, taskLock(feature, task.id), `the gate of ${task.id}`, async () => {
      try {
        await checkoutForClient(workspace, feature, task.id);
        const work = await TaskWork.open(branch, task, CLIENT), obstacle = await work.start();
        if (obstacle) {
          giveUpOn(workspace, survey, task, obstacle);
          return wanted ? failed(survey, { [task.id]: obstacle }) : undefined;
        }
        const about = { step, kind: "task", name: task.id, format: "files", worktree: work.checkout.path } as const;
        const issued = issueStep(workspace, survey, await taskBrief(workspace, survey, task, problem), about);
        return { ...issued, ready: ready.slice(1) };
      } catch (error) {
        endHold(workspace, feature, { type: "task.released", task: task.id, why: "it could not be opened" });
        throw error;
      }
    });
}

/** Ends the hold on a task that cannot land. Until someone asks for it by name, it is not handed out again. */
export function giveUpOn(workspace: SessionWorkspace, survey: Survey, task: TaskRecord, problem: string): void {
  changeFeature(
    workspace,
    survey.feature,
    (now) => ({ ...withoutHold(now, task.id), failure: failureOf({ ...now.failure?.tasks, [task.id]: problem }) }),
    { type: "task.failed", ...aboutTask(task), problem: problem.split("\n")[0] },
  );
}

function whyNone(
  survey: Survey,
  { tasks, landed, holds, schedule, begun }: Board,
  failures: Record<string, string>,
  wanted?: string,
): StepReply {
  if (wanted && !holds[wanted]) {
    const needed = tasks.find(({ id }) => id === wanted)!.depends_on.filter((id) => !landed.has(id));
    const first = needed.length > 0 ? needed : [...schedule.clashes.get(wanted)!].filter((id) => begun.has(id));
    if (first.some((id) => !holds[id])) {
      const why = needed.length > 0 ? "depends on" : "touches the same code as the unfinished";
      throw new FmgError(
        "UNSATISFIED_DEPENDENCY",
        `Cannot start ${wanted}: it ${why} ${first.join(", ")}. Build that first.`,
      );
    }
  }
  if (Object.keys(holds).length === 0) return failed(survey, failures);
  const next = `${wanted ?? "No other task"} ${wanted ? "cannot" : "can"} start until those under way are submitted. ` +
    "If one is yours, call next_step with its step to see it again. If its agent has stopped, call submit_step with " +
    "its step and release. Otherwise leave it to its agent.";
  return reply(survey, "busy", next, { under_way: underWay(holds) });
}

function failed(survey: Survey, failures: Record<string, string>): StepReply {
  const next =
    "Stop, and tell the person what could not be finished. If they want another try, call next_step with that task.";
  return reply(survey, "failed", next, { problems: Object.entries(failures).map(([id, why]) => `${id}: ${why}`) });
}
