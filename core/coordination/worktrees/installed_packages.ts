// The main checkout has not installed what new work added or upgraded. So when such work is landed, its worktree's
// packages are kept, for every worktree that is later made with the same manifests.
import { basename, dirname, join } from "node:path";
import { DEPENDENCY_FOLDERS } from "../../config/dependency_folders.ts";
import { mainCheckout } from "../../config/locations.ts";
import { readMainHead } from "../../git/commits.ts";
import { copyIgnored, ignoredAmong } from "../../git/copy_ignored.ts";
import { cacheFolder } from "../../git/list_worktrees.ts";
import type { Repository } from "../../git/repository.ts";
import { gitRecords } from "../../git/run_git.ts";
import { makePrivateFolder } from "../../platform/files.ts";
import { fs } from "../../platform/fs.ts";
import { sha256 } from "../../platform/sha256.ts";
import type { ChangeSet } from "../changesets.ts";

/** Some folders of installed packages, and the place that they are below. */
export interface Packages {
  source: string;
  folders: string[];
}

const MANIFEST = /(^|[/\t])(package\.json|(package|pnpm)-lock\.\w+|(yarn|bun|deno)\.lockb?|composer\.(json|lock))$/;

/** Each may take a gigabyte. */
const MOST_KEPT = 3;

/** The packages that suit `commit`: those that were kept for it, unless the main checkout has installed them since. */
export async function findPackages(repository: Repository, commit: string): Promise<Packages> {
  const { id, places } = await readManifests(repository, commit), main = mainCheckout(repository);
  const own = { source: main, folders: await ignoredAmong(main, existing(main, places)) };
  const kept = keptFolder(repository, id), keptAt = fs.statSync(kept, { throwIfNoEntry: false })?.mtimeMs;
  if (keptAt === undefined) return own;
  const isNewer = own.folders.some((folder) => fs.statSync(join(main, folder)).mtimeMs > keptAt);
  return isNewer && await isMains(repository, id) ? own : { source: kept, folders: existing(kept, places) };
}

/** Keeps the packages of the last of `work` that has just the manifests of `commit`, if they are news. */
export async function keepPackages(repository: Repository, commit: string, work: ChangeSet[]): Promise<void> {
  if (work.length === 0) return;
  const { id, places } = await readManifests(repository, commit), kept = keptFolder(repository, id);
  const changesManifest = work.some(({ files }) => files.some((file) => MANIFEST.test(file)));
  for (const { accepted_commit, provenance: { git: { worktree } } } of work.toReversed()) {
    const folders = await ignoredAmong(worktree, existing(worktree, places));
    if (folders.length > 0 && !changesManifest && await isMains(repository, id)) return;
    if (folders.length === 0 || (await readManifests(repository, accepted_commit!)).id !== id) continue;
    if (namesIn(worktree, folders) === namesIn(kept, existing(kept, places))) return;
    const draft = `${kept}.draft`;
    makePrivateFolder(dirname(kept));
    for (const old of [kept, draft, ...surplus(dirname(kept))]) fs.rmSync(old, { recursive: true, force: true });
    fs.mkdirSync(draft);
    copyIgnored(worktree, folders, draft);
    return fs.renameSync(draft, kept);
  }
}

/** What stands for all of a commit's manifests, and where its packages go. At the top, Deno needs no package.json. */
async function readManifests({ root }: Repository, commit: string): Promise<{ id: string; places: string[] }> {
  const entries = (await gitRecords(root, ["ls-tree", "-r", "-z", commit])).filter((entry) => MANIFEST.test(entry));
  const places = entries.map((entry) => entry.slice(entry.indexOf("\t") + 1)).flatMap((path) => {
    const folder = DEPENDENCY_FOLDERS[basename(path)];
    return folder ? join(dirname(path), folder) : [];
  });
  return { id: sha256(entries.join("\0")).slice(0, 16), places: [...new Set(["node_modules", ...places])] };
}

async function isMains(repository: Repository, id: string): Promise<boolean> {
  const { commit } = await readMainHead(repository);
  return commit !== null && (await readManifests(repository, commit)).id === id;
}

function keptFolder(repository: Repository, id: string): string {
  return join(cacheFolder(repository, "packages"), id);
}

function existing(root: string, paths: string[]): string[] {
  return paths.filter((path) => fs.existsSync(join(root, path)));
}

function namesIn(root: string, folders: string[]): string {
  return JSON.stringify(folders.map((folder) => [folder, fs.readdirSync(join(root, folder)).sort()]));
}

/** The oldest of what is kept in `folder`, which must go to make room for one more. */
function surplus(folder: string): string[] {
  const age = (path: string) => -fs.statSync(path).mtimeMs;
  return fs.readdirSync(folder).map((name) => join(folder, name)).sort((a, b) => age(a) - age(b)).slice(MOST_KEPT - 1);
}
