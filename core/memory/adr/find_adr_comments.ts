import type { Decision } from "../decisions.ts";
import { readStatus } from "./read_status.ts";

/** A decision that a comment states. */
export type AdrComment = Pick<Decision, "title" | "rationale" | "alternatives" | "tags" | "status" | "context">;

const LONGEST_LINE = 4000, MOST_LINES = 40, WRAPPED_LENGTH = 60;

/** "ADR: 0012" and "ADR: see docs/adr/0012.md" point to a decision, and state none. */
const POINTER = /^(see\s+)?((ADR)?[-#]?\d+|\S+\.md\S*|https?:\S+)\.?$/i;

/** A comment's opening mark, and the "ADR:" that must come straight after it. */
const OPENING = /(?:^|\s|(?<=[;{}),]))(\/\/[/!]?|#+|--|;+|%+|\/\*+|\{\/\*|\(\*|<!--|"""|''')\s*ADR:|^\s*(\*?)\s*ADR:/;
const CLOSING = /\*\/|\*\)|-->|"""|'''/;
const OPENS_BLOCK = /\/\*|\(\*|<!--|"""|'''/;

/** The decisions in a file's `ADR:` comments, and the lines of those whose JSON cannot be read. */
export function findAdrComments(source: string): { found: AdrComment[]; unreadable: number[] } {
  const lines = source.split(/\r\n?|\n/), found: AdrComment[] = [], unreadable: number[] = [];
  for (const [index, line] of lines.entries()) {
    const match = line.length <= LONGEST_LINE && line.includes("ADR:") ? OPENING.exec(line) : null;
    if (!match) continue;
    const before = line.slice(0, match.index), mark = match[1];
    if (mark ? isInString(before) : !isInBlock(lines, index)) continue;
    const first = line.slice(match.index + match[0].length);
    // The lines below a comment at the end of some code are about other code.
    const following = before.trim() && !OPENS_BLOCK.test(mark ?? "") ? [] : lines.slice(index + 1, index + MOST_LINES);
    const text = commentText(first, following, mark && !OPENS_BLOCK.test(mark) ? mark : undefined);
    const comment = text[0]?.startsWith("{") ? fromJson(text) : fromProse(text);
    if (comment) found.push(comment);
    else if (text[0]?.startsWith("{")) unreadable.push(index + 1);
  }
  return { found, unreadable };
}

function isInString(before: string): boolean {
  // An apostrophe after "&" or "<" is one of Rust's lifetimes.
  return /["'`]/.test(before.replace(/\\.|[&<]'\w+\b(?!')/g, "").replace(/"[^"]*"|'[^']*'|`[^`]*`/g, ""));
}

/** Whether a block comment that began a little above is still open. */
function isInBlock(lines: string[], index: number): boolean {
  const above = lines.slice(Math.max(0, index - MOST_LINES), index).join("\n");
  const isOpen = (opening: string, closing: string) => above.lastIndexOf(opening) > above.lastIndexOf(closing);
  const isDocstring = /(^|:\s*\n)\s*("""|''')((?!"""|''')[^])*$/.test(above);
  return isOpen("/*", "*/") || isOpen("<!--", "-->") || isDocstring;
}

/** The comment's lines without their marks, up to its end, a blank line, or the next label such as "TODO:". */
function commentText(first: string, following: string[], lineMark: string | undefined): string[] {
  const text: string[] = [];
  for (const [index, line] of [first, ...following].entries()) {
    if (index > 0 && lineMark && !line.trimStart().startsWith(lineMark)) break;
    const end = lineMark ? -1 : line.search(CLOSING), kept = (end < 0 ? line : line.slice(0, end)).trim();
    const words = index === 0 ? kept : (lineMark ? kept.slice(lineMark.length) : kept.replace(/^\*+/, "")).trim();
    if (index > 0 && (!words || /^([A-Z]{3,}\b(\(.*\))?:|@\w|[\w-]*(lint|prettier|noqa)[:-])/.test(words))) break;
    if (words) text.push(words);
    if (end >= 0) break;
  }
  return text;
}

/** The first sentence is the decision, and the rest its reasons. */
function fromProse([first = "", ...rest]: string[]): AdrComment | undefined {
  if (POINTER.test(first) || !/\p{L}/u.test(first)) return;
  // A short line was not wrapped, so a capital below it starts a new sentence, with or without a full stop.
  const standsAlone = first.length < WRAPPED_LENGTH && /^\p{Lu}/u.test(rest[0] ?? "");
  const text = [first, ...rest].join(" ");
  const end = standsAlone ? first.length : text.search(/(?<=[.!?])(?<!\b(e\.g|i\.e|vs)\.) (?=\P{Ll})/u);
  const [title, rationale] = end < 0 ? [text, ""] : [text.slice(0, end), text.slice(end + 1)];
  return { title, rationale, alternatives: [], tags: [], status: "accepted" };
}

/** FORGE's form: an object with "decision" and, if it likes, context, rationale, alternatives, tags and status. */
function fromJson(lines: string[]): AdrComment | undefined {
  for (let count = 1; count <= lines.length; count++) {
    const text = lines.slice(0, count).join(" ");
    let fields: Record<string, unknown>;
    try {
      fields = JSON.parse(text.slice(0, text.lastIndexOf("}") + 1));
    } catch {
      continue;
    }
    const list = (key: string) => [fields[key]].flat().flatMap((item) => typeof item === "string" && item.trim() || []);
    const [title] = [...list("decision"), ...list("title")];
    return title === undefined ? undefined : {
      title,
      rationale: list("rationale").join(" "),
      context: list("context").join(" ") || undefined,
      alternatives: list("alternatives"),
      tags: list("tags"),
      status: readStatus(list("status").join("\n")).status,
    };
  }
}
