import assert from "node:assert/strict";
import { dirname } from "node:path";
import { scenario } from "../harness.ts";
import { artifact, stubbed, task } from "../pipeline/team.ts";
import { checkedRepo, Worker } from "../work.ts";

const STORY = "### User Story 1 - Lend (Priority: P1)\n\nA reader takes a book home.\n\n**Acceptance Scenarios**:\n\n";
const SOURCES = {
  "specs/001-loans/spec.md":
    `# Feature Specification: Loans\n\n${STORY}1. **Given** a free book, **When** it is lent,\n   **Then** it is due in 14 days\n`,
  "specs/001-loans/plan.md": "# Plan\n\nOne table.\n",
  "specs/001-loans/tasks.md":
    "# Tasks\n\n## Phase 1: Setup\n\n- [ ] T001 Start\n\n## Phase 2: User Story 1\n\n- [ ] T002 [US1] Lend\n",
  "openspec/changes/add-fines/proposal.md": "## Why\n\nBooks come back late.\n",
  "openspec/changes/add-fines/specs/fines/spec.md":
    "## ADDED Requirements\n\n### Requirement: Fines\n\nIt SHALL fine.\n\n#### Scenario: Late\n\n- **WHEN** it is a day late\n- **THEN** 1 is owed\n",
  ".sdd/especificaciones/001-notas/spec.md":
    "---\nestado: aprobada\n---\n\n# Especificación: Notas\n\n### HU-001: Crear\n\n- [ ] **CA-001-01**: Dado un título, cuando se envía, entonces se guarda.\n",
  ".sdd/especificaciones/001-notas/plan.md": "# Plan\n\nUna tabla.\n",
  ".sdd/especificaciones/001-notas/tareas.md":
    "# Tareas\n\n## T001 — Guardar\n\n**Agente:** tester\n**Archivos:** `a.js` (CREAR)\n**Depende de:** —\n\n- CA cubierto: CA-001-01\n",
};
const EXPECTED = {
  "specs/001-loans": [{ id: "AC-001", text: "Given a free book, when it is lent, then it is due in 14 days" }],
  "openspec/changes/add-fines": [{ id: "AC-001", text: "Late: when it is a day late, then 1 is owed" }],
  ".sdd/especificaciones/001-notas": [{
    id: "CA-001-01",
    text: "Dado un título, cuando se envía, entonces se guarda.",
  }],
};

scenario("each format imports unapproved, as Windows saves it, and keeps its criteria through an export", (sandbox) => {
  const saved = Object.entries(SOURCES).map(([path, text]) => [path, `\ufeff${text.replaceAll("\n", "\r\n")}`]);
  const repo = checkedRepo(sandbox, Object.fromEntries(saved));
  for (const [path, criteria] of Object.entries(EXPECTED)) {
    const feature = repo.fmg(`import ${path}`);
    assert.deepEqual([feature.state, feature.approval, feature.criteria], ["waiting", null, criteria]);
    for (const format of ["speckit", "openspec"]) {
      const { files } = repo.fmg(`export ${feature.id} --format ${format} --out ../out`);
      assert.deepEqual(repo.fmg("import", dirname(files[0])).criteria, criteria);
    }
  }
  assert.match(repo.read(".sdd/specs/004-add-fines/source/proposal.md"), /come back late/);
  const forge = repo.fmg("import .sdd/especificaciones/001-notas");
  assert.match(repo.read(artifact(forge, "tasks.md")), /Role: tester[^]*file:a.js=add\n- Criteria: CA-001-01/);
  repo.refuses("ALREADY_EXISTS", "export 001 --format speckit");
  repo.refuses("INVALID_INPUT", "import .");
});

scenario("an imported feature is built from its own tasks, lands with its source, and is released", (sandbox) => {
  const repo = stubbed(sandbox, SOURCES);
  repo.fmg("checks set test -- sh fmg-stub/001-loans/check.sh");
  repo.git("tag", "v1.2.3");
  repo.fmg("import specs/001-loans");
  repo.fmg("approve spec");
  const setup = repo.read(".sdd/specs/001-loans/tasks.md");
  assert.match(setup, /T002: User Story 1[^]*Depends on: T001[^]*Criteria: AC-001/);
  assert.match(repo.refuses("CHECK_FAILED", "resume"), /main fails "test" by itself/);
  assert.equal(repo.fmg("resume").stage, "done");
  repo.fmg("land 001");
  assert.equal(repo.git("status", "--porcelain"), "");
  const { version, changes } = repo.fmg("release --write");
  assert.deepEqual([version, changes.map(({ text }) => text), repo.git("tag")], ["1.3.0", ["Loans"], "v1.2.3"]);
  assert.match(repo.read("CHANGELOG.md"), /## 1.3.0 .*\n\n### Added\n\n- Loans\n$/);
  repo.refuses("ALREADY_EXISTS", "release --write");
  assert.deepEqual(repo.fmg("snapshot").features[0].criteria, EXPECTED["specs/001-loans"]);
  const { total, buckets } = repo.fmg("spend --days 2");
  assert.deepEqual([total.calls, buckets.length], [repo.sql("SELECT seq FROM model_calls").length, 3]);
});

scenario("the checklist and the analysis give each fault its line", (sandbox) => {
  const repo = checkedRepo(sandbox).write({
    ".sdd/constitution.md": "# Constitution\n\nVersion: 1.0.0\n\n### P1: Tests\n\nAll code has tests.\n",
    "a/spec.md": "# Notas\n\nGuarda notas.\n\n- AC-001: Funciona correctamente.\n- AC-002: It is fast.\n",
    "a/plan.md": "# Plan\n\nOne memo table.\n",
    "a/tasks.md": task("T001", { criteria: "AC-001", scopes: "file:gone.js=remove" }),
  });
  repo.fmg("glossary add Note Text --avoid memo");
  const graded = repo.json("spec checklist a"), analyzed = repo.json("spec analyze a");
  assert.deepEqual([graded.exit, graded.data.verdict, analyzed.exit], [1, "revise", 1]);
  assert.deepEqual(graded.data.findings.map(({ area, line }) => `${area} ${line}`), ["clarity 5", "testability 6"]);
  assert.deepEqual(
    analyzed.data.findings.map(({ axis, file, line }) => `${axis} ${file}:${line}`),
    ["constitution a/plan.md:1", "coverage a/spec.md:6", "code a/tasks.md:1", "glossary a/plan.md:3"],
  );
});

scenario("the glossary keeps the form that a person gave it", (sandbox) => {
  const head = "\ufeff# Glosario\r\n\r\n| Término | Definición |\r\n|-|-|\r\n";
  const repo = sandbox.repo({ ".sdd/glossary.md": `${head}| Envío | Un paquete |\r\n` });
  repo.fmg("glossary add Pedido Compra");
  repo.refuses("ALREADY_EXISTS", "glossary add ENVIO Otro");
  assert.deepEqual(repo.fmg("glossary search envi").terms.map(({ term }) => term), ["Envío"]);
  repo.fmg("glossary remove envio");
  assert.equal(repo.read(".sdd/glossary.md"), `${head}| Pedido | Compra |\r\n`);
});

scenario("a failed check is a caught defect, and a later fix an escaped one", (sandbox) => {
  const repo = checkedRepo(sandbox), ana = new Worker(repo, "ana", ["file:a.js=add"], { summary: "Add totals" });
  ana.json(`changeset validate ${ana.publish({ "a.js": "1", "broken": "" })}`);
  ana.accepted({ "broken": null });
  repo.fmg("land");
  new Worker(repo, "ben", ["file:a.js=modify"], { summary: "Fix totals" }).accepted({ "a.js": "2" });
  repo.fmg("land");
  const { authors } = repo.fmg("defects");
  assert.deepEqual(authors.map((it) => [it.who, it.caught, it.escaped]), [["ana", 1, 1], ["ben", 0, 0]]);
  assert.deepEqual(repo.fmg("release").changes.map(({ kind, source }) => `${kind} ${source}`), [
    "added changeset",
    "fixed changeset",
  ]);
});

scenario("a starter idea runs, and no scaffold replaces a file", (sandbox) => {
  const repo = stubbed(sandbox);
  repo.fmg("new idea api-rest");
  repo.refuses("ALREADY_EXISTS", "new idea saas");
  assert.equal(repo.fmg("run --from idea.md").state, "waiting");
  assert.deepEqual(repo.fmg("new mcp rooms --feature 001").tools, ["ac_001", "ac_002", "ac_003"]);
  repo.refuses("ALREADY_EXISTS", "new mcp rooms");
});
