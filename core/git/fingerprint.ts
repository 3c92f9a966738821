import { join } from "node:path";
import { FmgError } from "../fmg_error.ts";
import { fs } from "../platform/fs.ts";
import { fileSha256, sha256 } from "../platform/sha256.ts";
import { uncommittedPaths } from "./uncommitted_paths.ts";
import { readHead } from "./commits.ts";
import { encodePath, statPath } from "./path_bytes.ts";
import { findRepository, type Repository } from "./repository.ts";
import { gitText } from "./run_git.ts";

const MOST_UNCOMMITTED_BYTES = 512 * 1024 * 1024;

/** Untracked paths that the fingerprint leaves out: exact paths, and folders that end in "/". */
export interface Exclusions {
  paths: string[];
  digest: string;
}

/** The exact state of a worktree. Files that Git ignores are outside it. */
export interface WorktreeState {
  fingerprint: string;
  branch: string | null;
  head: string | null;
  /** HEAD's tree. */
  tree: string | null;
  /** A hash of everything uncommitted. */
  diffDigest: string;
  changedFiles: string[];
  /** The excluded files that exist. */
  excludedPaths: string[];
}

/** Reads a worktree's state, without touching its index or files. */
export async function fingerprintWorktree(worktree: Repository, exclusions: Exclusions): Promise<WorktreeState> {
  const { root, commonDir } = worktree;
  const { branch, commit: head } = await readHead(worktree);
  const [tree, { tracked, untracked }] = await Promise.all([
    head && gitText(root, ["rev-parse", `${head}^{tree}`]),
    uncommittedPaths(root),
  ]);
  const isExcluded = (path: string) =>
    exclusions.paths.some((rule) => rule.endsWith("/") ? path.startsWith(rule) : path === rule);
  const changedFiles = [...new Set([...tracked, ...untracked.filter((path) => !isExcluded(path))])].sort();
  const diffDigest = sha256(JSON.stringify(await describeFiles(root, changedFiles)));
  const parts = [commonDir, root, head ?? "UNBORN", tree ?? "NO_TREE", diffDigest, changedFiles, exclusions.digest];
  const fingerprint = `sha256:${sha256(JSON.stringify(parts))}`;
  return { fingerprint, branch, head, tree, diffDigest, changedFiles, excludedPaths: untracked.filter(isExcluded) };
}

async function describeFiles(root: string, paths: string[]): Promise<string[][]> {
  const files = paths.map((path) => ({ path, stat: statPath(join(root, path)) }));
  if (files.reduce((total, { stat }) => total + (stat?.size ?? 0), 0) > MOST_UNCOMMITTED_BYTES) {
    throw new FmgError(
      "RESOURCE_LIMIT",
      `Cannot fingerprint "${root}": its uncommitted files are over 512 MiB. Commit them, or add them to .gitignore.`,
    );
  }
  const described: string[][] = [];
  for (const { path, stat } of files) {
    const place = encodePath(join(root, path));
    if (stat?.isFile()) described.push([path, stat.mode & 0o100 ? "executable" : "file", fileSha256(place)]);
    else if (stat?.isSymbolicLink()) described.push([path, "link", fs.readlinkSync(place, "hex")]);
    else if (stat?.isDirectory() && fs.existsSync(join(root, path, ".git"))) {
      const inner = findRepository(join(root, path))!;
      const state = inner.root === root ? null : await fingerprintWorktree(inner, { paths: [], digest: "" });
      described.push([path, "repository", state?.fingerprint ?? ""]);
    } else described.push([path, "absent"]);
  }
  return described;
}
