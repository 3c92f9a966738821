import { isAncestor, readMainHead } from "./commits.ts";
import type { Repository } from "./repository.ts";
import { gitText } from "./run_git.ts";
import { OFFLINE } from "./scratch_repository.ts";

/** A commit, and what people call it. */
export interface NamedCommit {
  name: string;
  commit: string;
}

const USUAL_NAMES = ["main", "master", "trunk", "develop"];

/**
 * The branch that work lands on: the one that origin/HEAD names, else the first usual name that exists, else the main
 * checkout's branch. Null if there is none. Of the local branch and origin's, it is origin's only when that is ahead.
 */
export async function findDefaultBranch(repository: Repository): Promise<NamedCommit | null> {
  const format = "--format=%(refname) %(objectname) %(symref)";
  const { branch: checkedOut } = await readMainHead(repository);
  const list = async (patterns: string[]) => {
    const lines = (await gitText(repository.root, ["for-each-ref", format, ...patterns], { env: OFFLINE })).split("\n");
    return lines.map((line) => line.split(" ")).map(([ref, commit, pointsTo]) => [ref, { commit, pointsTo }] as const);
  };
  const refsFor = (name: string) => [`refs/heads/${name}`, `refs/remotes/origin/${name}`] as const;

  const names = checkedOut ? [...USUAL_NAMES, checkedOut] : [...USUAL_NAMES];
  let refs = new Map(await list(["refs/remotes/origin/HEAD", ...names.flatMap(refsFor)]));
  const declared = refs.get("refs/remotes/origin/HEAD")?.pointsTo?.replace("refs/remotes/origin/", "");
  if (declared && !names.includes(declared)) refs = new Map([...refs, ...await list([...refsFor(declared)])]);

  for (const name of declared ? [declared, ...names] : names) {
    const [local, remote] = refsFor(name).map((ref) => refs.get(ref)?.commit);
    if (remote && (!local || (local !== remote && await isAncestor(repository, local, remote)))) {
      return { name: `origin/${name}`, commit: remote };
    }
    if (local) return { name, commit: local };
  }
  return null;
}
