import type { ScopeOperation } from "../../conflicts/scope.ts";
import { label, type Line, readLines } from "../../pipeline/artifacts/markdown.ts";
import { locateCriteria } from "../../pipeline/artifacts/spec.ts";
import { formatTasks, MOST_TASKS, type Task } from "../../pipeline/artifacts/tasks.ts";
import { BUILDERS } from "../../pipeline/roles.ts";
import { cellsOf, linesUnder, readSections } from "../sections.ts";
import { criteriaIn } from "../words.ts";
import { numberScenarios } from "./number_scenarios.ts";
import type { Converted, Source } from "./source.ts";
import { Ids, ownId } from "./steps.ts";

const HEADING = /^\W*(T\d+)\b[\s*:.–—-]*(.*)$/i;
const OPERATIONS: [RegExp, ScopeOperation][] = [[/crear|nuevo/i, "add"], [/eliminar|borrar/i, "remove"], [
  /^/,
  "modify",
]];

/** Reads a FORGE spec. Its criteria keep their ids; if it has none, its scenarios become criteria. */
export function readForge(source: Source): Converted {
  const original = (source.read("spec.md") ?? "").replace(/^( *# +)Especificaci[oó]n: *(?=\S)/im, "$1");
  const listed = numberScenarios(original, new Ids(original), () => false).text, tareas = source.read("tareas.md");
  return {
    spec: locateCriteria(readLines(listed)).length > 0
      ? listed
      : fromTables(original) ?? numberScenarios(original, new Ids(original)).text,
    plan: source.read("plan.md"),
    tasks: tareas === undefined ? source.read("tasks.md") : readTareas(tareas) ?? tareas,
    research: [],
    contracts: [],
    warnings: [],
  };
}

/** The rows of tables that start with a criterion's id. */
function criterionRows(lines: Line[]): { id: string; text: string }[] {
  return lines.flatMap((line) => {
    const [first = "", ...cells] = cellsOf(line) ?? [], { id, rest } = ownId(first);
    return id && !rest ? { id: id.toUpperCase(), text: cells.join(" ") } : [];
  });
}

/** Criteria that stand in a table are listed again, in the form that fmg reads. */
function fromTables(spec: string): string | undefined {
  const items = criterionRows(readLines(spec)).map(({ id, text }) => `- ${id}: ${text}`);
  return items.length === 0 ? undefined : `${spec.trimEnd()}\n\n## Criterios de aceptación\n\n${items.join("\n")}\n`;
}

function readTareas(markdown: string): string | undefined {
  const lines = readLines(markdown), sections = readSections(lines);
  const coverage = criterionRows(lines).flatMap(({ id, text }) => tasksIn(text).map((task) => ({ id, task })));
  const byTask = Map.groupBy(coverage, ({ task }) => task),
    entries = sections.filter(({ heading }) => HEADING.test(heading?.text ?? ""));
  if (entries.length > MOST_TASKS) return undefined;
  const tasks = entries.map((entry) => {
    const task = readTask(entry.heading!, linesUnder(sections, entry));
    const covered = task && byTask.get(task.id)?.map(({ id }) => id) || [];
    return task && { ...task, criteria: [...new Set([...task.criteria, ...covered])] };
  });
  return tasks.length > 0 && tasks.every((task) => task !== undefined) ? formatTasks(tasks) : undefined;
}

/** It gives nothing for a task that is done, or for tests that are written to fail: neither could pass the gate. */
function readTask(heading: Line, body: Line[]): Task | undefined {
  const fields = new Map<string, string>(), others: string[] = [];
  for (const { text, raw } of body) {
    const [, given = "", value] = /^([^:]{1,24}):\**\s*(.*)$/.exec(text) ?? [], name = label(given);
    if (!fields.has(name)) fields.set(name, value!);
    if (!/^(role|depends on|size)$/.test(name)) others.push(raw);
  }
  const field = (name: string) => fields.get(name) ?? "", [, id, title] = HEADING.exec(heading.text)!;
  if (/complet|omitid|✅/i.test(field("estado")) || /^B\b|tests? primero/i.test(field("fase"))) return undefined;
  const instructions = others.join("\n").trim().replace(/\n-{3,}$/, "").trimEnd();
  return {
    id: id!.toUpperCase(),
    title: title!,
    instructions,
    role: BUILDERS.find((name) => name === label(field("role"))) ?? "backend",
    size: (/^[SML]\b(?!\/)/.exec(field("tiempo estimado") || field("size"))?.[0] ?? "M") as Task["size"],
    depends_on: tasksIn(field("depends on")),
    scopes: [...field("archivos").matchAll(/`([^`,;=]+)`([^`]*)/g)]
      .map(([, key, note]) => ({
        kind: "file",
        key: key!,
        operation: OPERATIONS.find(([said]) => said.test(note!))![1],
      })),
    criteria: criteriaIn(instructions),
  };
}

function tasksIn(text: string): string[] {
  return text.toUpperCase().match(/\bT-?\d+\b/g) ?? [];
}
