import { inEnglish } from "../../config/spanish_aliases.ts";
import { withoutColours } from "../without_colours.ts";

/** What is wrong with an artifact, in words that serve its human editor and a model alike. */
export class InvalidArtifact extends Error {
  constructor(problem: string, readonly line?: number) {
    super(problem);
  }

  /** The problem, for the author of a reply. */
  get withLine(): string {
    return this.line ? `line ${this.line}: ${this.message}` : this.message;
  }

  /** The problem, for the editor of the file at `path`. */
  inFile(path: string): string {
    return `${path}${this.line ? `:${this.line}` : ""}: ${this.message}`;
  }
}

/** One line of a Markdown file. Comments are gone. */
export interface Line {
  number: number;
  raw: string;
  /** Without its indentation, its list marker or its heading's marks. */
  text: string;
  kind: "heading" | "item" | "text" | "code" | "blank";
  /** A heading's level, or how far any other line is indented. */
  depth: number;
}

const FRONT_MATTER = /^\s*---[ \t]*\n(?:[ \t]*\n|# .*\n)*\w+:.*\n(?:(?!## ).*\n){0,200}?---[ \t]*(?=\n)/;
const SPAN_OR_COMMENT = /(?<!`)(?:(`{1,8})(?!`).*?(?<!`)\1(?!`)|<!--.*?(?:-->|$))/gs;

/** Word processors and some models put a look-alike of the hyphen into an id, which no reader can see. */
const TYPESET_ID = /\b(AC|CA|T|P)[\u2010-\u2013](?=\d)/gi;

/** Reads Markdown as far as artifacts need it: by lines, which people's edits and error messages are about. */
export function readLines(given: string): Line[] {
  const markdown = withoutColours(given).replace(TYPESET_ID, "$1-");
  let fence: string | undefined, inComment = false;
  // A comment in YAML front matter would read as the title.
  const frontMatter = FRONT_MATTER.exec(markdown)?.[0].split("\n").length ?? 0;
  return markdown.split("\n").map((whole, index): Line => {
    if (index < frontMatter) return { number: index + 1, raw: whole, text: whole, kind: "code", depth: 0 };
    const number = index + 1, mark = /^\s*(`{3,}(?=[^`]*$)|~{3,})/.exec(whole)?.[1];
    if (fence || mark && !inComment) {
      fence = fence && mark?.startsWith(fence) ? undefined : fence ?? mark;
      return { number, raw: whole, text: whole, kind: "code", depth: 0 };
    }
    const { rest, comments } = splitComments((inComment ? "<!--" : "") + whole), raw = rest.trimEnd();
    inComment = comments.at(-1)?.slice("<!--".length).endsWith("-->") === false;
    const heading = /^\s{0,3}(#{1,6})\s+(.*)$/.exec(raw);
    if (heading) return { number, raw, text: heading[2]!, kind: "heading", depth: heading[1]!.length };
    const [, indent, marker, text] = /^(\s*)((?:[-*+•]|\d+[.)])\s+(?:\[[ xX]\]\s+)?)?(.*)$/s.exec(raw)!;
    return { number, raw, text: text!, kind: marker ? "item" : text ? "text" : "blank", depth: indent!.length };
  });
}

/** Takes the comments out of a line. The last may be open. In a span of code, "<!--" is text. */
export function splitComments(line: string): { rest: string; comments: string[] } {
  const comments: string[] = [];
  if (!line.includes("<!--")) return { rest: line, comments };
  return {
    rest: line.replace(SPAN_OR_COMMENT, (found, ticks) => ticks ? found : (comments.push(found), "")),
    comments,
  };
}

/** A heading or a field's name as it is compared: in English, in lower case, and without numbering or emphasis. */
export function label(text: string): string {
  return inEnglish(text.replace(/[*`:#]|^[\d.\s]+/g, "").replace(/[\s_]+/g, " ").trim()).toLowerCase();
}

/** The lines under every heading that has this label. */
export function sectionOf(lines: Line[], name: string): Line[] {
  let level = 0;
  return lines.filter(({ kind, depth, text }) => {
    if (kind !== "heading" || level && depth > level) return level > 0;
    level = label(text) === name ? depth : 0;
    return false;
  });
}

/** Whether a value says that there is nothing to list. */
export function saysNone(text: string): boolean {
  return /^(none|n\/a|-|—|)$/.test(label(text.replace(/[.()]/g, "")));
}

/** The words with which an author leaves an artifact as it is, for use in a larger pattern. */
export const NO_CHANGES = String.raw`(?:no changes?|(?:sin|no hay) cambios?)\b`;

/** Text with each run of white space as one space. */
export function oneLine(text: string): string {
  return text.replace(/\s+/g, " ").trim();
}
