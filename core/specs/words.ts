import { splitComments } from "../pipeline/artifacts/markdown.ts";
import { CRITERION_ID } from "../pipeline/artifacts/spec.ts";
import { withoutAccents } from "../without_accents.ts";

const CRITERIA = new RegExp(String.raw`(?<![\w-])${CRITERION_ID}\b`, "gi");

/** Text as it is compared: in lower case and without accents. */
export function fold(text: string): string {
  return withoutAccents(text).toLowerCase();
}

/** What a line says in its own words: without code, quotations and the targets of links. */
export function ownWords(text: string): string {
  return text.replace(/`[^`]*`|"[^"]*"|“[^“”]*”|«[^«»]*»|(?<=\])\([^()]*\)|https?:\/\/\S+/g, " ");
}

/** Text as its folded words, with one space around each, so that a phrase is found with `includes`. */
export function spaced(text: string): string {
  return ` ${fold(text).match(/[\p{L}\p{N}]+/gu)?.join(" ") ?? ""} `;
}

/** Whether `words`, which are {@link spaced}, hold a phrase or its plural. */
export function mentions(words: string, phrase: string): boolean {
  const stem = spaced(phrase).trimEnd();
  return stem !== "" && [" ", "s ", "es "].some((ending) => words.includes(stem + ending));
}

/** The start of a text, for a message. */
export function excerpt(text: string, longest = 80): string {
  return text.length <= longest ? text : `${text.slice(0, longest - 1).replace(/\s+\S*$/, "")}…`;
}

/** The ids of the criteria that a text names, in capitals. */
export function criteriaIn(text: string): string[] {
  return text.match(CRITERIA)?.map((id) => id.toUpperCase()) ?? [];
}

/** A line for a Markdown file, in which no comment can open and hide what follows. */
export function uncommented(line: string): string {
  return splitComments(line).comments.length > 0 ? line.replaceAll("<!--", "&lt;!--") : line;
}
