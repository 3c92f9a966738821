import * as v from "valibot";
import { describePeers } from "../coordination/sync/peers.ts";
import { transact } from "../coordination/workspace.ts";
import { name } from "../fields.ts";
import { FmgError } from "../fmg_error.ts";
import { defineOperation } from "./operation.ts";

const Switch = v.optional(v.boolean());

/** Exchanges live work with the other clones of a remote. */
export const sync = defineOperation({
  name: "sync",
  description: "Publish this clone's live work on a Git remote, and read the other clones'.",
  access: "operator",
  effect: "write",
  input: {
    remote: v.optional(name()),
    name: v.optional(name(60)),
    dry_run: Switch,
    leave: Switch,
    new_identity: Switch,
    keep_identity: Switch,
  },
  async run(workspace, input) {
    if (input.new_identity && input.keep_identity) {
      throw new FmgError("INVALID_INPUT", "Cannot sync: give either --new-identity or --keep-identity.");
    }
    return await (await import("../coordination/sync/sync.ts")).sync(workspace, input);
  },
});

/** Lists the other clones, as the last sync found them. */
export const listPeers = defineOperation({
  name: "list_peers",
  description: "List the other clones, as the last sync found them.",
  access: "operator",
  effect: "read",
  input: {},
  run: (workspace) => transact(workspace, describePeers),
});
