import assert from "node:assert/strict";
import fs from "node:fs";
import { Ledger } from "../../../core/ledger/ledger.ts";
import { migrateLedger } from "../../../core/ledger/migrate.ts";
import { MIGRATIONS } from "../../../core/ledger/schema.ts";
import { scenario } from "../../harness.ts";

const CURRENT = MIGRATIONS.length, ADD_NOTES = "CREATE TABLE notes AS SELECT name FROM agents";

scenario("a newer build migrates only when told to, after a backup, and whole or not at all", (sandbox) => {
  const repo = sandbox.repo();
  repo.fmg("agent register --name ana");
  assert.equal(repo.fmg("ledger migrate --yes").applied, false);
  const path = repo.ledger, before = fs.readFileSync(path), ledger = new Ledger({ path, commonDir: null }, true);
  const newer = [...MIGRATIONS, ADD_NOTES];
  assert.throws(() => new Ledger(ledger.place, true, newer).transaction(() => {}), { code: "MIGRATION_REQUIRED" });
  assert.equal(migrateLedger(new Ledger(ledger.place, true, newer), false).applied, false);
  assert.throws(() => migrateLedger(new Ledger(ledger.place, true, [...newer, "SELECT broken"]), true), /broken/);
  assert.deepEqual(fs.readFileSync(path), before);

  const { from_schema, to_schema, backup } = migrateLedger(new Ledger(ledger.place, true, newer), true);
  assert.deepEqual([from_schema, to_schema, repo.sql("SELECT name FROM notes")[0].name], [CURRENT, CURRENT + 1, "ana"]);
  repo.refuses("UNSUPPORTED_SCHEMA", "status");
  repo.fmg(`ledger reset --yes --from ${backup}`);
  assert.equal(repo.fmg("agent list")[0].name, "ana");
});
