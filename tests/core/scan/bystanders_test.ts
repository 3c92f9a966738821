import assert from "node:assert/strict";
import fs from "node:fs";
import { join } from "node:path";
import { findBreaks } from "../../../core/conflicts/find_breaks.ts";
import { findBystanders } from "../../../core/scan/bystanders.ts";
import { scanRefs } from "../../../core/scan/scan.ts";
import { SideNotes } from "../../../core/scan/side_notes.ts";
import { FactsSource } from "../../../core/symbols/facts_source.ts";
import { pastBudget } from "../../../core/symbols/past_budget.ts";
import { memoryMerge } from "../../fixtures/merge_cases/memory_merge.ts";
import { readCases } from "../../fixtures/merge_cases/read_cases.ts";
import { testRepository } from "../git/test_repository.ts";

Deno.test("neither bystanders nor notes on sides change what is found in any labelled merge", async () => {
  const facts = new FactsSource(), differing = [];
  let unread = 0, apart = 0;
  for (const { project, kind, base, left, right } of readCases()) {
    const merge = memoryMerge(base, left, right);
    const notes = new SideNotes(facts, async (_, compute) => JSON.parse(JSON.stringify(await compute())));
    const gaps = await notes.gapsIfApart(merge);
    if (gaps && ++apart) {
      assert.deepEqual(await findBreaks(merge, facts), { findings: [], gaps }, `${project}: ${kind}`);
    }
    for (const side of ["left", "right"]) {
      const bystanders = await findBystanders(merge, side, facts);
      if (!bystanders.isCertain || bystanders.paths.size === 0) continue;
      unread += bystanders.paths.size;
      const sifted = { ...merge, [side]: { ...merge[side], bystanders } };
      const [all, some] = [await findBreaks(merge, facts), await findBreaks(sifted, facts)]
        .map(({ findings }) => findings.map(({ severity, explanation }) => `${severity} ${explanation}`).join("\n"));
      if (all !== some) differing.push({ project, kind, side, all, some });
    }
  }
  assert.deepEqual(differing, []);
  assert.ok(unread > 100 && apart > 50, `only ${unread} files went unread, and ${apart} merges unchecked`);
});

Deno.test("a file that calls a changed function by another name is not passed over", async () => {
  const base = {
    "cart.ts": "export default function make() {}\n",
    "shop.ts": 'export { default as open } from "./cart";\n',
  };
  const merge = memoryMerge(
    base,
    { ...base, "cart.ts": "export default function make(owner: string) {}\n" },
    { ...base, "page.ts": 'import { open } from "./shop";\nopen();\n' },
  );
  const facts = new FactsSource(), bystanders = await findBystanders(merge, "right", facts);
  const { findings } = await findBreaks({ ...merge, right: { ...merge.right, bystanders } }, facts);
  assert.deepEqual(findings.map(({ severity, kind }) => `${severity} ${kind}`), ["HIGH changed_signature"]);
});

Deno.test("a worktree that is far behind is compared with few of the target's files, and gets all its clashes", async () => {
  await using repo = testRepository();
  const filler = (n, version) => `export const filler${n} = ${version};\n/* ${"padding ".repeat(4000)} */\n`;
  const fillers = (version) =>
    Object.fromEntries(Array.from({ length: 40 }, (_, n) => [`f${n}.ts`, filler(n, version)]));
  repo.commit({
    ...fillers(1),
    "tax.ts": "export function tax() {}\n",
    "cart.ts": "export function total(prices: number[]): number {\n  return 0;\n}\n",
  });
  repo.git("checkout", "-q", "-b", "old");
  repo.commit({ "tax.ts": "export function levy() {}\n", "bill.ts": 'import { total } from "./cart";\ntotal([]);\n' });
  repo.git("checkout", "-q", "main");
  repo.commit({
    ...fillers(2),
    "cart.ts": "export {};\n",
    "f1.ts": "export function total(prices: number[]): number {\n  return 0;\n}\n",
    "page.ts": 'import { tax } from "./tax";\ntax();\n',
  });

  const { conflicts, coverage } = await scanRefs(repo.repository(), ["old"]);
  assert.deepEqual(conflicts.map(({ explanation }) => explanation).sort(), [
    "main moves `total` to f1.ts, and old adds a use of it at bill.ts:1.",
    "old renames `tax` to `levy`, and main adds a use of it at page.ts:1.",
  ]);
  assert.deepEqual(coverage.gaps, []);
  const parsed = fs.readdirSync(join(repo.path, ".git/fmg/cache/facts"), { recursive: true, withFileTypes: true });
  assert.equal(parsed.filter((entry) => entry.isFile()).length, 7);
});

Deno.test("past the limit, bystanders are given up first, and a side that is still too large is only sampled", async () => {
  const changes = Array.from(
    { length: 100 },
    (_, n) => ({ path: `${n}.ts`, before: n < 95 ? null : "old", after: "new" }),
  );
  const tree = { size: () => Promise.resolve(200_000) };
  const unread = async (bystanders) => [...await pastBudget({ changes, tree, bystanders })].map(({ path }) => path);
  const half = changes.slice(0, 50).map(({ path }) => path);
  assert.deepEqual(await unread({ paths: new Set(half), isCertain: true }), []);
  assert.deepEqual(await unread({ paths: new Set(half), isCertain: false }), half);
  assert.deepEqual(await unread(undefined), changes.slice(0, 95).map(({ path }) => path));
});
