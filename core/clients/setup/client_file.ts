import { dirname } from "node:path";
import { FmgError } from "../../fmg_error.ts";
import { replaceFile } from "../../platform/files.ts";
import { fs } from "../../platform/fs.ts";

/** Claude Code keeps its history beside its settings, which can make that file some megabytes long. */
const LARGEST_FILE = 64 << 20;

/** A file's text with every byte accounted for, a byte order mark too; null if there is no such file. */
export function readExactly(path: string): string | null {
  const refuse = (why: string) => new FmgError("INVALID_INPUT", `Cannot read "${path}": ${why}.`);
  const stat = fs.statSync(path, { throwIfNoEntry: false });
  if (!stat && fs.lstatSync(path, { throwIfNoEntry: false })) {
    throw refuse("it is a link to nothing. Mend or delete it");
  }
  if (!stat) return null;
  if (!stat.isFile()) throw refuse("it is not a file");
  if (stat.size > LARGEST_FILE) throw new FmgError("RESOURCE_LIMIT", `Cannot read "${path}": it is over 64 MiB.`);
  const bytes = fs.readFileSync(path), text = bytes.toString();
  if (text.includes("\0") || !bytes.equals(Buffer.from(text))) throw refuse("it is not UTF-8 text. Save it as that");
  return text;
}

/** Replaces a file and keeps its permissions, or with null deletes it. */
export function writeExactly(path: string, text: string | null): void {
  const mode = fs.statSync(path, { throwIfNoEntry: false })?.mode;
  if (mode !== undefined && (mode & 0o222) === 0) {
    throw new FmgError("STORE_UNWRITABLE", `Cannot change "${path}": it is read-only. Make it writable.`);
  }
  if (text === null) return fs.rmSync(path, { force: true });
  fs.mkdirSync(dirname(path), { recursive: true });
  replaceFile(path, text);
  if (mode !== undefined) fs.chmodSync(path, mode);
}

/** The folders that writing `path` would create, the deepest first. */
export function missingFolders(path: string): string[] {
  const folder = dirname(path);
  return fs.existsSync(folder) ? [] : [folder, ...missingFolders(folder)];
}

/** Deletes those of `folders` that are empty, and gives the rest. */
export function removeEmptyFolders(folders: string[]): string[] {
  return folders.toSorted().reverse().filter((folder) => {
    try {
      fs.rmdirSync(folder);
    } catch {
      // It still holds something.
    }
    return fs.existsSync(folder);
  });
}
