import { decodeRecords } from "../../git/path_bytes.ts";
import { runGit } from "../../git/run_git.ts";
import { OFFLINE } from "../../git/scratch_repository.ts";
import { spelledPart } from "../spelled_part.ts";

/** Past this many, few files would be left out, and the search is slow. */
const MOST_WORDS = 50;

const GREP = ["-c", "core.fsmonitor=false", "grep", "-L", "-z", "-i", "-F", "--no-color", "--no-recurse-submodules"];

/**
 * Those of a worktree's `paths` that can neither define nor use any of `names`, in any letter case. Searching text is
 * a hundred times as quick as parsing it. A file that Git does not search, such as an untracked one, is never among them.
 */
export async function filesLacking(root: string, paths: string[], names: string[]): Promise<Set<string>> {
  const words = new Set(names.map(spelledPart));
  if (words.size > MOST_WORDS || words.has(undefined)) return new Set();
  const globs = new Set(paths.map((path) => `*${path.slice(path.lastIndexOf("."))}`));
  const { stdout } = await runGit(root, [...GREP, ...[...words].flatMap((word) => ["-e", word!]), "--", ...globs], {
    env: { ...OFFLINE, GIT_LITERAL_PATHSPECS: "0" },
    // 128 is for a bare repository, which has no files to search.
    allowExit: [1, 128],
  });
  return new Set(decodeRecords(stdout));
}
