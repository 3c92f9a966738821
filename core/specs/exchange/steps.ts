import type { Line } from "../../pipeline/artifacts/markdown.ts";
import { CRITERION_ID } from "../../pipeline/artifacts/spec.ts";

/** The words that start a scenario's steps, for use in a larger pattern. */
export const OPENING = "given|dad[oa]s?", FOLLOWING = "when|then|cuando|entonces", JOINING = "and|but|y|pero";

const KEYWORD = `${OPENING}|${FOLLOWING}|${JOINING}`;
const EMPHASISED = new RegExp(String.raw`\x60[^\x60]*\x60|\*\*(${KEYWORD}):?\*\*:?`, "gi");
const STEP = new RegExp(String.raw`^(?:\*\*)?(${KEYWORD})(?::?\*\*:?|:)?(?:\s|$)`, "i");
const OWN_ID = new RegExp(String.raw`^[*\x60]*(${CRITERION_ID})\b[*\x60]*(?:\s*[:.–—]\**|\s-)?(?:\s+|$)`, "i");

/** Gives out criterion ids that a source does not use. */
export class Ids {
  readonly #given = new Set<string>();
  readonly #mentioned: Set<number>;
  #last = 0;

  constructor(text: string) {
    this.#mentioned = new Set([...text.matchAll(/\bAC-(\d+)/gi)].map(([, number]) => Number(number)));
  }

  /** The id that the source has for a criterion, unless another has taken it; or else a new one. */
  take(own?: string): string {
    const id = own?.toUpperCase();
    if (id && !this.#given.has(id)) {
      this.#given.add(id);
      return id;
    }
    do this.#last++; while (this.#mentioned.has(this.#last));
    return `AC-${String(this.#last).padStart(3, "0")}`;
  }
}

/** Splits off the id that a line starts with, if it does. */
export function ownId(text: string): { id?: string; rest: string } {
  const [start, id] = OWN_ID.exec(text) ?? [""];
  return { id, rest: text.slice(start.length) };
}

/** The word with which a line starts a step, in lower case. A wrapped line that starts with "and" starts none. */
export function stepWord({ kind, text }: Line): string | undefined {
  const isMarked = kind === "item" || kind === "text" && /^(\*\*|\p{Lu})/u.test(text);
  return isMarked ? STEP.exec(text)?.[1]?.toLowerCase() : undefined;
}

/** Steps as a sentence has them: "**Given** a, **When** b" becomes "Given a, when b". */
export function plainSteps(text: string, startsSentence: boolean): string {
  return text.replace(EMPHASISED, (code, word: string | undefined, at: number) => {
    const lower = word?.toLowerCase();
    return !lower ? code : at === 0 && startsSentence ? lower[0]!.toUpperCase() + lower.slice(1) : lower;
  });
}

/** The lines of a scenario, indented to continue its criterion. Listed steps are joined into one sentence. */
export function continuation(body: Line[], written: string[], startsSentence: boolean): string[] {
  const filled = body.filter(({ kind }) => kind !== "blank");
  const nextOf = new Map(filled.map((line, index) => [line, filled[index + 1]]));
  return body.map((line) => {
    const whole = written[line.number - 1]!, next = nextOf.get(line);
    if (!whole.trim() || line.kind === "text" && /^([-*_])\1{2,}$/.test(line.text)) return whole;
    // A line with a comment stays as it is, since the comment may go on below.
    if (line.kind === "code" || whole.trimEnd() !== line.raw) return `  ${whole}`;
    const comma = next && stepWord(next) && /[^,.;:]$/.test(line.text) ? "," : "";
    return `  ${plainSteps(stepWord(line) ? line.text : line.raw, startsSentence && line === filled[0])}${comma}`;
  });
}

/** Splits a criterion before each of its steps' words, other than in code. */
export function splitSteps(text: string, words: string): string[] {
  const breaks = new RegExp(String.raw`\x60[^\x60]*\x60|, (?=(?:${words}) )`, "g");
  return text.replace(breaks, (found) => found === ", " ? "\n" : found).split("\n");
}
