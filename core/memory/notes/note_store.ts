import { mainCheckout } from "../../config/locations.ts";
import type { Transaction } from "../../coordination/workspace.ts";
import { requireRepository } from "../../git/repository.ts";
import { Records } from "../../ledger/records.ts";
import type { Note } from "./note.ts";
import { appendToNoteFile, noteFiles, readNoteFile, removeFromNoteFile } from "./note_files.ts";

// The backend says only where new notes go. Both are always read, so switching between them can lose nothing.
// Files are changed inside a transaction, whose lock keeps two writers from undoing each other.

const stored = new Records<Note>("role_notes", "note", "not");

/** The notes of some roles, or of all, oldest first. One that was typed into a file is as old as the one above it. */
export function readNotes({ db, workspace: { repository } }: Transaction, roles?: string[]): Note[] {
  const root = repository && mainCheckout(repository);
  const filed = (root ? noteFiles(root) : []).filter(({ role }) => roles?.includes(role) ?? true).flatMap((file) => {
    let time = "";
    return readNoteFile(root!, file.path, file.role).map((note) => ({ note, time: time = note.created_at ?? time }));
  });
  const inLedger = roles
    ? stored.select(db, "WHERE role IN (SELECT value FROM json_each(?)) ORDER BY seq", JSON.stringify(roles))
    : stored.select(db, "ORDER BY seq");
  // A move to a file that was cut short leaves a note in both places.
  const ids = new Set(filed.map(({ note }) => note.id));
  return [...inLedger.filter(({ id }) => !ids.has(id)).map((note) => ({ note, time: note.created_at! })), ...filed]
    .sort((one, other) => one.time < other.time ? -1 : Number(one.time > other.time)).map(({ note }) => note);
}

/** Keeps a new note where the config says. */
export function keepNote(tx: Transaction, note: Note): Note {
  stored.insert(tx.db, note);
  return { ...note, kept_in: moveToBackend(tx).get(note.role) };
}

/** Under the markdown backend, moves the ledger's notes into their files. It gives each of those files by role. */
export function moveToBackend(tx: Transaction): Map<string, string> {
  const { db, workspace } = tx, paths = new Map<string, string>();
  if (workspace.config.get("memory.backend") !== "markdown") return paths;
  const root = notesCheckout(tx);
  for (const role of db.column<string>("SELECT DISTINCT role FROM role_notes")) {
    paths.set(role, appendToNoteFile(root, role, readNotes(tx, [role]).filter(({ kept_in }) => !kept_in)));
  }
  db.run("DELETE FROM role_notes");
  return paths;
}

/** Takes notes away, wherever they are kept. */
export function removeNotes(tx: Transaction, notes: Note[]): void {
  const ids = notes.map(({ id }) => id);
  tx.db.run("DELETE FROM role_notes WHERE body ->> 'id' IN (SELECT value FROM json_each(?))", JSON.stringify(ids));
  for (const [path, role] of new Map(notes.map(({ kept_in, role }) => [kept_in, role]))) {
    if (path) removeFromNoteFile(notesCheckout(tx), path, role, new Set(ids));
  }
}

function notesCheckout({ workspace }: Transaction): string {
  return mainCheckout(workspace.repository ?? requireRepository(workspace.cwd, "keep notes as Markdown"));
}
