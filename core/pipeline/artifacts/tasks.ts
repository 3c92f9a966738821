import { roleName } from "../../config/extension_names.ts";
import { type DeclaredScope, formatScope, parseDeclaration } from "../../conflicts/scope.ts";
import { formsOf } from "../../conflicts/scope_forms.ts";
import { FmgError } from "../../fmg_error.ts";
import { BUILDERS, type RoleName } from "../roles.ts";
import { InvalidArtifact, label, type Line, NO_CHANGES, oneLine, readLines, saysNone } from "./markdown.ts";
import { CRITERION_ID, type Spec } from "./spec.ts";
import { taskId } from "./task_id.ts";
import { type Language, WORDING } from "./wording.ts";

/** How long a task of each size is taken to last, beside the others. */
export const SIZES = { S: 1, M: 2, L: 4 };

/** One entry of tasks.md. */
export interface Task {
  id: string;
  title: string;
  role: RoleName;
  size: keyof typeof SIZES;
  depends_on: string[];
  /** With none, the task may touch anything, and so runs alone. */
  scopes: DeclaredScope[];
  criteria: string[];
  instructions: string;
}

const HEADING = /^\**(?:(?:Task|Tarea)\s+)?(T-?\d{1,6})\b\**\s*[:.–—-]?\s*(.*)$/i;
/** Each field, under every name that it goes by. */
const FIELDS = new Map([
  ...["role", "size", "depends on", "scopes", "criteria"].map((name) => [name, name] as const),
  ["dependencies", "depends on"],
  ["scope", "scopes"],
  ["acceptance criteria", "criteria"],
]);
/** As in "AC-001 to AC-004" or "T001–T003". */
const RANGE = /\b([A-Z]{1,2}-?)(\d{1,3})(?: ?(?:[–—-]|\.{2,3}) ?| (?:to|through|a|al) )\1(\d{1,3})\b(?!-)/gi;
const MOST_SCOPES = 100;

/** How many tasks a feature may have. */
export const MOST_TASKS = 200;

/** Reads tasks.md, and checks that its tasks can be run and cover the spec. */
export function parseTasks(markdown: string, spec: Spec, builders: RoleName[] = BUILDERS): Task[] {
  const entries = readEntries(markdown, builders), tasks = entries.map(({ task }) => task);
  if (tasks.length === 0) throw new InvalidArtifact('it has no task. Start each with "## T001: Title"');
  const ids = new Set(tasks.map(({ id }) => id)), known = new Set(spec.criteria.map(({ id }) => id));
  for (const { task, line } of entries) {
    const missing = task.depends_on.find((id) => !ids.has(id)), unknown = task.criteria.find((id) => !known.has(id));
    if (missing) throw new InvalidArtifact(`${task.id} depends on ${missing}, which is no task`, line);
    if (unknown) throw new InvalidArtifact(`${task.id} covers ${unknown}, which the spec does not have`, line);
  }
  const cycle = findCycle(tasks), uncovered = known.difference(new Set(tasks.flatMap(({ criteria }) => criteria)));
  if (cycle) throw new InvalidArtifact(`its dependencies form a cycle: ${cycle.join(" -> ")}`);
  if (uncovered.size > 0) throw new InvalidArtifact(`no task covers ${[...uncovered].join(", ")}`);
  return tasks;
}

/** Reads tasks.md's entries one by one, whether or not they fit each other and the spec. */
export function listTasks(markdown: string): Task[] {
  return readEntries(markdown).map(({ task }) => task);
}

/** Writes tasks.md. */
export function formatTasks(tasks: Task[], language: Language = "en"): string {
  const words = WORDING[language], listed = (items: string[]) => items.join(", ") || words.none;
  const entries = tasks.map((task) =>
    [
      `## ${task.id}: ${task.title}\n`,
      `- ${words.role}: ${task.role}`,
      `- ${words.size}: ${task.size}`,
      `- ${words.dependsOn}: ${listed(task.depends_on)}`,
      `- ${words.scopes}: ${listed(task.scopes.map((scope) => `${formatScope(scope)}=${scope.operation}`))}`,
      `- ${words.criteria}: ${listed(task.criteria)}\n`,
      task.instructions,
    ].join("\n").trimEnd()
  );
  return `# ${words.tasks}\n\n${entries.join("\n\n")}\n`;
}

/**
 * tasks.md with the entries of `changes` in place of those with their ids, or added. The others stay word for word,
 * and so stay done, except that they lose the criteria that the spec no longer has.
 */
export function reviseTasks(markdown: string, changes: string, spec: Spec, language?: Language): string {
  const before = listTasks(markdown), changed = listTasks(changes);
  if (changed.length === 0 && !new RegExp(String.raw`\b${NO_CHANGES}`, "i").test(changes)) {
    throw new InvalidArtifact('it has neither a task, as in "## T001: Title", nor the words "No changes"');
  }
  const known = new Set(spec.criteria.map(({ id }) => id));
  const kept = before.map((task) => ({ ...task, criteria: task.criteria.filter((id) => known.has(id)) }));
  const revised = formatTasks([...new Map([...kept, ...changed].map((task) => [task.id, task])).values()], language);
  return revised === formatTasks(before, language) ? markdown : revised;
}

/** Like {@link listTasks}, with the line of each task's heading. */
export function readEntries(markdown: string, builders?: RoleName[]): { task: Task; line: number }[] {
  const blocks: Line[][] = [];
  let open: Line[] | undefined;
  for (const line of readLines(markdown)) {
    if (line.kind === "heading" && HEADING.test(line.text)) blocks.push(open = [line]);
    else if (line.kind === "heading" && line.depth <= (open?.[0]?.depth ?? 0)) open = undefined;
    else if (open) open.push(line);
    else if (line.kind === "item" && fieldOf(line)?.name === "role") {
      throw new InvalidArtifact('this belongs to no task. Start each with "## T001: Title"', line.number);
    }
  }
  if (blocks.length > MOST_TASKS) throw new InvalidArtifact(`it has over ${MOST_TASKS} tasks`);
  const entries = blocks.map(([heading, ...body]) => ({
    task: readTask(heading!, body, builders),
    line: heading!.number,
  }));
  const twin = entries.find(({ task }, index) => entries.findIndex((other) => other.task.id === task.id) < index);
  if (twin) throw new InvalidArtifact(`${twin.task.id} is defined twice`, twin.line);
  return entries;
}

/** Whether a line among a task's instructions would be read as one of its fields, or would end the task. */
export function breaksInstructions(line: Line): boolean {
  return line.kind === "heading" ? line.depth <= 2 || HEADING.test(line.text) : fieldOf(line) !== undefined;
}

function fieldOf({ kind, text }: Line): { name: string; value: string } | undefined {
  const [, given, value] = kind === "code" ? [] : /^([^:]{1,24}):(?:\*\*)?(.*)$/.exec(text) ?? [];
  const name = given && FIELDS.get(label(given));
  return name ? { name, value: value!.replaceAll("`", "").trim() } : undefined;
}

function readTask(heading: Line, body: Line[], builders?: RoleName[]): Task {
  const [, given, title] = HEADING.exec(heading.text)!, id = readTaskId(given!);
  const fields = new Map<string, { value: string; line: Line }>(), instructions: string[] = [];
  let open: { value: string; line: Line } | undefined;
  for (const line of body) {
    const field = fieldOf(line);
    if (field && fields.has(field.name)) throw new InvalidArtifact(`${id} gives "${field.name}" twice`, line.number);
    if (field) fields.set(field.name, open = { value: field.value, line });
    else if (open && line.depth > open.line.depth) {
      open.value += `${open.value && ", "}${line.text.replaceAll("`", "")}`;
    } else if (line.kind !== "blank" || !open) {
      open = undefined;
      instructions.push(line.raw);
    }
  }
  function read<Value>(name: string, parse: (value: string) => Value, fallback?: Value): Value {
    const field = fields.get(name);
    if (!field && fallback !== undefined) return fallback;
    if (!field) throw new InvalidArtifact(`${id} lacks its line "- ${name}: ..."`, heading.number);
    try {
      return parse(field.value);
    } catch (error) {
      if (!(error instanceof InvalidArtifact || error instanceof FmgError)) throw error;
      throw new InvalidArtifact(`${id}: ${error.message.replace(/\.$/, "")}`, field.line.number);
    }
  }
  if (!title?.trim()) throw new InvalidArtifact(`${id} needs a title`, heading.number);
  return {
    id,
    title: oneLine(title).slice(0, 200),
    role: read("role", (value) => readRole(value, builders)),
    size: read("size", readSize, "M"),
    depends_on: read(
      "depends on",
      (value) => [...new Set(readIds(value, String.raw`T-?\d{1,6}`, "T001").map(readTaskId))],
    ),
    scopes: read("scopes", readScopes),
    criteria: read("criteria", (value) => readIds(value, CRITERION_ID, "AC-001")),
    instructions: instructions.join("\n").trim(),
  };
}

function readTaskId(given: string): string {
  return taskId(Number(given.replace(/\D/g, "")));
}

function readRole(value: string, builders?: RoleName[]): RoleName {
  const role = roleName(value.replace(/\*|\.$/g, ""));
  if (!builders || builders.includes(role)) return role;
  throw new InvalidArtifact(`"${value}" is not a role that builds. Use one of ${builders.join(", ")}`);
}

function readSize(value: string): Task["size"] {
  const size = label(value);
  if (/^(s(mall)?|m(edium)?|l(arge)?)$/.test(size)) return size[0]!.toUpperCase() as Task["size"];
  throw new InvalidArtifact(`its size is S, M or L, not "${value}"`);
}

function readIds(value: string, pattern: string, example: string): string[] {
  // A remark in brackets is skipped, unless it names an id and so may mean to list it.
  const listed = oneLine(value).replace(
    / \([^()]*\)/g,
    (remark) => new RegExp(`\\b${pattern}`, "i").test(remark) ? remark : "",
  )
    .replace(RANGE, spellOut).replace(/\.$/, "");
  const ids = saysNone(listed) ? [] : listed.split(/[\s,;]+/).filter((id) => !/^(and|y|)$/.test(id));
  const odd = ids.find((id) => !new RegExp(`^${pattern}$`, "i").test(id));
  if (odd) throw new InvalidArtifact(`"${odd}" is not an id such as ${example}. List ids with commas, or write "none"`);
  return [...new Set(ids.map((id) => id.toUpperCase()))];
}

/** Every id of a {@link RANGE}. One that runs backwards stays as it is, to be refused. */
function spellOut(range: string, prefix: string, first: string, last: string): string {
  const numbers = Array.from({ length: Number(last) - Number(first) + 1 }, (_, offset) => Number(first) + offset);
  return numbers.map((number) => prefix + String(number).padStart(first.length, "0")).join(", ") || range;
}

function readScopes(value: string): DeclaredScope[] {
  const scopes = new Map<string, DeclaredScope>();
  // A glob may hold commas of its own, inside braces.
  for (const item of saysNone(value) ? [] : value.match(/(?:\{[^{}]*\}|[^,;])+/g) ?? []) {
    if (!item.trim()) continue;
    const { operation = "modify", ...scope } = parseDeclaration(item.trim()), { full } = formsOf(scope);
    if (scopes.has(full)) throw new InvalidArtifact(`the scope "${formatScope(scope)}" is listed twice`);
    if (scopes.set(full, { ...scope, operation }).size > MOST_SCOPES) {
      throw new InvalidArtifact(`it has over ${MOST_SCOPES} scopes. Name folders instead`);
    }
  }
  return [...scopes.values()];
}

/** The ids along a cycle of dependencies, if there is one. Every dependency must be among `tasks`. */
export function findCycle(tasks: Task[]): string[] | undefined {
  const byId = new Map(tasks.map((task) => [task.id, task])), cleared = new Set<string>();
  function visit(id: string, trail: string[]): string[] | undefined {
    if (trail.includes(id)) return [...trail.slice(trail.indexOf(id)), id];
    if (cleared.has(id)) return;
    for (const next of byId.get(id)!.depends_on) {
      const cycle = visit(next, [...trail, id]);
      if (cycle) return cycle;
    }
    cleared.add(id);
  }
  return tasks.values().map(({ id }) => visit(id, [])).find(Boolean);
}
