import { resolve } from "node:path";
import { mainCheckout } from "../../config/locations.ts";
import { transact, type Workspace } from "../../coordination/workspace.ts";
import { parseSpec } from "../../pipeline/artifacts/spec.ts";
import { listTasks, type Task } from "../../pipeline/artifacts/tasks.ts";
import { hasLanded, recordOf, taskIntents } from "../../pipeline/build/task_records.ts";
import { openSpecFiles, requireValid } from "../spec_files.ts";
import { writeFiles } from "../write_files.ts";
import { outlineSpec } from "./outline.ts";
import { writeOpenSpec } from "./write_openspec.ts";
import { writeSpecKit } from "./write_speckit.ts";

/** What to export, and the project to put it in. */
export interface ExportInput {
  format: "speckit" | "openspec";
  feature?: string;
  out?: string;
  force?: boolean;
}

/** Writes a feature's spec, plan and tasks where Spec Kit or OpenSpec looks for them. */
export function exportSpec(workspace: Workspace, { format, out, force, ...input }: ExportInput) {
  const { name, feature, spec: document, plan, tasks, isVerified } = openSpecFiles(workspace, input.feature, "export");
  const spec = requireValid(document, parseSpec, "export");
  const intents = feature ? transact(workspace, (tx) => taskIntents(tx, feature)) : [];
  const files = (format === "speckit" ? writeSpecKit : writeOpenSpec)({
    name,
    plan: plan?.text,
    created: (feature?.created_at ?? new Date().toISOString()).slice(0, 10),
    ...outlineSpec(document.text, spec),
    tasks: inOrder(tasks ? requireValid(tasks, listTasks, "export") : [])
      .map((task) => ({ ...task, isDone: feature ? hasLanded(recordOf(task, spec, intents)) : !!isVerified })),
  });
  const root = out === undefined ? mainCheckout(workspace.repository!) : resolve(workspace.cwd, out);
  return { feature: name, format, criteria: spec.criteria.length, files: writeFiles(root, files, force) };
}

/** Each task after those that it depends on: a checklist is worked from the top. */
function inOrder(tasks: Task[]): Task[] {
  const byId = new Map(tasks.map((task) => [task.id, task])), seen = new Set<string>();
  function withDependencies(id: string): Task[] {
    const task = byId.get(id);
    return task && !seen.has(id) && seen.add(id) ? [...task.depends_on.flatMap(withDependencies), task] : [];
  }
  return tasks.flatMap(({ id }) => withDependencies(id));
}
