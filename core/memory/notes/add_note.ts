import { sessionAgentOf } from "../../coordination/agents.ts";
import { record, type Transaction } from "../../coordination/workspace.ts";
import { newId } from "../../ledger/ids.ts";
import { withoutTokens } from "../without_tokens.ts";
import { compactNotes, sizeOf } from "./compact_notes.ts";
import type { Note } from "./note.ts";
import { keepNote, readNotes } from "./note_store.ts";

/** Keeps a note, and compacts its role's notes if they have grown past the limit. */
export function addNote(tx: Transaction, input: Pick<Note, "role" | "text" | "files">): Note & { warnings?: string[] } {
  const { role, files } = input, limit = tx.workspace.config.get("memory.compact_bytes");
  // Both backends must give back the same text, and a text file holds neither of these.
  const storable = withoutTokens(input.text).replaceAll("\0", "\ufffd").toWellFormed();
  const text = storable.split(/\r\n?|\n/).map((line) => line.trimEnd()).join("\n").trim();
  const note = keepNote(tx, { id: newId("not"), role, text, created_at: tx.now, files });
  record(tx, "note.added", note.id, sessionAgentOf(tx, tx.workspace)?.id ?? null, {
    summary: text.slice(0, 200),
    role,
  });
  if (sizeOf(readNotes(tx, [role])) <= limit) return note;
  const { removed, backup } = compactNotes(tx, { role });
  const warning = backup
    ? `The ${role} notes passed ${limit} bytes, so ${removed.length} were compacted away. They are in ${backup}.`
    : `The ${role} notes are over ${limit} bytes, and none is needless. Tasks are given only the newest.`;
  return { ...note, warnings: [warning] };
}
