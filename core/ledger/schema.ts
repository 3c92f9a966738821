import type { Database } from "../../wasm/sqlite/database.ts";
import { FmgError } from "../fmg_error.ts";
import coordination from "./migrations/0001_coordination.sql" with { type: "text" };
import memory from "./migrations/0002_memory.sql" with { type: "text" };
import sync from "./migrations/0002_sync.sql" with { type: "text" };

/** The script at index N takes a ledger from schema N to N + 1. A released script never changes. */
export const MIGRATIONS: readonly string[] = [coordination, [memory, sync].join("\n")];

/** "fmg1" in ASCII: SQLite's mark of whose database a file is. */
const APPLICATION_ID = 0x666d6731;

/** The ledger's schema version, which is 0 for an empty file. Anything that this build cannot use is refused. */
export function schemaVersion(db: Database, path: string, migrations = MIGRATIONS): number {
  const version = db.value<number>("PRAGMA user_version")!, application = db.value("PRAGMA application_id");
  if (application === 0 && version === 0 && db.value("PRAGMA schema_version") === 0) return 0;
  if (application !== APPLICATION_ID) throw notALedger(path);
  if (version >= 1 && version <= migrations.length) return version;
  throw new FmgError(
    "UNSUPPORTED_SCHEMA",
    `Cannot open the ledger "${path}": it has schema ${version}, and this fmg knows only up to ${migrations.length}. ` +
      "Upgrade fmg, and restart any running server. The ledger was left as it is.",
  );
}

/** The refusal of some other program's database. */
export function notALedger(path: string): FmgError {
  return new FmgError("UNSUPPORTED_SCHEMA", `Cannot open "${path}": it is another program's database, not a ledger.`);
}

/** Brings the schema up to date, inside the caller's transaction. */
export function upgradeSchema(db: Database, from: number, migrations: readonly string[]): void {
  for (const script of migrations.slice(from)) db.script(script);
  db.script(`PRAGMA application_id = ${APPLICATION_ID}; PRAGMA user_version = ${migrations.length}`);
}
