import { oneLine, readLines } from "../../pipeline/artifacts/markdown.ts";
import { type Criterion, locateCriteria, type LocatedCriterion, type Spec } from "../../pipeline/artifacts/spec.ts";
import type { Task } from "../../pipeline/artifacts/tasks.ts";
import { attempt } from "../attempt.ts";
import { goalOf, isHeaded, readSections, type Section } from "../sections.ts";
import { spaced } from "../words.ts";
import { LABEL, storyNumber } from "./number_scenarios.ts";
import { REQUIREMENT } from "./read_openspec.ts";

/** A criterion as an export writes it: its opening words on one line, and then any block of code as it stands. */
export interface Scenario extends Criterion {
  opening: string;
  /** The lines from its first block of code on, each after a line end and indented. */
  block: string;
}

/** A section of a spec, with its criteria apart from its other text. */
export interface Part {
  title: string;
  depth: number;
  /** The titles of the sections that it lies in. */
  within: string[];
  text: string;
  criteria: Scenario[];
}

/** A feature as an export sees it. */
export interface Outline {
  name: string;
  title: string;
  goal: string;
  created: string;
  /** The stories or requirements: the parts that have criteria. */
  groups: Part[];
  /** Every part in order, the groups too. */
  parts: Part[];
  plan?: string;
  /** In an order in which they can be built. */
  tasks: (Task & { isDone: boolean })[];
}

/** Splits a spec into parts. Criteria that stand outside any story or requirement form one of their own. */
export function outlineSpec(markdown: string, { title }: Spec): Pick<Outline, "title" | "goal" | "groups" | "parts"> {
  const lines = readLines(markdown), written = markdown.split("\n"), criteria = locateCriteria(lines);
  const starts = new Map(criteria.map((criterion) => [criterion.lines[0].number, asScenario(criterion)]));
  const labels = lines.filter(({ kind, text }) => kind === "text" && LABEL.test(spaced(text)));
  const taken = new Set([...criteria.flatMap(({ lines }) => lines), ...labels].map(({ number }) => number));
  // A criterion may be a heading, and then starts no section.
  const sections = readSections(lines.map((line) => taken.has(line.number) ? { ...line, kind: "code" } : line));
  const loose: Part = { title, depth: 2, within: [], text: "", criteria: [] }, first = sections[1];
  const parts = sections.map((section): Part => {
    const { heading, parents, body } = section, own = body.flatMap(({ number }) => starts.get(number) ?? []);
    const text = body.filter(({ number }) => !taken.has(number)).map(({ number }) => written[number - 1]).join("\n")
      .trim();
    const isGroup = section !== first && isStory(section);
    if (!isGroup) loose.criteria.push(...own);
    return {
      title: section === first ? "" : heading?.text ?? "",
      depth: Math.max(2, heading?.depth ?? 2),
      within: parents.filter((parent) => parent !== first).map(({ heading }) => heading!.text),
      // Front matter is only that at the start of a file.
      text: !heading && text.startsWith("---")
        ? `\`\`\`yaml\n${text}\n\`\`\``
        : text.replace(/(^|\n\n+)-{3,}$/, "").trimEnd(),
      criteria: isGroup ? own : [],
    };
  });
  if (loose.criteria.length > 0) parts.push(loose);
  return { title, goal: goalOf(sections), parts, groups: parts.filter(({ criteria }) => criteria.length > 0) };
}

function asScenario({ lines, ...criterion }: LocatedCriterion): Scenario {
  const at = lines.findIndex(({ kind }) => kind === "code"), rest = at < 0 ? [] : lines.slice(at), { text } = criterion;
  const margin = rest.reduce((least, { raw }) => raw.trim() ? Math.min(least, raw.search(/\S/)) : least, Infinity);
  return {
    ...criterion,
    opening: text.slice(0, text.length - oneLine(rest.map(({ text }) => text).join(" ")).length).trimEnd(),
    block: rest.map(({ raw }) => `\n${raw.trim() && `    ${raw.slice(margin)}`}`).join("").trimEnd(),
  };
}

/** Whether the first criterion of `markdown` has this text. */
export function readsAs(markdown: string, { text }: Criterion): boolean {
  return attempt(() => locateCriteria(readLines(markdown))[0]?.text) === text;
}

function isStory({ heading, parents }: Section): boolean {
  return !!heading &&
    (REQUIREMENT.test(heading.text) || storyNumber(heading.text) !== undefined ||
      parents.some((it) => isHeaded(it, "criteria")));
}

/** Parts as Markdown, `shift` levels up. A heading with nothing under it is left out. */
export function writeParts(parts: Part[], shift = 0): string[] {
  const filled = new Set(parts.filter(({ text }) => text).flatMap(({ within }) => within));
  return parts.filter(({ title, text }) => text || filled.has(title))
    .flatMap(({ title, depth, text }) => [title && `${"#".repeat(depth - shift)} ${title}`, text]);
}

/** Blocks as one file. */
export function document(...blocks: (string | false | undefined)[]): string {
  return `${blocks.filter(Boolean).join("\n\n")}\n`;
}

/** A task as one step of a checklist, with all that fmg knows of it below. */
export function writeStep(
  label: string,
  { title, isDone, criteria, scopes, instructions }: Outline["tasks"][number],
): string {
  const files = scopes.filter(({ kind }) => kind === "file").map(({ key }) => `\`${key}\``).join(", ");
  // A box or a heading in the instructions would count as a step or a phase of its own.
  const plain = instructions.replace(/^( *[-*+]) \[.\](?!\()/gm, "$1").replace(/^#{2,} +(.*)/gm, "**$1**");
  const details = document(criteria.length > 0 && `Covers: ${criteria.join(", ")}`, plain).replace(/^(?=.)/gm, "  ");
  return `- [${isDone ? "x" : " "}] ${label} ${title}${files && ` in ${files}`}\n\n${details}`.trimEnd();
}
