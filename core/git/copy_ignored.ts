import { dirname, join } from "node:path";
import { FmgError } from "../fmg_error.ts";
import { fs } from "../platform/fs.ts";
import { gitRecords } from "./run_git.ts";

/** Those of a checkout's `paths` that Git ignores. Any other is in a new checkout already, or would make it dirty. */
export async function ignoredAmong(root: string, paths: string[]): Promise<string[]> {
  const input = paths.map((path) => `${path}\0`).join(""), env = { GIT_LITERAL_PATHSPECS: "0" };
  return input ? await gitRecords(root, ["check-ignore", "-z", "--stdin"], { input, env, allowExit: [1] }) : [];
}

/** Copies ignored files and folders from below `source` to the same places below `root`, replacing what is there. */
export function copyIgnored(source: string, paths: string[], root: string): void {
  for (const name of paths) {
    const target = join(root, name);
    fs.mkdirSync(dirname(target), { recursive: true });
    if (fs.realpathSync(dirname(target)) !== dirname(join(fs.realpathSync(root), name))) {
      throw new FmgError("INVALID_INPUT", `Cannot copy "${name}": in the new checkout its folder is a symbolic link.`);
    }
    fs.rmSync(target, { recursive: true, force: true });
    // Links stay as they are, so that a package linked from the workspace means this checkout's own.
    fs.cpSync(join(source, name), target, {
      recursive: true,
      verbatimSymlinks: true,
      preserveTimestamps: true,
      mode: fs.constants.COPYFILE_FICLONE,
    });
  }
}
