import { join } from "node:path";
import { FmgError } from "../fmg_error.ts";
import { fs } from "../platform/fs.ts";
import { lackedSpace } from "../platform/full_disk.ts";
import { childEnvironment, spawn } from "../platform/spawn.ts";
import { findCommit, isAncestor } from "./commits.ts";
import { listWorktrees } from "./list_worktrees.ts";
import { namePaths } from "./name_paths.ts";
import { decodeRecords, encodePath, foldersOf, statPath } from "./path_bytes.ts";
import { findRepository, type Repository } from "./repository.ts";
import { gitExit, gitText, runGit } from "./run_git.ts";
import { quoteForGit } from "./scratch_repository.ts";
import { uncommittedPaths } from "./uncommitted_paths.ts";

/** Moving a branch from one commit to another. */
export interface Advance {
  branch: string;
  from: string;
  to: string;
  /** A folder in which a file that already is as `to` has it does not count as uncommitted work. */
  brings?: string;
}

const REF_MOVED = 20, FILES_REFUSED = 21, INDEX_WAIT_MS = 5000;

/** Git's complaints once it has begun to write files, as on a full disk or in a read-only folder. */
const CUT_SHORT = /unable to (write|create file|create symlink|unlink)|cannot create directory|write error/;

/** The ref moves by compare-and-swap, and moves back if the checkout's files cannot follow. */
const SCRIPT = `
git update-ref -m "fmg land" "$1" "$3" "$2" || exit ${REF_MOVED}
[ -z "$4" ] && exit
ref=$1 from=$2 to=$3
shift 4
git update-index -q --refresh >/dev/null
git update-index --add -- "$@" && git read-tree -m -u --no-recurse-submodules "$from" "$to" && exit
git update-ref -m "fmg land: undone" "$ref" "$from" "$to"
[ $# = 0 ] || git --literal-pathspecs reset -q -- "$@"
exit ${FILES_REFUSED}`;

/** Refuses an advance that would overwrite anything uncommitted where the branch is checked out, and gives that checkout. */
export async function requireRoomToAdvance(repository: Repository, advance: Advance): Promise<Repository | undefined> {
  const checkout = await checkoutOf(repository, advance.branch);
  if (!checkout) return undefined;
  const [changes, { tracked, untracked }] = await Promise.all([
    changesOf(repository, advance),
    uncommittedPaths(checkout.root),
  ]);
  const touched = new Set(changes.map(({ path }) => path)), touchedFolders = new Set([...touched].flatMap(foldersOf));
  const clashes = [...tracked, ...untracked].map((path) => path.replace(/\/$/, ""))
    .filter((path) => touchedFolders.has(path) || [path, ...foldersOf(path)].some((part) => touched.has(part)));
  // Git itself would overwrite an ignored file without a word.
  const ignored = changes.filter(({ path, isNew }) =>
    isNew && !touchedFolders.has(path) && isFile(join(checkout.root, path))
  );
  const brought = await broughtAlong(checkout, advance);
  const paths = [...new Set([...clashes, ...ignored.map(({ path }) => path)])].filter((path) => !brought.includes(path))
    .sort();
  if (paths.length === 0) return checkout;
  throw refusal(
    advance.branch,
    `it would overwrite uncommitted work in ${checkout.root} (${namePaths(paths, 20)}). Commit or stash that`,
  );
}

/** Moves the branch and its checkout. It gives false, and changes nothing, if the branch is no longer at `from`. */
export async function advanceBranch(repository: Repository, advance: Advance): Promise<boolean> {
  const { branch, from, to } = advance, ref = `refs/heads/${branch}`;
  if (await findCommit(repository, ref) !== from) return false;
  const checkout = await requireRoomToAdvance(repository, advance);
  if (checkout) await awaitIndex(checkout, branch);
  // One detached process does both steps, so that killing fmg does not leave a checkout behind its branch.
  const options = { cwd: (checkout ?? repository).root, env: { ...childEnvironment(), LC_ALL: "C" }, detached: true };
  const files = checkout ? ["files", ...await broughtAlong(checkout, advance)] : [""];
  const child = spawn("/bin/sh", ["-c", SCRIPT, "sh", ref, from, to, ...files], options);
  let stderr = "";
  child.stderr.on("data", (chunk) => stderr += chunk);
  const code = await gitExit(child, [REF_MOVED, FILES_REFUSED]);
  if (code === 0 || code === REF_MOVED && await findCommit(repository, ref) !== from) return code === 0;
  const isCutShort = code === FILES_REFUSED && CUT_SHORT.test(stderr);
  const isFull = lackedSpace(options.cwd, stderr), why = stderr.trim().split("\n").slice(0, 3).join("; ");
  if (isCutShort) await takeBack(checkout!, advance, files.slice(1));
  throw refusal(branch, `${why.replace(/\.$/, "")}${isFull ? `. Free some disk space in "${options.cwd}"` : ""}`);
}

/** Puts back a checkout in which Git gave up halfway. The files that it touches were unedited a moment ago. */
async function takeBack(checkout: Repository, advance: Advance, brought: string[]): Promise<void> {
  const { root } = checkout, ref = `refs/heads/${advance.branch}`;
  const changes = (await changesOf(checkout, advance)).filter(({ path }) => !brought.includes(path));
  // Deleting comes first: on a full disk, it makes the room for the rest.
  for (const { path } of changes) {
    if (isFile(join(root, path))) await fs.promises.rm(encodePath(join(root, path))).catch(() => {});
  }
  if (await findCommit(checkout, ref) === advance.to) {
    await runGit(root, ["update-ref", "-m", "fmg land: undone", ref, advance.from, advance.to]);
  }
  const missing = changes.filter(({ path, isNew }) => !isNew && !isFile(join(root, path)));
  const input = encodePath(missing.map(({ path }) => `${path}\0`).join(""));
  await runGit(root, ["checkout-index", "--force", "-z", "--stdin"], { input });
}

/** Finishes or undoes an advance that was cut short, and says whether the branch now has it. */
export async function settleAdvance(repository: Repository, advance: Advance): Promise<boolean> {
  const { branch, from, to } = advance, ref = `refs/heads/${branch}`, checkout = await checkoutOf(repository, branch);
  if (checkout) await awaitIndex(checkout, branch);
  const head = await findCommit(repository, ref);
  if (head !== to) {
    return head !== null && await findCommit(repository, to) !== null && await isAncestor(repository, to, head);
  }
  if (!checkout) return true;

  // Files that were already written are entered into the index, so that they do not pass for the user's edits.
  const changes = await changesOf(repository, advance), { root } = checkout;
  const present = changes.filter(({ path }) => isFile(join(root, path)));
  const hashes = await mapHashes(root, present.map(({ path }) => path));
  const written = changes.filter(({ path, blob }) => blob ? hashes.get(path) === blob : !hashes.has(path));
  const input = encodePath(written.map(({ path }) => `${path}\0`).join(""));
  await runGit(root, ["update-index", "--add", "--remove", "--replace", "-z", "--stdin"], { input });
  await runGit(root, ["update-index", "-q", "--refresh"], { allowExit: [1] });
  const follow = ["read-tree", "-m", "-u", "--no-recurse-submodules", from, to];
  if ((await runGit(root, follow, { allowExit: [128] })).code === 0) return true;
  await runGit(root, ["update-ref", "-m", "fmg land: undone", ref, from, to]);
  return false;
}

/** The files that the advance brings, and that the checkout already has byte for byte. */
async function broughtAlong(checkout: Repository, advance: Advance): Promise<string[]> {
  if (!advance.brings) return [];
  const present = (await changesOf(checkout, advance))
    .filter(({ path }) => path.startsWith(`${advance.brings}/`) && isFile(join(checkout.root, path)));
  const hashes = await mapHashes(checkout.root, present.map(({ path }) => path));
  return present.filter(({ path, blob }) => hashes.get(path) === blob).map(({ path }) => path);
}

function refusal(branch: string, why: string): FmgError {
  return new FmgError("CHECKOUT_BLOCKED", `Cannot move ${branch}: ${why}, then land again.`);
}

function isFile(path: string): boolean {
  return statPath(path)?.isDirectory() === false;
}

/** The worktree that has the branch checked out. One that is in the middle of changing the branch is refused. */
async function checkoutOf(repository: Repository, branch: string): Promise<Repository | undefined> {
  let found: Repository | undefined;
  for (const { path, branch: current } of await listWorktrees(repository)) {
    const checkout = (current === null || current === branch) && fs.existsSync(join(path, ".git")) &&
      findRepository(path);
    if (!checkout) continue;
    const has = (name: string) => fs.existsSync(join(checkout.gitDir, name));
    const rebases = (name: string) =>
      has(name) && fs.readFileSync(join(checkout.gitDir, name), "utf8").trim() === `refs/heads/${branch}`;
    const isBusy = current
      ? ["MERGE_HEAD", "CHERRY_PICK_HEAD", "REVERT_HEAD"].some(has)
      : ["rebase-merge/head-name", "rebase-apply/head-name"].some(rebases);
    if (isBusy) throw refusal(branch, `a merge or rebase of it is under way in ${path}. Finish or abort that`);
    if (current) found ??= checkout;
  }
  return found;
}

async function awaitIndex({ gitDir }: Repository, branch: string): Promise<void> {
  const lock = join(gitDir, "index.lock");
  for (const deadline = Date.now() + INDEX_WAIT_MS; fs.existsSync(lock);) {
    if (Date.now() > deadline) throw refusal(branch, `${lock} exists. If no Git is running there, delete it`);
    await new Promise((resolve) => setTimeout(resolve, 20));
  }
}

async function changesOf(
  { root }: Repository,
  { from, to }: Advance,
): Promise<{ path: string; isNew: boolean; blob: string | null }[]> {
  const records = decodeRecords((await runGit(root, ["diff-tree", "-r", "-z", "--no-renames", from, to])).stdout);
  return records.flatMap((record, index) => {
    if (index % 2 === 1) return [];
    const [, , , blob, status] = record.split(" ");
    return { path: records[index + 1]!, isNew: status === "A", blob: status === "D" ? null : blob! };
  });
}

async function mapHashes(root: string, paths: string[]): Promise<Map<string, string>> {
  const plain = paths.filter((path) => fs.lstatSync(encodePath(join(root, path))).isFile());
  const hashes = (await gitText(root, ["hash-object", "--stdin-paths"], {
    input: plain.map((path) => quoteForGit(encodePath(path))).join(""),
  })).split("\n");
  return new Map([
    ...paths.map((path) => [path, ""] as const),
    ...plain.map((path, index) => [path, hashes[index]!] as const),
  ]);
}
