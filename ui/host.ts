import type { Caller, Workspace } from "../core/coordination/workspace.ts";
import { FmgError } from "../core/fmg_error.ts";
import type { Session } from "../core/operations/session.ts";
import { adviceOnLock } from "../core/platform/lock_holder.ts";
import { LOCK_TIMEOUT_MS } from "../wasm/sqlite/shared_file.ts";

const RETRY_MS = 1, SLOWEST_RETRY_MS = 5;

/** Gives each request its workspace, and knows which are under way, so that the server can wait for them or end them. */
export class Host {
  readonly #giveUp = new AbortController();
  readonly #running = new Set<Promise<unknown>>();

  constructor(readonly session: Session) {}

  /** A workspace whose ledger is free. A transaction would wait too, but with every other request held up behind it. */
  async workspace(caller: Caller, patienceMs = LOCK_TIMEOUT_MS): Promise<Workspace> {
    const workspace = await this.session.workspace(), started = Date.now();
    while (!workspace.ledger.isFree()) {
      const waited = Date.now() - started;
      if (waited >= patienceMs) {
        throw new FmgError("LEDGER_IN_USE", `The ledger is in use. ${adviceOnLock(workspace.ledger.place.path)}`);
      }
      await new Promise((resolve) => setTimeout(resolve, Math.min(RETRY_MS + waited / 50, SLOWEST_RETRY_MS)));
    }
    return { ...workspace, caller, signal: this.#giveUp.signal };
  }

  /** Counts `work` among what {@link drain} waits for. */
  track<Result>(work: Promise<Result>): Promise<Result> {
    this.#running.add(work);
    return work.finally(() => this.#running.delete(work));
  }

  /** Waits for the requests under way, and says whether they all ended in time. */
  async drain(isTooLate: () => boolean): Promise<boolean> {
    while (!isTooLate()) {
      // The last pause lets the last replies leave.
      const isIdle = this.#running.size === 0;
      await new Promise((resolve) => setTimeout(resolve, 20));
      if (isIdle && this.#running.size === 0) return true;
    }
    return false;
  }

  /** Kills the checks that are running. */
  giveUp(): void {
    this.#giveUp.abort();
  }
}
