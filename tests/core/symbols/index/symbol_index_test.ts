import assert from "node:assert/strict";
import fs from "node:fs";
import { join } from "node:path";
import * as fc from "fast-check";
import { pruneCacheFolder } from "../../../../core/symbols/index/cache_file.ts";
import { findReferences, symbolUses } from "../../../../core/symbols/index/find_references.ts";
import { findDefinitions } from "../../../../core/symbols/index/find_symbols.ts";
import { withSymbolIndex } from "../../../../core/symbols/index/symbol_index.ts";
import { find, impact, refs } from "../../../../core/symbols/index/symbol_queries.ts";
import { testRepository } from "../../git/test_repository.ts";

const TEXTS = [
  "export function f() {}\n",
  "export function g() {}\n",
  'import { f } from "./a";\nexport const h = f();\n',
  'export { f } from "./b";\n',
  "def f():\n    return f()\n",
  "export function f(\n",
  "\0",
  "",
];
const step = fc.record({
  path: fc.constantFrom("a.ts", "b.ts", "c.ts", "a.py", "in/a.ts"),
  text: fc.constantFrom(...TEXTS, null),
  then: fc.constantFrom("leave", "leave", "stage", "commit", "discard"),
});

const everything = (repo) =>
  withSymbolIndex(repo.repository(), {}, async (index) => {
    return { files: [...index.files()], uses: await findReferences(index, findDefinitions(index, "f")) };
  });

Deno.test("after any edits, the incremental index equals a fresh one", async () => {
  await fc.assert(
    fc.asyncProperty(fc.array(step, { minLength: 6, maxLength: 10 }), async (steps) => {
      await using repo = testRepository();
      repo.commit({ "a.ts": TEXTS[0], "c.ts": TEXTS[2] });
      for (const { path, text, then } of steps) {
        await everything(repo);
        if (text !== null || fs.existsSync(join(repo.path, path))) repo.write({ [path]: text });
        if (then === "stage") repo.git("add", "-A");
        if (then === "commit") repo.commit();
        if (then === "discard") repo.git("reset", "-q", "--hard");
      }
      const incremental = await everything(repo);
      fs.rmSync(join(repo.path, ".git/fmg"), { recursive: true });
      assert.deepEqual(incremental, await everything(repo));
    }),
    { seed: 7, numRuns: 10 },
  );
});

Deno.test("only new content is parsed", async () => {
  await using repo = testRepository();
  repo.commit({ "a.ts": TEXTS[0], "b.ts": TEXTS[1], "c.ts": TEXTS[2] });
  const parsed = async () => {
    let count = 0;
    await withSymbolIndex(repo.repository(), { progress: (done) => count = done }, () => {});
    return count;
  };
  assert.deepEqual([await parsed(), await parsed()], [3, 0]);
  repo.write({ "a.ts": null, "moved.ts": TEXTS[0], "b.ts": TEXTS[3] });
  assert.equal(await parsed(), 1);
});

Deno.test("a question about a name parses only the files that mention it, and answers as the whole index does", async () => {
  await using repo = testRepository();
  const fillers = Array.from({ length: 40 }, (_, n) => [`other${n}.ts`, `export const other${n} = ${n};\n`]);
  repo.commit({
    ...Object.fromEntries(fillers),
    "cart.ts": "export class Cart {}\nexport default function make() {}\n",
    "index.ts": 'export { Cart as Basket } from "./cart";\n',
    "page.ts": 'import { Basket } from "./index";\nexport function page(one: Basket) {}\n',
    "bill.ts": 'import build from "./cart";\nbuild();\n',
    "hidden.ts": "export class OldCart {}\n",
    "Note.cs": "class NoteAttribute {}\n",
    "Noted.cs": "[Note] class Marked {}\n",
    "bag.py": "class Bag:\n    def __iter__(self): pass\n",
    "loop.py": "from bag import Bag\nfor one in Bag(): pass\n",
    ".gitattributes": "page.ts -diff\n",
  });
  repo.git("config", "color.ui", "always");
  repo.git("update-index", "--skip-worktree", "hidden.ts");
  repo.write({ "hidden.ts": null, "untracked.ts": "export class CartLine {}\n" });

  let parsed = 0;
  const query = { repository: repo.repository(), cwd: repo.path, limit: 50, progress: () => parsed++ };
  const questions = [
    () => find(query, "cart"),
    () => find(query, "Crat"),
    () => impact(query, "Cart", 3),
    ...["Cart", "make", "NoteAttribute", "__iter__"].map((name) => () => refs(query, name)),
  ];
  const fresh = [], counts = [];
  for (const question of questions) {
    fs.rmSync(join(repo.path, ".git/fmg"), { recursive: true, force: true });
    parsed = 0;
    fresh.push(await question());
    counts.push(parsed);
  }
  assert.deepEqual(fresh[0].symbols.map(({ name }) => name), ["Cart", "OldCart", "CartLine"]);
  assert.deepEqual(counts.slice(0, 4), [5, 50, 6, 6]);
  await everything(repo);
  assert.deepEqual(fresh, await Promise.all(questions.map((question) => question())));
});

Deno.test("one symbol uses another through any of their members, and not by name alone", async () => {
  await using repo = testRepository();
  repo.commit({
    "pay.py": "class Pay:\n    def charge(self): pass\n",
    "shop.py":
      "from pay import Pay\nclass Shop:\n    def buy(self):\n        Pay().charge()\ndef other(x):\n    x.charge()\n",
  });
  await withSymbolIndex(repo.repository(), {}, async (index) => {
    const uses = (user, used) =>
      symbolUses(index.resolver(), findDefinitions(index, user)[0], findDefinitions(index, used)[0]);
    const answers = [
      uses("Shop", "pay.Pay"),
      uses("Shop.buy", "Pay.charge"),
      uses("other", "Pay.charge"),
      uses("Pay", "Shop"),
    ];
    assert.deepEqual(await Promise.all(answers), [true, true, false, false]);
  });
});

Deno.test("a full cache folder loses its oldest files", async () => {
  await using repo = testRepository();
  const folder = join(repo.path, "cache");
  for (let age = 0; age < 9; age++) {
    repo.write({ [`cache/${age}`]: "x".repeat(5000) });
    fs.utimesSync(join(folder, `${age}`), 100 - age, 100 - age);
  }
  pruneCacheFolder(folder, 6 * 5000);
  assert.deepEqual(fs.readdirSync(folder).sort(), ["0", "1", "2", "3", "4", "5"]);
});
