import type { Shell } from "../shell/shell.ts";
import { DOWNLOAD, UNKNOWN } from "../unknown_text.ts";

/** One start of a program. */
export interface Call {
  /** As typed. */
  path: string;
  /** Without its folder, in lower case. */
  name: string;
  args: string[];
  /** What arrives on standard input. */
  input: string;
  shell: Shell;
}

/** Records what a program would do on its shell, and gives what it would print if that is known. */
export type Program = (call: Call) => string | void;

/** Programs by name. A key may list several names, with spaces between. */
export type Programs = Record<string, Program>;

/** The output of a program that is not understood. Whatever is made from a download still is one. */
export function unknownOutput(input: string): string {
  return `${input.includes(DOWNLOAD) ? DOWNLOAD : UNKNOWN}\n`;
}

/** Items as a program prints them, one to a line. */
export function lines(items: string[]): string {
  return items.map((item) => `${item}\n`).join("");
}

/** The names that a script gives standard input by. */
export function isStandardInput(file: string): boolean {
  return file === "-" || file === "/dev/stdin" || file === "/dev/fd/0";
}

/** Reads the files, or standard input if there are none, and gives their text. */
export function readAll({ shell, input }: Call, files: string[], searches = false): string {
  if (files.length === 0) return input;
  return files.map((file) => isStandardInput(file) ? input : shell.read(file, searches)).join("");
}

/** Denies running text from the network. */
export function runsDownload(shell: Shell): void {
  shell.hazard(
    "run-download",
    "This runs a download that nobody has read.",
    'Save it with "curl -o FILE URL", read the file, and run it in a later command; or use a package manager.',
  );
}
