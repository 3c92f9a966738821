import { basename, dirname, join } from "node:path";
import { FmgError, toFmgError } from "../fmg_error.ts";
import { makePrivateFolder, readTextFile, refuseSymlink } from "../platform/files.ts";
import { fs } from "../platform/fs.ts";
import { fileSha256 } from "../platform/sha256.ts";
import { auditEvents } from "./events.ts";
import { Ledger, type LedgerPlace, repositoryOf } from "./ledger.ts";
import { schemaVersion } from "./schema.ts";

/** Where a backup of the ledger made now would go. */
export function nextBackupFolder(ledgerPath: string, schema: number | null): string {
  const time = new Date().toISOString().replace(/[-:.]/g, "");
  return join(dirname(ledgerPath), "backups", `${time}-schema${schema ?? "-unknown"}`);
}

/** Writes the checksum by which a restore notices that a backup was altered. */
export function sealBackup(backup: string): void {
  fs.writeFileSync(`${backup}.sha256`, `${fileSha256(backup)}  ${basename(backup)}\n`, { mode: 0o600, flush: true });
}

/** Copies the ledger as it is at one moment, while others go on using it. Gives the copy's path. */
export function backUpLedger(ledger: Ledger, schema: number): string {
  const backup = join(nextBackupFolder(ledger.place.path, schema), basename(ledger.place.path));
  makePrivateFolder(dirname(backup));
  try {
    ledger.connection((db) => db.run("VACUUM INTO ?", backup));
    sealBackup(backup);
    return backup;
  } catch (error) {
    // Half a copy must not pass for a backup.
    fs.rmSync(dirname(backup), { recursive: true, force: true });
    throw error;
  }
}

/** The ledger file that `given` means: itself, or the one in a backup folder. */
export function locateBackup(given: string, ledgerPath: string): string {
  refuseSymlink(given);
  const stat = fs.statSync(given, { throwIfNoEntry: false });
  if (!stat) throw new FmgError("NOT_FOUND", `Cannot restore "${given}": there is no such file.`);
  const backup = stat.isDirectory() ? join(given, basename(ledgerPath)) : given;
  if (fs.lstatSync(backup, { throwIfNoEntry: false })?.isFile()) return fs.realpathSync(backup);
  throw new FmgError("INVALID_INPUT", `Cannot restore "${given}": it is neither a ledger nor a folder with one.`);
}

/** Copies a backup to `copy`, and refuses it unless the copy is whole, unaltered and this repository's. */
export function copyVerifiedBackup(backup: string, copy: string, place: LedgerPlace): void {
  const refusal = (why: string) => new FmgError("INVALID_INPUT", `Cannot restore "${backup}": ${why}`);
  if (backup === place.path) throw refusal("it is the ledger itself.");
  // With its journal, a ledger that was set aside in mid-write rolls back to its last commit.
  for (const suffix of ["", "-journal"].filter((suffix) => fs.existsSync(backup + suffix))) {
    fs.copyFileSync(backup + suffix, copy + suffix);
    fs.chmodSync(copy + suffix, 0o600);
  }
  const checksum = readTextFile(`${backup}.sha256`);
  if (checksum && !checksum.startsWith(fileSha256(copy))) throw refusal("it was altered after it was made.");
  const ledger = new Ledger({ path: copy, commonDir: null }, false);
  try {
    const flaw = ledger.connection((db) => {
      if (schemaVersion(db, backup) === 0) return "it is empty.";
      if (db.value("PRAGMA integrity_check(1)") !== "ok") return "it is damaged.";
      if (!auditEvents((work) => work(db)).valid) return "its event chain is broken.";
      const owner = repositoryOf(db), isOwnBackup = backup.startsWith(join(dirname(place.path), "backups/"));
      if (owner && place.commonDir && owner !== place.commonDir && !isOwnBackup) return `it belongs to "${owner}".`;
    });
    if (flaw) throw refusal(flaw);
  } catch (error) {
    throw toFmgError(error).code === "CORRUPT_STORE" ? refusal("it is damaged, or not a ledger.") : error;
  } finally {
    ledger.close();
  }
}
