import { type Word, wordsOf } from "./words.ts";

/** English and Spanish words that say nothing of a subject. They count only in a query that has no others. */
const FILLER = new Set(
  ("a an and are as at be by did do does for from how in is it not of on or our should that the this to was we what " +
    "when which why with al como con de del el en es la las lo los para por que se un una y").split(" "),
);

/** One thing that a query asks for. */
export interface SearchTerm {
  /** The words and phrases that are it. */
  forms: string[];
  /** What a word may merely start with. */
  prefix?: string;
}

/** What a query asks for, without repeats. */
export function searchTerms(query: string): SearchTerm[] {
  const words = wordsOf(query), telling = words.filter(({ whole }) => !FILLER.has(whole!));
  const terms = (telling.length > 0 ? telling : words).flatMap(termsOf);
  return [...new Map(terms.map((term) => [term.forms[0], term])).values()];
}

function termsOf({ parts, whole }: Word): SearchTerm[] {
  if (whole === undefined) {
    // Where words are not marked, each pair of characters stands for one.
    const pairs = parts.slice(1).map((part, index) => `${parts[index]} ${part}`);
    return (pairs.length > 0 ? pairs : parts).map((pair) => ({ forms: [pair] }));
  }
  // "S3" is not the start of "S30", nor "go" that of "goal".
  const isPrefix = whole.length >= 3 && !/\d$/.test(whole);
  return [{ forms: [...new Set([whole, parts.join(" "), ...singulars(whole)])], prefix: isPrefix ? whole : undefined }];
}

function singulars(word: string): string[] {
  if (!/^[a-z]{3,}s$/.test(word)) return [];
  return [word.slice(0, -1), word.replace(/ies$/, "y").replace(/(s|x|ch|sh|on|or)es$/, "$1")];
}

/** A term as an FTS5 expression. Words hold no quotes, so there is nothing to escape. */
export function toExpression({ forms, prefix }: SearchTerm): string {
  const choices = forms.map((form) => form === prefix ? `"${form}"*` : `"${form}"`);
  return `(${choices.join(" OR ")})`;
}
