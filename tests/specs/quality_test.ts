import assert from "node:assert/strict";
import * as fc from "fast-check";
import { scenario } from "../harness.ts";
import { artifact, task } from "../pipeline/team.ts";
import { checkedRepo } from "../work.ts";

scenario("the analysis compares each task's scopes with the files and the symbols", (sandbox) => {
  const entries = {
    T001: { scopes: "symbol:Cart.total=modify, symbol:Cart.totl=modify, symbol:Gone=remove", criteria: "AC-001" },
    T002: { scopes: "symbol:Coupon=add, file:tests/**=add, file:src/cart.ts=add, file:lib/cart.ts=modify" },
    T003: { scopes: "symbol:Coupon=extend, symbol:inNewFile=modify, file:tests/a.ts=modify", after: "T002" },
    T004: { scopes: "symbol:Coupon=modify, symbol:Basket=rename" },
    T005: { scopes: "symbol:Cart=rename, file:old.ts=rename" },
    T006: { scopes: "symbol:Trolley=replace, file:new.ts=modify", after: "T005" },
  };
  const repo = checkedRepo(sandbox, {
    "src/cart.ts": "export class Cart {\n  total() { return 0; }\n}\n",
    "a/spec.md": "# Coupons\n\n- AC-001: A coupon takes 5 off.\n",
    "a/tasks.md": Object.entries(entries).map(([id, fields]) => task(id, fields)).join(""),
  });
  assert.deepEqual(repo.json("spec analyze a").data.findings.map(({ severity, message }) => `${severity} ${message}`), [
    "blocker T004 changes symbol:Coupon, which T002 adds, and does not depend on it.",
    "blocker T005 is to rename old.ts, which does not exist and which no task adds.",
    "warning T001 is to modify symbol:Cart.totl, which the code does not define. Is it Cart::total?",
    "warning T001 is to remove symbol:Gone, which the code does not define.",
    "warning T002 adds src/cart.ts, which exists already.",
    "warning T002 is to modify lib/cart.ts, which does not exist and which no task adds. Is it src/cart.ts?",
    "warning T004 is to rename symbol:Basket, which the code does not define.",
  ]);
});

/** A feature with faults of its own, and one in each format that can be imported. */
const FILES = {
  "own/spec.md":
    "# Notes\n\n## Goal\n\nKeep notes with a TBD placeholder, as AC-009 says.\n\n## Acceptance Criteria\n\n- AC-001: It is fast.\n" +
    "- AC-002: Given a memo, when it is saved,\n  then it works correctly.\n- AC-003: It is fast.\n- AC-004: TBD\n\n" +
    "## Out of Scope\n\n- Sharing\n\n## Open Questions\n\n- How long?\n\n## Clarifications\n\n- It was TBD\n",
  "own/plan.md": "# Plan\n\nServes AC-001 and AC-007.\n\n## Files\n\n- `notes.js`: new\n",
  "own/tasks.md": task("T001", { criteria: "AC-001, AC-008" }) + task("T002", { after: "T001", criteria: "AC-002" }),
  ".sdd/glossary.md": "# Glossary\n\n- **Note**: A text. Avoid: memo\n",
  "specs/001-kit/spec.md": "# Feature Specification: Loans\n\n### User Story 1 - Lend (Priority: P1)\n\n" +
    "**Acceptance Scenarios**:\n\n1. **Given** a book, **When** lent, **Then** it is due\n2. AC-007: It is listed\n\n" +
    "### Récit 2 - Rendre (Priorité: P2)\n\n1. **Soit** un livre, **Quand** il revient, **Alors** il est libre\n",
  "specs/001-kit/plan.md": "# Plan\n\nOne table.\n",
  "specs/001-kit/tasks.md":
    "## Phase 1: Back\n\n- [ ] T001 [US2] Return, for AC-007\n\n## Phase 2: User Story 1\n\n- [ ] T002 Lend\n",
  "open/proposal.md": "# Change: Fines\n\n## Why\n\nBooks are late.\n",
  "open/tasks.md": "## 1. Count\n\n- [ ] 1.1 Count, for AC-001\n\n## 2. Charge\n\n- [ ] 2.1 Charge\n",
  "open/specs/fines/spec.md":
    "## ADDED Requirements\n\n### Requirement: Fines\n\nIt SHALL fine.\n\n#### Scenario: Late\n\n" +
    "- **WHEN** it is late\n- **THEN** 1 is owed\n\n## REMOVED Requirements\n\n### Requirement: Grace\n",
  "forge/spec.md":
    "# Especificación: Notas\n\n### HU-001: Crear\n\n- [ ] **CA-001-01**: Se guarda.\n- **CA-001-02**: Se lee.\n",
  "forge/plan.md": "# Plan\n\nUna tabla.\n",
  "forge/tareas.md":
    "## T001 — Guardar\n\n**Agente:** tester\n\n- CA-001-01\n\n## T002 — Leer\n\n**Depende de:** T001\n\n- CA-001-02\n",
};

const WAYS = {
  lowerHeadings: (text) => text.replace(/^#.*/gm, (heading) => heading.toLowerCase()),
  upperHeadings: (text) => text.replace(/^#.*/gm, (heading) => heading.toUpperCase()),
  lowerIds: (text) => text.replace(/\b(AC-|CA-|HU-|US|T)\d/g, (id) => id.toLowerCase()),
  blankLines: (text) => `\n\n${text.replace(/\n(?=\n|- |\d\. )/g, "\n \n\n")}\n\n`,
  crlf: (text) => text.replaceAll("\n", "\r\n"),
  bom: (text) => `\ufeff${text}`,
};

scenario("line ends, a BOM, letter case and blank lines change no checklist, analysis or import", async (sandbox) => {
  function results(ways, index) {
    const saved = Object.entries(FILES).map(([path, text]) => [path, ways.reduce((it, way) => WAYS[way](it), text)]);
    const repo = sandbox.repo(Object.fromEntries(saved), `repo${index}`);
    // Blank lines move a finding, so its line is compared by what stands there.
    const findings = (command) =>
      repo.json(`spec ${command} own`).data.findings.map(({ file, line, severity, message }) =>
        `${file} ${severity} ${message} ${
          line > 1 || /^T0/.test(message) ? repo.read(file).split("\n")[line - 1].trim() : ""
        }`
          .toLowerCase()
      );
    const imports = ["specs/001-kit", "open", "forge"].map((path) => {
      const feature = repo.fmg(`import ${path}`), { format, criteria, warnings } = feature;
      const tasks = repo.read(artifact(feature, "tasks.md")).match(/^(## |- (Role|Depends on|Criteria): ).*/gm);
      return [
        format,
        criteria.map(({ id, text }) => `${id} ${text.toLowerCase()}`),
        warnings,
        tasks.join().toLowerCase(),
      ];
    });
    return { checklist: findings("checklist"), analysis: findings("analyze"), imports };
  }
  const clean = results([], 0), all = Object.keys(WAYS);
  assert.deepEqual([clean.checklist.length, clean.analysis.length], [10, 8]);
  assert.deepEqual(clean.imports.map(([format, criteria]) => `${format} ${criteria.length}`), [
    "speckit 3",
    "openspec 2",
    "forge 2",
  ]);
  const mixes = await fc.sample(fc.subarray(all, { minLength: 1 }), { seed: 7, numRuns: 3 });
  for (const [index, ways] of [all, all.filter((way) => way !== "upperHeadings"), ...mixes].entries()) {
    assert.deepEqual(results(ways, index + 1), clean, `${ways}`);
  }
});
