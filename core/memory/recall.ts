import type { Scope } from "../conflicts/scope.ts";
import type { PublishOutcome } from "../coordination/publish_intent.ts";
import { transact, type Workspace } from "../coordination/workspace.ts";
import { toFmgError } from "../fmg_error.ts";
import { adrCheckouts, adrFolders } from "./adr/adr_folders.ts";
import type { Decision } from "./decisions.ts";

const MOST_SHOWN = 5, TITLE_LENGTH = 300, RATIONALE_LENGTH = 400;

/** A decision as work is told of it, cut to a few lines. */
export type Reminder = Pick<Decision, "id" | "title" | "status" | "file"> & { rationale?: string };

/** The closest decisions, and how many more there are. */
export interface Reminders {
  decisions?: Reminder[];
  more_decisions?: number;
}

/** The standing decisions that touch some scopes, the closest first. Where there are none at all, nothing is loaded. */
export async function recallDecisions(workspace: Workspace, scopes: Scope[]): Promise<Reminder[]> {
  if (scopes.length === 0) return [];
  const hasAny = adrCheckouts(workspace).some((root) => adrFolders(workspace, root).length > 0) ||
    transact(workspace, ({ db }) => db.value("SELECT 1 FROM decisions LIMIT 1"));
  if (!hasAny) return [];
  await (await import("./adr/read_adr_files.ts")).readAdrFiles(workspace);
  const { touchingDecisions } = await import("./touching_decisions.ts");
  return transact(workspace, ({ db }) => touchingDecisions(db, scopes)).map(toReminder);
}

/** A decision, cut to what work is told of it. */
export function toReminder({ id, title, rationale, status, file }: Decision): Reminder {
  return {
    id,
    title: clip(title, TITLE_LENGTH),
    rationale: clip(rationale, RATIONALE_LENGTH) || undefined,
    status,
    file,
  };
}

/** What publishing found, with the decisions that its author should heed. */
export async function withDecisions<Outcome extends PublishOutcome>(
  workspace: Workspace,
  publishing: Promise<Outcome>,
): Promise<Outcome & Reminders> {
  const outcome = await publishing;
  try {
    const all = await recallDecisions(workspace, outcome.intent.scopes), more = all.length - MOST_SHOWN;
    if (all.length === 0) return outcome;
    return { ...outcome, decisions: all.slice(0, MOST_SHOWN), ...more > 0 && { more_decisions: more } };
  } catch (error) {
    // The intent is stored by now, and its author must hear that.
    return {
      ...outcome,
      warnings: [...outcome.warnings ?? [], `No decisions were read. ${toFmgError(error).message}`],
    };
  }
}

/** Text as one line of at most `length` characters. */
export function clip(text: string, length: number): string {
  const line = text.replace(/\s+/g, " ").trim();
  return line.length > length ? `${line.slice(0, length - 1).toWellFormed()}…` : line;
}
