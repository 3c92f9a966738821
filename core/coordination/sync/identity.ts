// A clone's identity lies beside the ledger and not in it, so that after a reset or a restore it still owns its ref.
import { join } from "node:path";
import * as v from "valibot";
import { readStateFile } from "../../config/state_file.ts";
import { FmgError } from "../../fmg_error.ts";
import { newId, shortId } from "../../ledger/ids.ts";
import { makePrivateFolder, replaceFile } from "../../platform/files.ts";
import { fs } from "../../platform/fs.ts";
import type { Workspace } from "../workspace.ts";

const Identity = v.object({
  id: v.optional(v.pipe(v.string(), v.regex(/^cln_[0-9a-f]{32}$/, "is not a clone's id")), () => newId("cln")),
  name: v.optional(v.string()),
  /** The remote that it syncs with. */
  remote: v.optional(v.string()),
  /** Where its Git folder was. Moving keeps the inode, and a new mount keeps the path; a copy has neither. */
  place: v.optional(v.object({ path: v.string(), inode: v.string() })),
  /** Its latest pushes. Each is written down before it is tried, and `digest` stands for its content. */
  pushes: v.optional(v.array(v.object({ commit: v.string(), digest: v.string() })), []),
  /** The clone that this one was copied from, until the records that both hold have gone back to it. */
  original: v.optional(v.string()),
});

/** Who this clone is to the others. */
export type Identity = v.InferOutput<typeof Identity>;

/** What the operator says of a clone whose identity is in doubt. */
export interface IdentityChoice {
  new_identity?: boolean;
  keep_identity?: boolean;
}

/** This clone's identity; a new one, not yet saved, if it has never synced. */
export function readIdentity(workspace: Workspace): Identity {
  return readStateFile(pathOf(workspace), Identity);
}

/** Saves the identity. */
export function saveIdentity(workspace: Workspace, identity: Identity): void {
  makePrivateFolder(workspace.stateFolder);
  replaceFile(pathOf(workspace), `${JSON.stringify(identity, null, 2)}\n`);
}

/**
 * The identity to go on with, given the commit that the remote has under it. Each ref has one writer, so a copy of a
 * clone, or one whose ref was written from elsewhere, is refused until the operator has said which it is.
 */
export function confirmIdentity(
  workspace: Workspace,
  identity: Identity,
  published: string | undefined,
  choice: IdentityChoice,
): Identity {
  const path = workspace.repository!.commonDir, place = { path, inode: `${fs.statSync(path, { bigint: true }).ino}` };
  const isCopy = !!identity.place && identity.place.path !== place.path && identity.place.inode !== place.inode;
  const isForeign = !!published && !identity.pushes.some(({ commit }) => commit === published);
  if (choice.keep_identity || !isCopy && !isForeign && !choice.new_identity) return { ...identity, place };
  if (!isCopy && !isForeign && published) {
    throw new FmgError(
      "INVALID_INPUT",
      `Cannot take a new identity: nothing shows that another clone uses ${shortId(identity.id)}. ` +
        'If this clone is a copy, run "fmg sync" in the original after its next change, then try again.',
    );
  }
  if (choice.new_identity || !published) {
    return { ...identity, id: newId("cln"), place, pushes: [], original: published && identity.id };
  }
  const evidence = isCopy
    ? `this clone is a copy of "${identity.place!.path}", which publishes as ${shortId(identity.id)}`
    : `another clone has published as ${shortId(identity.id)}, which is this one's identity too`;
  throw new FmgError(
    "IDENTITY_IN_USE",
    `Cannot sync: ${evidence}. In the copy, run "fmg sync --new-identity"; the work that both hold stays the ` +
      'original\'s. If this is the original, or the other is gone, run "fmg sync --keep-identity".',
  );
}

function pathOf({ stateFolder }: Workspace): string {
  return join(stateFolder, "clone.json");
}
