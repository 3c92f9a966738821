import assert from "node:assert/strict";
import { FactsSource } from "../../../core/symbols/facts_source.ts";
import { symbolChanges } from "../../../core/symbols/symbol_changes.ts";
import { type Files, MemoryTree, sideOf } from "../../fixtures/merge_cases/memory_merge.ts";

async function observed(before: Files, after: Files): Promise<string[]> {
  const { changes } = await symbolChanges(new MemoryTree(before), sideOf("work", before, after), new FactsSource());
  return changes.map(({ operation, name, file, line, to }) =>
    `${operation} ${name} ${file}:${line}${to ? ` -> ${to.name} ${to.file}` : ""}`
  );
}

const CART = `import { tax } from "./tax";
export class Cart {
  total() {
    return tax(1);
  }
}
export function empty() {
  return new Cart();
}
`;

Deno.test("a type that only gains members is extended", async () => {
  assert.deepEqual(await observed({ "a.ts": CART }, { "a.ts": CART.replace("  total", "  clear() {}\n  total") }), [
    "extend Cart a.ts:2",
    "add Cart::clear a.ts:3",
  ]);
});

Deno.test("an edited body modifies the member and its type, and nothing else", async () => {
  assert.deepEqual(await observed({ "a.ts": CART }, { "a.ts": CART.replace("tax(1)", "tax(2)") }), [
    "modify Cart a.ts:2",
    "modify Cart::total a.ts:3",
  ]);
});

Deno.test("comments, layout, line endings and imports change no symbol", async () => {
  const dressed = `\uFEFF// Totals.\nimport "./setup";\n${CART.replace("return tax(1)", "return  tax( 1 /* one */ )")}`;
  assert.deepEqual(await observed({ "a.ts": CART }, { "a.ts": dressed.replaceAll("\n", "\r\n") }), []);
});

Deno.test("a rename and a move are told from a removal", async () => {
  const before = {
    "a.py": "def load(path):\n    return open(path)\n\ndef save(a, b):\n    pass\n\ndef old():\n    return 1\n",
  };
  const after = { "a.py": "def read(path):\n    return open(path)\n", "b.py": "def save(a, b):\n    pass\n" };
  assert.deepEqual(await observed(before, after), [
    "rename load a.py:1 -> read a.py",
    "rename save a.py:4 -> save b.py",
    "remove old a.py:7",
  ]);
});

Deno.test("a method belongs to its type, wherever it is written", async () => {
  const before = { "a.go": "package a\ntype Cart struct{}\n" };
  assert.deepEqual(await observed(before, { ...before, "b.go": "package a\nfunc (c *Cart) Clear() {}\n" }), [
    "add Cart::Clear b.go:2",
    "extend Cart b.go:2",
  ]);
});

Deno.test("one changed overload leaves the others alone", async () => {
  const source = "class A {\n  void f(int a) {}\n  void f(String a) {}\n}\n";
  assert.deepEqual(await observed({ "A.java": source }, { "A.java": source.replace("int a", "long a") }), [
    "modify A A.java:1",
    "modify A::f A.java:2",
  ]);
});

Deno.test("a half-typed file is a gap, and removes nothing", async () => {
  const before = { "a.ts": CART };
  const side = sideOf("work", before, { "a.ts": CART.slice(0, 75) });
  const { changes, gaps } = await symbolChanges(new MemoryTree(before), side, new FactsSource());
  assert.deepEqual(changes, []);
  assert.deepEqual(gaps.map(({ path, reason }) => [path, reason]), [["a.ts", "syntax error"]]);
});
