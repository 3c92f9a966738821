import { basename } from "node:path";
import type { Database } from "../../../wasm/sqlite/database.ts";
import { fs } from "../../platform/fs.ts";

/** An ADR file as it was last read. */
export interface AdrFile {
  /** From the top of the checkout at `root`. */
  path: string;
  root: string;
  stamp: string;
  /** The hash of its text. A file that holds no decision has neither this nor the next two. */
  digest: string | null;
  decision_id: string | null;
  /** What the file itself says of its status, which the ledger may be ahead of. */
  status: string | null;
  /** Why it could not be read. */
  problem: string | null;
}

const COLUMNS = ["path", "root", "stamp", "digest", "decision_id", "status", "problem"] as const;

/** Every ADR file that has been read, by path. */
export function knownAdrFiles(db: Database): Map<string, AdrFile> {
  const files = db.rows(`SELECT ${COLUMNS} FROM adr_files`)
    .map((row) => Object.fromEntries(COLUMNS.map((column, index) => [column, row[index]])) as unknown as AdrFile);
  return new Map(files.map((file) => [file.path, file]));
}

/** Stores what is known of a file. */
export function rememberAdrFile(db: Database, file: AdrFile): void {
  db.run(
    `INSERT OR REPLACE INTO adr_files (${COLUMNS}) VALUES (?, ?, ?, ?, ?, ?, ?)`,
    ...COLUMNS.map((key) => file[key]),
  );
}

/** Something that changes whenever a file or a folder's list does; empty if there is none. */
export function stampOf(path: string): string {
  try {
    const { ino, size, mtimeMs, ctimeMs } = fs.lstatSync(path);
    return `${ino} ${size} ${mtimeMs} ${ctimeMs}`;
  } catch {
    return "";
  }
}

/** The number in a name such as "0005-use-s3.md" or "ADR-5.md". A date is no number. */
export function adrNumber(path: string): number | undefined {
  const digits = /^(?:adr[-_ ]?)?(\d{1,6})(?!\d|-\d\d-\d\d)/i.exec(basename(path))?.[1];
  return digits === undefined ? undefined : Number(digits);
}
