import { FmgError } from "../../fmg_error.ts";
import { shortId } from "../../ledger/ids.ts";
import { VERSION } from "../../version.ts";
import { record, transact, type Workspace } from "../workspace.ts";
import { claimedIds, type Payload } from "./payload.ts";
import { type Peer, readPeers, savePeer } from "./peers.ts";
import type { StateRefs } from "./state_refs.ts";
import { forgetPeer, type Intake, lastState, takeIn } from "./take_in.ts";
import { createWorkMeter } from "./work_meter.ts";

/** What a sync learned of one peer. */
export type PeerChange =
  & Pick<Peer, "id" | "name">
  & ({ change: "joined" | "updated" } & Intake | { change: "left" } | { change: "skipped"; why: string });

/** How many other clones are read. */
export const MOST_PEERS = 500;

/** Processes that wait for the ledger poll for it, and would miss a shorter gap between two transactions. */
const TURN_FOR_OTHERS_MS = 3;

/** The failures that are the peer's, and that leave the ledger fit to go on with. */
const PEERS_FAULTS = ["INVALID_INPUT", "RESOURCE_LIMIT", "STATE_RACE", "NOT_FOUND"];

/** Takes in the `states` that differ from what is `known`, each in a transaction of its own, and forgets who has left. */
export async function receive(
  workspace: Workspace,
  refs: StateRefs,
  { known, states, original }: { known: Map<string, Peer>; states: Map<string, string>; original?: string },
): Promise<PeerChange[]> {
  const stamp = (id: string) => `${states.get(id)} ${VERSION}`;
  const newcomers = [...states.keys()].filter((id) => !known.has(id)),
    left = [...known.keys()].filter((id) => !states.has(id));
  const staying = [...known.values()].filter(({ id }) => states.has(id));
  const due = [
    ...staying.filter(({ id, examined }) => examined !== stamp(id)).map(({ id }) => id),
    ...newcomers.slice(0, Math.max(0, MOST_PEERS - staying.length)),
  ];
  if (due.length + left.length === 0) return [];
  // An id that was refused may have become free.
  const claimants = staying.filter(({ id, refused }) => refused.length > 0 && !due.includes(id));
  due.push(...claimants.map(({ id }) => id));
  const fetching = due.length > 0 && refs.fetch(due.map((id) => states.get(id)!));
  const checked = transact(
    workspace,
    (tx) => due.map((id) => new Set(lastState(tx, id)?.intents.map((each) => JSON.stringify(each)))),
  );
  await fetching;

  const changes = left.flatMap((id) => forget(workspace, known.get(id)!));
  const arrived = await Promise.all(
    due.map(async (id, at) => ({ id, state: await refs.read(states.get(id)!, checked[at]) })),
  );
  const contested = contestedIds(arrived.flatMap(({ state }) => state instanceof FmgError ? [] : state));
  for (const { id, state } of arrived) {
    if (changes.length > 0) await new Promise((resolve) => setTimeout(resolve, TURN_FOR_OTHERS_MS));
    const peer = { ...known.get(id) ?? stranger(id), examined: stamp(id) };
    try {
      if (state instanceof FmgError) throw state;
      const metered = { ...workspace, meter: createWorkMeter() };
      const intake = transact(metered, (tx) => takeIn(tx, peer, state, { contested, isOriginal: id === original }));
      changes.push({ id, name: state.name, change: peer.seen_at ? "updated" : "joined", ...intake });
    } catch (error) {
      if (!(error instanceof FmgError) || error !== state && !PEERS_FAULTS.includes(error.code)) throw error;
      changes.push(...skip(workspace, known.get(id), peer, error));
    }
  }
  return changes;
}

/** Forgets every peer. */
export function forgetAll(workspace: Workspace): PeerChange[] {
  return [...transact(workspace, readPeers).values()].flatMap((peer) => forget(workspace, peer));
}

function forget(workspace: Workspace, peer: Peer): PeerChange[] {
  try {
    transact(workspace, (tx) => forgetPeer(tx, peer));
    return [{ id: peer.id, name: peer.name, change: "left" }];
  } catch (error) {
    // Local work that builds on the peer's is being landed at this moment. The next sync tries again.
    if (error instanceof FmgError && error.code === "STATE_RACE") return [];
    throw error;
  }
}

function stranger(id: string): Peer {
  const nothing = { seen_at: null, problem: null, examined: null };
  return { id, name: shortId(id), ...nothing, refused: [], clock_skew_seconds: 0, branches: [] };
}

function skip(workspace: Workspace, before: Peer | undefined, peer: Peer, { code, message }: FmgError): PeerChange[] {
  const mayPass = code === "REMOTE_UNAVAILABLE" || code === "STATE_RACE", problem = message.replace(/\.$/, "");
  const skipped = { ...peer, problem, examined: mayPass ? null : peer.examined };
  if (JSON.stringify(skipped) === JSON.stringify(before)) return [];
  transact(workspace, (tx) => {
    savePeer(tx, skipped);
    record(tx, "peer.skipped", peer.id, null, { name: peer.name, problem });
  });
  return [{ id: peer.id, name: peer.name, change: "skipped", why: problem }];
}

function contestedIds(payloads: Payload[]): Set<string> {
  const seen = new Set<string>(), contested = new Set<string>();
  for (const id of payloads.length > 1 ? payloads.flatMap(claimedIds) : []) (seen.has(id) ? contested : seen).add(id);
  return contested;
}
