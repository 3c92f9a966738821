import type { Listing, Remote } from "../../git/remote.ts";
import { gitText, runGit } from "../../git/run_git.ts";
import { type PeerBranch, readPeerBranches, writePeerBranches } from "../../scan/peer_branches.ts";
import { MOST } from "./payload.ts";
import type { Peer } from "./peers.ts";

/** Peers' commits are kept here, each under its own id. The user's remote-tracking branches stay as they are. */
const KEPT = "refs/fmg/branches/";

const MOST_BRANCHES = 200;

/** The branches that this clone has pushed to the remote in the last two weeks, the latest first. */
export async function recentlyPushed({ repository, address, isNamed }: Remote): Promise<string[]> {
  if (!isNamed) return [];
  const prefix = `refs/remotes/${address}/`;
  const filters = ["--since=14.days", "--grep-reflog=^update by push", "--no-show-signature", "--format=%gD"];
  const log = await gitText(repository.root, ["log", "--walk-reflogs", ...filters, `--glob=${prefix}*`], {
    allowExit: [128],
  });
  const names = log.split("\n").map((entry) => entry.replace(/@\{[^}]*\}$/, "").replace(/^refs\/remotes\//, ""));
  return [...new Set(names.filter(Boolean).map((name) => name.slice(address.length + 1)))];
}

/** Fetches the branches that peers name and the remote has, for scans to compare. It gives any warnings. */
export async function followBranches(remote: Remote, { refs, head }: Listing, peers: Peer[]): Promise<string[]> {
  const wanted = new Map<string, PeerBranch>();
  // Taking turns keeps one peer from using up the room.
  for (let turn = 0; turn < MOST.branches; turn++) {
    for (const { id, name, branches } of peers) {
      const branch = branches[turn], commit = branch !== undefined && refs.get(`refs/heads/${branch}`);
      if (!commit || branch === head || wanted.has(branch) || wanted.size === MOST_BRANCHES) continue;
      wanted.set(branch, {
        remote: remote.isNamed ? remote.name : "remote",
        branch,
        commit,
        origin: { id, name },
      });
    }
  }
  const { repository } = remote, before = readPeerBranches(repository), after = [...wanted.values()];
  if (JSON.stringify(before) === JSON.stringify(after)) return [];

  const listed = await gitText(repository.root, ["for-each-ref", "--format=%(objectname)", KEPT]);
  const kept = new Set(listed.split("\n").filter(Boolean)), needed = new Set(after.map(({ commit }) => commit));
  const missing = [...needed.difference(kept)], unneeded = [...kept.difference(needed)];
  const failure = missing.length > 0 &&
    await remote.fetch(missing.map((commit) => `${commit}:${KEPT}${commit}`), { isCode: true });
  if (failure) return [`The other clones' branches could not be fetched, so scans see them as they were: ${failure}.`];
  writePeerBranches(repository, after);
  const input = unneeded.map((commit) => `delete ${KEPT}${commit}\n`).join("");
  if (input) await runGit(repository.root, ["update-ref", "--stdin"], { input });
  return [];
}
