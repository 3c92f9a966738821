import { join } from "node:path";
import { findRepository, type Repository } from "../git/repository.ts";
import { fs } from "../platform/fs.ts";

/** All that the guard may learn from the file system. Paths are absolute, and no call throws. */
export interface Disk {
  /** The path with symbolic links resolved, as far as it exists. */
  realPath(path: string): string;
  /** What is there, following links. */
  kind(path: string): "file" | "folder" | undefined;
  /** The names in a folder. */
  list(folder: string): string[];
  /** The text of a small file. */
  read(path: string): string | undefined;
  /** The repository that holds a folder, which need not exist. */
  repositoryAt(folder: string): Repository | undefined;
}

const LARGEST_FILE = 1 << 20;

/** What cannot be looked at is, to the guard, not there. */
function attempt<Result>(look: () => Result): Result | undefined {
  try {
    return look();
  } catch {
    return undefined;
  }
}

/** The deepest part of a path that exists, and the rest. */
function splitAtExisting(path: string): [existing: string, rest: string] {
  if (fs.existsSync(path)) return [path, ""];
  let end = 0, next = path.indexOf("/", 1);
  for (; next > 0 && fs.existsSync(path.slice(0, next)); next = path.indexOf("/", next + 1)) end = next;
  return [path.slice(0, end) || "/", path.slice(end)];
}

/** The real file system. */
export const DISK: Disk = {
  realPath(path) {
    const [existing, rest] = splitAtExisting(path);
    return join(attempt(() => fs.realpathSync(existing)) ?? existing, rest);
  },
  kind(path) {
    const stat = attempt(() => fs.statSync(path, { throwIfNoEntry: false }));
    return stat && (stat.isDirectory() ? "folder" : "file");
  },
  list: (folder) => attempt(() => fs.readdirSync(folder)) ?? [],
  read: (path) =>
    attempt(() => {
      const stat = fs.statSync(path, { throwIfNoEntry: false });
      return stat?.isFile() && stat.size <= LARGEST_FILE ? fs.readFileSync(path, "utf8") : undefined;
    }),
  repositoryAt: (folder) => attempt(() => findRepository(splitAtExisting(folder)[0])) ?? undefined,
};
