import { type Intent, intents } from "../../coordination/intents.ts";
import type { Transaction } from "../../coordination/workspace.ts";
import { sha256 } from "../../platform/sha256.ts";
import { oneLine } from "../artifacts/markdown.ts";
import type { Criterion, Spec } from "../artifacts/spec.ts";
import type { Task } from "../artifacts/tasks.ts";
import type { Feature } from "../features.ts";

/** A task, with what the spec asks of it and what has come of it. */
export interface TaskRecord extends Task {
  covers: Criterion[];
  /** A hash of all that it asks for. Work counts for the task only if it was done for this very wording. */
  digest: string;
  intent?: Intent;
  /** An earlier wording of it has landed. */
  reopened: boolean;
}

/** The intents of a feature's tasks that were not given up, oldest first. */
export function taskIntents({ db }: Transaction, { branch, id }: Feature): Intent[] {
  if (!branch) return [];
  return intents.select(db, "WHERE json_extract(body, '$.target') = ? AND +status != 'DISCARDED' ORDER BY seq", branch)
    .filter(({ metadata }) => metadata.feature_id === id);
}

/** Joins a task to its criteria and to its intent among `known`. */
export function recordOf(task: Task, spec: Spec, known: Intent[]): TaskRecord {
  const covers = spec.criteria.filter(({ id }) => task.criteria.includes(id));
  const wording = [task.title, oneLine(task.instructions), covers.map(({ id, text }) => `${id} ${text}`).sort()];
  const digest = sha256(JSON.stringify(wording)), own = known.filter(({ metadata }) => metadata.task === task.id);
  const landed = own.findLast(({ status }) => status === "COMMITTED");
  const intent = [landed, own.at(-1)].find((each) => each?.metadata.digest === digest);
  return { ...task, covers, digest, intent, reopened: landed !== undefined && landed !== intent };
}

/** Whether a task's work is on the feature's branch. */
export function hasLanded({ intent }: Pick<TaskRecord, "intent">): boolean {
  return intent?.status === "COMMITTED";
}

/** What the events of a task say of it. */
export function aboutTask({ id, title }: Task): { task: string; summary: string } {
  return { task: id, summary: `${id} ${title}` };
}
