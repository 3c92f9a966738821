import { join } from "node:path";
import { fs } from "../platform/fs.ts";
import { gitRecords, gitText, runGit } from "./run_git.ts";

/**
 * Brings the submodules of one of fmg's own worktrees to its index's commits, from the `donors`, which are other checkouts of the repository.
 * The addresses in .gitmodules are never contacted. A submodule whose commit no donor has is left empty.
 */
export async function checkOutSubmodules(root: string, donors: string[]): Promise<void> {
  if (!fs.existsSync(join(root, ".gitmodules"))) return;
  for (const entry of await gitRecords(root, ["ls-files", "-z", "--stage"])) {
    const [, commit, name] = /^160000 (\w+) 0\t(.+)$/s.exec(entry) ?? [];
    if (!commit || !name) continue;
    const path = join(root, name), sources = donors.map((donor) => join(donor, name)).filter(isCheckedOut);
    if (await obtain(path, commit, sources)) {
      await runGit(path, ["-c", "core.hooksPath=/dev/null", "checkout", "-qf", "--no-recurse-submodules", commit]);
      await runGit(path, ["clean", "-ffdq"]);
      await checkOutSubmodules(path, sources);
    } else {
      // What is there is some other commit's.
      fs.rmSync(path, { recursive: true, force: true });
      fs.mkdirSync(path, { recursive: true });
    }
  }
}

function isCheckedOut(path: string): boolean {
  return fs.existsSync(join(path, ".git"));
}

async function obtain(path: string, commit: string, sources: string[]): Promise<boolean> {
  const has = async (place: string) =>
    isCheckedOut(place) && (await runGit(place, ["cat-file", "-e", commit], { allowExit: [1, 128] })).code === 0;
  if (await has(path)) return true;
  for (const source of sources) {
    if (!await has(source)) continue;
    const format = await gitText(source, ["rev-parse", "--show-object-format"]);
    await runGit(source, ["init", "-q", `--object-format=${format}`, path]);
    await runGit(path, [
      "-c",
      "protocol.version=2",
      "fetch",
      "-q",
      "--depth=1",
      "--no-recurse-submodules",
      source,
      commit,
    ]);
    return true;
  }
  return false;
}
