import assert from "node:assert/strict";
import { dirname } from "node:path";
import * as fc from "fast-check";
import { parseSpec } from "../../core/pipeline/artifacts/spec.ts";
import { listTasks } from "../../core/pipeline/artifacts/tasks.ts";
import { convertTasks } from "../../core/specs/exchange/convert_tasks.ts";
import { outlineSpec } from "../../core/specs/exchange/outline.ts";
import { readOpenSpec } from "../../core/specs/exchange/read_openspec.ts";
import { readSpecKit } from "../../core/specs/exchange/read_speckit.ts";
import { writeOpenSpec } from "../../core/specs/exchange/write_openspec.ts";
import { writeSpecKit } from "../../core/specs/exchange/write_speckit.ts";
import { scenario } from "../harness.ts";
import { artifact, stubbed } from "../pipeline/team.ts";
import { specs } from "./generated_specs.ts";

/** A spec as it is after an export and an import, with no file between them. */
function roundTrip(markdown, write, read) {
  const outline = { name: "001-x", created: "2026-01-01", tasks: [], ...outlineSpec(markdown, parseSpec(markdown)) };
  const written = write(outline), folder = dirname(Object.keys(written)[0]);
  const files = new Map(Object.entries(written).map(([path, text]) => [path.slice(folder.length + 1), text]));
  const find = (path) => files.has(path) ? path : undefined;
  return read({ name: "x", files: [...files.keys()], find, read: (path) => files.get(path) }).spec;
}

function essence(markdown) {
  const { title, criteria, checks } = parseSpec(markdown);
  return { title, checks, criteria: Object.fromEntries(criteria.map((criterion) => [criterion.id, criterion])) };
}

Deno.test("an export and an import keep the title, the criteria and the checks, in either order of formats", async () => {
  const formats = { speckit: [writeSpecKit, readSpecKit], openspec: [writeOpenSpec, readOpenSpec] };
  await fc.assert(
    fc.property(
      specs,
      fc.array(fc.constantFrom("speckit", "openspec"), { minLength: 1, maxLength: 3 }),
      (spec, route) => {
        const back = route.reduce((text, format) => roundTrip(text, ...formats[format]), spec);
        assert.deepEqual(essence(back), essence(spec));
      },
    ),
    { seed: 7, numRuns: Number(process.env.FMG_RUNS ?? 300) },
  );
});

Deno.test("a comment's marks are text in a span and in a block of code", () => {
  const spec =
    "# Page\n\n- AC-001: It keeps `<p><!-- a</p>`. <!-- gone -->\n- AC-002: It prints\n  ~~~\n  <!-- b -->\n  ~~~\n";
  const texts = ["It keeps `<p><!-- a</p>`.", "It prints ~~~ <!-- b --> ~~~"];
  for (const back of [spec, roundTrip(spec, writeSpecKit, readSpecKit), roundTrip(spec, writeOpenSpec, readOpenSpec)]) {
    assert.deepEqual(parseSpec(back).criteria.map(({ text }) => text), texts);
    assert.match(back, /\n +~~~\n +<!-- b -->\n +~~~\n/);
  }
});

Deno.test("a checklist's phases become tasks, whatever else they hold", () => {
  const spec = parseSpec("# Loans\n\n- AC-001: Lend.\n- AC-002: Return.\n- AC-003: Fine.\n");
  const convert = (text) =>
    listTasks(convertTasks(text, spec, new Map([[1, ["AC-001"]]])))
      .map(({ title, depends_on, criteria }) => `${title} | ${depends_on} | ${criteria}`);
  assert.deepEqual(
    convert(
      "## Phase 1: Lend\n\n**Dependencies**: none\n\n### T001: Table\n\n- [ ] T001 [us1] Lend\n- Role: admin\n\n" +
        "## Returns\n\n- [ ] t002 Take back, for ac-002\n- [P] none\n\n## Final Phase: Polish\n\n- [ ] TXXX Tidy\n\n" +
        "## Review\n\n- [x] Every story has a phase\n\n## Notes\n\n- [P] marks steps that can run at once\n",
    ),
    ["Lend |  | AC-001", "Returns | T001 | AC-002", "Polish | T002 | AC-003"],
  );
  assert.deepEqual(convert("# Tasks\n\n- [ ] 1.1 Lend\n\n## 2. More\n\n- [ ] 2.1 Fine\n"), [
    "Loans |  | AC-001,AC-002,AC-003",
  ]);
  assert.throws(() => convert("## 1. Lend\n\n- [x] 1.1 Lend\n- [ ] 1.2 Fine\n"), /some are done already/);
});

scenario("an OpenSpec change with no design is built from its own tasks, in a project with no check", (sandbox) => {
  const repo = stubbed(sandbox, {
    "openspec/changes/add-fines/proposal.md": "## Why\n\nBooks come back late.\n",
    "openspec/changes/add-fines/tasks.md": "## 1. Count\n\n- [ ] 1.1 Count days\n\n## 2. Charge\n\n- [ ] 2.1 Charge\n",
    "openspec/changes/add-fines/specs/fines/spec.md":
      "## ADDED Requirements\n\n### Requirement: Fines\n\nIt SHALL fine.\n\n#### Scenario: Late\n\n- **WHEN** it is late\n- **THEN** 1 is owed\n",
  });
  const feature = repo.fmg("import ."), tasks = repo.read(artifact(feature, "tasks.md"));
  assert.deepEqual(listTasks(tasks).map(({ title, criteria }) => [title, criteria]), [["Count", []], ["Charge", [
    "AC-001",
  ]]]);
  repo.fmg("approve spec");
  assert.equal(repo.fmg("resume").stage, "plan");
  repo.fmg("approve plan");
  assert.equal(repo.fmg("resume").stage, "done");
  assert.equal(repo.read(artifact(feature, "tasks.md")), tasks);
});
