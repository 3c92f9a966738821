import { type Line, oneLine, saysNone } from "../pipeline/artifacts/markdown.ts";
import { memo } from "../symbols/memo.ts";
import { spaced } from "./words.ts";

/** How the headings on each topic start, in fmg's, FORGE's, Spec Kit's and OpenSpec's specs. */
const TOPICS = {
  goal:
    /^ (goals?|objectives?|purpose|why|overview|summary|context|problem|motivation|background|(primary )?user story|objetivos?|meta|proposito|por que|resumen|contexto|problema|motivacion|historias? de usuario) /,
  criteria: /^ (acceptance (criteria|scenarios)|criteria|criterios( de aceptacion)? $|escenarios de aceptacion)/,
  exclusions: /^ (out of scope|not in scope|non goals|exclusions|fuera del? alcance|exclusiones|no objetivos) /,
  assumptions: / (assumptions|supuestos|suposiciones|asunciones) /,
  questions: /^ (open (questions|issues)|unresolved questions|preguntas (abiertas|pendientes)|dudas) /,
  log:
    /^ (clarifications|aclaraciones|historial|review acceptance checklist|execution (status|flow)|quick guidelines) /,
  terms: /^ (terms|glossary|terminology|definitions|key entities|terminos|glosario|definiciones) /,
  files: /^ (files|archivos|ficheros) /,
  breaking: /^ (breaking changes?|removed requirements|cambios (incompatibles|breaking|que rompen)) /,
};

/** What a section can be about. */
export type Topic = keyof typeof TOPICS;

/** A heading and the lines up to the next one. What precedes the first heading has none. */
export interface Section {
  heading?: Line;
  /** The sections that it lies in, from the outermost. */
  parents: Section[];
  body: Line[];
}

/** Splits a document at its headings. */
export function readSections(lines: Line[]): Section[] {
  const sections: Section[] = [{ parents: [], body: [] }];
  for (const line of lines) {
    const last = sections.at(-1)!;
    if (line.kind !== "heading") last.body.push(line);
    else {
      const parents = [...last.parents, last].filter(({ heading }) => heading && heading.depth < line.depth);
      sections.push({ heading: line, parents, body: [] });
    }
  }
  return sections;
}

/** Whether a section's own heading is about a topic. A document's title is about none. */
export function isHeaded({ heading }: Section, topic: Topic): boolean {
  return !!heading && heading.depth > 1 && TOPICS[topic].test(spaced(heading.text.replace(/^[\d.\s]+/, "")));
}

/** The sections on a topic, with those inside them. */
export function sectionsOn(sections: Section[], topic: Topic): Section[] {
  return sections.filter((section) => [section, ...section.parents].some((each) => isHeaded(each, topic)));
}

/** The lines of prose and of lists on a topic, unless they say "None". */
export function statementsOn(sections: Section[], topic: Topic): Line[] {
  return sectionsOn(sections, topic).flatMap(({ body }) => body)
    .filter((line) => isProse(line) && !saysNone(line.text) && !/^\W*(none|ningun[oa]|no hay)\b/i.test(line.text));
}

/** Whether a line holds words that are neither code nor a heading. */
export function isProse({ kind, text }: Line): boolean {
  return (kind === "text" || kind === "item") && /[\p{L}\p{N}]/u.test(text);
}

/** The first paragraph of a spec's goal, on one line. */
export function goalOf(sections: Section[]): string {
  const lines = statementsOn(sections, "goal");
  const end = lines.findIndex(({ number }, index) => number !== lines[0]!.number + index);
  return oneLine(lines.slice(0, end < 0 ? undefined : end).map(({ text }) => text.replace(/^> ?/, "")).join(" "));
}

/** The cells of a table's row; nothing for any other line. */
export function cellsOf({ kind, text }: Line): string[] | undefined {
  if (kind !== "text" || !text.startsWith("|")) return undefined;
  return text.replace(/^\||(?<!\\)\|$/g, "").split(/(?<!\\)\|/).map((cell) => cell.trim().replaceAll("\\|", "|"));
}

const descendants = new WeakMap<Section[], Map<Section, Section[]>>();

/** All lines under a section's heading, with those of the sections inside it. */
export function linesUnder(sections: Section[], section: Section): Line[] {
  const inside = memo(descendants, sections, () => {
    const found = new Map<Section, Section[]>();
    for (const each of sections) for (const parent of each.parents) memo(found, parent, () => []).push(each);
    return found;
  }).get(section) ?? [];
  return [...section.body, ...inside.flatMap(({ heading, body }) => [heading!, ...body])];
}
