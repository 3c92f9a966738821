// Text is cut into words here, and FTS5 is given only those words. So a query can never hold FTS5's own syntax.
// Ledgers store the words: a change to how they are cut needs a migration that queues every decision again.

/** Scripts that put no spaces between words, or attach endings to them: Thai, Lao, Burmese, Khmer, and CJK. */
const UNSPACED = "\u0e00-\u0eff\u1000-\u109f\u1780-\u17ff\u3005\u3040-\u30fa\u30fc-\u30ff\u3400-\u9fff\uac00-\ud7af" +
  "\u{20000}-\u{3ffff}";
const UNSPACED_RUN = new RegExp(`([${UNSPACED}]+)`, "u");

/** Latin letters that Unicode does not take apart into a base and an accent. */
const PLAIN: Record<string, string> = { ß: "ss", æ: "ae", œ: "oe", ø: "o", ł: "l", đ: "d", ð: "d", þ: "th", ı: "i" };

/** One word of a text, in lower case and without accents. */
export interface Word {
  /** An identifier's words, as in "payment" and "service"; or each character, in a script without spaces. */
  parts: string[];
  /** The parts as one, as in "paymentservice". A script without spaces has none. */
  whole?: string;
}

/** A text's words, in order. "C++" and "C#" keep their signs. */
export function wordsOf(text: string): Word[] {
  // Unicode's classes take a millisecond to compile, which most text can be spared.
  if (!/[^\0-~]/.test(text)) return spacedWords(text.match(/\w+(?:(?:\+\+|#)(?!\w))?/g), splitAscii);
  const bare = text.normalize("NFKD").replace(/[\u0300-\u036f\xad\ufe00-\ufe0f]/g, "").normalize("NFC");
  return bare.split(UNSPACED_RUN).flatMap((run, index) =>
    index % 2 === 1
      ? { parts: [...run] }
      : spacedWords(run.match(/[\p{L}\p{N}\p{M}_]+(?:(?:\+\+|#)(?![\p{L}\p{N}]))?/gu), splitAnyScript)
  );
}

function spacedWords(names: string[] | null, split: (name: string) => string[]): Word[] {
  return (names ?? []).map((name) => split(name).filter(Boolean)).filter((parts) => parts.length > 0)
    .map((parts) => ({ parts, whole: parts.join("") }));
}

function splitAscii(name: string): string[] {
  // "URLs" is one word, where "URLParser" is two.
  return name.replace(/([a-z\d])(?=[A-Z])|([A-Z])(?=[A-Z][a-z]{2})/g, "$&_").toLowerCase().split("_");
}

function splitAnyScript(name: string): string[] {
  return splitAscii(name.replace(/\p{Ll}(?=\p{Lu})/gu, "$&_"))
    .map((part) => part.replace(/[ßæœøłđðþı]/g, (letter) => PLAIN[letter]!).replaceAll("ς", "σ"));
}

/** A text as the index holds it: every part in order, and then each identifier of several parts as one word. */
export function indexedWords(text: string): string {
  const words = wordsOf(text), wholes = words.flatMap(({ parts, whole }) => parts.length > 1 && whole || []);
  return [...words.flatMap(({ parts }) => parts), ...wholes].join(" ");
}
