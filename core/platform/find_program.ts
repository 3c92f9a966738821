import { join, resolve } from "node:path";
import { fs } from "./fs.ts";

/** The folders of PATH, in order. */
export function pathFolders(path = process.env.PATH ?? ""): string[] {
  return path.split(":").filter(Boolean);
}

/** Whether `path` is a file that can be run. */
export function isExecutable(path: string): boolean {
  try {
    fs.accessSync(path, fs.constants.X_OK);
    return fs.statSync(path).isFile();
  } catch {
    return false;
  }
}

/** Where starting `program` from `cwd` would find it, without running anything. */
export function findProgram(program: string, cwd: string, path?: string): string | undefined {
  const places = program.includes("/")
    ? [resolve(cwd, program)]
    : pathFolders(path).map((folder) => join(folder, program));
  return places.find(isExecutable);
}
