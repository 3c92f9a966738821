const STOP_WORDS = new Set("a an and as at by for from in of on the to with".split(" "));

/** The words of a summary or key: split at punctuation and at case changes, in lower case, without filler. */
export function tokensOf(text: string): Set<string> {
  // Outside ASCII everything is a letter, except Latin-1 signs and the general and CJK punctuation.
  const words = text.replace(/([a-z])(?=[A-Z])/g, "$1 ").toLowerCase().match(/[a-z0-9\xc0-\u1fff\u3040-\ufe0f]+/g);
  return new Set(words?.filter((word) => word.length > 1 && !STOP_WORDS.has(word)));
}

/** The share of all their words that two sets have in common, from 0 to 1. */
export function jaccard(one: ReadonlySet<string>, other: ReadonlySet<string>): number {
  let shared = 0;
  for (const word of one) if (other.has(word)) shared++;
  return shared === 0 ? 0 : shared / (one.size + other.size - shared);
}
