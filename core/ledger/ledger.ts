import { dirname } from "node:path";
import { Database, DatabaseError, type FailureCause } from "../../wasm/sqlite/database.ts";
import { type ErrorCode, FmgError } from "../fmg_error.ts";
import { isFileUnlocked, makePrivateFolder, refuseSymlink } from "../platform/files.ts";
import { fs } from "../platform/fs.ts";
import { adviceOnLock } from "../platform/lock_holder.ts";
import { MIGRATIONS, notALedger, schemaVersion, upgradeSchema } from "./schema.ts";

/** Which ledger to use, and for which repository. */
export interface LedgerPlace {
  path: string;
  /** The repository's common Git folder; null outside Git. */
  commonDir: string | null;
}

const FAILURES: Record<Exclude<FailureCause, "busy">, [ErrorCode, string]> = {
  corrupt: ["CORRUPT_STORE", 'It was left as it is. Run "fmg ledger reset" to set it aside or restore a backup'],
  unwritable: [
    "STORE_UNWRITABLE",
    "An agent's sandbox may keep Git's folder read-only: there, use fmg's MCP tools, or ask to run this outside it. " +
    "Otherwise, make the ledger and its folder writable for this user",
  ],
  full: ["RESOURCE_LIMIT", "Nothing was changed. Free some disk space and try again"],
  replaced: ["LEDGER_REPLACED", "Ids from the old ledger may be unknown now. The next call uses the new one"],
  other: ["INTERNAL_ERROR", 'Run "fmg doctor"'],
};

/** The shared store. It opens on first use, and checks in every transaction that the file is still one it can use. */
export class Ledger {
  #db: Database | undefined;
  #bound = false;

  /** Without `create`, a missing ledger is an error. */
  constructor(readonly place: LedgerPlace, readonly create: boolean, readonly migrations = MIGRATIONS) {}

  /** Runs `work` alone among all processes. It takes effect whole, or not at all if it throws. */
  transaction<Result>(work: (db: Database) => Result): Result {
    return this.connection((db) =>
      db.transaction(() => {
        this.#requireCurrentSchema(db);
        if (!this.#bound) {
          // A journal that stays spares each commit the making and deleting of a file, which would have to be synced too.
          db.script("PRAGMA journal_mode = PERSIST; PRAGMA journal_size_limit = 1048576");
          this.#bind(db);
        }
        return work(db);
      })
    );
  }

  /** The database as it is, whatever its schema and outside any transaction, for looking after the file itself. */
  connection<Result>(work: (db: Database) => Result): Result {
    try {
      return work(this.#db ??= this.#open());
    } catch (error) {
      if (!(error instanceof DatabaseError)) throw error;
      this.close();
      if (error.failure === "other" && usesWriteAheadLog(this.place.path)) throw notALedger(this.place.path);
      const problem = `Cannot use the ledger "${this.place.path}": ${error.message}.`;
      if (error.failure === "busy") throw new FmgError("LEDGER_IN_USE", `${problem} ${adviceOnLock(this.place.path)}`);
      const [code, advice] = FAILURES[error.failure];
      throw new FmgError(code, `${problem} ${advice}.`);
    }
  }

  /** Whether a transaction could begin without waiting. Never call it during one: that would drop the lock. */
  isFree(): boolean {
    return isFileUnlocked(this.place.path);
  }

  /** Fails as using the ledger sooner or later would: if any page is damaged, or if it cannot be written. */
  requireSound(): void {
    this.connection((db) => {
      const verdict = db.value<string>("PRAGMA quick_check(1)")!;
      if (verdict !== "ok") throw new DatabaseError("corrupt", verdict.replaceAll("\n", " "));
      if (![this.place.path, dirname(this.place.path)].every(isWritable)) {
        throw new DatabaseError("unwritable", "it is read-only");
      }
    });
  }

  close(): void {
    this.#db?.close();
    this.#db = undefined;
    this.#bound = false;
  }

  #open(): Database {
    const { path } = this.place;
    refuseSymlink(dirname(path));
    refuseSymlink(path);
    const stat = fs.statSync(path, { throwIfNoEntry: false });
    if (stat && !stat.isFile()) throw new FmgError("INVALID_INPUT", `Cannot use the ledger "${path}": not a file.`);
    if (stat) return new Database(path, isWritable(path) ? "write" : "read");
    if (!this.create) throw this.#notInitialized();
    makePrivateFolder(dirname(path));
    return new Database(path, "create");
  }

  #requireCurrentSchema(db: Database): void {
    const version = schemaVersion(db, this.place.path, this.migrations);
    if (version === this.migrations.length) return;
    if (version > 0) {
      throw new FmgError(
        "MIGRATION_REQUIRED",
        `The ledger has schema ${version}, older than this fmg needs. Run "fmg ledger migrate --yes".`,
      );
    }
    if (!this.create) throw this.#notInitialized();
    upgradeSchema(db, 0, this.migrations);
    if (this.place.commonDir) bindTo(db, this.place.commonDir);
  }

  /** A ledger belongs to the first repository that uses it, and follows the one that it lies in when that moves. */
  #bind(db: Database): void {
    const { path, commonDir } = this.place, owner = repositoryOf(db);
    if (!commonDir || owner === commonDir || path.startsWith(`${commonDir}/`)) this.#bound = true;
    else if (owner === undefined) bindTo(db, commonDir);
    else {
      throw new FmgError(
        "INVALID_INPUT",
        `Cannot use the ledger "${path}" for "${commonDir}": it belongs to "${owner}". Drop --database or FOREMERGE_DB.`,
      );
    }
  }

  #notInitialized(): FmgError {
    const { path, commonDir } = this.place;
    if (commonDir) return new FmgError("NOT_INITIALIZED", `There is no ledger at "${path}". Run "fmg init".`);
    return new FmgError(
      "NOT_A_REPOSITORY",
      `"${dirname(dirname(path))}" is not in a Git repository. Run fmg inside one, or pass --cwd.`,
    );
  }
}

/** The common Git folder of the repository that a ledger belongs to. */
export function repositoryOf(db: Database): string | undefined {
  return db.value<string>("SELECT value FROM meta WHERE key = 'repository'");
}

/** Records where the repository that a ledger belongs to is. */
export function bindTo(db: Database, commonDir: string): void {
  db.run("INSERT OR REPLACE INTO meta VALUES ('repository', ?)", commonDir);
}

/** The mode bits count too, so that a ledger marked read-only stays unchanged even under root. */
function isWritable(path: string): boolean {
  try {
    fs.accessSync(path, fs.constants.W_OK);
    return (fs.statSync(path).mode & 0o222) !== 0;
  } catch {
    return false;
  }
}

/** Ledgers never do, and the VFS cannot open such a file far enough to ask whose it is. */
function usesWriteAheadLog(path: string): boolean {
  if (!fs.existsSync(path)) return false;
  const fd = fs.openSync(path, "r"), version = new Uint8Array(1);
  fs.readSync(fd, version, 0, 1, 18);
  fs.closeSync(fd);
  return version[0] === 2;
}
