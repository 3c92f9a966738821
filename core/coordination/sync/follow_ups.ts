import { FmgError } from "../../fmg_error.ts";
import { meetInCode } from "../against_code.ts";
import { intents, isLive } from "../intents.ts";
import { record, transact, type Transaction, type Workspace } from "../workspace.ts";
import { readQueue, writeQueue } from "./queues.ts";
import { forgetIntent, isNeededHere } from "./remote_intents.ts";
import { forgetAgents, lastState } from "./take_in.ts";
import { createWorkMeter } from "./work_meter.ts";

const LONGEST_MS = 10_000;

/**
 * Does what taking in a payload had to leave. Whether one intent destroys what another's symbol uses is read from code,
 * which no transaction may wait for. It gets a limited time, and the next sync goes on from there.
 */
export async function followUp(workspace: Workspace): Promise<void> {
  const queue = transact(workspace, (tx) => (releaseKept(tx), readQueue(tx, "sync_uses")));
  let done = 0;
  for (const deadline = Date.now() + LONGEST_MS; done < queue.length && Date.now() < deadline; done++) {
    const intent = transact(workspace, ({ db }) => intents.find(db, queue[done]!));
    if (!intent || !isLive(intent)) continue;
    // The finding is only advice, and no peer's idea of the code may stop a sync.
    await meetInCode({ ...workspace, meter: createWorkMeter() }, intent).catch((error) => {
      if (!(error instanceof FmgError) || error.code.startsWith("LEDGER")) throw error;
    });
  }
  if (done > 0) transact(workspace, (tx) => writeQueue(tx, "sync_uses", queue.slice(done)));
}

function releaseKept(tx: Transaction): void {
  const queue = readQueue(tx, "sync_kept");
  const landed = queue.flatMap((id) => intents.find(tx.db, id) ?? []).filter(({ status }) => status === "COMMITTED");
  const kept = landed.filter((intent) => isNeededHere(tx, intent));
  for (const intent of landed.filter((each) => !kept.includes(each))) {
    const { id, name } = intent.origin!;
    forgetIntent(tx, intent, "the work has landed");
    forgetAgents(tx, id, lastState(tx, id)?.agents ?? []);
    record(tx, "peer.work_forgotten", id, null, { name, intent_id: intent.id });
  }
  if (kept.length < queue.length) writeQueue(tx, "sync_kept", kept.map(({ id }) => id));
}
