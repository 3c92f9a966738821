import assert from "node:assert/strict";
import fs from "node:fs";
import { dirname, join } from "node:path";
import { MIGRATIONS } from "../../core/ledger/schema.ts";
import { scenario } from "../harness.ts";
import { checkedRepo, clash, Worker } from "../work.ts";

const titles = (decisions) => decisions?.map(({ title }) => title);

scenario("a decision is added in a fresh repository, found, and superseded", (sandbox) => {
  const repo = sandbox.repo(null);
  assert.deepEqual([repo.fmg("decisions list"), repo.fmg("decisions search anything")], [[], []]);
  const old = repo.fmg("decisions add", "Use PostgreSQL");
  assert.equal(repo.fmg("decisions add Use PostgreSQL --scope schema:orders").id, old.id);
  assert.deepEqual(titles(repo.fmg("decisions search postgres")), ["Use PostgreSQL"]);
  repo.refuses("INVALID_INPUT", "decisions add", " ");
  repo.refuses("INVALID_INPUT", "decisions add text --scope nonsense");

  const { replacement } = repo.fmg(`decisions supersede ${old.id.slice(0, 9)}`, "Use SQLite, and no longer PostgreSQL");
  assert.deepEqual(replacement.scopes, [{ kind: "schema", key: "orders" }]);
  assert.deepEqual(
    repo.fmg("decisions search postgres").map(({ id, status, superseded_by }) => [id, status, superseded_by]),
    [[replacement.id, "accepted", null], [old.id, "superseded", replacement.id]],
  );
  assert.match(
    repo.refuses("INVALID_TRANSITION", `decisions supersede ${replacement.id} --by ${old.id}`),
    /is superseded/,
  );
  assert.match(repo.refuses("INVALID_TRANSITION", `decisions supersede ${old.id} Another`), /already/);
  repo.refuses("NOT_FOUND", "decisions supersede dec_ffff Another");
  assert.deepEqual(titles(repo.fmg("decisions list --status accepted")), [replacement.title]);
  assert.equal(repo.fmg("graph").nodes.filter(({ kind }) => kind === "Decision").length, 2);
  assert.ok(repo.fmg("events audit").valid);

  repo.fmg("decisions add", "Clear \x1b[2J the screen");
  assert.match(repo.run("decisions list").stdout, /Clear \\u001b\[2J the screen/);
  assert.deepEqual(fs.readdirSync(sandbox.env.HOME), []);
});

scenario("decisions from ChangeSets and conflicts are found once, and go with discarded work", (sandbox) => {
  const repo = checkedRepo(sandbox), { ana, conflict } = clash(repo);
  repo.fmg(`conflicts resolve ${conflict} --resolution Sequence --rationale`, "Stripe lands first");
  for (let revision = 0; revision < 2; revision++) ana.publish(undefined, "--decision Idempotent_charges");
  assert.deepEqual(titles(repo.fmg("decisions search stripe idempotent")).sort(), ["Idempotent_charges", "Sequence"]);
  assert.deepEqual(titles(new Worker(repo, "cat", ["symbol:PaymentService=modify"]).begun.decisions), [
    "Idempotent_charges",
    "Sequence",
  ]);
  repo.fmg(`work discard ${ana.intent} --agent ${ana.agent} --reason no`);
  assert.deepEqual(repo.fmg("decisions list").map(({ status }) => status), ["withdrawn", "accepted"]);
});

scenario("publishing returns the standing decisions that touch its scopes, and no others", async (sandbox) => {
  const repo = sandbox.repo({ "src/cart.ts": "export class Cart { total() {} }\n" });
  repo.fmg("init");
  const { call, client } = await repo.mcp(), { id: agent_id } = await call("register_agent", { name: "ana" });
  const publish = (...scopes) => call("publish_intent", { agent_id, task: "t", summary: "s", scopes });
  assert.equal((await publish("file:src/a.ts=add")).decisions, undefined);

  const about = {
    "Folder": ["file:src/billing"],
    "Glob": ["file:db/**/*.sql"],
    "Class": ["symbol:Invoice"],
    "Table": ["schema:orders"],
    "File of a symbol": ["file:src/cart.ts"],
    "RateLimiter stays in memory": [],
    "Never import from lib/legacy/ again": [],
    "Keep lib/other/index.ts and setup.py short": [],
  };
  for (const [text, scopes] of Object.entries(about)) await call("add_decision", { text, scopes });
  await call("add_decision", { text: "Unrelated", rationale: "A user asked" });
  const cases = {
    "file:src/billing/tax.ts": ["Folder"],
    "file:SRC": ["File of a symbol", "Folder"],
    "file:src/billing2/tax.ts": undefined,
    "file:db/old/1.sql": ["Glob"],
    "file:db/notes.txt": undefined,
    "symbol:Invoice.total": ["Class"],
    "symbol:Cart.total": ["File of a symbol"],
    "schema:Orders": ["Table"],
    "symbol:RateLimiter.check": ["RateLimiter stays in memory"],
    "file:lib/legacy/a.js": ["Never import from lib/legacy/ again"],
    "file:web/index.ts": undefined,
    "file:setup.py": ["Keep lib/other/index.ts and setup.py short"],
    "symbol:User": undefined,
  };
  for (const [scope, expected] of Object.entries(cases)) {
    assert.deepEqual(titles((await publish(`${scope}=modify`)).decisions), expected, scope);
  }

  repo.fmg(`decisions supersede ${(await call("search_decisions", { query: "table" }))[0].id} Successor`);
  repo.write({ "docs/adr/0001-a.md": "# 1. Orders are never deleted\n" });
  assert.deepEqual(titles((await publish("schema:orders=modify")).decisions), [
    "Successor",
    "Orders are never deleted",
  ]);
  for (let index = 0; index < 8; index++) {
    await call("add_decision", { text: `Rule ${index}`, rationale: "long ".repeat(3000), scopes: ["api:GET /x"] });
  }
  const { decisions, more_decisions } = await call("begin_work", {
    agent_id,
    summary: "s",
    scopes: ["api:GET /x=modify"],
  });
  assert.deepEqual([decisions.length, more_decisions, decisions[0].rationale.length], [5, 3, 400]);

  const own = (await client.listTools()).tools.filter(({ name }) => /_(decision|note)s?$/.test(name));
  assert.ok(own.length === 4 && JSON.stringify(own).length <= 900, `${JSON.stringify(own).length} bytes`);
});

scenario("the decisions in a ledger of schema 1 are carried over", (sandbox) => {
  const repo = sandbox.repo(), at = "2025-01-01T00:00:00.000Z";
  const row = (table, body) => `INSERT INTO ${table} (body) VALUES ('${JSON.stringify(body)}');`;
  const decision = (digit, title, subject_id, agent_id) =>
    row("decisions", {
      id: `dec_${digit.repeat(32)}`,
      title,
      rationale: "",
      alternatives: [],
      subject_id,
      agent_id,
      created_at: at,
    });
  const work = (name, status) =>
    row("intents", { id: `int_${name}`, status }) + row("changesets", {
      ...{ id: `chg_${name}`, intent_id: `int_${name}` },
      provenance: { intent: { scopes: [{ kind: "schema", key: "orders", operation: "modify" }] } },
    });
  fs.mkdirSync(dirname(repo.ledger));
  repo.sql([
    MIGRATIONS[0],
    "PRAGMA application_id = 1718445873; PRAGMA user_version = 1;",
    ...[work("a", "COMMITTED"), work("b", "DISCARDED")],
    row("conflicts", { id: "cfl_a", scope: { kind: "api", key: "GET /x" } }),
    row("conflicts", { id: "cfl_b", scope: null }),
    ...[decision("1", "Use PostgreSQL", "chg_a", "agt_a"), decision("2", "Use Mongo", "chg_b", "agt_a")],
    ...[decision("3", "Ben goes second", "cfl_a", "agt_a"), decision("4", "Both stay", "cfl_b", null)],
  ].join("\n"));
  repo.refuses("MIGRATION_REQUIRED", "decisions list");
  assert.ok(fs.existsSync(join(repo.fmg("ledger migrate --yes").backup)));
  assert.deepEqual(titles(repo.fmg("decisions search postgres")), ["Use PostgreSQL"]);
  assert.deepEqual(
    repo.fmg("decisions list").map((
      { status, source, scopes, tags },
    ) => [status, source, scopes.map(({ key }) => key), tags]),
    [
      ["accepted", "conflict", [], []],
      ["accepted", "conflict", ["GET /x"], []],
      ["withdrawn", "changeset", ["orders"], []],
      ["accepted", "changeset", ["orders"], []],
    ],
  );
  assert.deepEqual(titles(new Worker(repo, "ana", ["schema:orders=modify"]).begun.decisions), ["Use PostgreSQL"]);
});
