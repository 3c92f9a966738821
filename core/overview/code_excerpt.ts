import { join } from "node:path";
import { diffArrays } from "diff";
import type { Repository } from "../git/repository.ts";
import { gitRecords, gitText, runGit } from "../git/run_git.ts";
import { redactSecrets } from "../guard/credentials.ts";
import { fs } from "../platform/fs.ts";

/** Where one side's code is: at a commit, or in a worktree with its uncommitted changes. */
export type Version = { commit: string } | { worktree: string };

/** The lines of a file that a finding is about. */
export interface Focus {
  from: number;
  to: number;
}

/** One line of an excerpt. A removed line has no number, and a gap stands for lines that are left out. */
export interface ExcerptLine {
  kind: "same" | "added" | "removed" | "gap";
  number: number | null;
  text: string;
  focus: boolean;
}

/** Part of a file as one side has it, with what that side has changed in it. */
export interface Excerpt {
  file: string;
  lines: ExcerptLine[];
  changed: boolean;
  /** The side has no such file. */
  missing: boolean;
}

const LARGEST_FILE = 1 << 20, CONTEXT = 4, MOST_LINES = 120, LINE_LENGTH = 400, MOST_EDITS = 2000;

/** Shows `file` around `focus` and around what was changed since the fork from `target`. Null if there is no text. */
export async function readExcerpt(
  repository: Repository,
  version: Version,
  target: string | null,
  file: string,
  focus: Focus | null,
): Promise<Excerpt | null> {
  const [cwd, tip] = "commit" in version ? [repository.root, version.commit] : [version.worktree, "HEAD"];
  const fork = target && await gitText(cwd, ["merge-base", target, tip], { allowExit: [1, 128] });
  const [before, after] = await Promise.all([
    textAt(cwd, fork || tip, file),
    "commit" in version ? textAt(cwd, tip, file) : textIn(cwd, file),
  ]);
  if (before === null && after === null) return null;
  const all = compare(linesOf(before), linesOf(after), focus);
  const lines = shorten(all, MOST_LINES).map((line) => (
    { ...line, text: redactSecrets(line.text.slice(0, 8 * LINE_LENGTH)).slice(0, LINE_LENGTH) }
  ));
  return { file, lines, changed: all.some(({ kind }) => kind !== "same"), missing: after === null };
}

/** The lines in which two texts differ, and those around them. */
export function compareTexts(before: string, after: string): ExcerptLine[] {
  return shorten(compare(linesOf(before), linesOf(after), null), Infinity);
}

async function textAt(cwd: string, commit: string, file: string): Promise<string | null> {
  const [entry = ""] = await gitRecords(cwd, ["ls-tree", "-z", "-l", commit, "--", file], { allowExit: [128] });
  const [, id, size] = /^100\d+ blob (\w+) +(\d+)\t/.exec(entry) ?? [];
  if (!id || !entry.endsWith(`\t${file}`) || Number(size) > LARGEST_FILE) return null;
  return asText((await runGit(cwd, ["cat-file", "blob", id])).stdout);
}

/** The path is an agent's word, so only what Git would commit is read: nothing ignored, linked or outside. */
async function textIn(worktree: string, file: string): Promise<string | null> {
  const args = ["ls-files", "-z", "--cached", "--others", "--exclude-standard", "--", file],
    path = join(worktree, file);
  if (!(await gitRecords(worktree, args, { allowExit: [128] })).includes(file)) return null;
  const stat = fs.lstatSync(path, { throwIfNoEntry: false });
  const isPlain = stat?.isFile() && stat.size <= LARGEST_FILE && fs.realpathSync(path) === path;
  return isPlain ? asText(fs.readFileSync(path)) : null;
}

function asText(bytes: Uint8Array): string | null {
  return bytes.includes(0) ? null : new TextDecoder().decode(bytes);
}

function linesOf(text: string | null): string[] {
  return text ? text.replace(/\r?\n$/, "").split(/\r?\n/) : [];
}

function compare(before: string[], after: string[], focus: Focus | null): ExcerptLine[] {
  const changes = diffArrays(before, after, { maxEditLength: MOST_EDITS }) ??
    [{ value: after, added: true, removed: false }];
  let count = 0;
  return changes.flatMap(({ value, added, removed }) =>
    value.map((text): ExcerptLine => {
      if (removed) return { kind: "removed", number: null, text, focus: false };
      const number = ++count, isFocus = !!focus && number >= focus.from && number <= focus.to;
      return { kind: added ? "added" : "same", number, text, focus: isFocus };
    })
  );
}

/** Keeps the lines near the focus or a change; with neither, the first. If they are too many, those nearest the focus. */
function shorten(all: ExcerptLine[], most: number): ExcerptLine[] {
  const matters = ({ kind, focus }: ExcerptLine) => focus || kind !== "same";
  const indexes = [...all.keys()], centre = Math.max(0, all.findIndex(({ focus }) => focus));
  const near = indexes.filter((at) => all.slice(Math.max(0, at - CONTEXT), at + CONTEXT + 1).some(matters));
  const kept = (near.length > 0 ? near : indexes.slice(0, 4 * CONTEXT))
    .sort((one, other) => Math.abs(one - centre) - Math.abs(other - centre)).slice(0, most)
    .sort((one, other) => one - other);
  const gap: ExcerptLine = { kind: "gap", number: null, text: "", focus: false };
  const lines = kept.flatMap((at, index) => at > (kept[index - 1] ?? -1) + 1 ? [gap, all[at]!] : all[at]!);
  return (kept.at(-1) ?? -1) < all.length - 1 ? [...lines, gap] : lines;
}
