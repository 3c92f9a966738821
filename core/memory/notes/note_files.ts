import { join } from "node:path";
import { fs } from "../../platform/fs.ts";
import { projectPath, readProjectFile, writeProjectFile } from "../../platform/project_files.ts";
import { sha256 } from "../../platform/sha256.ts";
import { type Note, noteRole } from "./note.ts";

/** Where the markdown backend keeps one file for each role, from the top of the main checkout. */
const NOTES_FOLDER = ".sdd/memory";

const ITEM = /^(?:[-*+]|\d+[.)])\s+/;

/** What fmg knows of a note beyond its text, on a line that Markdown does not show. */
const FACTS = /^\s*<!-- (not_[0-9a-f]{32}) (\S+)(?: (\S+))? -->$/i;

/** A note, and the lines of its file that it takes up. */
interface Entry {
  note: Note;
  from: number;
  to: number;
}

/** The files of notes in a checkout. */
export function noteFiles(root: string): { path: string; role: string }[] {
  if (!fs.existsSync(join(root, NOTES_FOLDER))) return [];
  return fs.readdirSync(projectPath(root, NOTES_FOLDER)).sort()
    .filter((name) => /^(?!readme\.|\.).+\.md$/i.test(name))
    .map((name) => ({ path: `${NOTES_FOLDER}/${name}`, role: noteRole(name.slice(0, -3)) }));
}

/** The notes in a file: each list item, and each paragraph that someone wrote between them. */
export function readNoteFile(root: string, path: string, role: string): Note[] {
  return entriesOf(linesOf(root, path), path, role).map(({ note }) => note);
}

/** Adds notes to the end of their role's file. */
export function appendToNoteFile(root: string, role: string, notes: Note[]): string {
  const path = noteFiles(root).find((file) => file.role === role)?.path ?? `${NOTES_FOLDER}/${role}.md`;
  const before = linesOf(root, path).join("\n").trimEnd() || `# Notes: ${role}`;
  writeProjectFile(root, path, `${[before, ...notes.map(formatNote)].join("\n\n")}\n`);
  return path;
}

/** Takes notes out of a file, and leaves every other line as it is. */
export function removeFromNoteFile(root: string, path: string, role: string, ids: Set<string>): void {
  const lines = linesOf(root, path);
  for (const { note, from, to } of entriesOf(lines, path, role).reverse()) {
    if (ids.has(note.id)) lines.splice(from, to - from + (lines[to]?.trim() === "" ? 1 : 0));
  }
  writeProjectFile(root, path, `${lines.join("\n").trimEnd()}\n`);
}

/** A note as a list item. */
export function formatNote({ id, text, created_at, files }: Note): string {
  const facts = [id, created_at ?? "-", ...files ? [files.map(encodeURIComponent).join(",") || ","] : []];
  const [first, ...rest] = [...text.split("\n"), `<!-- ${facts.join(" ")} -->`];
  return [`- ${first}`, ...rest.map((line) => line && `  ${line}`)].join("\n");
}

function linesOf(root: string, path: string): string[] {
  return (readProjectFile(root, path) ?? "").split("\n").map((line) => line.trimEnd());
}

function entriesOf(lines: string[], path: string, role: string): Entry[] {
  const entries: Entry[] = [], seen = new Map<string, number>();
  for (let from = 0, to; from < lines.length; from = to) {
    const first = lines[from]!;
    to = endOf(lines, from);
    if (/^\s*($|#{1,6}\s|<!--|(-{3,}|\*{3,})$)/.test(first)) continue;
    const body = [
      first.replace(ITEM, ""),
      ...lines.slice(from + 1, to).map((line) => line.replace(/^( {1,2}|\t)/, "")),
    ];
    const [, given, time, files] = body.length > 1 && FACTS.exec(body.at(-1)!) || [];
    const text = body.slice(0, given ? -1 : undefined).join("\n").trim(),
      key = given?.toLowerCase() ?? `${path} ${text}`;
    // A note that was typed or copied twice is two notes, until compaction takes one away.
    const repeats = seen.get(key) ?? 0,
      id = given && !repeats ? key : `not_${sha256(`${key} ${repeats}`).slice(0, 32)}`;
    seen.set(key, repeats + 1);
    const created_at = time && time !== "-" ? time.toUpperCase() : null;
    const note = { id, role, text, created_at, ...files && { files: filesOf(files) }, kept_in: path };
    if (text) entries.push({ note, from, to });
  }
  return entries;
}

/** The line after the block that starts at `from`. */
function endOf(lines: string[], from: number): number {
  const first = lines[from]!, closing = /^\s*<!--/.test(first) ? /-->/ : /^```/.test(first) ? /^```$/ : undefined;
  if (first === "" || /^#{1,6}\s/.test(first)) return from + 1;
  let end = from + 1;
  if (closing) {
    const last = lines.findIndex((line, index) => index >= (first.startsWith("`") ? end : from) && closing.test(line));
    return last < 0 ? end : last + 1;
  }
  for (let index = end; index < lines.length; index++) {
    const line = lines[index]!;
    if (line === "") continue;
    const goesOn = /^\s/.test(line) ? index === end || ITEM.test(first) : index === end && !/^(#|<!--|```)/.test(line);
    if (!goesOn || ITEM.test(line)) break;
    end = index + 1;
  }
  return end;
}

function filesOf(list: string): string[] {
  return list.split(",").filter(Boolean).map((name) => new URLSearchParams(`name=${name}`).get("name")!);
}
