import assert from "node:assert/strict";
import * as fc from "fast-check";
import { parseDesign, parseIr } from "../../../core/pipeline/artifacts/documents.ts";
import { InvalidArtifact } from "../../../core/pipeline/artifacts/markdown.ts";
import { parseSpec, withAssumptions } from "../../../core/pipeline/artifacts/spec.ts";
import { formatTasks, parseTasks, reviseTasks } from "../../../core/pipeline/artifacts/tasks.ts";
import { unwrap } from "../../../core/pipeline/author/submit_artifact.ts";
import { nameFor } from "../../../core/pipeline/create_feature.ts";
import { JOB_PROMPTS } from "../../../core/pipeline/prompts.ts";
import { readCoverage } from "../../../core/pipeline/verify/coverage.ts";
import { spellingsOf } from "../../../core/pipeline/verify/added_tests.ts";

const SPEC =
  "# Notes\n\n## Acceptance criteria\n\n- AC-001: It adds a note.\n- AC-002: It lists them.\n\n## Checks\n\n- test: `npm test`\n";
const TASKS = `## T001: Add

- Role: backend
- Depends on: none
- Scopes: file:src/{a,b}.js=add, symbol:Store=extend
- Criteria: AC-001

Add it.

## T002: List

- Role: tester
- Depends on: T001
- Scopes: api:GET /notes=add
- Criteria: AC-002
`;
const spec = parseSpec(SPEC), tasks = parseTasks(TASKS, spec);

Deno.test("a spec reads alike however people write it", () => {
  assert.deepEqual(spec.criteria, [{ id: "AC-001", text: "It adds a note." }, {
    id: "AC-002",
    text: "It lists them.",
  }]);
  assert.deepEqual(spec.checks[0].command, ["npm", "test"]);
  for (
    const text of [
      SPEC.replaceAll("\n", "  \n\n"),
      SPEC.replaceAll("- ", "* ").replace("Acceptance criteria", "3. ACCEPTANCE CRITERIA:").replace(
        "Checks",
        "**checks**",
      ),
      SPEC.replace(/- (AC-\d+):/g, "1. **$1**:").replace("- test:", "- **Test:**"),
      SPEC.replace(/- AC(-\d+):/g, "- [ ] ac$1 -"),
      SPEC.replace(/- (AC-\d+): /g, "### $1\n\n"),
      SPEC.replaceAll("AC-", "AC\u2011"),
      SPEC.replace(/^.+$/gm, "\x1b[1;32m$&\x1b[0m"),
      SPEC.replace("adds a", "adds\n  a").replace("lists ", "lists\n"),
      SPEC.replace("Acceptance criteria", "Criterios de aceptación"),
      `${SPEC}<!--\n- AC-003: Not yet.\n- lint: \`x\`\n-->\n## Example\n\`\`\`\n- AC-004: Only shown.\n\`\`\`\n`,
      `${SPEC.replace("- AC-002: It lists them.\n", "")}\n- AC-002: It lists them.`,
    ]
  ) assert.deepEqual(parseSpec(text), spec, text);
  assert.deepEqual(parseSpec(SPEC.replace("npm test", "CI=1 npm test")).checks[0].command, [
    "sh",
    "-c",
    "CI=1 npm test",
  ]);
});

Deno.test("ranges, remarks and a reason for no check read as they are meant", () => {
  const wide = parseSpec(`${SPEC}\n- AC-003: It counts them.`), ids = ["AC-001", "AC-002", "AC-003"];
  const covering = (criteria) =>
    parseTasks(TASKS.replace("Criteria: AC-001", `Criteria: ${criteria}`), wide)[0].criteria;
  for (const typed of ["AC-001–AC-003", "AC-001 to AC-003", "ac-001..ac-002, AC-003 (the count)"]) {
    assert.deepEqual(covering(typed), ids, typed);
  }
  for (const typed of ["AC-003 to AC-001", "AC-001 (and AC-003)"]) assert.throws(() => covering(typed), /is not an id/);
  assert.deepEqual(parseTasks(TASKS.replace("on: T001", "on: T001 (for the store)"), spec), tasks);
  assert.deepEqual(parseSpec(SPEC.replace("test: `npm test`", "None: the registered `test` will do.")).checks, []);
});

Deno.test("what a spec would silently lose is refused, with its line", () => {
  for (
    const [text, message, line] of [
      [SPEC.replace("AC-002: ", ""), /starts with its id/, 6],
      [SPEC.replace("AC-002", "AC-001"), /defined twice/, 6],
      [SPEC.replace(" It lists them.", ""), /has no text/, 6],
      [SPEC.replaceAll("`", ""), /a check is written as/, 10],
      [SPEC.replace("- test: `npm test`", "test: npm test"), /a check is written as/, 10],
      [SPEC.replace("- test: `npm test`", "```\nnpm test\n```"), /a check is written as/, 10],
    ]
  ) assert.throws(() => parseSpec(text), { message, line }, text);
});

Deno.test("tasks read alike however people write them, and survive being written again", () => {
  assert.deepEqual(tasks[0].scopes.map(({ key }) => key), ["src/{a,b}.js", "Store"]);
  for (
    const text of [
      formatTasks(tasks),
      TASKS.replaceAll("\n", " \n\n"),
      TASKS.replace(/- ([\w ]+):/g, "* **$1:**").replaceAll("## T00", "### Task t").replace("T001", "t1"),
      TASKS.replace("Role: backend", "AGENTE: Desarrollador-Backend").replace(
        "Depends on: none",
        "Depende de: ninguna",
      ),
      TASKS.replace(
        " file:src/{a,b}.js=add, symbol:Store=extend",
        "\n  - `file:src/{a,b}.js=add`\n  - `symbol:Store=extend`",
      ),
    ]
  ) assert.deepEqual(parseTasks(text, spec), tasks, text);
});

Deno.test("tasks that could not be run, or would leave a criterion out, are refused", () => {
  for (
    const [from, to, message] of [
      ["on: none", "on: T002", /cycle: T001 -> T002 -> T001/],
      ["on: T001", "on: T002", /cycle: T002 -> T002/],
      ["on: T001", "on: T009", /T009, which is no task/],
      ["on: T001", "on: T001/T003", /not an id/],
      ["AC-002", "none", /no task covers AC-002/],
      ["AC-002", "AC-002, AC-003", /AC-003, which the spec does not have/],
      ["tester", "architect", /not a role that builds/],
      ["api:GET /notes", "src/a.js", /has no kind/],
      ["- Scopes: api:GET /notes=add\n", "", /T002 lacks its line "- scopes/],
      ["T002:", "T1:", /T001 is defined twice/],
      ["T002: ", "", /belongs to no task/],
    ]
  ) assert.throws(() => parseTasks(TASKS.replace(from, to), spec), { message }, to);
});

Deno.test("a revision changes only the tasks that it names", () => {
  assert.equal(reviseTasks(TASKS, "No changes.", spec), TASKS);
  const revised = parseTasks(reviseTasks(TASKS, formatTasks([{ ...tasks[1], title: "Page" }]), spec), spec);
  assert.deepEqual(revised, [tasks[0], { ...tasks[1], title: "Page" }]);
  const smaller = { ...spec, criteria: spec.criteria.slice(0, 1) };
  assert.deepEqual(parseTasks(reviseTasks(TASKS, "No changes", smaller), smaller)[1].criteria, []);
  assert.throws(() => reviseTasks(TASKS, "I cannot do that.", spec), InvalidArtifact);
});

Deno.test("the forms that the prompts show are the forms that are read", () => {
  const form = (job, format) => unwrap(/```[^]*```/.exec(JOB_PROMPTS[job])[0], format).replaceAll('""', '"x"');
  const shown = parseSpec(form("spec", "markdown"));
  assert.deepEqual([shown.criteria[1].command, shown.checks.length], [["the", "command"], 1]);
  assert.equal(parseTasks(form("tasks", "markdown"), shown)[0].scopes.length, 3);
  assert.equal(parseIr(form("ir", "json")).questions.length, 1);
  assert.equal(parseIr(form("ir", "json").replace("]\n}", "], // mine\n}")).confidence, 0.8);
  assert.throws(() => parseIr(form("ir", "json").replace("0.8,", "0.8")), { message: /comma expected/, line: 3 });
  assert.equal(parseDesign(form("design", "json")).architecture.database, null);
});

Deno.test("chat and thinking around an artifact are dropped, and its own code blocks are kept", () => {
  const text = "# Plan\n\n```sh\n# run\n```\n\nEnd.";
  for (
    const reply of [
      text,
      `Sure!\n\n${text}`,
      `<think>\n# hm</think>${text}`,
      `Here:\n\`\`\`markdown\n${text}\n\`\`\`\nBye`,
    ]
  ) {
    assert.equal(unwrap(reply, "markdown"), text);
  }
  assert.equal(unwrap('Here it is: {"a": {}} Enjoy.', "json"), '{"a": {}}');
  assert.equal(unwrap('It starts from `{}`.\n\n{"a": {}}', "json"), '{"a": {}}');
  assert.equal(
    withAssumptions("# A\n## Assumptions\n- One.\n\n## B\n", ["One.", "Two."]),
    "# A\n## Assumptions\n- One.\n- Two.\n\n## B\n",
  );
});

Deno.test("damage to an artifact gives a reading or a reason, never a crash", async () => {
  const piece = fc.constantFrom(
    "\n",
    "## ",
    "- ",
    "```",
    "<!--",
    "-->",
    ":",
    ",",
    "T001",
    "AC-001",
    "{",
    "**",
    "  ",
    "\u2028",
    "=",
  );
  await fc.assert(
    fc.property(fc.array(fc.tuple(fc.nat(), fc.nat(6), piece), { maxLength: 5 }), (edits) => {
      const damage = (text) =>
        edits.reduce(
          (all, [at, cut, added]) => all.slice(0, at % all.length) + added + all.slice(at % all.length + cut),
          text,
        );
      for (const read of [() => parseSpec(damage(SPEC)), () => parseTasks(damage(TASKS), spec)]) {
        try {
          read();
        } catch (error) {
          assert.ok(error instanceof InvalidArtifact, error.stack);
        }
      }
    }),
    { seed: 1, numRuns: 2000 },
  );
});

Deno.test("a criterion's id is found in each language's test names, and not inside other words", () => {
  const pattern = spellingsOf("AC-001");
  for (
    const name of [
      'test("AC-001 adds")',
      "def test_ac_001_adds",
      "func TestAC001Adds",
      "void testAc1()",
      "fn ac001_adds",
    ]
  ) {
    assert.match(name, pattern);
  }
  for (const name of ["AC-0010", "AC-011", "AC-001-02", "hmac1", "MAC-1", "commit 9ac1f"]) {
    assert.doesNotMatch(name, pattern);
  }
});

Deno.test("coverage is read from each tool's total", () => {
  for (
    const [output, percent] of [
      ["# file | line % |\n# a.js | 10.00 |\n# all files |  87.50 | 50.00 |", 87.5],
      ["\x1b[32mAll files\x1b[0m |   66.66 |  100 |", 66.66],
      ["app.py 10 5 50%\nTOTAL      40      6     12      2    83%", 83],
      ["total:\t(statements)\t71.4%", 71.4],
      ["ok  \ta\t0.1s\tcoverage: 80.0% of statements\nok  \tb\t0.1s\tcoverage: 60.0% of statements", 70],
      ["92.31% coverage, 12/13 lines covered", 92.31],
      ["tests/test_a.py ... [100%]\n3 passed", null],
    ]
  ) assert.equal(readCoverage(output), percent, output);
});

Deno.test("a feature's name is safe and new", () => {
  const now = "2030-05-06T00:00:00Z", taken = ["007-a", "2030-05-06-notes", "2029-01-01-008-b", "notes"];
  assert.equal(nameFor("../Notes", "sequential", now, taken), "009-notes");
  assert.equal(nameFor("Notes", "date", now, taken), "2030-05-06-notes-2");
  assert.equal(nameFor("笔记", "both", now, []), "2030-05-06-001-feature");
});

Deno.test("front matter gives a spec no title, and a rule is no part of a criterion", () => {
  const spec = parseSpec("---\nid: notes\n# a comment\n---\n\n# Notes\n\n### AC-001: It saves.\n\n---\n\nThe end.\n");
  assert.deepEqual([spec.title, spec.criteria], ["Notes", [{ id: "AC-001", text: "It saves." }]]);
});
