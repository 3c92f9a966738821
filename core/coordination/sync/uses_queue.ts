// Whether one intent destroys what another's symbol uses is read from code, which no transaction may wait for. So the
// intents that arrive are queued in the ledger, and a sync that is cut short leaves them to the next.
import type { Scope } from "../../conflicts/scope.ts";
import { FmgError } from "../../fmg_error.ts";
import { meetInCode } from "../against_code.ts";
import { intents, LIVE_STATUSES } from "../intents.ts";
import { transact, type Transaction, type Workspace } from "../workspace.ts";
import { createWorkMeter } from "./work_meter.ts";

const LONGEST_MS = 10_000;

/** The ids of the intents that wait. */
export function readUsesQueue({ db }: Transaction): string[] {
  return JSON.parse(db.value<string>("SELECT value FROM meta WHERE key = 'sync_uses'") ?? "[]");
}

/** Queues those of these intents whose symbols differ from what they were `before`. */
export function queueForUses(tx: Transaction, arrived: { id: string; scopes: Scope[]; before?: Scope[] }[]): void {
  const symbols = (scopes: Scope[] = []) => JSON.stringify(scopes.filter(({ resolved }) => resolved));
  const due = arrived.filter(({ scopes, before }) => symbols(scopes) !== symbols(before)).map(({ id }) => id);
  if (due.length > 0) writeQueue(tx, [...new Set([...readUsesQueue(tx), ...due])]);
}

/** Works through the queue, for a limited time. */
export async function drainUsesQueue(workspace: Workspace): Promise<void> {
  const queue = transact(workspace, readUsesQueue), deadline = Date.now() + LONGEST_MS;
  let done = 0;
  for (; done < queue.length && Date.now() < deadline; done++) {
    const intent = transact(workspace, ({ db }) => intents.find(db, queue[done]!));
    if (!intent || !LIVE_STATUSES.includes(intent.status)) continue;
    // The finding is only advice, and no peer's idea of the code may stop a sync.
    await meetInCode({ ...workspace, meter: createWorkMeter() }, intent).catch((error) => {
      if (!(error instanceof FmgError) || error.code.startsWith("LEDGER")) throw error;
    });
  }
  if (done > 0) transact(workspace, (tx) => writeQueue(tx, queue.slice(done)));
}

function writeQueue({ db }: Transaction, ids: string[]): void {
  db.run("INSERT OR REPLACE INTO meta VALUES ('sync_uses', ?)", JSON.stringify(ids));
}
