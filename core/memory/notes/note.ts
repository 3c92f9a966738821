import { inEnglish } from "../../config/spanish_aliases.ts";

/** The role of the notes that every role reads. */
export const SHARED = "shared";

/** Something that a role should know next time. */
export interface Note {
  id: string;
  role: string;
  text: string;
  /** Null for a note that someone typed into a file. */
  created_at: string | null;
  /** For the note of a finished task: the files that the task changed. */
  files?: string[];
  /** The Markdown file that it is kept in, if it is not in the ledger. */
  kept_in?: string;
}

/** A role's name as notes are filed under it, from any letter case or FORGE's Spanish. */
export function noteRole(given: string): string {
  return inEnglish(given.trim().replace(/^agente-/i, "")).toLowerCase().replace(/^compartid[ao]s?$/, SHARED);
}
