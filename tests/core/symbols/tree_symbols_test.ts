import assert from "node:assert/strict";
import * as fc from "fast-check";
import { FactsSource } from "../../../core/symbols/facts_source.ts";
import { TreeSymbols } from "../../../core/symbols/tree_symbols.ts";
import { languageOf } from "../../../core/symbols/languages/index.ts";
import { type Files, MemoryTree } from "../../fixtures/merge_cases/memory_merge.ts";
import { readCases } from "../../fixtures/merge_cases/read_cases.ts";
import { outlineOf } from "./outline_of.ts";

const PROJECTS = [...new Map(readCases().map(({ project, base }) => [project, base])).values()];
const sourcesOf = (files: Files) => Object.keys(files).filter((path) => languageOf(path));

async function targets(files: Files, path: string, name?: string): Promise<string[]> {
  const references = await new TreeSymbols(new MemoryTree(files), new FactsSource()).references(path, name);
  return references.map(({ name, target }) =>
    `${name}: ${target ? `${target.file} ${target.qualifiedName}` : "?"}`.trim()
  );
}

Deno.test("an outline has qualified names, lines and headers, and no imports or locals", async () => {
  const source =
    "use std::fmt;\npub struct Cart { items: u8 }\nimpl Cart {\n  pub fn total(&self,\n    tax: u8) -> u8 {\n    let sum = 1; sum\n  }\n}\n";
  const outline = await outlineOf("lib.rs", source);
  assert.deepEqual(outline.map(({ name, kind, line, end_line }) => [name, kind, line, end_line]), [
    ["Cart", "struct", 2, 2],
    ["Cart::items", "field", 2, 2],
    ["Cart::total", "method", 4, 7],
  ]);
  assert.equal(outline[2]!.signature, "pub fn total(&self, tax: u8) -> u8");
});

Deno.test("the header of a Rust tuple field is that field alone", async () => {
  const source = "pub struct Pair(pub u8, Vec<u8>);\nenum Shape { Line(u8, u16) }\n";
  const outline = await outlineOf("lib.rs", source);
  const fields = outline.filter(({ kind }) => kind === "field");
  assert.deepEqual(fields.map(({ signature }) => signature), ["pub u8", "Vec<u8>", "u8", "u16"]);
});

Deno.test("a C prototype is read through the macros around it", async () => {
  const prototypes = [
    "UV_EXTERN int f(void);",
    "RLAPI void f(int a);",
    "LUALIB_API lua_State *(f) (void);",
    "ZEXTERN int ZEXPORT f(int a);",
    "extern DECLSPEC int SDLCALL f(int a);",
    "LIB_DECL LIB_DEPRECATED const struct point *f(int a);",
    "int f(const char *a) LIB_NONNULL(1);",
    "NORETURN void f(int a);\nstatic BOOL g(void);",
  ];
  for (const prototype of prototypes) {
    const tree = new MemoryTree({ "a.h": `${prototype}\n` });
    const { facts } = (await new FactsSource().file(tree, "a.h", (await tree.entry("a.h"))!.id))!;
    assert.deepEqual(
      [facts.errors, facts.definitions[0]?.kind, facts.definitions[0]?.name],
      [[], "function", "f"],
      prototype,
    );
  }
});

Deno.test("references lead through barrels, aliases and receivers to the definition", async () => {
  const files = {
    "cart.ts": "export class Cart { total() { return 1; } }",
    "index.ts": 'export * from "./cart";',
    "use.ts": 'import { Cart as Basket } from ".";\nnew Basket().total();\nfetch("/");',
  };
  assert.deepEqual(await targets(files, "use.ts"), [
    ".: index.ts",
    "Cart: cart.ts Cart",
    "Basket: cart.ts Cart",
    "total: cart.ts Cart::total",
    "fetch: ?",
  ]);
  assert.deepEqual(await targets(files, "use.ts", "Cart"), ["Cart: cart.ts Cart", "Basket: cart.ts Cart"]);
});

Deno.test("baseUrl is the root of bare imports and of paths", async () => {
  const files = {
    "tsconfig.json": '{ "compilerOptions": { "baseUrl": "src", "paths": { "@/*": ["lib/*"] } } }',
    "src/lib/tax.ts": "",
    "src/use.ts": 'import "lib/tax"; import "@/tax"; import "tax";',
  };
  assert.deepEqual(await targets(files, "src/use.ts"), ["lib/tax: src/lib/tax.ts", "@/tax: src/lib/tax.ts", "tax: ?"]);
});

Deno.test("cycles of imports, aliases and supertypes end", async () => {
  const files = {
    "a.ts": 'export * from "./b"; export { x } from "./b"; import { B } from "./b"; export class A extends B {}',
    "b.ts": 'export * from "./a"; export { x } from "./a"; import { A } from "./a"; export class B extends A {}',
    "use.ts": 'import { x, y, A } from "./a"; type T = T[] | T; let t: T; new A().z; t.w;',
    "tsconfig.json": '{ "extends": "./tsconfig.json" }',
  };
  assert.deepEqual((await targets(files, "use.ts")).filter((line) => line.endsWith("?")), [
    "x: ?",
    "y: ?",
    "z: ?",
    "w: ?",
  ]);
});

Deno.test("many glob imports that could each supply the others' names resolve in any order", async () => {
  const names = Array.from({ length: 25 }, (_, at) => `E${at}`);
  const files = {
    "lib.rs": `mod a; mod b;`,
    "a.rs": names.map((name) => `pub enum ${name} { V${name} }`).join("\n"),
    "b.rs": `${names.map((name) => `use ${name}::*;`).join("\n")} use crate::a::*; fn f() { VE24; }`,
  };
  assert.equal((await targets(files, "b.rs")).at(-1), "VE24: a.rs E24::VE24");
});

Deno.test("facts that went through a store as JSON resolve alike, with no file parsed again", async () => {
  let withTargets = 0;
  for (const files of PROJECTS) {
    const stored = new Map<string, string>();
    const store = {
      get: (key: string) => stored.get(key),
      set: (key: string, text: string) => {
        assert.ok(!stored.has(key));
        stored.set(key, text);
      },
    };
    const resolveAll = () => {
      const symbols = new TreeSymbols(new MemoryTree(files), new FactsSource(store));
      return Promise.all(sourcesOf(files).map((path) => symbols.references(path)));
    };
    const fresh = await resolveAll();
    if (fresh.flat().some(({ target }) => target)) withTargets++;
    assert.deepEqual(await resolveAll(), fresh);
  }
  // The smallest projects define things and use none.
  assert.ok(withTargets > PROJECTS.length * 0.9, `${withTargets} of ${PROJECTS.length}`);
});

Deno.test("no damage to a file makes reading or resolving it fail", async () => {
  const facts = new FactsSource();
  const damage = fc.tuple(
    fc.nat(),
    fc.nat(),
    fc.nat(),
    fc.nat(30),
    fc.constantFrom("", "(", "}", '"', "<", ".", ",", "\n"),
  );
  await fc.assert(
    fc.asyncProperty(damage, async ([project, file, offset, length, inserted]) => {
      const files = PROJECTS[project % PROJECTS.length]!;
      const path = sourcesOf(files)[file % sourcesOf(files).length]!;
      const at = offset % (files[path]!.length + 1);
      const text = files[path]!.slice(0, at) + inserted + files[path]!.slice(at + length);
      const references = await new TreeSymbols(new MemoryTree({ ...files, [path]: text }), facts).references(path);
      assert.ok(references.every(({ line }) => line >= 1 && line <= text.split("\n").length));
    }),
    { seed: 7, numRuns: 600 },
  );
});
