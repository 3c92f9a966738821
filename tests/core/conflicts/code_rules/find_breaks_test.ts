import assert from "node:assert/strict";
import * as fc from "fast-check";
import { findBreaks } from "../../../../core/conflicts/find_breaks.ts";
import { FactsSource } from "../../../../core/symbols/facts_source.ts";
import { languageOf } from "../../../../core/symbols/languages/index.ts";
import { type Files, memoryMerge, MemoryTree, sideOf } from "../../../fixtures/merge_cases/memory_merge.ts";
import { readCases } from "../../../fixtures/merge_cases/read_cases.ts";

const facts = new FactsSource();
const CASES = readCases();
const BASE = {
  "money.ts":
    "export function price(cents: number) {\n  const a = 1;\n  const b = 2;\n  const c = 3;\n  return cents;\n}\n",
};
const RENAMED = { "money.ts": BASE["money.ts"].replace("price", "amount") };
const USE = { "use.ts": 'import { price } from "./money";\nprice(1);\n' };

const scan = (left: Files, right: Files, base: Files = BASE) =>
  findBreaks(memoryMerge(base, { ...base, ...left }, { ...base, ...right }), facts);
const verdicts = async (...sides: Parameters<typeof scan>) =>
  (await scan(...sides)).findings.map(({ severity, evidence }) => `${severity} ${evidence.rule} ${evidence.symbol}`);

Deno.test("a finding shows both sides, says who should change what, and gives the new name", async () => {
  assert.deepEqual(await scan(RENAMED, USE), {
    gaps: [],
    findings: [{
      kind: "missing_symbol",
      severity: "HIGH",
      score: 1,
      scope: { kind: "symbol", key: "price" },
      explanation: "left renames `price` to `amount`, and right adds a use of it at use.ts:1.",
      suggestion: "right should use `amount` (money.ts) instead.",
      evidence: {
        rule: "FM-S001",
        symbol: "price",
        left: { side: "left", file: "money.ts", line: 1, source: "export function amount(cents: number) {" },
        right: { side: "right", file: "use.ts", line: 1, source: 'import { price } from "./money";' },
        should_change: "right",
        new_name: "amount",
      },
    }],
  });
});

Deno.test("edits to one symbol, and a changed type that may be harmless, are MEDIUM", async () => {
  const edit = (from: string, to: string) => ({ "money.ts": BASE["money.ts"].replace(from, to) });
  assert.deepEqual(await verdicts(edit("a = 1", "a = 5"), edit("return cents", "return -cents")), [
    "MEDIUM FM-S012 price",
  ]);
  assert.deepEqual(await verdicts(edit("number", "number | bigint"), USE), ["MEDIUM FM-S013 price"]);
});

Deno.test("what is already wrong on one side alone is not blamed on the merge", async () => {
  const wrongCall = { "use.ts": 'import { price } from "./money";\nprice();\n' };
  const widened = { "money.ts": BASE["money.ts"].replace("number", "number, unit: string") };
  assert.deepEqual(await verdicts(widened, wrongCall), []);
  assert.deepEqual(await verdicts(RENAMED, { "other.ts": "export {};" }, { ...BASE, ...USE }), []);
});

Deno.test("of several equal lines, the new one is reported", async () => {
  const body = (...lines: string[]) => ({
    "use.py": `import lib\ndef run():\n${lines.map((line) => `    ${line}\n`).join("")}`,
  });
  const base = { "lib.py": "def old(): pass\n", ...body("a()", "b()", "c()", "lib.old()") };
  const left = { "lib.py": "def new(): pass\n", ...body("a()", "b()", "c()", "lib.new()") };
  const { findings } = await scan(left, body("a()", "lib.old()", "b()", "c()", "lib.old()"), base);
  assert.deepEqual([findings[0]!.severity, findings[0]!.evidence.right.line], ["HIGH", 4]);
});

Deno.test("what cannot be analysed is a gap and never a finding", async () => {
  const unreadable = {
    "syntax error": "export function amou",
    "binary": "export\0",
    "too large": "//".padEnd(2_200_000),
    "too complex": `export const a = ${"[".repeat(50_000)}${"]".repeat(50_000)};`,
  };
  for (const [reason, text] of Object.entries(unreadable)) {
    const { findings, gaps } = await scan({ "money.ts": text, "notes.txt": "" }, USE);
    assert.deepEqual(findings, []);
    assert.deepEqual(gaps.map((gap) => [gap.path, gap.reason]), [["money.ts", reason], [
      "notes.txt",
      "unsupported language",
    ]]);
  }
});

Deno.test("a use that may be of a removed member, on a value of unknown type, is a gap", async () => {
  const base = { "cart.js": "export class Cart { total() {} }" };
  const { findings, gaps } = await scan({ "cart.js": "export class Cart {}" }, {
    "use.js": "export const f = (x) => x.total();",
  }, base);
  assert.deepEqual([findings, gaps.map(({ path, reason }) => [path, reason])], [[], [["use.js", "unresolved"]]]);
});

Deno.test("a file with a textual conflict proves nothing", async () => {
  const merge = memoryMerge(BASE, RENAMED, { ...USE, "money.ts": BASE["money.ts"].replace("cents: ", "cents?: ") });
  assert.deepEqual([merge.conflicted, (await findBreaks(merge, facts)).findings], [["money.ts"], []]);
});

Deno.test("only the changed files and what they lead to are read", async () => {
  const others = Object.fromEntries(
    Array.from({ length: 200 }, (_, at) => [`lib/m${at}.ts`, `export const m${at} = 1;`]),
  );
  const base = { ...BASE, ...others };
  const merge = memoryMerge(base, { ...base, ...RENAMED }, { ...base, ...USE });
  assert.equal((await findBreaks(merge, new FactsSource())).findings.length, 1);
  const trees = [merge.base, merge.left.tree, merge.right.tree, merge.merged] as MemoryTree[];
  assert.deepEqual(new Set(trees.flatMap(({ reads }) => reads)), new Set(["money.ts", "use.ts"]));
  assert.ok(trees.every(({ wholeTreeScans }) => wholeTreeScans === 0));
});

Deno.test("sides that cannot interact are judged without their merge, and without being read again", async () => {
  const base = { ...BASE, "tax.ts": "export const tax = 1;" };
  const left = sideOf("left", base, { ...base, "tax.ts": "export const duty = 1;" });
  const right = sideOf("right", base, { ...base, ...USE });
  const merge = { base: new MemoryTree(base), left, right, conflicted: [], merged: undefined! };
  const reads = () => [left, right].map(({ tree }) => (tree as MemoryTree).reads.length);
  assert.deepEqual((await findBreaks(merge, facts)).findings, []);
  const first = reads();
  await findBreaks({ ...merge, left: { ...right }, right: { ...left } }, facts);
  assert.deepEqual(reads(), first);
});

Deno.test("files saved with a BOM and CRLF give the same findings", async () => {
  const windows = (files: Files) =>
    Object.fromEntries(Object.entries(files).map(([path, text]) => [path, `\uFEFF${text.replaceAll("\n", "\r\n")}`]));
  for (const { project, kind, base, left, right } of CASES.filter((_, at) => at % 4 === 0)) {
    const plain = await findBreaks(memoryMerge(base, left, right), facts);
    const saved = await findBreaks(memoryMerge(windows(base), windows(left), windows(right)), facts);
    assert.deepEqual(saved.findings, plain.findings, `${project}: ${kind}`);
  }
});

Deno.test("a file that stops in the middle of a statement never makes a clean merge HIGH", async () => {
  const clean = CASES.filter(({ label }) => label === "clean");
  await fc.assert(
    fc.asyncProperty(fc.nat(clean.length - 1), fc.boolean(), fc.nat(), fc.nat(), async (at, isLeft, file, cut) => {
      const { project, kind, base, left, right } = clean[at]!;
      const [typing, other] = isLeft ? [left, right] : [right, left];
      const paths = Object.keys(typing).filter((path) => languageOf(path) && /[({]/.test(typing[path]!));
      const path = paths[file % paths.length]!;
      const openings = [...typing[path]!.matchAll(/^(?!\s*(?:#|\/\/|\/?\*))[^"'`\n]*?[({]/gm)];
      fc.pre(openings.length > 0);
      const { index, 0: line } = openings[cut % openings.length]!;
      const halfTyped = { ...typing, [path]: typing[path]!.slice(0, index + line.length) };
      const { findings } = await findBreaks(memoryMerge(base, halfTyped, other), facts);
      assert.deepEqual(findings.filter(({ severity }) => severity === "HIGH"), [], `${project}: ${kind}: ${path}`);
    }),
    { seed: 11, numRuns: 300 },
  );
});

Deno.test("a module's __getattr__ excuses only the names that it can give", async () => {
  const module = (name, test) =>
    `def ${name}():\n    pass\n\n\ndef __getattr__(name):\n    if ${test}:\n        return ${name}\n    raise AttributeError(name)\n`;
  const verdictsWith = (test) =>
    verdicts({ "shop.py": module("amount", test) }, { "use.py": "import shop\n\nshop.price()\n" }, {
      "shop.py": module("price", 'name == "cost"'),
    });
  assert.deepEqual(await verdictsWith('name == "cost"'), ["HIGH FM-S001 price"]);
  for (const test of ['name == "cost" or name == "price"', "name in OLD_NAMES", 'name.startswith("p")']) {
    assert.deepEqual((await verdictsWith(test)).filter((verdict) => verdict.startsWith("HIGH")), [], test);
  }
});
