// What the languages whose names are not tied to files must do, beyond the merge cases that every language has.
import assert from "node:assert/strict";
import * as fc from "fast-check";
import { findBreaks } from "../../../../core/conflicts/find_breaks.ts";
import { FactsSource } from "../../../../core/symbols/facts_source.ts";
import { isCppHeader } from "../../../../core/symbols/languages/cpp/is_cpp_header.ts";
import { repairMacros } from "../../../../core/symbols/languages/cpp/macros.ts";
import { repair } from "../../../../core/symbols/languages/kotlin/repair.ts";
import { withoutSplitBranches } from "../../../../core/symbols/languages/shared/reparse.ts";
import { type Files, memoryMerge, MemoryTree } from "../../../fixtures/merge_cases/memory_merge.ts";
import { readCases } from "../../../fixtures/merge_cases/read_cases.ts";
import { outlineOf } from "../outline_of.ts";

const facts = new FactsSource();

async function outline(path: string, source: string): Promise<string[]> {
  return (await outlineOf(path, source)).map(({ kind, name, line }) => `${line} ${kind} ${name}`);
}

async function highs(base: Files, left: Files, right: Files): Promise<string[]> {
  const { findings } = await findBreaks(memoryMerge(base, { ...base, ...left }, { ...base, ...right }), facts);
  return findings.filter(({ severity }) => severity === "HIGH").map(({ scope }) => scope.key);
}

Deno.test("a C++ header is outlined through its macros", async () => {
  const source =
    "namespace a {\nclass A_API Cart {\n  Q_OBJECT\n public:\n  int total() const LOCKS_EXCLUDED(mu_);\n};\n}\n";
  assert.deepEqual(await outline("cart.h", source), ["2 class Cart", "5 method Cart::total"]);
});

Deno.test("a C# file is outlined although #if cuts through a declaration", async () => {
  const source =
    "class Cart : IDisposable\n#if ASYNC\n  , IAsyncDisposable\n#endif\n{\n  public int Total { get; set; }\n}\n";
  assert.deepEqual(await outline("Cart.cs", source), ["1 class Cart", "6 field Cart::Total"]);
});

Deno.test("a Kotlin file is outlined with one-line bodies, companions and each sealed case once", async () => {
  const source = "sealed class Shape { companion object { fun unit() = Dot } }\nobject Dot : Shape()\n";
  assert.deepEqual(await outline("Shape.kt", source), ["1 class Shape", "1 method Shape::unit", "2 class Dot"]);
});

Deno.test("a Kotlin file that ends in an annotation is read to its end", async () => {
  assert.ok((await outline("Cart.kt", "val total = 1\n@Deprecated")).length <= 1);
});

Deno.test("a PHP outline has promoted properties, and a Ruby one has attributes", async () => {
  assert.deepEqual(await outline("Cart.php", "<?php\nclass Cart {\n function __construct(public int $total) {}\n}\n"), [
    "2 class Cart",
    "3 field Cart::total",
    "3 constructor Cart::__construct",
  ]);
  assert.deepEqual(await outline("cart.rb", "class Shop::Cart\n  attr_accessor :total\nend\n"), [
    "1 class Shop::Cart",
    "2 method Shop::Cart::total",
    "2 method Shop::Cart::total=",
  ]);
});

Deno.test("a C# or PHP class that is made abstract cannot be made, and one that is sealed cannot be extended", async () => {
  for (
    const [extension, start, sealed, makes, extending] of [
      ["cs", "", "sealed", "class Shop { object cart = new Cart(); }", "class Basket : Cart {}"],
      ["php", "<?php ", "final", "$cart = new Cart();", "class Basket extends Cart {}"],
    ]
  ) {
    const cart = (modifier) => ({ [`Cart.${extension}`]: `${start}${modifier} class Cart {}\n` });
    const found = (modifier, use) => highs(cart(""), cart(modifier), { [`Shop.${extension}`]: `${start}${use}\n` });
    assert.deepEqual([await found("abstract", makes), await found("abstract", extending)], [["Cart"], []]);
    assert.deepEqual([await found(sealed, makes), await found(sealed, extending)], [[], ["Cart"]]);
  }
});

Deno.test("a class may be on its way to a half-typed file of its namespace", async () => {
  const base = { "Support/Text.cs": "namespace Shop.Support { class Text {} }\n" };
  const moving = { "Support/Text.cs": "", "Misc/Strings.cs": "namespace Shop.Support\n{" };
  const use = { "Cart.cs": "using Shop.Support;\nclass Cart { Text text; }\n" };
  assert.deepEqual(await highs(base, moving, use), []);
  assert.deepEqual(await highs(base, { ...moving, "Misc/Strings.cs": "namespace Shop.Other\n{" }, use), ["Text"]);
});

Deno.test("a .h file is C++ only if it could not be C", () => {
  const inC = [
    "/* class Cart; */ struct cart { int (*total)(void); int class; };",
    '#ifdef __cplusplus\nnamespace shop { extern "C" {\n#endif\nint total(const int *items);',
    "static inline int twice(int a) { for (int i = 0; i < 2; i++) a += (a & a); return a; }",
  ];
  const inCpp = ["class Cart;", "#include <vector>", "int total(int tax = 0);", "struct Cart { int total(); };"];
  assert.deepEqual([inC.filter(isCppHeader), inCpp.filter(isCppHeader)], [[], inCpp]);
});

Deno.test("a repair keeps every offset", () => {
  const pieces = [
    "class ",
    "A_API",
    " Name",
    "{",
    " }",
    "\n",
    "\r\n",
    "(x)",
    ";",
    '"',
    "#if A",
    "#else",
    "#endif",
    " constructor",
    "set[",
  ];
  fc.assert(
    fc.property(fc.array(fc.constantFrom(...pieces), { maxLength: 30, size: "max" }), (parts) => {
      const source = parts.join("");
      for (const respell of [repair, repairMacros, withoutSplitBranches]) {
        assert.equal(respell(source).length, source.length);
      }
    }),
    { seed: 3, numRuns: 500 },
  );
});

Deno.test("files elsewhere in the repository are never read", async () => {
  const extensions: Record<string, string> = { cpp: "hpp", csharp: "cs", kotlin: "kt", php: "php", ruby: "rb" };
  const cases = readCases().filter(({ project, kind }) =>
    kind === "method-renamed" && project.split("_")[0]! in extensions
  );
  assert.equal(new Set(cases.map(({ project }) => project.split("_")[0])).size, 5);
  for (const { project, base, left, right, symbol } of cases) {
    const paths = Array.from(
      { length: 400 },
      (_, at) => `other/part${at % 20}/file${at}.${extensions[project.split("_")[0]!]}`,
    );
    const others = { Gemfile: "", ...Object.fromEntries(paths.map((path) => [path, `${symbol} ${path}`])) };
    const merge = memoryMerge({ ...others, ...base }, { ...others, ...left }, { ...others, ...right });
    assert.ok((await findBreaks(merge, facts)).findings.some(({ severity }) => severity === "HIGH"), project);
    for (const tree of [merge.left.tree, merge.right.tree, merge.merged] as MemoryTree[]) {
      assert.deepEqual([tree.reads.filter((path) => path.startsWith("other/")), tree.wholeTreeScans], [[], 0], project);
    }
  }
});

Deno.test("two C# files of one type are no duplicates where the project picks its files", async () => {
  const sides = [{ "Sink.cs": "class Sink {}" }, { "Sink-net40.cs": "class Sink { int old; }" }] as const;
  assert.deepEqual(await highs({ "App.csproj": "<Project />" }, ...sides), ["Sink"]);
  assert.deepEqual(await highs({ "App.csproj": '<Project><Compile Remove="*-net40.cs" /></Project>' }, ...sides), []);
});

Deno.test("a C# type is made internal to a project that does not share its internals", async () => {
  const base = {
    "Core/Cart.cs": "namespace Core; public class Cart {}",
    "Web/Web.csproj": '<ProjectReference Include="../Core/Core.csproj" />',
  };
  const sides = [{ "Core/Cart.cs": "namespace Core; class Cart {}" }, {
    "Web/Page.cs": "class Page { Core.Cart cart; }",
  }] as const;
  assert.deepEqual(await highs({ ...base, "Core/Core.csproj": "<Project />" }, ...sides), ["Cart"]);
  assert.deepEqual(await highs({ ...base, "Core/Core.csproj": '<InternalsVisibleTo Include="Web" />' }, ...sides), []);
});

Deno.test("a C# sample that takes the library as a package is not broken by its source", async () => {
  const base = { "Core/Core.csproj": "<Project />", "Core/Cart.cs": "namespace Core; public class Cart {}" };
  const sides = [{ "Core/Cart.cs": "namespace Core; public class Basket {}" }, {
    "Web/Page.cs": "class Page { Core.Cart cart; }",
  }] as const;
  assert.deepEqual(await highs({ ...base, "Web/Web.csproj": '<ProjectReference Include="Core" />' }, ...sides), [
    "Cart",
  ]);
  assert.deepEqual(await highs({ ...base, "Web/Web.csproj": '<PackageReference Include="Core" />' }, ...sides), []);
});

Deno.test("a C# extension that gives way to a library's is not lost", async () => {
  const caller = (name: string) => `using Fluent; class ${name} { void Run(Cart cart) => cart.Should(); }`;
  const base = {
    "Cart.cs": "class Cart {}",
    "Checks.cs": "static class Checks { public static void Should(this Cart cart) {} }",
  };
  const user = { "Next.cs": caller("Next") };
  assert.deepEqual(await highs(base, { "Checks.cs": "" }, user), ["Checks::Should"]);
  assert.deepEqual(await highs(base, { "Checks.cs": "", "First.cs": caller("First") }, user), []);
});

Deno.test("a Kotlin class with a caller in Java is not stranded", async () => {
  const base = {
    "shop/Cart.kt": "package shop\nclass Cart {\n  fun total() = 1\n}\n",
    "shop/Till.kt": "package shop\nfun sum() = Cart().total()\n",
  };
  const moved = {
    "shop/Basket.kt": "package shop\nclass Basket\n",
    "shop/Till.kt": "package shop\nfun sum() = Basket()\n",
  };
  const extended = { "shop/Cart.kt": base["shop/Cart.kt"].replace("}", "  fun tax() = 2\n}") };
  assert.deepEqual(await highs(base, moved, extended), ["Cart"]);
  assert.deepEqual(
    await highs({ ...base, "shop/Desk.java": "package shop; class Desk { Cart cart; }" }, moved, extended),
    [],
  );
});

Deno.test("removing a Ruby patch does not remove the gem's class", async () => {
  const base = {
    "Gemfile": 'gem "rack"\n',
    "lib/fixes.rb": "module Rack\n  class Request\n    def ip = 1\n  end\nend\n",
  };
  assert.deepEqual(await highs(base, { "lib/fixes.rb": "\n" }, { "lib/app.rb": "Rack::Request.new({}).ip\n" }), []);
});

Deno.test("a Rails class is found with no require", async () => {
  const base = {
    "Gemfile": 'gem "rails"\n',
    "app/models/order.rb": "class Order < ApplicationRecord\n  def total = 1\nend\n",
    "app/services/billing/finder.rb": "module Billing\n  class Finder\n    def order = Order.new\n  end\nend\n",
  };
  const renamed = { "app/models/order.rb": base["app/models/order.rb"].replace("total", "sum") };
  const job = { "app/jobs/bill_job.rb": "class BillJob\n  def perform = Billing::Finder.new.order.total\nend\n" };
  assert.deepEqual(await highs(base, renamed, job), ["Order::total"]);
});

Deno.test("a Kotlin class that Java sees through accessors loses nothing by being ported", async () => {
  const inJava =
    "package shop; public class Cart { public int getTotal() { return 1; } public static Cart of(int a) { return null; } }";
  const inKotlin =
    "package shop\nclass Cart(val total: Int) {\n  companion object {\n    @JvmStatic fun of(a: Int) = Cart(a)\n  }\n}\n";
  const users = {
    "shop/Till.java": "package shop; class Till { int sum() { return Cart.of(1).getTotal(); } }",
    "shop/Desk.kt": "package shop\nfun sum() = Cart.of(1).total\n",
  };
  for (
    const [before, after] of [[{ "shop/Cart.java": inJava }, { "shop/Cart.kt": inKotlin }], [{
      "shop/Cart.kt": inKotlin,
    }, { "shop/Cart.java": inJava }]]
  ) {
    const { findings } = await findBreaks(memoryMerge(before!, after!, { ...before, ...users }), facts);
    assert.deepEqual(findings.filter(({ severity }) => severity === "HIGH"), []);
  }
});
