import { join } from "node:path";
import { FmgError, toFmgError } from "../../fmg_error.ts";
import type { ObjectStore } from "../../git/object_store.ts";
import type { Listing, Remote } from "../../git/remote.ts";
import { gitEntry } from "../../git/tree_format.ts";
import { mapLimited } from "../../platform/map_limited.ts";
import { MOST, parsePayload, type Payload } from "./payload.ts";

/** Each clone's state is the one file of a commit with no parent, under this prefix and the clone's id. */
export const STATE_REFS = "refs/fmg/peers/";

const FILE = "state.json", PARALLEL_FETCHES = 4;

/** The commit of each clone that publishes on a remote, by the clone's id. */
export function statesIn({ refs }: Listing): Map<string, string> {
  const states = [...refs].filter(([ref]) => ref.startsWith(STATE_REFS))
    .map(([ref, commit]) => [ref.slice(STATE_REFS.length), commit] as const);
  return new Map(states.filter(([id]) => /^cln_[0-9a-f]{32}$/.test(id)));
}

/**
 * Moves states to and from a remote. Their objects live in a temporary folder and under no local ref, so the user's
 * repository gains nothing from a sync, however often it runs and whatever a peer sends.
 */
export class StateRefs {
  readonly #env: Record<string, string>;
  readonly #failures = new Map<string, string>();

  constructor(readonly remote: Remote, readonly store: ObjectStore) {
    this.#env = { GIT_OBJECT_DIRECTORY: join(store.scratch.path, "objects") };
  }

  /** Fetches these commits together. If that fails they are tried one by one, so that one does not stop the rest. */
  async fetch(commits: string[]): Promise<void> {
    const failure = await this.remote.fetch(commits, { env: this.#env });
    if (!failure) return;
    const deadline = Date.now() + 2000 * this.remote.seconds;
    await mapLimited(commits, PARALLEL_FETCHES, async (commit) => {
      const mayTry = commits.length > 1 && Date.now() < deadline;
      const own = mayTry ? await this.remote.fetch([commit], { env: this.#env }) : failure;
      if (own) this.#failures.set(commit, own);
    });
  }

  /** A fetched commit's payload, or why there is none. Only a `REMOTE_UNAVAILABLE` is worth another try. */
  async read(commit: string, known?: Set<string>): Promise<Payload | FmgError> {
    const failure = this.#failures.get(commit);
    if (failure) return new FmgError("REMOTE_UNAVAILABLE", `its state could not be fetched: ${failure}`);
    const size = await this.store.size(`${commit}:${FILE}`);
    if (size === null) {
      return new FmgError("INVALID_INPUT", `its ref holds no ${FILE}. If it runs a newer fmg, upgrade`);
    }
    if (size > MOST.bytes) return new FmgError("RESOURCE_LIMIT", `its state is over ${MOST.bytes >> 20} MiB`);
    try {
      return parsePayload((await this.store.contents(`${commit}:${FILE}`)).toString(), known);
    } catch (error) {
      return toFmgError(error);
    }
  }

  /** Makes the commit that holds a payload's bytes. It names no author, and has no history in which anything stays. */
  async commit(bytes: Buffer): Promise<string> {
    const { store } = this, file = gitEntry("100644", await store.addBlob(bytes));
    const commit = await store.addCommit(await store.addFolder(new Map([[FILE, file]])));
    store.showToGit(commit);
    return commit;
  }

  /** Replaces a clone's state, or with an empty `commit` removes it, if it still is `expected`. It gives any refusal. */
  push(cloneId: string, commit: string, expected = ""): Promise<string | undefined> {
    const ref = STATE_REFS + cloneId;
    const flags = ["--no-verify", "--no-signed", "--recurse-submodules=no", `--force-with-lease=${ref}:${expected}`];
    return this.remote.push(`${commit}:${ref}`, flags, { env: this.#env });
  }
}
