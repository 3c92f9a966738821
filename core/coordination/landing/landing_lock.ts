import { join } from "node:path";
import { tryLock } from "../../../wasm/sqlite/file_lock.ts";
import { FmgError } from "../../fmg_error.ts";
import { makePrivateFolder } from "../../platform/files.ts";
import { fs } from "../../platform/fs.ts";
import type { Workspace } from "../workspace.ts";

const LONGEST_WAIT_MS = 2 * 3600_000;

/** The system's lock is per process, so calls within one take turns here. */
let turn: Promise<unknown> = Promise.resolve();

/** Runs `work` as the repository's only lander, once any other has finished or died. */
export function asOnlyLander<Result>(
  workspace: Workspace,
  onWait: () => void,
  work: () => Promise<Result>,
): Promise<Result> {
  const result = turn.then(async () => {
    makePrivateFolder(workspace.stateFolder);
    const fd = fs.openSync(join(workspace.stateFolder, "landing.lock"), "a", 0o600), started = Date.now();
    try {
      for (let tries = 0; !tryLock(fd); tries++) {
        if (tries === 0) onWait();
        if (workspace.signal?.aborted || Date.now() - started > LONGEST_WAIT_MS) {
          throw new FmgError("LEDGER_IN_USE", "Cannot land: another landing is still running. Try again when it ends.");
        }
        await new Promise((resolve) => setTimeout(resolve, 50));
      }
      return await work();
    } finally {
      fs.closeSync(fd);
    }
  });
  turn = result.catch(() => {});
  return result;
}
