import { basename, dirname, join } from "node:path";
import { syncFolderOf } from "../../wasm/sqlite/shared_file.ts";
import { FmgError, toFmgError } from "../fmg_error.ts";
import { makePrivateFolder, withFileLock } from "../platform/files.ts";
import { fs } from "../platform/fs.ts";
import { copyVerifiedBackup, locateBackup, nextBackupFolder, sealBackup } from "./backups.ts";
import { Ledger } from "./ledger.ts";
import { ledgerUsers } from "./users.ts";

const SIDECARS = ["-journal", "-wal", "-shm"];

/** What a reset did, or would do. */
export interface ResetReport {
  applied: boolean;
  database: string;
  restore_from: string | null;
  backup_dir: string | null;
  in_use_by: number[];
  warnings: string[];
  next_step: string;
}

/** Sets the ledger aside, in whatever state it is, for an empty one or a backup. Without `apply` it only reports. */
export function resetLedger(ledger: Ledger, options: { apply: boolean; from?: string }): ResetReport {
  const { path } = ledger.place, replacement = `${path}.${process.pid}.new`;
  const { schema, warnings } = inspect(ledger);
  const report = {
    applied: options.apply,
    database: path,
    restore_from: options.from ? locateBackup(options.from, path) : null,
    backup_dir: fs.existsSync(path) ? nextBackupFolder(path, schema) : null,
    in_use_by: ledgerUsers(path),
    warnings,
  };
  if (options.apply && report.in_use_by.length > 0) {
    throw new FmgError(
      "LEDGER_IN_USE",
      `Cannot reset the ledger: process ${report.in_use_by.join(", ")} has it open. Stop that server or agent first.`,
    );
  }
  try {
    if (options.apply || report.restore_from) makePrivateFolder(dirname(path));
    if (report.restore_from) copyVerifiedBackup(report.restore_from, replacement, ledger.place);
    if (!options.apply) return { ...report, next_step: "Nothing was changed. Add --yes to go ahead." };
    if (!report.restore_from) createEmpty(new Ledger({ ...ledger.place, path: replacement }, true));
    swap(path, replacement, report.backup_dir);
    return { ...report, next_step: 'Run "fmg doctor". Agents that the ledger does not know must register again.' };
  } finally {
    for (const suffix of ["", ...SIDECARS]) fs.rmSync(replacement + suffix, { force: true });
  }
}

function inspect(ledger: Ledger): { schema: number | null; warnings: string[] } {
  if (!fs.existsSync(ledger.place.path)) return { schema: null, warnings: [] };
  try {
    return { schema: ledger.connection((db) => db.value<number>("PRAGMA user_version")!), warnings: [] };
  } catch (thrown) {
    const { code, message } = toFmgError(thrown);
    if (code !== "CORRUPT_STORE") throw thrown;
    return { schema: null, warnings: [message] };
  } finally {
    ledger.close();
  }
}

function createEmpty(ledger: Ledger): void {
  ledger.transaction(() => {});
  ledger.close();
}

/** The old file gets its second name before the new one takes the first, so no crash leaves the place empty. */
function swap(path: string, replacement: string, backupFolder: string | null): void {
  const backup = backupFolder && join(backupFolder, basename(path));
  withFileLock(path, () => {
    if (backup) {
      makePrivateFolder(dirname(backup));
      fs.linkSync(path, backup);
      syncFolderOf(backup);
    }
    for (const suffix of SIDECARS.filter((suffix) => fs.existsSync(path + suffix))) {
      // A journal with no ledger belongs to a deleted one, and would be played into the new one.
      fs.renameSync(path + suffix, `${backup ?? `${path}.orphan`}${suffix}`);
    }
    fs.renameSync(replacement, path);
    syncFolderOf(path);
  });
  if (backup) sealBackup(backup);
}
