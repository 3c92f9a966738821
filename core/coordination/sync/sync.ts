import { mainCheckout } from "../../config/locations.ts";
import { FmgError } from "../../fmg_error.ts";
import { readHead } from "../../git/commits.ts";
import { withObjectStore } from "../../git/object_store.ts";
import { type Listing, Remote } from "../../git/remote.ts";
import { findRepository, requireRepository } from "../../git/repository.ts";
import { gitText } from "../../git/run_git.ts";
import { shortId } from "../../ledger/ids.ts";
import { fs } from "../../platform/fs.ts";
import { sha256 } from "../../platform/sha256.ts";
import { takeTurn } from "../take_turn.ts";
import { transact, type Workspace } from "../workspace.ts";
import { followBranches, recentlyPushed } from "./branches.ts";
import { draftPayload, type Outgoing, readOutgoing, tooLarge } from "./draft_payload.ts";
import { followUp } from "./follow_ups.ts";
import { confirmIdentity, type Identity, type IdentityChoice, readIdentity, saveIdentity } from "./identity.ts";
import { MOST, type Payload } from "./payload.ts";
import { type Peer, readPeers } from "./peers.ts";
import { forgetAll, MOST_PEERS, type PeerChange, receive } from "./receive.ts";
import { renameOldConflicts } from "./rename_conflicts.ts";
import { STATE_REFS, StateRefs, statesIn } from "./state_refs.ts";

/** Where to sync, and how. */
export interface SyncInput extends IdentityChoice {
  remote?: string;
  name?: string;
  dry_run?: boolean;
  leave?: boolean;
}

/** What a sync did. A dry run has the `payload` instead. */
export interface SyncReport {
  remote: string;
  /** Before the first sync, a dry run has no id to show. */
  clone: { id: string | null; name: string };
  dry_run: boolean;
  /** What happened to this clone's ref. */
  outcome: "published" | "unchanged" | "left";
  /** How many other clones there are. */
  peers: number;
  changes: PeerChange[];
  payload?: Payload;
  warnings?: string[];
}

/** A push that was cut short may still arrive after the next has begun. */
const PUSHES_REMEMBERED = 8;

/** Reads the other clones' states from a remote, and publishes this clone's if it has changed. */
export function sync(workspace: Workspace, input: SyncInput): Promise<SyncReport> {
  const repository = requireRepository(workspace.cwd, "sync");
  if (input.dry_run) return new Sync(workspace, input).rehearse();
  return takeTurn(workspace, "sync", "another sync", () => {
    const run = new Sync(workspace, input);
    // Everything else is made ready while the remote answers. Its failure is met where the answer is needed.
    const listing = run.remote.list(
      [`${STATE_REFS}*`, "refs/heads/*", "HEAD"],
      input.leave ? "remove this clone's ref" : "sync",
    );
    listing.catch(() => {});
    return withObjectStore(repository, (store) => {
      const refs = new StateRefs(run.remote, store);
      return input.leave ? run.leave(refs, listing) : run.exchange(refs, listing);
    });
  });
}

class Sync {
  readonly remote: Remote;
  /** The identity as its file has it. */
  #saved: Identity;
  #identity: Identity;

  constructor(readonly workspace: Workspace, readonly input: SyncInput) {
    this.#identity = this.#saved = readIdentity(workspace);
    const address = input.remote ?? this.#identity.remote ?? "origin";
    this.remote = new Remote(
      workspace.repository!,
      address,
      workspace.config.get("sync.timeout_seconds"),
      workspace.cwd,
    );
  }

  async rehearse(): Promise<SyncReport> {
    const { workspace } = this, hasLedger = fs.existsSync(workspace.ledger.place.path);
    const [outgoing, peers] = hasLedger
      ? transact(workspace, (tx) => [readOutgoing(tx), readPeers(tx).size] as const)
      : [{ now: new Date().toISOString(), agents: [], work: [], landed: [], messages: [], votes: [] }, 0];
    const name = await this.#name(),
      { payload, warnings } = await this.#draft(outgoing, name, recentlyPushed(this.remote));
    const clone = { id: this.#identity.place ? this.#identity.id : null, name: payload.name };
    const report = { ...this.#report("unchanged", peers, [], warnings), clone, dry_run: true };
    return this.input.leave ? report : { ...report, payload };
  }

  async exchange(refs: StateRefs, answer: Promise<Listing>): Promise<SyncReport> {
    const { workspace, remote } = this, known = transact(workspace, readPeers);
    const [listing, name] = await Promise.all([answer, this.#name()]);
    const states = statesIn(listing), former = this.#identity.remote;
    if (!this.#identity.place) transact(workspace, renameOldConflicts);
    this.#identity = { ...this.#confirmed(states), name, remote: remote.name };
    const { id, original } = this.#identity, published = states.get(id);
    states.delete(id);
    this.#save();

    // This clone's state is drafted while the others' are fetched, and again only if what they bring can alter it.
    const receiving = receive(workspace, refs, { known, states, original }), pushed = recentlyPushed(remote);
    const redraft = async () => await this.#draft(transact(workspace, readOutgoing), name, pushed);
    const [changes, first] = await Promise.all([receiving, redraft()]);
    const draft = original || changes.some(mayAlterOwnState) ? await redraft() : first;
    const peers = [...(changes.length > 0 ? transact(workspace, readPeers) : known).values()];
    if (!peers.find((peer) => peer.id === original)?.problem) {
      this.#identity = { ...this.#identity, original: undefined };
    }
    await followUp(workspace);
    const [outcome, unfetched] = await Promise.allSettled([
      this.#publish(refs, draft.payload, published),
      followBranches(remote, listing, peers),
    ]);
    this.#save();
    if (outcome.status === "rejected") throw outcome.reason;
    if (unfetched.status === "rejected") throw unfetched.reason;
    return this.#report(outcome.value, peers.length, changes, [
      ...draft.warnings,
      ...peers.flatMap((peer) => warningsAbout(peer, changes)),
      ...states.size > MOST_PEERS ? [`Only ${MOST_PEERS} of the ${states.size} other clones are read.`] : [],
      ...unfetched.value,
      ...former && former !== remote.name
        ? [
          `This clone now syncs with ${remote.name}. "git push ${former} :${STATE_REFS}${id}" removes its state from ${former}.`,
        ]
        : [],
    ]);
  }

  /** The other clones are forgotten first, so that this much works without the remote too. */
  async leave(refs: StateRefs, answer: Promise<Listing>): Promise<SyncReport> {
    const { workspace, remote } = this, isCurrent = (this.#identity.remote ?? remote.name) === remote.name;
    const changes = isCurrent ? forgetAll(workspace) : [];
    if (isCurrent) await followBranches(remote, { refs: new Map(), head: undefined }, []);
    const states = statesIn(await answer);
    const { id } = this.#confirmed(states), published = states.get(id);
    const refusal = published && await refs.push(id, "", published);
    if (refusal) {
      throw new FmgError("PUSH_REJECTED", `Cannot remove ${STATE_REFS}${id} from "${remote.name}": ${refusal}.`);
    }
    return this.#report("left", 0, changes, []);
  }

  #confirmed(states: Map<string, string>): Identity {
    return confirmIdentity(this.workspace, this.#identity, states.get(this.#identity.id), this.input);
  }

  /** By default it is the name that this clone's commits carry already. */
  async #name(): Promise<string> {
    return this.input.name ?? this.#identity.name ??
      (await gitText(this.remote.repository.root, ["config", "user.name"], { allowExit: [1] }) ||
        shortId(this.#identity.id));
  }

  async #draft(outgoing: Outgoing, name: string, pushed: Promise<string[]>) {
    const { repository } = this.remote;
    const places = [...outgoing.agents, ...outgoing.work.flatMap(({ changeset }) => changeset?.provenance.git ?? [])];
    const worktrees = [...new Set(places.flatMap(({ worktree }) => worktree ?? []))];
    const branchAt = await Promise.all(worktrees.map(async (path) => [path, await branchOf(path)] as const));
    const checkouts = [...worktrees, repository.root, mainCheckout(repository)];
    return draftPayload(outgoing, { name, checkouts, branchAt: new Map(branchAt), pushed: await pushed });
  }

  async #publish(refs: StateRefs, payload: Payload, published: string | undefined): Promise<SyncReport["outcome"]> {
    const { id, pushes } = this.#identity, digest = sha256(JSON.stringify({ ...payload, sent_at: "" }));
    const current = pushes.filter(({ commit }) => commit === published);
    if (current[0]?.digest === digest) return "unchanged";
    const bytes = Buffer.from(JSON.stringify(payload));
    if (bytes.length > MOST.bytes || payload.intents.length > MOST.intents) throw tooLarge(payload, bytes.length);
    const commit = await refs.commit(bytes);
    // The push that the remote has stays known, however many later ones fail.
    const others = pushes.filter((push) => push.commit !== published).slice(0, PUSHES_REMEMBERED);
    const standing = current[0] ?? (published && { commit: published, digest: "" });
    this.#identity = { ...this.#identity, pushes: [{ commit, digest }, ...standing ? [standing] : [], ...others] };
    this.#save();
    const refusal = await refs.push(id, commit, published);
    if (!refusal) return "published";
    const advice = refusal.includes("stale info")
      ? "The ref changed meanwhile, or the remote's push address is not the one that it is fetched from"
      : `This clone needs the right to push, and the host must take refs below ${STATE_REFS}. ` +
        'If it takes none, name a remote that does: "fmg sync REMOTE"';
    throw new FmgError(
      "PUSH_REJECTED",
      `Cannot publish to "${this.remote.name}": ${refusal}. ${advice}. The other clones' work was read.`,
    );
  }

  #save(): void {
    if (JSON.stringify(this.#identity) === JSON.stringify(this.#saved)) return;
    saveIdentity(this.workspace, this.#saved = this.#identity);
  }

  #report(outcome: SyncReport["outcome"], peers: number, changes: PeerChange[], warnings: string[]): SyncReport {
    const { id, name = shortId(id) } = this.#identity, remote = this.remote.name;
    return {
      remote,
      clone: { id, name },
      dry_run: false,
      outcome,
      peers,
      changes,
      ...warnings.length > 0 && { warnings },
    };
  }
}

/** A vote may call for an answer, and messages, votes and acceptances may hang on a peer's work. */
function mayAlterOwnState(peer: PeerChange): boolean {
  return peer.change === "updated" ? peer.votes + peer.withdrawn > 0 : peer.change !== "skipped";
}

async function branchOf(worktree: string): Promise<string | null> {
  try {
    const found = findRepository(worktree);
    return found?.root === worktree ? (await readHead(found)).branch : null;
  } catch {
    // An agent outlives its worktree.
    return null;
  }
}

function warningsAbout(
  { id, name, problem, refused, clock_skew_seconds: skew }: Peer,
  changes: PeerChange[],
): string[] {
  const who = name === shortId(id) ? `The clone ${name}` : `The clone "${name}" (${shortId(id)})`;
  return [
    problem && `${who} is skipped: ${problem}.`,
    refused.length > 0 && `${who} publishes records that are not its own, or that another clone claims too. ` +
      `They are left out: ${refused.map(shortId).join(", ")}.`,
    skew !== 0 && changes.some((change) => change.id === id) &&
    `${who} has a clock that is at least ${Math.floor(Math.abs(skew) / 60)} min ${skew > 0 ? "ahead of" : "behind"} ` +
      "this one. Ages are measured here, so nothing goes stale early or late.",
  ].filter((warning) => typeof warning === "string");
}
