import { basename, dirname, join } from "node:path";
import { record, transact, type Transaction, type Workspace } from "../../coordination/workspace.ts";
import { toFmgError } from "../../fmg_error.ts";
import { readTextFile } from "../../platform/files.ts";
import { sha256 } from "../../platform/sha256.ts";
import { announceDecision, changeDecision, decisions } from "../decisions.ts";
import { type AdrFile, adrNumber, knownAdrFiles, rememberAdrFile } from "./adr_files.ts";
import { type Adr, parseAdr } from "./parse_adr.ts";

type Place = Pick<AdrFile, "path" | "root" | "stamp">;

/** Stores what the `changed` files say, forgets those that are `gone`, and gives every file that is known then. */
export function importAdrFiles(workspace: Workspace, changed: Place[], gone: string[]): Map<string, AdrFile> {
  // The order of their names is that of their numbers, and so of their age.
  const read = changed.sort((one, other) => one.path < other.path ? -1 : 1).map(readFile);
  return transact(workspace, (tx) => {
    const files = knownAdrFiles(tx.db), before = new Map(files);
    for (const path of gone) {
      files.delete(path);
      tx.db.run("DELETE FROM adr_files WHERE path = ?", path);
    }
    const edited: [AdrFile, Adr][] = [];
    for (const { file, adr } of read) {
      const known = before.get(file.path), isSame = adr && known?.digest === file.digest;
      const now = isSame ? { ...known, root: file.root, stamp: file.stamp } : adr ? store(tx, file, adr, known) : file;
      if (adr && !isSame) edited.push([now, adr]);
      rememberAdrFile(tx.db, now);
      files.set(file.path, now);
    }
    for (const [file, adr] of edited) linkSuccessor(tx, file, adr, files);
    for (const path of [...gone, ...changed.map(({ path }) => path)]) {
      const was = before.get(path);
      if (was?.decision_id && files.get(path)?.decision_id !== was.decision_id) {
        release(tx, was.decision_id, was.status);
      }
    }
    return files;
  });
}

function readFile(place: Place): { file: AdrFile; adr?: Adr } {
  const file = { ...place, digest: null, decision_id: null, status: null, problem: null };
  try {
    const text = readTextFile(join(place.root, place.path));
    return text?.trim() ? { file: { ...file, digest: sha256(text) }, adr: parseAdr(place.path, text) } : { file };
  } catch (error) {
    return { file: { ...file, problem: toFmgError(error).message } };
  }
}

function store(tx: Transaction, file: AdrFile, adr: Adr, known: AdrFile | undefined): AdrFile {
  const { title, rationale, context, alternatives, details, tags, scopes, status, date } = adr;
  const id = idOf(tx, file.path, adr), stored = decisions.find(tx.db, id);
  const said = { title, rationale, context, alternatives, details, tags, file: file.path };
  if (!stored) {
    const created_at = date && !Number.isNaN(Date.parse(date)) ? new Date(date).toISOString() : undefined;
    announceDecision(tx, { id, ...said, scopes, status, source: "file", created_at });
  } else {
    // "fmg decisions supersede" changes the ledger first. An edit to some other part of the file must not undo it.
    const saysNewStatus = known?.decision_id === id ? known.status !== status : status !== "accepted";
    changeDecision(tx, stored, {
      ...said,
      ...(scopes.length > 0 || adr.id) && { scopes },
      ...saysNewStatus && { status, superseded_by: null },
    });
  }
  return { ...file, decision_id: id, status };
}

/** A file's own id, unless it began as a copy of another decision's file. Without one, every clone derives the same. */
function idOf({ db }: Transaction, path: string, { id, title }: Adr): string {
  const holders = db.column<string>("SELECT path FROM adr_files WHERE decision_id = ?", id ?? "");
  const isCopy = holders.length > 0 && decisions.find(db, id!)?.file !== path &&
    decisions.find(db, id!)?.title.replace(/\s+/g, " ") !== title;
  return id && !isCopy ? id : `dec_${sha256(`adr ${path}`).slice(0, 32)}`;
}

function linkSuccessor(tx: Transaction, file: AdrFile, { successor }: Adr, files: Map<string, AdrFile>): void {
  if (!successor) return;
  const named = [...files.values()].filter(({ path }) =>
    /^\d+$/.test(successor) ? adrNumber(path) === Number(successor) : basename(path) === successor
  );
  const nearest = named.find(({ path }) => dirname(path) === dirname(file.path)) ?? named[0];
  const id = nearest?.decision_id ?? (successor.startsWith("dec_") ? successor : null);
  const decision = decisions.get(tx.db, file.decision_id!);
  if (id && id !== decision.id && decision.status === "superseded") changeDecision(tx, decision, { superseded_by: id });
}

/**
 * A decision that came from a file goes with the last of its files. One that was only exported stays, and so does
 * one whose status has yet to reach the file.
 */
function release(tx: Transaction, id: string, statusInFile: string | null): void {
  const decision = decisions.find(tx.db, id);
  const file = tx.db.value<string>("SELECT path FROM adr_files WHERE decision_id = ?", id);
  if (!decision) return;
  if (file || decision.source !== "file" || decision.status !== statusInFile) {
    return void changeDecision(tx, decision, { file });
  }
  tx.db.run("DELETE FROM decisions WHERE id = ?", id);
  record(tx, "decision.removed", id, null, { summary: decision.title, file: decision.file });
}
