import assert from "node:assert/strict";
import { classify } from "../../core/specs/reports/change_kind.ts";
import { scenario } from "../harness.ts";
import { approvedInClient, built } from "../pipeline/agent.ts";
import { approved, SHELL_PROJECT, SMALL_FEATURE, task, team } from "../pipeline/team.ts";
import { checkedRepo, Worker } from "../work.ts";
import { configure } from "../workers/rig.ts";

const GLOSSARY = { ".sdd/glossary.md": "# Glossary\n\n- **Note**: A saved text. Avoid: memo\n" };

scenario("spend is summed at the models' prices, and forecast from the task that has landed", async (sandbox) => {
  const repo = sandbox.repo({ ...SHELL_PROJECT, ...GLOSSARY });
  const using = (input, step) => ({ ...step, usage: { input, output: 0 } });
  const { asked } = await team(repo, {
    ...SMALL_FEATURE,
    "tasks.md": task("T001", { criteria: "AC-001" }) + task("T002", { after: "T001" }) +
      task("T003", { after: "T002" }),
    "T001": using(499_000, SMALL_FEATURE.T001),
    "T002": using(100_000, { text: "I give up." }),
  }, {
    config: {
      "pipeline.attempts": 1,
      "budget.max_usd": 12,
      "roles.backend.model": "claude-opus-5",
      "prices": { "claude-opus-5": { input: 10, output: 0 }, "claude-sonnet-5-6": { input: 0, output: 0 } },
      "llm.models.sonnet": "claude-sonnet-5-6",
    },
  });
  await approved(repo, "Notes");
  await repo.start("resume").done;
  for (const job of ["spec.md", "plan.md", "tasks.md"]) {
    assert.match(asked[job][0].text, /Note\*\*: A saved text\. Avoid: memo/);
  }

  // T001 read 500,000 tokens in two calls, and T002 has used a fifth of that.
  const { total, by_role, forecast, advice, buckets } = repo.fmg("spend");
  assert.deepEqual([total.cost_usd, by_role[0].name, by_role[0].cost_usd, by_role[0].calls], [6, "backend", 6, 3]);
  assert.equal(buckets.reduce((sum, { cost_usd }) => sum + cost_usd, 0), 6);
  assert.deepEqual(forecast, {
    next_30_days_usd: 25.714286,
    features: [{ feature: "001-notes", spent_usd: 6, budget_usd: 12, tasks_left: 2, expected_usd: 15 }],
  });
  assert.deepEqual(advice.map(({ kind, command }) => [kind, command]), [
    ["budget", "fmg config set budget.max_usd 18"],
    ["model", "fmg config set roles.backend.model sonnet"],
    ["context", undefined],
  ]);
  assert.match(repo.run("spend").stdout, /001-notes has 2 tasks left, and should end near \$15.00 of \$12.00/);
  repo.fmg("config set llm.model opus");
  sandbox.env.FORGE_BUDGET_USD = "7";
  assert.deepEqual(repo.fmg("spend").advice.flatMap(({ command }) => command ?? []), [
    "export FORGE_BUDGET_USD=18",
    "fmg config set llm.model sonnet",
  ]);
});

scenario("spend has a bucket for each month, and advice on the cache, failures and guesses", (sandbox) => {
  const repo = checkedRepo(sandbox), now = new Date();
  repo.fmg("init");
  const earlier = new Date(Date.UTC(now.getUTCFullYear(), now.getUTCMonth() - 2, 28));
  const rows = Array.from({ length: 10 }, (_, index) => {
    const call = { at: index < 3 ? earlier : now, role: "tester", model: "own", status: index ? "ok" : "failed" };
    const body = { ...call, estimated: index > 7, input_tokens: 20_000, cache_read_tokens: 2000 };
    return `('001-a', 0.5, '${JSON.stringify(body)}')`;
  });
  repo.sql(`INSERT INTO model_calls (feature, cost, body) VALUES ${rows}`);
  const { buckets, advice, forecast } = repo.fmg("spend --bucket month");
  assert.deepEqual([buckets.map(({ cost_usd }) => cost_usd), forecast.next_30_days_usd], [[1.5, 0, 3.5], 15]);
  assert.deepEqual(advice.map(({ kind, message }) => `${kind} ${/\$[\d.]+|\d+%/.exec(message)}`), [
    "cache 10%",
    "failures $0.50",
    "estimates $1.00",
  ]);
  assert.equal(repo.fmg("spend --days 7").total.cost_usd, 3.5);
});

scenario("work that the queue returns for a check has one escaped defect, and a conflict is none", (sandbox) => {
  const repo = sandbox.repo();
  repo.fmg("checks set test -- test ! -e one -o ! -e two");
  const files = { ana: { one: "", same: "a" }, ben: { two: "" }, eva: { same: "e" } };
  for (const [name, own] of Object.entries(files)) new Worker(repo, name, [`file:${name}=add`]).accepted(own);
  assert.deepEqual(repo.json("land").data.returned.map(({ reason }) => reason).sort(), ["check", "conflict"]);
  const { total, defects } = repo.fmg("defects");
  assert.deepEqual(defects.map(({ who, found_by }) => [who, found_by]), [["ben", "queue"]]);
  assert.deepEqual([total.work, total.landed, total.caught, total.escaped, total.rework_rate], [3, 1, 0, 1, 0.333333]);
});

scenario(
  "an agent gets the glossary and every report, and a repair counts against the role it mends",
  async (sandbox) => {
    const { repo, agent } = await approvedInClient(
      sandbox,
      { T001: built("T001"), F001: built("T001", "AC-001") },
      GLOSSARY,
    );
    await agent.until("done");
    for (const name of ["spec.md", "plan.md", "tasks.md"]) {
      assert.match(agent.seen.find((step) => step.name === name).instructions, /Note\*\*: A saved text\. Avoid: memo/);
    }
    repo.fmg("land 001");
    const report = (report, input) => agent.call("spec_report", { report, ...input });
    const { authors, defects } = await report("defects", { feature: "001" });
    assert.deepEqual(authors.map((it) => [it.who, it.kind, it.work, it.escaped]), [
      ["backend", "role", 1, 1],
      ["tester", "role", 1, 0],
    ]);
    assert.deepEqual(defects.map(({ found_by, detail }) => [found_by, detail]), [[
      "verification",
      "F001 had to repair it.",
    ]]);
    assert.deepEqual([(await report("checklist")).verdict, (await report("analyze")).verdict], ["revise", "pass"]);
    assert.deepEqual((await report("glossary", { query: "memo" })).terms.map(({ term }) => term), ["Note"]);
    assert.deepEqual((await report("release")).changes.map(({ kind, text }) => `${kind} ${text}`), ["added Notes"]);
    assert.deepEqual((await report("snapshot")).features[0].criteria, [{ id: "AC-001", text: "There are notes." }]);
    assert.equal((await report("spend")).total.calls, 0);
    await agent.refuses("INVALID_INPUT", "spec_report", { report: "release", query: "x" });
    await agent.refuses("INVALID_INPUT", "spec_report", { report: "snapshot", write: true });
    assert.equal(repo.git("status", "--porcelain"), "");
  },
);

scenario("release notes in Spanish have no English in them", (sandbox) => {
  const repo = configure(checkedRepo(sandbox), { language: "es" });
  repo.commit();
  repo.git("tag", "1.4.0");
  for (const message of ["Se añade el buscador", "Corregido el total", "Mejora el índice"]) repo.commit({}, message);
  const ana = new Worker(repo, "ana", ["api:/v1/notas=remove"]);
  ana.commit({ "a.txt": "" });
  const id = ana.fmg(`changeset publish --agent ana --intent ${ana.intent} --summary`, "Retira las notas").id;
  repo.fmg(`changeset validate ${id}`);
  repo.fmg(`changeset accept ${id}`);
  repo.fmg("land");
  assert.equal(repo.fmg("release --write").tag, "2.0.0");
  assert.deepEqual(repo.read("CHANGELOG.md").replace(/ - [\d-]+/, "").trim().split("\n\n"), [
    ...["# Registro de cambios", "## 2.0.0", "### Cambios incompatibles", "- Retira las notas (elimina /v1/notas)"],
    ...["### Añadido", "- Se añade el buscador", "### Cambiado", "- Mejora el índice"],
    ...["### Corregido", "- Corregido el total"],
  ]);
});

Deno.test("a change's kind is read from its type or its first word", () => {
  const kinds = {
    breaking: ["feat(api)!: drop v1", "Tidy\n\nBREAKING CHANGE: no v1"],
    added: ["FEAT: search", "Adds search", "Agregado el buscador", "Implementa pagos"],
    fixed: ["fix(ui): totals", "Fixed totals", "Soluciona el total", "Se corrige el total"],
    internal: ["chore: bump"],
    undefined: ["Address book", "Fixture cleanup", "Reparto de tareas"],
  };
  for (const [kind, messages] of Object.entries(kinds)) {
    for (const message of messages) assert.equal(`${classify(message).kind}`, kind, message);
  }
});
