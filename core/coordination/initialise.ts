import { join } from "node:path";
import { Ledger } from "../ledger/ledger.ts";
import { makePrivateFolder, refuseSymlink, replaceFile } from "../platform/files.ts";
import { fs } from "../platform/fs.ts";
import type { Workspace } from "./workspace.ts";

/** The file with the token that callers of the HTTP API present. */
export function tokenPath(workspace: Workspace): string {
  return join(workspace.stateFolder, "token");
}

/** Creates whatever is missing of the state folder, the ledger and the token. */
export function initialise(workspace: Workspace) {
  const token = tokenPath(workspace);
  makePrivateFolder(workspace.stateFolder);
  refuseSymlink(token);
  const ledger = new Ledger(workspace.ledger.place, true);
  ledger.transaction(() => {
    if (!fs.existsSync(token)) {
      replaceFile(token, Buffer.from(crypto.getRandomValues(new Uint8Array(32))).toString("hex"));
    }
  });
  ledger.close();
  return {
    database: workspace.ledger.place.path,
    runtime_dir: workspace.stateFolder,
    token_file: token,
    shared_across_worktrees: workspace.repository !== null,
    next_step: workspace.repository
      ? "fmg checks set test -- COMMAND"
      : 'This folder is not in a Git repository: intents and claims work here, but checks and ChangeSets need "git init".',
  };
}
