// The contract that every language keeps: each labelled merge gets a HIGH that names its symbol, or none at all.
import assert from "node:assert/strict";
import { findBreaks } from "../../../../core/conflicts/find_breaks.ts";
import { FactsSource } from "../../../../core/symbols/facts_source.ts";
import { memoryMerge } from "../../../fixtures/merge_cases/memory_merge.ts";
import { readCases } from "../../../fixtures/merge_cases/read_cases.ts";

const facts = new FactsSource();

for (const { project, kind, symbol, base, left, right } of readCases()) {
  Deno.test(`${project}: ${kind}`, async () => {
    const merge = memoryMerge(base, left, right);
    assert.deepEqual(merge.conflicted, []);
    for (const version of [merge, { ...merge, left: merge.right, right: merge.left }]) {
      const { findings } = await findBreaks(version, facts);
      const high = findings.filter(({ severity }) => severity === "HIGH");
      const told = findings.map(({ severity, explanation }) => `${severity} ${explanation}`).join("\n");
      if (!symbol) assert.equal(high.length, 0, told);
      else assert.ok(high.some(({ explanation }) => explanation.includes(symbol)), `No HIGH names ${symbol}.\n${told}`);
      for (const { evidence } of findings) {
        assert.deepEqual([evidence.left.side, evidence.right.side], [version.left.name, version.right.name]);
        assert.ok(evidence.left.source && evidence.right.source, JSON.stringify(evidence));
      }
    }
  });
}
