import { basename, dirname, join } from "node:path";
import { isUnlocked, tryLock, waitUntil } from "../../wasm/sqlite/file_lock.ts";
import { LOCK_TIMEOUT_MS } from "../../wasm/sqlite/shared_file.ts";
import { FmgError } from "../fmg_error.ts";
import { fs } from "./fs.ts";
import { adviceOnLock } from "./lock_holder.ts";

/** Settings files are small; one beyond this is a mistake. */
export const LARGEST_TEXT_FILE = 1 << 20;

/** A settings file's text without any byte order mark, or null if there is no such file. */
export function readTextFile(path: string): string | null {
  const stat = fs.statSync(path, { throwIfNoEntry: false });
  if (!stat) return null;
  if (!stat.isFile()) throw new FmgError("INVALID_INPUT", `Cannot read "${path}": it is not a file.`);
  if (stat.size > LARGEST_TEXT_FILE) throw new FmgError("RESOURCE_LIMIT", `Cannot read "${path}": it is over 1 MiB.`);
  const text = new TextDecoder().decode(fs.readFileSync(path));
  if (text.includes("\0")) throw new FmgError("INVALID_INPUT", `Cannot read "${path}": save it as UTF-8 text.`);
  return text;
}

/** The name of a draft of {@link replaceFile}, which no file of the user's has. */
export const DRAFT = /\.fmg-\d+\.tmp$/;

/** Replaces a file in one step, so that no reader or crash finds it half written. */
export function replaceFile(path: string, content: string | Uint8Array, mode = 0o600): void {
  const temporary = `${path}.fmg-${process.pid}.tmp`;
  removeAbandonedDrafts(path);
  try {
    fs.writeFileSync(temporary, content, { mode, flush: true });
    fs.renameSync(temporary, path);
  } finally {
    fs.rmSync(temporary, { force: true });
  }
}

/** Writes a file that must not exist yet. If that fails, as on a full disk, no empty file is left to pass for it. */
export function createFile(path: string, content: string): void {
  const fd = fs.openSync(path, "wx");
  try {
    fs.writeFileSync(fd, content);
  } catch (error) {
    fs.rmSync(path, { force: true });
    throw error;
  } finally {
    fs.closeSync(fd);
  }
}

/** A writer that was killed leaves its draft behind, perhaps in the user's checkout. */
export function removeAbandonedDrafts(path: string): void {
  for (const name of fs.readdirSync(dirname(path))) {
    const [, file, pid] = /^(.*)\.fmg-(\d+)\.tmp$/.exec(name) ?? [];
    if (file !== basename(path)) continue;
    try {
      process.kill(Number(pid), 0);
    } catch (error) {
      if ((error as NodeJS.ErrnoException).code === "ESRCH") fs.rmSync(join(dirname(path), name), { force: true });
    }
  }
}

/** Refuses a path that is a symbolic link, through which fmg's writes could reach anything. */
export function refuseSymlink(path: string): void {
  if (!fs.lstatSync(path, { throwIfNoEntry: false })?.isSymbolicLink()) return;
  throw new FmgError("INVALID_INPUT", `Cannot use "${path}": it is a symbolic link. Put the real thing there.`);
}

/** Creates a folder that only its owner can enter. */
export function makePrivateFolder(path: string): void {
  refuseSymlink(path);
  fs.mkdirSync(path, { recursive: true, mode: 0o700 });
}

/** Runs `work` while this process alone holds the lock on the file at `path`, which it creates if need be. */
export function withFileLock<Result>(path: string, work: (fd: number) => Result): Result {
  makePrivateFolder(dirname(path));
  const fd = fs.openSync(path, fs.constants.O_RDWR | fs.constants.O_CREAT | fs.constants.O_NOFOLLOW, 0o600);
  try {
    if (waitUntil(() => tryLock(fd), LOCK_TIMEOUT_MS)) return work(fd);
    throw new FmgError("LEDGER_IN_USE", `Cannot lock "${path}": it is in use. ${adviceOnLock(path)}`);
  } finally {
    fs.closeSync(fd);
  }
}

/** Whether no other process has locked the file, if there is one. Asking drops any lock that this process has on it. */
export function isFileUnlocked(path: string): boolean {
  try {
    const fd = fs.openSync(path, "r"), isFree = isUnlocked(fd);
    fs.closeSync(fd);
    return isFree;
  } catch (error) {
    if ((error as NodeJS.ErrnoException).code === "ENOENT") return true;
    throw error;
  }
}
