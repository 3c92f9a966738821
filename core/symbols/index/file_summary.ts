import type { DefinitionKind, Visibility } from "../facts.ts";

/** A definition as the index gives it. */
export interface IndexedSymbol {
  /** Its qualified name, such as `Cart::total`. */
  name: string;
  kind: DefinitionKind;
  file: string;
  line: number;
  end_line: number;
  /** The declaration up to its body, on one line. */
  signature: string;
  visibility: Visibility;
}

/** What the index keeps of one blob: enough to list its definitions, and to tell whether it is worth resolving. */
export interface FileSummary {
  definitions: [name: string, DefinitionKind, line: number, endLine: number, signature: string, Visibility][];
  /** Every name that it mentions. */
  uses: string[];
  /** Its imports' module specifiers. */
  imports: string[];
  /** Names that it exports under another name. */
  renames: [name: string, exportedAs: string][];
  namespace?: string;
  /** Why its definitions may be incomplete. */
  gap?: string;
}

/** Raise this when {@link FileSummary} changes. */
export const SUMMARY_VERSION = 4;

const TAB = 0x09;

/** A summary as one line. The names that it defines come first, so that a search for one decodes nothing else. */
export function summaryToText(summary: FileSummary): string {
  return `${JSON.stringify([...new Set(summary.definitions.map(([name]) => name))])}\t${JSON.stringify(summary)}`;
}

/** The summary that {@link summaryToText} wrote. */
export function summaryFromBytes(stored: Buffer): FileSummary {
  return JSON.parse(stored.toString("utf8", stored.indexOf(TAB)));
}

/** The qualified names that a stored summary defines, as a list in JSON. */
export function definedNames(stored: Buffer): string {
  return stored.toString("utf8", 0, stored.indexOf(TAB));
}

/** The definitions of the summarized blob, as the file at `path`. */
export function symbolsIn(path: string, summary: FileSummary): IndexedSymbol[] {
  return summary.definitions.map(([name, kind, line, end_line, signature, visibility]) => {
    return { name, kind, file: path, line, end_line, signature, visibility };
  });
}

/** The last part of a qualified name. */
export function shortName(name: string): string {
  const separator = name.lastIndexOf("::");
  return separator < 0 ? name : name.slice(separator + 2);
}

/** Whether `name` is the qualified name `outer`, or that of something inside it. */
export function isWithin(name: string, outer: string): boolean {
  return name === outer || name.startsWith(`${outer}::`);
}

const MAX_SIGNATURE = 120;

/** One definition in an outline: its line and declaration, indented by its depth. */
export function outlineLine({ name, line, signature }: IndexedSymbol): string {
  const shown = signature.length > MAX_SIGNATURE ? `${signature.slice(0, MAX_SIGNATURE - 1)}…` : signature;
  return `${"  ".repeat(name.split("::").length)}${line}: ${shown}`;
}
