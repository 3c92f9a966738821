import { dirname, join } from "node:path";
import { FmgError } from "../fmg_error.ts";
import { findToken, redactSecrets } from "../guard/credentials.ts";
import { createFile, LARGEST_TEXT_FILE, refuseSymlink, replaceFile } from "../platform/files.ts";
import { fs } from "../platform/fs.ts";

/** The place of `path` in a checkout. A tracked link on the way could lead out of the project, and is refused. */
export function projectPath(root: string, path: string): string {
  return path.split("/").reduce((above, name) => (refuseSymlink(join(above, name)), join(above, name)), root);
}

/** Writes a file that people read and commit. One that exists keeps its mode and its kind of line end. */
export function writeProjectFile(root: string, path: string, text: string): void {
  const place = projectPath(root, path), before = fs.statSync(place, { throwIfNoEntry: false });
  const usesCrlf = before && fs.readFileSync(place, "utf8").includes("\r\n");
  const content = usesCrlf ? text.replace(/\r?\n/g, "\r\n") : text;
  if (Buffer.byteLength(content) > LARGEST_TEXT_FILE) {
    throw new FmgError("RESOURCE_LIMIT", `Cannot write "${place}": it would be over 1 MiB. Shorten what it holds.`);
  }
  fs.mkdirSync(dirname(place), { recursive: true });
  if (before) replaceFile(place, content, before.mode);
  else createFile(place, content);
}

/** Text that is fit to be committed. It is changed only if it holds a service's token or a private key. */
export function withoutTokens(text: string): string {
  return findToken(text) ? redactSecrets(text) : text;
}
