import { FmgError } from "../fmg_error.ts";
import { shortId } from "../ledger/ids.ts";

/** The other clone that a record was copied from. This clone's own records have none. */
export interface Origin {
  id: string;
  name: string;
  /** When this version of the record arrived, by this machine's clock. */
  seen_at: string;
}

/** A record that may belong to another clone. */
export interface MaybeRemote {
  origin?: Origin;
}

/** What an agent is called in a sentence: `ana`, or `ana@laptop` if it works in another clone. */
export function displayName({ name, origin }: MaybeRemote & { name: string }): string {
  return origin ? `${name}@${origin.name}` : name;
}

/** Refuses an `action` on another clone's record, which only that clone can change. */
export function requireLocal({ id, origin }: MaybeRemote & { id: string }, action: string): void {
  if (!origin) return;
  throw new FmgError(
    "FORBIDDEN",
    `Cannot ${action} ${shortId(id)}: it belongs to another clone, "${origin.name}" (${shortId(origin.id)}), ` +
      'and is read-only here. Write to its agent with "fmg coordinate send".',
  );
}
