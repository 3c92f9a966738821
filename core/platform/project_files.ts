import { dirname, join } from "node:path";
import { FmgError } from "../fmg_error.ts";
import { createFile, LARGEST_TEXT_FILE, readTextFile, refuseSymlink, replaceFile } from "./files.ts";
import { fs } from "./fs.ts";

// Text files of a checkout, which people edit and commit too.

/** The place of `path` under `root`. A tracked link on the way could lead out of the project, and is refused. */
export function projectPath(root: string, path: string): string {
  return path.split("/").reduce((above, name) => (refuseSymlink(join(above, name)), join(above, name)), root);
}

/** A file's text with plain line ends, or null if there is no such file. */
export function readProjectFile(root: string, path: string): string | null {
  return readTextFile(projectPath(root, path))?.replace(/\r\n?/g, "\n") ?? null;
}

/** Writes a file. One that exists keeps its mode, its kind of line end and its byte order mark. */
export function writeProjectFile(root: string, path: string, text: string): void {
  const place = projectPath(root, path), before = fs.statSync(place, { throwIfNoEntry: false });
  const old = before ? fs.readFileSync(place, "utf8") : "", lineEnd = /\r\n?|\n/.exec(old)?.[0] ?? "\n";
  const content = (old.startsWith("\ufeff") ? "\ufeff" : "") + text.replace(/^\ufeff/, "").replace(/\r?\n/g, lineEnd);
  if (Buffer.byteLength(content) > LARGEST_TEXT_FILE) {
    throw new FmgError("RESOURCE_LIMIT", `Cannot write "${place}": it would be over 1 MiB. Shorten what it holds.`);
  }
  fs.mkdirSync(dirname(place), { recursive: true });
  if (before) replaceFile(place, content, before.mode & 0o777);
  else createFile(place, content);
}
