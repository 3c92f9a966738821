import { transact, type Workspace } from "../../coordination/workspace.ts";
import type { Task } from "../artifacts/tasks.ts";
import { recordOf, taskIntents } from "../build/task_records.ts";
import type { Feature } from "../features.ts";
import { Kept } from "../kept.ts";
import { sourceOf, type Survey } from "../survey.ts";
import type { Verification } from "./verification.ts";

/** A task for what verification found. It is not in tasks.md. */
export function fixFor(workspace: Workspace, feature: Feature, { problems, criteria }: Verification): Task {
  const earlier = transact(workspace, (tx) => taskIntents(tx, feature))
    .filter(({ metadata }) => `${metadata.task}`.startsWith("F"));
  return {
    id: `F${String(earlier.length + 1).padStart(3, "0")}`,
    ...{ title: "Fix what verification found", role: "tester", size: "M", depends_on: [], scopes: [] },
    criteria: criteria.filter(({ status }) => status === "unverified").map(({ id }) => id),
    instructions: problems.join("\n\n"),
  };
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
