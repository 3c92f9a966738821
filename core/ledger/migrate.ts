import { backUpLedger } from "./backups.ts";
import type { Ledger } from "./ledger.ts";
import { schemaVersion, upgradeSchema } from "./schema.ts";

/** What a migration did, or would do. */
export interface MigrationReport {
  applied: boolean;
  database: string;
  from_schema: number;
  to_schema: number;
  backup: string | null;
  next_step: string;
}

/** Backs the ledger up, then brings it to this build's schema in one transaction. Without `apply` it only reports. */
export function migrateLedger(ledger: Ledger, apply: boolean): MigrationReport {
  const { migrations } = ledger, database = ledger.place.path, to_schema = migrations.length;
  const from_schema = ledger.connection((db) => schemaVersion(db, database, migrations));
  const report = { applied: false, database, from_schema, to_schema, backup: null };
  if (from_schema === to_schema) return { ...report, next_step: "Nothing to do: the ledger is up to date." };
  if (!apply) return { ...report, next_step: 'Nothing was changed. Run "fmg ledger migrate --yes" to migrate.' };
  const backup = backUpLedger(ledger, from_schema);
  // The version is read again under the lock, in case another process has migrated meanwhile.
  ledger.connection((db) =>
    db.transaction(() => upgradeSchema(db, schemaVersion(db, database, migrations), migrations))
  );
  return { ...report, applied: true, backup, next_step: "Restart any fmg server that is still running." };
}
