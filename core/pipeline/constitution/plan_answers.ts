import { InvalidArtifact, oneLine, readLines } from "../artifacts/markdown.ts";
import type { Constitution } from "./constitution.ts";

/** What a plan says of one principle. */
export interface Answer {
  id: string;
  title: string;
  answer: "complies" | "exception" | "not applicable";
  why: string;
}

/** An exception comes first, so that a line that could be read both ways goes to the operator. */
const ANSWERS = Object.entries({
  "exception": "exception|excepci[oó]n",
  "not applicable": "not applicable|n/a|no aplica",
  "complies": "complies|compliant|cumple",
}).map(([answer, words]) => ({
  answer: answer as Answer["answer"],
  pattern: new RegExp(String.raw`(?:[:|–—]|\s-)[^\p{L}\p{N}]{0,8}(?:${words})(?![\p{L}\p{N}])[\s.,;:|–—-]*(.*)$`, "iu"),
}));

const FORM = '"- P1: complies. How." with complies, exception or not applicable';

/** Reads a plan's answer for each principle. It throws {@link InvalidArtifact} unless every one has exactly one. */
export function readAnswers(plan: string, { principles }: Constitution): Answer[] {
  const entries = new Map<string, { text: string; line: number }>();
  let level = 0, open: { text: string } | undefined;
  for (const { kind, depth, text, number } of readLines(plan)) {
    if (kind === "heading" && (!level || depth <= level)) level = /\bconstitu[tc]i[oó]n\b/i.test(text) ? depth : 0;
    const [, digits, rest] =
      level && kind !== "code" && /^[|\s]*P-?(\d{1,4})\b(.*)$/i.exec(text.replace(/[*`]/g, "")) || [];
    if (digits) {
      const id = `P${Number(digits)}`, entry = { text: rest!, line: number };
      if (entries.has(id)) throw new InvalidArtifact(`it answers for ${id} twice`, number);
      if (!principles.some((known) => known.id === id)) {
        throw new InvalidArtifact(`the constitution has no ${id}`, number);
      }
      entries.set(id, open = entry);
    } else if (open && (kind === "text" || kind === "item") && depth > 0) open.text += ` ${text}`;
    else if (kind !== "blank") open = undefined;
  }
  const missing = principles.filter(({ id }) => !entries.has(id)).map(({ id }) => id);
  if (missing.length > 0) {
    throw new InvalidArtifact(`it does not answer for ${missing.join(", ")}. Under "## Constitution", write ${FORM}`);
  }
  return principles.map(({ id, title }) => {
    const { text, line } = entries.get(id)!, found = ANSWERS.find(({ pattern }) => pattern.test(text));
    if (!found) throw new InvalidArtifact(`the answer for ${id} must have the form ${FORM}`, line);
    const why = oneLine(found.pattern.exec(text)![1]!.replaceAll("|", " "));
    if (!why) throw new InvalidArtifact(`the answer for ${id} needs its reason`, line);
    return { id, title, answer: found.answer, why };
  });
}
