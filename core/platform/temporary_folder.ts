import { join } from "node:path";
import { tryLock } from "../../wasm/sqlite/file_lock.ts";
import { FmgError } from "../fmg_error.ts";
import { isFileUnlocked } from "./files.ts";
import { fs } from "./fs.ts";

/** A private folder in TMPDIR. */
export interface TemporaryFolder {
  path: string;
  remove(): void;
}

const NAME = /^fmg-[a-z]+-(\d+)-\w{6}$/, LOCK = "in-use";

/** A folder this young may be one whose maker has not locked it yet. It is also the time between two sweeps. */
const GRACE_MS = 10_000;

let lastSweep = 0;

/**
 * Makes a folder that does not outlive its process for long, even after kill -9: the process holds a lock in it, and
 * whoever makes the next one removes those that are not locked. A process id would mislead across sandboxes.
 */
export function makeTemporaryFolder(kind: string): TemporaryFolder {
  const parent = process.env.TMPDIR || "/tmp";
  try {
    removeAbandoned(parent);
    const path = fs.realpathSync(fs.mkdtempSync(join(parent, `fmg-${kind}-${process.pid}-`)));
    let lock: number | undefined = fs.openSync(join(path, LOCK), "w", 0o600);
    tryLock(lock);
    const remove = () => {
      fs.rmSync(path, { recursive: true, force: true, maxRetries: 2 });
      if (lock !== undefined) fs.closeSync(lock);
      lock = undefined;
    };
    return { path, remove };
  } catch (error) {
    throw new FmgError(
      "STORE_UNWRITABLE",
      `Cannot make a temporary folder in "${parent}": ${(error as Error).message}. Set TMPDIR to a writable folder.`,
    );
  }
}

function removeAbandoned(parent: string): void {
  if (Date.now() - lastSweep < GRACE_MS) return;
  lastSweep = Date.now();
  try {
    for (const name of fs.readdirSync(parent)) {
      const maker = NAME.exec(name)?.[1], path = join(parent, name);
      // Testing one of this process's own locks would drop it.
      if (!maker || Number(maker) === process.pid) continue;
      const stat = fs.lstatSync(path, { throwIfNoEntry: false });
      if (!stat?.isDirectory() || stat.uid !== process.getuid?.() || lastSweep - stat.mtimeMs < GRACE_MS) continue;
      if (isFileUnlocked(join(path, LOCK))) fs.rmSync(path, { recursive: true, force: true });
    }
  } catch {
    // Another process is sweeping too, or TMPDIR cannot be listed. Neither keeps a new folder from being made.
  }
}
