import { join } from "node:path";
import { transact, type Workspace } from "../../coordination/workspace.ts";
import { fs } from "../../platform/fs.ts";
import { type AdrFile, knownAdrFiles, stampOf } from "./adr_files.ts";
import { adrCheckouts, adrFolders } from "./adr_folders.ts";

/** What stands beside ADRs and is none. */
const NO_ADR =
  /^(readme|index|toc|contributing|changelog)\.|(^|[-_.\d])(template|plantilla)(-(bare|minimal|short))*\.\w+$/i;

/** Up to this many files, each is looked at on every call. */
const FEW_FILES = 300;

/** With more, only their folders are, until this long has passed. That misses only a file that is edited in place. */
const SWEEP_MS = 60_000;

/** The last look at every file. */
interface Sweep {
  tops: string[];
  /** The stamp of each folder that was listed. */
  folders: Record<string, string>;
  /** When it was, if there were too many files to look at each time. */
  at: number | null;
  problems: string[];
}

/** Brings the ledger in line with the ADR files, and gives a message for each that cannot be read. */
export async function readAdrFiles(workspace: Workspace, { thoroughly = false } = {}): Promise<string[]> {
  const roots = adrCheckouts(workspace).map((root) => ({ root, tops: adrFolders(workspace, root) }));
  const tops = roots.flatMap(({ root, tops }) => tops.map((top) => join(root, top)));
  const stored = transact(workspace, ({ db }) => db.value<string>("SELECT value FROM meta WHERE key = 'adr_sweep'"));
  if (stored === undefined && tops.length === 0) return [];
  const last: Sweep | undefined = stored && JSON.parse(stored);
  if (last && !thoroughly && isFresh(last, tops)) return last.problems;

  const known = transact(workspace, ({ db }) => knownAdrFiles(db)), folders: Sweep["folders"] = {};
  // A file that only some other worktree has is kept for as long as it is there.
  const places = new Map(
    [...known.values()].flatMap(({ path, root }) => roots.some((own) => own.root === root) ? [] : [[path, root]]),
  );
  for (const { root, tops } of roots.toReversed()) {
    for (const top of tops) for (const path of listFiles(root, top, folders)) places.set(path, root);
  }
  const present = [...places].map(([path, root]) => ({ path, root, stamp: stampOf(join(root, path)) }))
    .filter(({ stamp }) => stamp);
  const changed = present.filter(({ path, stamp }) => known.get(path)?.stamp !== stamp);
  const paths = new Set(present.map(({ path }) => path)), gone = [...known.keys()].filter((path) => !paths.has(path));
  const files = changed.length + gone.length === 0
    ? known
    : (await import("./import_adr_files.ts")).importAdrFiles(workspace, changed, gone);

  const problems = [...files.values()].flatMap(({ problem }: AdrFile) => problem ?? []),
    isMany = files.size > FEW_FILES;
  const sweep = JSON.stringify(isMany ? { tops, folders, at: Date.now(), problems } : { at: null });
  if (sweep !== stored) {
    transact(workspace, ({ db }) => db.run("INSERT OR REPLACE INTO meta VALUES ('adr_sweep', ?)", sweep));
  }
  return problems;
}

function isFresh({ at, tops, folders }: Sweep, topsNow: string[]): boolean {
  return at !== null && Math.abs(Date.now() - at) < SWEEP_MS && String(tops) === String(topsNow) &&
    Object.entries(folders).every(([folder, stamp]) => stampOf(folder) === stamp);
}

/** The ADR files in a folder and the two levels below it, which MADR uses for categories. Links are not followed. */
function listFiles(root: string, folder: string, stamps: Sweep["folders"], depth = 2): string[] {
  stamps[join(root, folder)] = stampOf(join(root, folder));
  return fs.readdirSync(join(root, folder), { withFileTypes: true }).flatMap((entry) => {
    const { name } = entry, path = `${folder}/${name}`;
    if (/^(\.|templates?$|node_modules$)/i.test(name)) return [];
    if (entry.isDirectory()) return depth > 0 ? listFiles(root, path, stamps, depth - 1) : [];
    return entry.isFile() && /\.(md|markdown|mdx)$/i.test(name) && !isFrontPage(name) ? path : [];
  });
}

/** "0007-use-a-template.md" is a decision, where "0000-template.md" and "adr-template.md" are not. */
function isFrontPage(name: string): boolean {
  return NO_ADR.test(name) && !/^(adr-?)?0*[1-9]\d*-.+-(template|plantilla)\./i.test(name);
}
