import { matchNames } from "../../conflicts/match_scopes.ts";
import { formatScope } from "../../conflicts/scope.ts";
import { readLines } from "../../pipeline/artifacts/markdown.ts";
import type { LocatedCriterion } from "../../pipeline/artifacts/spec.ts";
import { findCycle, type Task } from "../../pipeline/artifacts/tasks.ts";
import { cellsOf, readSections, sectionsOn } from "../sections.ts";
import type { Document } from "../spec_files.ts";
import { type Problem, problemsIn } from "./problem.ts";

/** tasks.md, and its entries with their lines. */
export interface TaskList extends Document {
  tasks: (Task & { line: number })[];
}

/** Criteria that no task covers, and tasks that cover what the spec lacks. */
export function coverage(spec: Document, criteria: LocatedCriterion[], list: TaskList): Problem[] {
  const known = new Set(criteria.map(({ id }) => id)), covered = new Set(list.tasks.flatMap((task) => task.criteria));
  return [
    ...criteria.filter(({ id }) => !covered.has(id))
      .map(({ id, lines }) => problemsIn(spec).blocker(lines[0].number, `No task covers ${id}.`)),
    ...list.tasks.flatMap(({ id, line, criteria }) =>
      criteria.filter((each) => !known.has(each))
        .map((each) => problemsIn(list).blocker(line, `${id} covers ${each}, which the spec does not have.`))
    ),
  ];
}

/** Dependencies that are unknown, circular or missing. */
export function order(list: TaskList): Problem[] {
  const { tasks } = list, { blocker, warning } = problemsIn(list), byId = new Map(tasks.map((task) => [task.id, task]));
  const unknown = tasks.flatMap(({ id, line, depends_on }) =>
    depends_on.filter((each) => !byId.has(each)).map((each) =>
      blocker(line, `${id} depends on ${each}, which is no task.`)
    )
  );
  const cycle = findCycle(tasks.map((task) => ({ ...task, depends_on: task.depends_on.filter((id) => byId.has(id)) })));
  if (cycle) {
    return [...unknown, blocker(byId.get(cycle[0]!)!.line, `The dependencies form a cycle: ${cycle.join(" -> ")}.`)];
  }
  const added = tasks.flatMap(({ id, scopes }) =>
    scopes.filter(({ operation }) => operation === "add").map((scope) => ({ id, name: formatScope(scope) }))
  );
  const addersOf = Map.groupBy(added, ({ name }) => name);
  return unknown.concat(tasks.flatMap((task) => {
    const earlier = new Set(task.depends_on);
    for (const id of earlier) byId.get(id)?.depends_on.forEach((each) => earlier.add(each));
    return task.scopes.flatMap((scope) => {
      const adders = addersOf.get(formatScope(scope)) ?? [], first = adders[0];
      if (!first || first.id === task.id || adders.some(({ id }) => earlier.has(id))) return [];
      return scope.operation === "add"
        ? warning(task.line, `${task.id} and ${first.id} both add ${first.name}, and neither is said to go first.`)
        : blocker(task.line, `${task.id} changes ${first.name}, which ${first.id} adds, and does not depend on it.`);
    });
  }));
}

/** Files that the plan lists and no task touches. A task without scopes may touch any. */
export function unbuiltFiles(plan: Document, { tasks }: TaskList): Problem[] {
  if (tasks.some(({ scopes }) => scopes.length === 0)) return [];
  const touched = tasks.flatMap(({ scopes }) => scopes).filter(({ kind }) => kind === "file");
  const listed = sectionsOn(readSections(readLines(plan.text)), "files").flatMap(({ body }) => body);
  return listed.flatMap((line) => {
    const entries = cellsOf(line) ?? (line.kind === "item" && line.depth === 0 ? [line.text] : []);
    const key = entries.map((text) => /^[*`]*(?:\.\/)?([\w@./-]+\.[a-z]\w{0,9})(?:[*`:]|\s+[(–—-]|$)/.exec(text)?.[1])
      .find(Boolean);
    if (!key || /\b(unchanged|no changes?|as is|sin cambios)\b/i.test(line.text)) return [];
    const isTouched = touched.some((scope) =>
      scope.key.endsWith(`/${key}`) || matchNames(scope, { kind: "file", key })
    );
    return isTouched
      ? []
      : problemsIn(plan).warning(line.number, `The plan lists ${key}, and no task's scopes have it.`);
  });
}
