import { basename, dirname, join, resolve } from "node:path";
import { loadConfig } from "../config/config.ts";
import { configPath, stateFolder } from "../config/locations.ts";
import type { Caller, Workspace } from "../coordination/workspace.ts";
import { FmgError } from "../fmg_error.ts";
import { findRepository } from "../git/repository.ts";
import { Ledger } from "../ledger/ledger.ts";
import { fs } from "../platform/fs.ts";

/** Where a process was told to work, and for whom. */
export interface SessionOptions {
  cwd: string;
  /** A ledger other than the repository's own, relative to `cwd`. */
  database?: string;
  caller: Caller;
}

/** What one process keeps between calls: its connection to the ledger. */
export class Session {
  #ledger: Ledger | undefined;

  /** By its full path, since "." goes on existing after the folder is deleted. */
  readonly #folder: string;

  constructor(readonly options: SessionOptions) {
    this.#folder = resolve(options.cwd);
  }

  /** Looks at the repository and the config afresh, as every call must. */
  async workspace(): Promise<Workspace> {
    const { caller, database } = this.options;
    if (!fs.statSync(this.#folder, { throwIfNoEntry: false })?.isDirectory()) {
      const advice = this.#ledger ? " It was moved or deleted; start this server again where the work is now." : "";
      throw new FmgError("INVALID_INPUT", `Cannot work in "${this.#folder}": there is no such folder.${advice}`);
    }
    const cwd = fs.realpathSync(this.#folder), repository = findRepository(cwd);
    const folder = stateFolder(repository, cwd), commonDir = repository?.commonDir ?? null;
    const path = database ? inRealFolder(resolve(cwd, database)) : join(folder, "state.sqlite3");
    if (this.#ledger?.place.path !== path || this.#ledger.place.commonDir !== commonDir) {
      this.#ledger?.close();
      // An agent never creates a ledger unasked. Nor does anyone outside Git, where it would be shared with nobody.
      this.#ledger = new Ledger({ path, commonDir }, !!database || caller === "operator" && repository !== null);
    }
    const config = await loadConfig(configPath(repository, cwd), folder);
    return { cwd, repository, stateFolder: folder, ledger: this.#ledger, config, caller };
  }
}

/** The folder that a user names may be reached through links, as /tmp is on macOS. */
function inRealFolder(path: string): string {
  return fs.existsSync(dirname(path)) ? join(fs.realpathSync(dirname(path)), basename(path)) : path;
}
