import assert from "node:assert/strict";
import * as fc from "fast-check";
import { compareIntents } from "../../../core/conflicts/compare_intents.ts";
import { findCandidates, indexIntent, retireIntent } from "../../../core/coordination/intent_index.ts";
import { intents } from "../../../core/coordination/intents.ts";
import { countFiled } from "../../../core/coordination/word_index.ts";
import { Ledger } from "../../../core/ledger/ledger.ts";
import { scenario } from "../../harness.ts";

const joined = (words, separators, maxLength) =>
  fc.array(fc.tuple(fc.constantFrom(...separators), fc.constantFrom(...words)), { minLength: 1, maxLength })
    .map((parts) => parts.flat().slice(1).join(""));
const operation = fc.constantFrom("add", "remove");
const scope = fc.oneof(
  fc.record({
    kind: fc.constantFrom("symbol", "api"),
    key: joined(["Cart", "pay", "Tax", "item"], ["", ".", "::", "/"], 4),
    operation,
  }),
  fc.record({
    kind: fc.constant("file"),
    key: joined(["src", "pay", "*", "**", "a.ts", "*.ts", "."], ["/"], 3),
    operation,
  }),
);
const wording = fc.record({
  agentName: fc.constant(""),
  summary: joined("add tax cart fix pay slow item list view page".split(" "), [" "], 9),
  scopes: fc.array(scope, { maxLength: 2 }),
});

scenario(
  "the index finds every intent that comparing with all of them would, after amendments and retirements",
  async (sandbox) => {
    const ledger = new Ledger({ path: `${sandbox.path}/index.sqlite3`, commonDir: null }, true);
    const history = fc.array(fc.tuple(wording, fc.option(wording), fc.nat(4)), { minLength: 25, maxLength: 40 });
    let related = 0;
    const property = fc.property(history, (steps) =>
      ledger.transaction((db) => {
        db.script("DELETE FROM intents; DELETE FROM words; DELETE FROM word_counts; DELETE FROM scope_terms");
        const live = [];
        for (const [index, [first, amendment, fate]] of steps.entries()) {
          const found = new Set(findCandidates(db, first).map(({ id }) => id));
          for (const other of live.filter((other) => compareIntents(first, other).findings.length > 0)) {
            assert.ok(found.has(other.id), `missed ${JSON.stringify([first, other])}`);
            related++;
          }
          assert.ok(found.isSubsetOf(new Set(live.map(({ id }) => id))));
          let intent = intents.insert(db, { id: `int_${index}`, status: "INTENT", ...first });
          indexIntent(db, intent);
          if (amendment) indexIntent(db, intent = intents.update(db, { ...intent, ...amendment }), first);
          if (fate === 0) retireIntent(db, intents.update(db, { ...intent, status: "DISCARDED" }), []);
          else live.push(intent);
        }
        assert.equal(countFiled(db), live.length);
      }));
    await fc.assert(property, { seed: 11, numRuns: 30 });
    assert.ok(related > 1000, `only ${related} related pairs were tried`);
    ledger.close();
  },
);
