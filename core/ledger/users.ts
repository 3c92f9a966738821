import { join } from "node:path";
import { tryLock } from "../../wasm/sqlite/file_lock.ts";
import { isFileUnlocked, makePrivateFolder } from "../platform/files.ts";
import { fs } from "../platform/fs.ts";

// The ledger's own lock is held only during a transaction. A long-lived process also locks a file named for its
// process id, which the system unlocks however the process ends.

const announced = new Set<string>();

/** Marks the ledger as in use for the rest of this process's life, so that it is not reset meanwhile. */
export function announceUse(ledgerPath: string): void {
  if (announced.has(ledgerPath) || !fs.existsSync(ledgerPath)) return;
  announced.add(ledgerPath);
  try {
    const mark = join(`${ledgerPath}-users`, String(process.pid));
    makePrivateFolder(`${ledgerPath}-users`);
    for (const [path, inUse] of marks(ledgerPath)) if (!inUse) fs.rmSync(path, { force: true });
    tryLock(fs.openSync(mark, "w", 0o600));
    process.on("exit", () => fs.rmSync(mark, { force: true }));
  } catch {
    // Where nothing can be written this process only reads, and a reset can cost it nothing.
  }
}

/** The ids of the other processes that have the ledger open. */
export function ledgerUsers(ledgerPath: string): number[] {
  return marks(ledgerPath).filter(([, inUse]) => inUse).map(([path]) => Number(path.slice(path.lastIndexOf("/") + 1)));
}

function marks(ledgerPath: string): [path: string, inUse: boolean][] {
  const folder = `${ledgerPath}-users`;
  if (!fs.existsSync(folder)) return [];
  return fs.readdirSync(folder).filter((name) => name !== String(process.pid))
    .map((name) => [join(folder, name), !isFileUnlocked(join(folder, name))]);
}
