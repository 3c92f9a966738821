import { FmgError } from "../fmg_error.ts";

const MOST_ALTERNATIVES = 64;

/** Brackets and parentheses stay literal, because web frameworks put them in real file names. */
const GLOB = /[*?]|\{[^{}]*,[^{}]*\}/;

/** A file scope's key: one path (a file, or a folder with all below it) or a glob. */
export interface PathPattern {
  /** Without "." segments, or doubled, leading or trailing slashes. */
  text: string;
  /** The segments before the first wildcard; for a path, all of them. */
  base: string[];
  isGlob: boolean;
  /** It ended in a slash, or is a path whose name has no extension. */
  mayBeFolder: boolean;
}

/** Reads a file scope's key. */
export function parsePathPattern(key: string): PathPattern {
  const segments: string[] = [];
  for (const segment of key.split(/[\\/]/)) {
    if (segment === ".." && segments.length > 0 && segments.at(-1) !== "..") segments.pop();
    else if (segment !== "" && segment !== ".") segments.push(segment);
  }
  const text = segments.join("/"), isGlob = GLOB.test(text);
  if (isGlob) expandBraces(text);
  const base = isGlob ? text.slice(0, text.search(/[*?{]/)).split("/").slice(0, -1) : segments;
  return { text, base, isGlob, mayBeFolder: /[\\/]$/.test(key) || !isGlob && !/[^/]\.[^/]*$/.test(text) };
}

/** "certain" if one pattern names what the other covers, "possible" if some file could match both. */
export function pathOverlap(one: PathPattern, other: PathPattern): "certain" | "possible" | null {
  const shared = Math.min(one.base.length, other.base.length);
  if (one.base.slice(0, shared).some((segment, index) => segment !== other.base[index])) return null;
  if (contains(one, other) || contains(other, one)) return "certain";
  return globsMeet(covered(one), covered(other)) ? "possible" : null;
}

/** For patterns whose bases agree as far as both go. */
function contains(outer: PathPattern, inner: PathPattern): boolean {
  if (!outer.isGlob) return outer.base.length <= inner.base.length;
  return !inner.isGlob && globsMeet(covered(outer), [inner.base]);
}

/** Everything that a pattern covers, as lists of segment globs. */
function covered(pattern: PathPattern): string[][] {
  const alternatives = pattern.isGlob ? expandBraces(pattern.text).map((text) => text.split("/")) : [pattern.base];
  return pattern.mayBeFolder ? alternatives.map((segments) => [...segments, "**"]) : alternatives;
}

function expandBraces(text: string): string[] {
  const match = /\{([^{}]*,[^{}]*)\}/.exec(text);
  if (!match) return [text];
  const expanded: string[] = [];
  for (const choice of match[1]!.split(",")) {
    expanded.push(...expandBraces(text.slice(0, match.index) + choice + text.slice(match.index + match[0].length)));
    if (expanded.length <= MOST_ALTERNATIVES) continue;
    throw new FmgError("RESOURCE_LIMIT", `Cannot read the glob "${text}": over ${MOST_ALTERNATIVES} alternatives.`);
  }
  return expanded;
}

/** Glob libraries test a name against a pattern; two intents need pattern against pattern. */
function globsMeet(ones: string[][], others: string[][]): boolean {
  const namesMeet = (one: string, other: string) =>
    sequencesMeet([...one], [...other], "*", (a, b) => a === b || a === "?" || b === "?");
  return ones.some((one) => others.some((other) => sequencesMeet(one, other, "**", namesMeet)));
}

/** Whether some sequence matches both, where `star` stands for any run of items. */
function sequencesMeet(one: string[], other: string[], star: string, meet: (a: string, b: string) => boolean): boolean {
  if (!one.includes(star)) [one, other] = [other, one];
  if (other.includes(star)) {
    // Between their first and last stars, each can take in whatever the other asks for.
    const agreeUpToStar = (a: string[], b: string[]) =>
      a.slice(0, Math.min(a.indexOf(star), b.indexOf(star))).every((item, index) => meet(item, b[index]!));
    return agreeUpToStar(one, other) && agreeUpToStar(one.toReversed(), other.toReversed());
  }
  // After a mismatch, only the latest star need take one item more.
  let i = 0, afterStar = -1, taken = 0;
  for (let j = 0; j < other.length;) {
    if (one[i] === star) [afterStar, taken] = [++i, j];
    else if (i < one.length && meet(one[i]!, other[j]!)) i++, j++;
    else if (afterStar >= 0) [i, j] = [afterStar, ++taken];
    else return false;
  }
  return one.slice(i).every((item) => item === star);
}
