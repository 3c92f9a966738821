import assert from "node:assert/strict";
import { createHash } from "node:crypto";
import fs from "node:fs";
import { dirname } from "node:path";
import { DatabaseSync } from "node:sqlite";
import { eventually, FMG, Place, scenario } from "../harness.ts";
import { checkedRepo, clash, Worker } from "../work.ts";

const names = (repo, flags = "") => repo.fmg(`${flags} agent list`).map(({ name }) => name);

scenario("init is idempotent, private and shared by all worktrees", (sandbox) => {
  const repo = sandbox.repo(), first = repo.fmg("init"), token = fs.readFileSync(first.token_file, "utf8");
  assert.deepEqual(repo.worktree("ana").write({ "sub/x": "" }).fmg("init --cwd sub").database, first.database);
  assert.equal(fs.readFileSync(first.token_file, "utf8"), token);
  assert.deepEqual(
    [first.runtime_dir, first.database, first.token_file].map((path) => fs.statSync(path).mode & 0o777),
    [0o700, 0o600, 0o600],
  );
  assert.equal(repo.git("status", "--porcelain"), "");
});

scenario("the chain follows its published formula, cannot be edited, and shows any tampering", (sandbox) => {
  const repo = checkedRepo(sandbox);
  clash(repo).ana.validated();
  const events = repo.fmg("events list");
  events.reduce((previous, e) => {
    const parts = [
      previous,
      e.event_id,
      1,
      e.event_type,
      e.entity_type,
      e.entity_id,
      e.agent_id ?? "",
      e.created_at,
      JSON.stringify(e.payload),
    ];
    assert.equal(e.event_hash, createHash("sha256").update(parts.join("|")).digest("hex"));
    return e.event_hash;
  }, "GENESIS");
  const whole = {
    valid: true,
    events_verified: events.length,
    last_seq: events.length,
    head_hash: events.at(-1).event_hash,
  };
  assert.deepEqual(repo.fmg("events audit --page-size 3"), whole);

  for (const [table, columns] of [["events", "*"], ["validations", "seq, body"]]) {
    const edits = [
      `UPDATE ${table} SET seq = seq + 100`,
      `DELETE FROM ${table}`,
      `INSERT OR REPLACE INTO ${table} SELECT ${columns} FROM ${table}`,
    ];
    for (const edit of edits) assert.throws(() => repo.sql(edit), /append-only/);
  }
  repo.sql(`DROP TRIGGER events_delete; DELETE FROM events WHERE seq = ${events.length}`);
  assert.equal(repo.json("events audit").data.valid, false);
  repo.sql("DROP TRIGGER events_update; UPDATE events SET payload = '{}' WHERE seq = 3");
  const audit = repo.json("events audit"), doctor = repo.json("doctor");
  assert.deepEqual([audit.ok, audit.exit, audit.data.valid, audit.data.last_seq], [true, 1, false, 2]);
  assert.deepEqual([doctor.ok, doctor.exit, doctor.data.event_chain_ok], [true, 1, false]);
});

for (
  const [what, code, spoil] of [
    ["not a database", "CORRUPT_STORE", (repo) => fs.writeFileSync(repo.ledger, "these are my notes\n".repeat(500))],
    ["cut short", "CORRUPT_STORE", (repo) => fs.truncateSync(repo.ledger, 6000)],
    ["too new", "UNSUPPORTED_SCHEMA", (repo) => repo.sql("PRAGMA user_version = 999")],
    [
      "another program's",
      "UNSUPPORTED_SCHEMA",
      (repo) => (fs.rmSync(repo.ledger), repo.sql("CREATE TABLE notes (text)")),
    ],
    ["another program's, with a write-ahead log", "UNSUPPORTED_SCHEMA", (repo) => {
      fs.rmSync(repo.ledger);
      repo.sql("PRAGMA journal_mode = WAL; CREATE TABLE notes (text)");
    }],
    ["read-only", "STORE_UNWRITABLE", (repo) => fs.chmodSync(repo.ledger, 0o400)],
  ]
) {
  scenario(`a ledger that is ${what} gets a clear answer, and is left as it is`, async (sandbox) => {
    const repo = sandbox.repo();
    repo.fmg("agent register --name ana");
    spoil(repo);
    const before = fs.readFileSync(repo.ledger);
    assert.match(repo.refuses(code, "agent register --name ben"), /state.sqlite3/);
    if (what === "read-only") assert.deepEqual(names(repo), ["ana"]);
    else for (const line of ["status", "init", "ledger migrate --yes"]) repo.refuses(code, line);
    const doctor = repo.json("doctor");
    assert.deepEqual([doctor.exit, doctor.data.database_error.code], [1, code]);
    await (await repo.mcp()).refuses(code, "register_agent", { name: "ben" });
    assert.deepEqual(fs.readFileSync(repo.ledger), before);
  });
}

scenario("a corrupt ledger is set aside whole, and a backup is restored", (sandbox) => {
  const repo = sandbox.repo();
  repo.fmg("agent register --name ana");
  const { backup } = repo.fmg("ledger backup");
  fs.writeFileSync(repo.ledger, "garbage".repeat(100));
  assert.equal(repo.fmg("ledger reset").applied, false);
  repo.refuses("CORRUPT_STORE", "status");
  repo.refuses("CORRUPT_STORE", "ledger backup");
  assert.equal(fs.readdirSync(dirname(dirname(backup))).length, 1);
  const { backup_dir } = repo.fmg("ledger reset --yes");
  assert.equal(fs.readFileSync(`${backup_dir}/state.sqlite3`, "utf8"), "garbage".repeat(100));
  repo.fmg("agent register --name ben");
  const restored = repo.fmg(`ledger reset --yes --from ${backup}`);
  assert.deepEqual(names(repo), ["ana"]);
  repo.fmg(`ledger reset --yes --from ${restored.backup_dir}`);
  assert.deepEqual(names(repo), ["ben"]);
});

scenario("a reset refuses an open ledger, and a folder, link, foreign or altered backup", async (sandbox) => {
  const repo = sandbox.repo(), other = sandbox.repo(undefined, "other");
  for (const each of [repo, other]) each.fmg("agent register --name ana");
  const [altered, unsealed, sound] = [1, 2, 3].map(() => repo.fmg("ledger backup").backup);
  repo.sql("DELETE FROM agents", altered);
  fs.rmSync(`${unsealed}.sha256`);
  repo.sql("DROP TRIGGER events_update; UPDATE events SET payload = '{}'", unsealed);
  fs.symlinkSync(sound, `${sandbox.path}/link`);
  for (
    const [from, why] of [
      [altered, /altered/],
      [unsealed, /chain is broken/],
      [other.fmg("ledger backup").backup, /belongs to/],
      [`${sandbox.path}/link`, /symbolic link/],
      [sandbox.env.HOME, /neither/],
      ["README.md", /not a ledger/],
      [repo.ledger, /itself/],
    ]
  ) assert.match(repo.refuses("INVALID_INPUT", `ledger reset --yes --from ${from}`), why);

  const server = await repo.mcp();
  assert.match(repo.refuses("LEDGER_IN_USE", "ledger reset --yes"), new RegExp(`${server.pid}`));
  assert.deepEqual(names(repo), ["ana"]);
  process.kill(server.pid, "SIGKILL");
  await eventually(() => repo.json("ledger reset --yes").ok);
  assert.deepEqual(fs.readdirSync(dirname(repo.ledger)).filter((name) => name.endsWith(".new")), []);
});

scenario("a live server notices a ledger that was replaced or migrated", async (sandbox) => {
  const repo = sandbox.repo();
  repo.fmg("init");
  const server = await repo.mcp();
  await server.call("register_agent", { name: "ana" });
  fs.renameSync(repo.ledger, `${repo.ledger}.old`);
  repo.fmg("agent register --name ben");
  await server.refuses("LEDGER_REPLACED", "register_agent", { name: "lost" });
  await server.call("register_agent", { name: "cy" });
  assert.deepEqual(names(repo), ["ben", "cy"]);
  repo.sql("PRAGMA user_version = 999");
  await server.refuses("UNSUPPORTED_SCHEMA", "status");
});

scenario("a ledger belongs to one repository, moves with it, and is never reached through a link", (sandbox) => {
  const repo = sandbox.repo(undefined, "mi año"), other = sandbox.repo(undefined, "other");
  repo.fmg("agent register --name ana --database ../shared.db");
  assert.match(other.refuses("INVALID_INPUT", "--database ../shared.db status"), /belongs to/);
  const { stdout } = repo.exec(FMG, ["--json", "agent", "list"], { env: { FOREMERGE_DB: "../shared.db" } });
  assert.equal(JSON.parse(stdout).data.length, 1);

  repo.fmg("agent register --name ben");
  fs.renameSync(repo.path, `${sandbox.path}/moved`);
  assert.deepEqual(names(new Place(sandbox, `${sandbox.path}/moved`)), ["ben"]);
  fs.symlinkSync(sandbox.env.HOME, `${other.path}/.git/fmg`);
  for (const line of ["status", "init", "checks set t -- true"]) {
    assert.match(other.refuses("INVALID_INPUT", line), /symbolic link/);
  }
  assert.deepEqual(fs.readdirSync(sandbox.env.HOME), []);
});

scenario("outside Git nothing is created unasked, and checks are refused", (sandbox) => {
  const folder = sandbox.folder("plain");
  for (const line of ["status", "agent register --name ana", "checks set t -- true"]) {
    folder.refuses("NOT_A_REPOSITORY", line);
  }
  assert.equal(folder.json("doctor").exit, 1);
  assert.deepEqual(fs.readdirSync(folder.path), []);
  assert.equal(folder.fmg("init").shared_across_worktrees, false);
  const { intent } = folder.fmg("work begin --name ana --summary s --scope api:x=add");
  for (const line of ["checks list", "validation-exclusions show", `work finish ${intent.id} --agent ana`]) {
    folder.refuses("NOT_A_REPOSITORY", line);
  }
  folder.refuses("INVALID_INPUT", "status --cwd nowhere");
});

scenario("doctor writes nothing, runs nothing that it finds, and its advice works", (sandbox) => {
  const repo = sandbox.repo();
  fs.writeFileSync(`${sandbox.env.PATH}/foremerge`, `#!/bin/sh\ntouch ${sandbox.path}/ran\n`, { mode: 0o755 });
  fs.symlinkSync(FMG, `${sandbox.env.PATH}/fmg`);
  const { data, exit } = repo.json("doctor");
  assert.deepEqual([exit, data.ready, data.installations.map(({ this_binary }) => this_binary)], [1, false, [
    true,
    false,
  ]]);
  assert.deepEqual([`${repo.path}/.git/fmg`, `${sandbox.path}/ran`].filter(fs.existsSync), []);
  repo.exec("sh", ["-c", data.next_step]);
  assert.deepEqual([repo.fmg("doctor").ready, repo.fmg("doctor").acceptance_ready], [true, false]);
  repo.fmg("checks set test -- not-installed");
  assert.deepEqual(repo.fmg("doctor").checks.unrunnable, ["test"]);
  repo.fmg("checks set test -- true");
  assert.equal(repo.fmg("doctor").acceptance_ready, true);
  fs.rmSync(`${sandbox.env.PATH}/git`);
  assert.match(repo.json("doctor").data.next_step, /Install Git/);
});

scenario("a writer waits for native SQLite's lock, and gives up on a holder that never lets go", async (sandbox) => {
  const repo = sandbox.repo();
  new Worker(repo, "ana", []);
  const native = new DatabaseSync(repo.ledger);
  native.exec("BEGIN EXCLUSIVE");
  assert.match((await repo.start("agent register --name late").done).stderr, /LEDGER_IN_USE/);
  const waiting = repo.start("agent register --name ben");
  await new Promise((resolve) => setTimeout(resolve, 200));
  native.exec("COMMIT");
  native.close();
  assert.equal((await waiting.done).code, 0);
  assert.deepEqual(names(repo), ["ana", "ben"]);
});
