import { dirname, join } from "node:path";
import { mainCheckout } from "../core/config/locations.ts";
import { transact, type Workspace } from "../core/coordination/workspace.ts";
import { type Event, latestSeq, listEvents } from "../core/ledger/events.ts";
import { readPassingState } from "../core/overview/passing_state.ts";
import { collectGarbage } from "../core/platform/collect_garbage.ts";
import { fs } from "../core/platform/fs.ts";
import type { Host } from "./host.ts";

/** A writer touches the file several times before it lets go. */
const SETTLE_MS = 4;

/** A lease that ends and a runner that dies write nothing, and some file systems report nothing. */
const RECHECK_MS = 3000;

/** Replaying a long log makes garbage faster than the runtime notices. */
const PAGE = 200, PAGES_PER_COLLECTION = 25;

/** A folder whose changes matter, and which of its entries do. */
type Watched = [folder: string, recursive: boolean, matters: RegExp];

/** Learns from the file system when any process changes something, and wakes its listeners. It rests while it has none. */
export class ChangeFeed {
  /** The number of the newest event. */
  latest = 0;
  /** Goes up with each change that the event log may not show. */
  version = 0;
  /** Goes up with each change that this server did not announce itself. */
  outsideChanges = 0;
  readonly #listeners = new Set<() => void>();
  readonly #watchers = new Map<string, { inode: number; close(): void }>();
  #newest: { after: number; events: Event[] } | undefined;
  #pagesRead = 0;
  #passingState: string | undefined;
  #touched: "ledger" | "files" | undefined;
  #settling: ReturnType<typeof setTimeout> | undefined;
  #rechecking: ReturnType<typeof setInterval> | undefined;

  constructor(readonly host: Host) {}

  /** Calls `listener` after each change, until the function that this gives is called. */
  async subscribe(listener: () => void): Promise<() => void> {
    await this.#look();
    this.#listeners.add(listener);
    this.#rechecking ??= setInterval(() => this.#lookSoon(), RECHECK_MS);
    return () => {
      if (this.#listeners.delete(listener) && this.#listeners.size === 0) this.#rest();
    };
  }

  /** Tells the listeners of a change in something that this server holds. */
  announce(): void {
    this.version++;
    for (const listener of this.#listeners) listener();
  }

  /** The next events after `seq`. Streams that are up to date all want the same ones, which are read once. */
  async eventsAfter(seq: number): Promise<Event[]> {
    if (this.#newest?.after === seq) return this.#newest.events;
    if (++this.#pagesRead % PAGES_PER_COLLECTION === 0) collectGarbage();
    return transact(await this.host.workspace("agent"), ({ db }) => listEvents(db, seq, PAGE));
  }

  #lookSoon(touched?: "ledger" | "files"): void {
    if (this.#touched !== "files") this.#touched = touched ?? this.#touched;
    this.#settling ??= setTimeout(() => {
      this.#settling = undefined;
      // A ledger that cannot be read is news too: a page then shows why.
      this.#look().catch(() => this.#noteState("unreadable") && this.announce());
    }, SETTLE_MS);
  }

  async #look(): Promise<void> {
    const workspace = await this.host.workspace("agent"), touched = this.#touched, before = this.latest;
    this.#touched = undefined;
    this.#watch(workspace);
    const state = transact(workspace, (tx) => {
      this.latest = latestSeq(tx.db);
      const isWanted = this.latest > before && this.#listeners.size > 0;
      this.#newest = isWanted ? { after: before, events: listEvents(tx.db, before, PAGE) } : undefined;
      return readPassingState(tx);
    });
    const hasEvents = this.latest !== before, hasPassed = this.#noteState(state);
    if (!hasEvents && !touched && !hasPassed) return;
    if (!hasEvents || touched === "files") this.version++;
    this.outsideChanges++;
    for (const listener of this.#listeners) listener();
  }

  #noteState(state: string): boolean {
    const isNew = state !== this.#passingState;
    this.#passingState = state;
    return isNew;
  }

  /** Folders come and go, and a watch stays with the one that it began on. */
  #watch(workspace: Workspace): void {
    for (const [folder, recursive, matters] of foldersOf(workspace)) {
      const inode = fs.statSync(folder, { throwIfNoEntry: false })?.ino, known = this.#watchers.get(folder);
      if (known?.inode === inode) continue;
      known?.close();
      this.#watchers.delete(folder);
      if (inode === undefined) continue;
      try {
        const watcher = fs.watch(folder, { recursive }, (_, name) => {
          const isLedger = join(folder, name ?? "").startsWith(workspace.ledger.place.path);
          if (isLedger || matters.test(name ?? "")) this.#lookSoon(isLedger ? "ledger" : "files");
        }).on("error", () => {});
        this.#watchers.set(folder, { inode, close: () => watcher.close() });
      } catch {
        // The system has no watches left. The recheck still finds new events, and tries this again.
      }
    }
  }

  #rest(): void {
    clearInterval(this.#rechecking);
    clearTimeout(this.#settling);
    this.#rechecking = this.#settling = undefined;
    for (const watcher of this.#watchers.values()) watcher.close();
    this.#watchers.clear();
  }
}

function foldersOf({ stateFolder, ledger, repository, cwd }: Workspace): Watched[] {
  const top = repository ? mainCheckout(repository) : cwd, finished = /(?<!\.lock|\.tmp)$/;
  return [
    [stateFolder, false, /\.json$|^activity$/],
    [dirname(ledger.place.path), false, /(?!)/],
    [join(stateFolder, "activity"), false, finished],
    [top, false, /^\.sdd$/],
    [join(top, ".sdd"), true, finished],
    ...(repository ? ["refs/heads", "reftable"] : []).map((
      refs,
    ): Watched => [join(repository!.commonDir, refs), true, finished]),
  ];
}
