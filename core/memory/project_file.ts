import { dirname, join } from "node:path";
import { refuseSymlink, replaceFile } from "../platform/files.ts";
import { fs } from "../platform/fs.ts";

/** The place of `path` in a checkout. A tracked link on the way could lead out of the project, and is refused. */
export function projectPath(root: string, path: string): string {
  return path.split("/").reduce((above, name) => (refuseSymlink(join(above, name)), join(above, name)), root);
}

/** Writes a file that people read and commit. One that exists keeps its mode and its kind of line end. */
export function writeProjectFile(root: string, path: string, text: string): void {
  const place = projectPath(root, path), before = fs.statSync(place, { throwIfNoEntry: false });
  const usesCrlf = before && fs.readFileSync(place, "utf8").includes("\r\n");
  fs.mkdirSync(dirname(place), { recursive: true });
  if (before) replaceFile(place, usesCrlf ? text.replace(/\r?\n/g, "\r\n") : text, before.mode);
  else fs.writeFileSync(place, text, { flag: "wx" });
}
