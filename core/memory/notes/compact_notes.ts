import { join } from "node:path";
import { record, type Transaction } from "../../coordination/workspace.ts";
import { newId } from "../../ledger/ids.ts";
import { makePrivateFolder, replaceFile } from "../../platform/files.ts";
import type { Note } from "./note.ts";
import { formatNote } from "./note_files.ts";
import { moveToBackend, readNotes, removeNotes } from "./note_store.ts";

/** Compaction leaves room, so that the next note does not set it off again. */
const SHARE_KEPT = 0.75;

/** A note that compaction took away, and why. */
export type Removed = Note & { why: "repeated" | "outdated" | "over the limit" };

/** What a compaction did, or would do. */
export interface Compaction {
  applied: boolean;
  kept: number;
  removed: Removed[];
  /** Every note as it was before, in the markdown backend's form. */
  backup: string | null;
}

/** The size that `memory.compact_bytes` limits. */
export function sizeOf(notes: Note[]): number {
  return notes.reduce((bytes, { text }) => bytes + Buffer.byteLength(text), 0);
}

/** Takes away the notes of one role, or of all, that say nothing that the others do not. It backs them up first. */
export function compactNotes(tx: Transaction, input: { role?: string; dry_run?: boolean }): Compaction {
  const { role, dry_run = false } = input, { config, stateFolder } = tx.workspace;
  if (!dry_run) moveToBackend(tx);
  const notes = readNotes(tx, role ? [role] : undefined), byRole = [...Map.groupBy(notes, (note) => note.role)];
  const removed = byRole.flatMap(([, own]) => needless(own, config.get("memory.compact_bytes")));
  const report = { applied: !dry_run, kept: notes.length - removed.length, removed, backup: null };
  if (dry_run || removed.length === 0) return report;

  const folder = join(stateFolder, "note-backups"), id = newId("not");
  const backup = join(folder, `${tx.now.replace(/[-:]|\..*/g, "")}-${id.slice(4, 10)}.md`);
  makePrivateFolder(folder);
  replaceFile(
    backup,
    `${byRole.flatMap(([role, own]) => [`# Notes: ${role}`, ...own.map(formatNote)]).join("\n\n")}\n`,
  );
  removeNotes(tx, removed);
  record(tx, "notes.compacted", id, null, { summary: `${removed.length} of ${notes.length}`, role, backup });
  return { ...report, backup };
}

/** What a person or an agent wrote goes only if it is said twice. Only tasks' notes go for their age. */
function needless(notes: Note[], limit: number): Removed[] {
  const said = new Set<string>(), changedSince = new Set<string>(), removed: Removed[] = [], kept: Note[] = [];
  for (const note of notes.toReversed()) {
    const gist = note.text.normalize().toLowerCase().replace(/\s+/g, " ").replace(/\.$/, ""), { files = [] } = note;
    if (said.has(gist)) removed.push({ ...note, why: "repeated" });
    else if (files.length > 0 && files.every((file) => changedSince.has(file))) {
      removed.push({ ...note, why: "outdated" });
    } else kept.unshift(note);
    said.add(gist);
    for (const file of files) changedSince.add(file);
  }
  let size = sizeOf(kept);
  for (const note of sizeOf(notes) > limit ? kept.filter(({ files }) => files) : []) {
    if (size <= limit * SHARE_KEPT) break;
    size -= sizeOf([note]);
    removed.push({ ...note, why: "over the limit" });
  }
  return removed;
}
