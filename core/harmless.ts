/** Control characters but tab, which could move the cursor or forge a line, and marks that reorder text or cannot be seen. */
// deno-lint-ignore no-control-regex
const UNSAFE = /[\x00-\x08\x0a-\x1f\x7f-\x9f\u2028-\u202e\u2066-\u2069\u{e0000}-\u{e007f}]/gu;

/** Other people's text as it may be stored: it keeps its lines, and loses what a terminal or a model would obey unseen. */
export function printable(text: string): string {
  return text.replaceAll("\r\n", "\n").replace(UNSAFE, (char) => char === "\n" ? char : "\ufffd").toWellFormed();
}

/** The same on one line. */
export function printableLine(text: string): string {
  return printable(text).replace(/[\t\n]/g, " ");
}

/** Other people's text as one line that a terminal or a page shows whole, and does not obey. */
export function harmless(text: string): string {
  return text.replace(
    UNSAFE,
    (char) => char === "\n" ? "\\n" : `\\u${char.codePointAt(0)!.toString(16).padStart(4, "0")}`,
  );
}
