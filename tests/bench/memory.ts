// What a search costs as decisions pile up, as whole processes.
import assert from "node:assert/strict";
import { transact } from "../../core/coordination/workspace.ts";
import { addDecision } from "../../core/memory/add_decision.ts";
import { Session } from "../../core/operations/session.ts";
import { FMG } from "../harness.ts";
import { medians, printTable, runProcess } from "./measure.ts";

const ROUNDS = 31, BATCH = 50, SIZES = [100, 10_000];

const STORES = ["PostgreSQL", "Redis", "S3", "Kafka", "SQLite", "DynamoDB", "RabbitMQ", "Elasticsearch"];
const SUBJECTS = ["orders", "invoices", "sessions", "uploads", "audit logs", "search", "emails", "reports", "carts"];
const REASONS = ["it keeps latency low", "the team runs it already", "backups are simple", "it costs less"];

/** Every decision holds "use" and "service", and one in eight "PostgreSQL". Only the first holds "zeppelin". */
const QUERIES = [
  "zeppelin",
  "postgres",
  "service",
  "why do we use postgres for the orders service?",
  "which options keep the service available until every write is acknowledged, and what must be repeated?",
];

function decision(index) {
  const pick = (list) => list[index % list.length], subject = index === 0 ? "zeppelin" : pick(SUBJECTS);
  return {
    text: `Use ${pick(STORES)} for ${subject} in service ${index}`,
    rationale: `We compared three options for ${subject}, and ${pick(REASONS)}. The service must stay available ` +
      `while module${index % 97} is deployed, so every write is repeated until it is acknowledged.`,
    scopes: [`file:src/module${index % 97}/part${index}.ts`],
  };
}

export async function run(sandbox) {
  const repos = [];
  for (const size of SIZES) {
    const repo = sandbox.repo(undefined, `repo${size}`);
    const workspace = await new Session({ cwd: repo.path, caller: "operator" }).workspace();
    for (let first = 0; first < size; first += BATCH) {
      transact(
        workspace,
        (tx) => Array.from({ length: BATCH }, (_, index) => addDecision(tx, decision(first + index))),
      );
    }
    workspace.ledger.close();
    assert.match(repo.fmg("decisions search zeppelin")[0].title, /zeppelin/);
    repos.push(repo);
  }
  const compare = async (label, args) => {
    const actions = repos.map((repo, index) => [index, () => runProcess(repo, FMG, ["--json", ...args])]);
    const [small, large] = Object.values(await medians(ROUNDS, Object.fromEntries(actions)));
    return [label, small, large, large / small];
  };
  const rows = [];
  for (const query of QUERIES) rows.push(await compare(`search "${query}"`, ["decisions", "search", query]));
  for (const repo of repos) repo.fmg("agent register --name ana");
  const publish = "intent publish --agent ana --task t --summary s --scope file:src/module5/new.ts=add";
  rows.push(await compare("publish an intent", publish.split(" ")));
  for (const repo of repos) repo.fmg("decisions export");
  rows.push(await compare('search "service", each decision also an ADR file', ["decisions", "search", "service"]));
  printTable(["Command", ...SIZES.map((size) => `${size} decisions, ms`), "Ratio"], rows);
}
