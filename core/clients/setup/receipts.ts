import { join } from "node:path";
import { FmgError } from "../../fmg_error.ts";
import { withFileLock } from "../../platform/files.ts";
import { fs } from "../../platform/fs.ts";
import { missingFolders, readExactly, removeEmptyFolders, writeExactly } from "./client_file.ts";
import type { Address, Blanks } from "./format.ts";

/** A client in a repository, which is named by its common Git folder. */
export interface User {
  client: string;
  repository: string;
}

/** One entry that setup has put in place. */
export interface Receipt extends Address {
  /** Of the value that was written. Any other value is the user's edit. */
  hash: string;
  /** It goes when the last of these does. */
  users: User[];
  /** The text that was in its place before. */
  displaced?: string;
}

/** What it takes to undo every setup of one user. It holds no copy of their files, which may have secrets. */
export interface Receipts {
  entries: Receipt[];
  /** `before` is null for a file that setup made, and the text of one that had no settings yet. */
  files: Record<string, { before?: string | null; blanks: Blanks }>;
  /** The folders that setup made. */
  folders: string[];
}

function receiptsPath(home: string): string {
  return join(process.env.XDG_STATE_HOME || join(home, ".local/state"), "fmg/setup.json");
}

/** The receipts as they are now. */
export function readReceipts(home: string): Receipts {
  const path = receiptsPath(home), text = readExactly(path);
  try {
    const { entries, files, folders }: Receipts = JSON.parse(text ?? '{"entries":[],"files":{},"folders":[]}');
    return { entries: [...entries], files: { ...files }, folders: [...folders] };
  } catch {
    throw new FmgError("INVALID_INPUT", `Cannot read "${path}": it is damaged. Delete it, and use --force.`);
  }
}

/** Lets `work` change the receipts and save them, one process at a time. With the last entry, they go too. */
export function withReceipts<Result>(home: string, work: (receipts: Receipts, save: () => void) => Result): Result {
  const path = receiptsPath(home), lock = `${path}.lock`, made = missingFolders(path);
  return withFileLock(lock, () => {
    const receipts = readReceipts(home), save = () => writeExactly(path, `${JSON.stringify(receipts)}\n`);
    receipts.folders.push(...made);
    try {
      return work(receipts, save);
    } finally {
      if (receipts.entries.length === 0) [path, lock].forEach((file) => fs.rmSync(file, { force: true }));
      receipts.folders = removeEmptyFolders([...new Set(receipts.folders)]);
      if (receipts.entries.length > 0) save();
    }
  });
}
