import type { Entry } from "../client.ts";

/** Where an entry is, without its value. */
export type Address = Omit<Entry, "value">;

/** An entry as it stands in a file. */
export interface Found {
  value: unknown;
  start: number;
  end: number;
  /** Why it cannot be replaced or removed without harm to what is around it. */
  entangled?: string;
}

/** What was between the brackets of each list or object that was empty before setup, by the keys that lead to it. */
export type Blanks = Record<string, string>;

/**
 * Edits one kind of file by splicing text, so that removing an entry gives back the very bytes that were there before
 * it was added. A file that cannot be read is a SyntaxError.
 */
export interface Format {
  find(text: string, address: Address): Found | undefined;
  /** The text that takes the place of what was found. */
  render(text: string, entry: Entry, found: Found): string;
  add(text: string, entry: Entry, blanks: Blanks): string;
  remove(text: string, address: Address, blanks: Blanks): string;
}

/** The line ending that a file uses. */
export function lineEnding(text: string): string {
  return /\r?\n/.exec(text)?.[0] ?? "\n";
}

/** `text` with something else between two offsets. */
export function splice(text: string, start: number, end: number, replacement = ""): string {
  return text.slice(0, start) + replacement + text.slice(end);
}

/** Adds a paragraph, and leaves the file with or without its last newline, as it was. */
export function appendBlock(text: string, block: string): string {
  const eol = lineEnding(text), end = text.search(/(\r?\n)?$/);
  return text === "" ? block + eol : splice(text, end, end, eol + eol + block);
}

/** Undoes {@link appendBlock}, also once more has been written after the block. */
export function removeBlock(text: string, { start, end }: Found): string {
  const before = text.slice(0, start), after = text.slice(end);
  return start === 0 ? after.replace(/^(\r?\n){1,2}/, "") : before.replace(/(\r?\n){1,2}$/, "") + after;
}
