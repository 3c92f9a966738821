import { type Line, readLines, splitComments } from "../../pipeline/artifacts/markdown.ts";
import { memo } from "../../symbols/memo.ts";
import { isHeaded, readSections, type Section } from "../sections.ts";
import { spaced } from "../words.ts";
import { continuation, FOLLOWING, type Ids, JOINING, OPENING, ownId, plainSteps, stepWord } from "./steps.ts";

/** The {@link spaced} words of a line that stands over a story's scenarios. */
export const LABEL = /^ (acceptance (scenarios?|criteria)|(escenarios|criterios) de aceptacion) $/;

/** With this an export marks a criterion whose words an import would otherwise tidy. */
export const AS_WRITTEN = "<!-- as written -->";

const OPENS = new RegExp(`^(${OPENING})$`), GOES_ON = new RegExp(`^(${FOLLOWING}|${JOINING})$`);
const PRIORITY = /\bP\d\b/i, RESULT = /\b(then|entonces)\b/i;

/** The number of the user story that a heading names, in any language that keeps the priority beside it. */
export function storyNumber(heading: string): number | undefined {
  const named = /\b(?:user story|historia(?: de usuario)?|US|HU)[ #-]*(\d+)/i.exec(heading)?.[1];
  const digits = named ?? (PRIORITY.test(heading) ? /(?<![Pp\d])(\d+)\s*[-–—:]/.exec(heading)?.[1] : undefined);
  return digits === undefined ? undefined : Number(digits);
}

/** Makes a criterion of each scenario where it stands, by giving it an id. All other text stays as it is. */
export function numberScenarios(markdown: string, ids: Ids, startsOne = isScenario) {
  const written = markdown.split("\n"), result = [...written], stories = new Map<number, string[]>();
  let count = 0;
  for (const section of readSections(readLines(markdown))) {
    const { body, parents } = section, around = [...parents, section];
    const story = around.map(({ heading }) => storyNumber(heading?.text ?? "")).findLast((number) =>
      number !== undefined
    );
    const isListed = around.some((each) => isHeaded(each, "criteria"));
    // fmg reads a heading with an id as a criterion already.
    if (ownId(section.heading?.text ?? "").id || around.some((each) => isHeaded(each, "log"))) continue;
    let isLabelled = false;
    for (let at = 0; at < body.length; at++) {
      const line = body[at]!, { id: own, rest } = ownId(line.text);
      if (!(line.kind === "item" && (isListed || isLabelled) || startsOne({ ...line, text: rest }, section))) {
        if (line.kind === "text" && line.depth === 0) isLabelled = LABEL.test(spaced(line.text));
        continue;
      }
      const id = ids.take(own), more = restOf(body, at);
      const lines = asCriterion(id, id === own?.toUpperCase() ? rest : line.text, [line, ...more], written);
      lines.forEach((text, index) => result[line.number - 1 + index] = text);
      if (story !== undefined) memo(stories, story, () => []).push(id);
      at += more.length;
      count++;
    }
  }
  return { text: result.join("\n"), stories, count };
}

function asCriterion(id: string, text: string, [start, ...more]: [Line, ...Line[]], written: string[]): string[] {
  const marker = start.raw.slice(0, start.raw.length - start.text.length) + (start.kind === "item" ? "" : "- ");
  const next = more.find(({ kind }) => kind !== "blank"),
    comma = next && stepWord(next) && /[^,.;:]$/.test(text) ? "," : "";
  const { comments } = splitComments(written[start.number - 1]!);
  if (comments.includes(AS_WRITTEN)) {
    return [`${marker}${id}: ${text}`.trimEnd(), ...more.map(({ number }) => written[number - 1]!)];
  }
  return [
    [`${marker}${id}: ${plainSteps(text, true)}${comma}`, ...comments].join(" ").trimEnd(),
    ...continuation(more, written, !text).map((line) => line.trim() && " ".repeat(start.depth) + line),
  ];
}

function isScenario(line: Line, { heading }: Section): boolean {
  if (OPENS.test(stepWord(line) ?? "")) {
    return line.text.startsWith("**") || RESULT.test(line.text) && line.kind === "item";
  }
  // Under a story, three words in bold are Given, When and Then in the spec's own language.
  return /^\d/.test(line.raw) && /^(\*\*[^*]{1,16}\*\*[^*]+){3}/.test(line.text) && PRIORITY.test(heading?.text ?? "");
}

/** The lines after `body[at]` that belong to its scenario: those under it, wrapped ones, and further steps. */
function restOf(body: Line[], at: number): Line[] {
  const start = body[at]!;
  let end = at, hasResult = RESULT.test(start.text);
  for (let next = at + 1; next < body.length; next++) {
    const line = body[next]!, word = stepWord(line) ?? "";
    if (line.kind === "blank") continue;
    const isStep = GOES_ON.test(word) && !(hasResult && /^(when|cuando)$/.test(word));
    const isWrapped = next === end + 1 && line.kind === "text" && !OPENS.test(word) && !/^(\*\*|---)/.test(line.text);
    if (!(line.kind === "code" || line.depth > start.depth || isStep || isWrapped)) break;
    hasResult ||= /^(then|entonces)$/.test(word);
    end = next;
  }
  return body.slice(at + 1, end + 1);
}
