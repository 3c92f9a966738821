import type { Intent } from "../../coordination/intents.ts";
import { transact, type Workspace } from "../../coordination/workspace.ts";
import { isFixId, taskId } from "../artifacts/task_id.ts";
import type { Task } from "../artifacts/tasks.ts";
import { recordOf, taskIntents, type TaskRecord } from "../build/task_records.ts";
import type { Feature } from "../features.ts";
import { Kept } from "../kept.ts";
import { sourceOf, type Survey } from "../survey.ts";
import type { Verification } from "./verification.ts";

const FIX = { title: "Fix what verification found", role: "tester", size: "M" } as const;

/** A task for what verification found. It is not in tasks.md. */
export function fixFor(workspace: Workspace, feature: Feature, { problems, criteria }: Verification): Task {
  return {
    ...FIX,
    id: taskId(fixIntents(workspace, feature).length + 1, "F"),
    depends_on: [],
    scopes: [],
    criteria: criteria.filter(({ status }) => status === "unverified").map(({ id }) => id),
    instructions: problems.join("\n\n"),
  };
}

/** A task, as far as a list of them shows it. */
export type ListedTask = Pick<TaskRecord, "id" | "title" | "role" | "depends_on" | "criteria" | "intent">;

/** The tasks of tasks.md, then the fixes that have been begun, then any that waits for a client's agent. */
export function tasksWithFixes(workspace: Workspace, survey: Survey): ListedTask[] {
  // Without tasks.md's own there is no list, as while an edited spec waits for approval.
  if (survey.tasks.length === 0) return [];
  const begun = fixIntents(workspace, survey.feature).map((intent): ListedTask => (
    { ...FIX, id: `${intent.metadata.task}`, depends_on: [], criteria: intent.metadata.criteria as string[], intent }
  ));
  const waiting = withFix(workspace, survey).tasks.filter(({ id, intent }) => isFixId(id) && !intent);
  return [...survey.tasks, ...begun, ...waiting];
}

function fixIntents(workspace: Workspace, feature: Feature): Intent[] {
  return transact(workspace, (tx) => taskIntents(tx, feature)).filter(({ metadata }) => isFixId(metadata.task));
}

/** The survey with the open task for what verification found in its last commit, if a client was given one. */
export function withFix(workspace: Workspace, survey: Survey): Survey {
  const fix = survey.step.kind === "verify" && keptFix(workspace, survey).read();
  if (!fix) return survey;
  const known = transact(workspace, (tx) => taskIntents(tx, survey.feature));
  return { ...survey, tasks: [...survey.tasks, recordOf(fix, survey.spec!, known)] };
}

/** Where the task for what verification found waits. */
export function keptFix(workspace: Workspace, survey: Survey): Kept<Task> {
  return new Kept(workspace, survey.feature, "fix", [survey.tip, sourceOf(survey, "verification")]);
}
