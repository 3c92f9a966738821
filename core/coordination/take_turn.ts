import { join } from "node:path";
import { tryLock } from "../../wasm/sqlite/file_lock.ts";
import { FmgError } from "../fmg_error.ts";
import { isFileUnlocked, makePrivateFolder } from "../platform/files.ts";
import { fs } from "../platform/fs.ts";
import { adviceOnLock, lockHolder } from "../platform/lock_holder.ts";
import type { Workspace } from "./workspace.ts";

const LONGEST_WAIT_MS = 2 * 3600_000, POLL_MS = 50;

/** A holder that is found stopped at so many looks in a row, one a second, is not waited for. */
const LOOKS_WHILE_STOPPED = 3;

/** The system's lock is per process, so calls within one take turns here. It holds the last in line for each lock. */
const lines = new Map<string, Promise<unknown>>();

/** Runs `work` as the only holder of the lock `name`, once any `other` holder has finished or died. */
export function takeTurn<Result>(
  workspace: Workspace,
  name: string,
  other: string,
  work: () => Promise<Result>,
): Promise<Result> {
  const path = lockPath(workspace, name);
  const result = (lines.get(path) ?? Promise.resolve()).then(async () => {
    makePrivateFolder(workspace.stateFolder);
    const fd = fs.openSync(path, "a", 0o600), started = Date.now();
    try {
      for (let tries = 0, stopped = 0; !tryLock(fd); tries++) {
        if (tries === 0) workspace.progress?.(`Waiting for ${other} to end`);
        if (tries % (1000 / POLL_MS) === 0) stopped = lockHolder(path)?.isStopped ? stopped + 1 : 0;
        if (workspace.signal?.aborted || stopped === LOOKS_WHILE_STOPPED || Date.now() - started > LONGEST_WAIT_MS) {
          throw new FmgError("LEDGER_IN_USE", `Cannot go on while ${other} is running. ${adviceOnLock(path)}`);
        }
        await new Promise((resolve) => setTimeout(resolve, POLL_MS));
      }
      return await work();
    } finally {
      fs.closeSync(fd);
      if (lines.get(path) === turn) lines.delete(path);
    }
  });
  const turn: Promise<unknown> = result.catch(() => {});
  lines.set(path, turn);
  return result;
}

/** Whether any process holds the lock `name`. */
export function isTaken(workspace: Workspace, name: string): boolean {
  const path = lockPath(workspace, name);
  // Opening and closing the file would drop this process's own lock.
  return lines.has(path) || !isFileUnlocked(path);
}

function lockPath({ stateFolder }: Workspace, name: string): string {
  return join(stateFolder, `${name}.lock`);
}
