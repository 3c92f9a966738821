import { dirname, join, resolve } from "node:path";
import { FmgError } from "../fmg_error.ts";
import { fs } from "../platform/fs.ts";

/** Where one worktree and its repository are. Every path is absolute, with symlinks resolved. */
export interface Repository {
  /** The top of the worktree; for a bare repository, the repository itself. */
  root: string;
  /** This worktree's own Git folder, which holds its HEAD and index. */
  gitDir: string;
  /** The Git folder that all worktrees share. */
  commonDir: string;
}

/** Finds the repository that holds `folder` by reading Git's files, which saves starting Git for every command. */
export function findRepository(folder: string): Repository | null {
  const ceilings = process.env.GIT_CEILING_DIRECTORIES?.split(":") ?? [];
  let bare: Repository | null = null;
  for (let root = fs.realpathSync(folder);; root = dirname(root)) {
    const gitDir = gitDirOf(root);
    if (gitDir) return { root, gitDir, commonDir: commonDirOf(gitDir) };
    // A tracked folder can imitate a bare repository, so a worktree further up wins.
    if (!bare && isGitDir(root) && fs.existsSync(join(root, "objects"))) bare = { root, gitDir: root, commonDir: root };
    if (root === dirname(root) || ceilings.includes(dirname(root))) return bare;
  }
}

/** Like {@link findRepository}, for an `action` such as "scan" that cannot go on without one. */
export function requireRepository(folder: string, action: string): Repository {
  const repository = fs.existsSync(folder) ? findRepository(folder) : null;
  if (repository) return repository;
  throw new FmgError(
    "NOT_A_REPOSITORY",
    `Cannot ${action}: "${folder}" is not in a Git repository. Run fmg inside one, or pass --cwd.`,
  );
}

/** An absolute path, which need not exist yet, from the top of the worktree that it lies in; null if it lies in none. */
export function pathInWorktree(path: string): string | null {
  for (let root = dirname(path); root !== dirname(root); root = dirname(root)) {
    if (isWorktreeTop(root)) return path.slice(root.length + 1);
  }
  return null;
}

function isWorktreeTop(folder: string): boolean {
  const dotGit = join(folder, ".git");
  return isGitDir(dotGit) || fs.existsSync(dotGit) && fs.statSync(dotGit).isFile();
}

function isGitDir(folder: string): boolean {
  return fs.existsSync(join(folder, "HEAD"));
}

function gitDirOf(root: string): string | null {
  const dotGit = join(root, ".git");
  if (!fs.existsSync(dotGit)) return null;
  if (fs.statSync(dotGit).isDirectory()) return isGitDir(dotGit) ? fs.realpathSync(dotGit) : null;
  const link = /^gitdir: (.+?)\r?$/m.exec(fs.readFileSync(dotGit, "utf8"))?.[1];
  if (link && isGitDir(resolve(root, link))) return fs.realpathSync(resolve(root, link));
  throw new FmgError(
    "REPOSITORY_UNREADABLE",
    `Cannot read the repository: "${dotGit}" points to no Git folder. ` +
      'If the repository was moved, run "fmg worktree repair" in its main checkout.',
  );
}

function commonDirOf(gitDir: string): string {
  const pointer = join(gitDir, "commondir");
  if (!fs.existsSync(pointer)) return gitDir;
  return fs.realpathSync(resolve(gitDir, fs.readFileSync(pointer, "utf8").trimEnd()));
}
