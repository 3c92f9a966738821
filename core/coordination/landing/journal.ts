import { FmgError } from "../../fmg_error.ts";
import type { Advance } from "../../git/advance_branch.ts";
import type { Strategy } from "../../git/combine_commits.ts";
import { shortId } from "../../ledger/ids.ts";
import type { Transaction } from "../workspace.ts";

/** A move of the branch, written down before it is made, so that the next run can finish or undo it. */
export interface Step extends Advance {
  changesets: { id: string; commit: string; strategy: Strategy }[];
}

/** The step that is under way, or that was cut short. */
export function readStep({ db }: Transaction): Step | undefined {
  const json = db.value<string>("SELECT value FROM meta WHERE key = 'landing'");
  return json === undefined ? undefined : JSON.parse(json);
}

/** Writes a step down or, with null, strikes it out. */
export function writeStep({ db }: Transaction, step: Step | null): void {
  if (step) db.run("INSERT INTO meta VALUES ('landing', ?)", JSON.stringify(step));
  else db.run("DELETE FROM meta WHERE key = 'landing'");
}

/** Refuses to take back a ChangeSet that the branch may already hold. */
export function requireNotLanding(tx: Transaction, changesetId: string): void {
  if (!readStep(tx)?.changesets.some(({ id }) => id === changesetId)) return;
  throw new FmgError(
    "STATE_RACE",
    `${shortId(changesetId)} is being landed. If no landing is running, "fmg land" finishes it.`,
  );
}
