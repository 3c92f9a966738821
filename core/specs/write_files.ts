import { FmgError } from "../fmg_error.ts";
import { namePaths } from "../git/name_paths.ts";
import { ProjectFile } from "./project_file.ts";

/** Writes files under `root`. If any is there with another text it writes none, unless it is told to `force`. */
export function writeFiles(root: string, files: Record<string, string>, force: boolean | undefined): string[] {
  const planned = Object.entries(files).map(([path, text]) => ({ file: new ProjectFile(root, path), text }));
  const inTheWay = planned.filter(({ file, text }) => (file.read() ?? text) !== text).map(({ file }) => file.relative);
  if (inTheWay.length > 0 && !force) {
    throw new FmgError(
      "ALREADY_EXISTS",
      `Cannot write in "${root}": that would replace ${
        namePaths(inTheWay)
      }. Choose another place with --out, or add --force.`,
    );
  }
  for (const { file, text } of planned) file.write(text);
  return planned.map(({ file }) => file.path);
}
