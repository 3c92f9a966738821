import assert from "node:assert/strict";
import * as fc from "fast-check";
import { parseYaml } from "../../core/config/parse_yaml.ts";
import { scenario } from "../harness.ts";
import { crashOf, parsersIn, spoil } from "./parsers.ts";

const edits = fc.array(fc.tuple(fc.nat(9999), fc.constantFrom(0, 1, 8), fc.nat(9999), fc.nat(3)), { maxLength: 4 });

scenario("every parser takes its sample, and reads or refuses a spoilt one", async (sandbox) => {
  for (const [name, [sample, parse]] of Object.entries(await parsersIn(sandbox.repo()))) {
    await parse(sample);
    for (const each of await fc.sample(fc.noBias(edits), { seed: 1, numRuns: 100 })) {
      const text = spoil(sample, each);
      assert.equal(await crashOf(parse, text), undefined, `${name}: ${JSON.stringify(text)}`);
    }
  }
});

// Each of these once overflowed the stack, or took minutes.
scenario("long runs and deep nesting are read or refused", async (sandbox) => {
  const parsers = await parsersIn(sandbox.repo()), long = (piece) => piece.repeat(400_000 / piece.length);
  const cases = [
    ["patch", `*** Begin Patch\n*** Add File: a${long(" ")}b`],
    ["spec", `# A\n- AC-001: Verify: \`${long("a")}`],
    ["plan", `# A\n## Checks\n- a: \`${long("a")}`],
    ["spec's quality", long("[")],
    ["file scope", `file:${"{a,b}".repeat(6)}${"*a".repeat(490)}*=add`],
    ["ir.json", long("[")],
    ["config", long("[")],
    ["config", long("a: ")],
    ["role", `---\n${long("- ")}\n---\n`],
    ["ADR", "---\nscopes: **/a\n---\n"],
    ["Spec Kit's tasks", `## Phase 1\n- [ ] T001${long("\n")}a`],
    ["spec", `# A\n${long("`")}x\`a\``],
    ["tasks", `## T001: A\n\n- Criteria: AC-${long(" ")}x`],
    ["ADR", `---\na:  ${long("{")}\n---\n`],
  ];
  for (const [name, text] of cases) assert.equal(await crashOf(parsers[name][1], text), undefined, name);
  assert.equal(await parsers["shell command"][1](`ls ${"{a,b}".repeat(3200)}`), "unreadable");
});

Deno.test("YAML that repeats a key or nests too deeply has an error that says so", () => {
  const errorsOf = (text) => parseYaml(text, {}).errors.map(({ message }) => message);
  assert.deepEqual(errorsOf("a: {b: 1, c: 2, b: 3}"), ["Map keys must be unique"]);
  assert.deepEqual(errorsOf(`a: ${"[".repeat(200)}${"]".repeat(200)}`), ["It nests over 100 levels deep"]);
  assert.deepEqual(errorsOf(Array.from({ length: 200 }, (_, index) => `k${index}: [a]`).join("\n")), []);
});
