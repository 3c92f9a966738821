import assert from "node:assert/strict";
import fs from "node:fs";
import * as fc from "fast-check";
import { Database } from "../../wasm/sqlite/database.ts";
import { scenario } from "../harness.ts";

scenario("every kind of value comes back as it went in, and native SQLite reads the file", async (sandbox) => {
  const path = `${sandbox.path}/values.db`, db = new Database(path, "create");
  db.script("CREATE TABLE cells (value)");
  const value = fc.oneof(
    fc.constant(null),
    fc.maxSafeInteger(),
    fc.double({ noNaN: true, min: 0.1 }),
    fc.string({ unit: "binary" }),
    fc.uint8Array(),
  );
  // The large text makes SQLite's memory grow in mid-statement.
  const values = [...await fc.sample(value, { seed: 5, numRuns: 300 }), "", "a\0b", "é".repeat(10_000_000)];
  db.transaction(() => values.forEach((each) => db.run("INSERT INTO cells VALUES (?)", each)));
  assert.deepEqual(db.column("SELECT value FROM cells ORDER BY rowid"), values);
  assert.throws(() => db.transaction(() => (db.run("DELETE FROM cells"), db.run("SELECT nonsense"))), /no such column/);
  assert.ok(Math.abs(db.value("SELECT unixepoch()") - Date.now() / 1000) < 60);
  assert.equal(db.value("SELECT length(randomblob(8))"), 8);
  db.close();
  assert.equal(sandbox.folder(".").sql("SELECT count(*) AS n FROM cells", path)[0].n, values.length);
  assert.deepEqual(fs.readdirSync(sandbox.path).filter((name) => name.startsWith("values")), ["values.db"]);
});

scenario("a reader that cannot lock fails rather than mix two versions", (sandbox) => {
  const repo = sandbox.repo();
  repo.fmg("agent register --name ana");
  const reader = new Database(repo.ledger, "read");
  const readAcrossWrite = () => {
    reader.value("SELECT count(*) FROM events");
    repo.fmg("agent register --name ben");
    reader.value("SELECT count(*) FROM agents");
  };
  assert.throws(() => reader.transaction(readAcrossWrite), { failure: "busy" });
  assert.equal(reader.value("SELECT count(*) FROM agents"), 2);
  reader.close();
});
