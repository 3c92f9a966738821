import assert from "node:assert/strict";
import { join } from "node:path";
import { Place, scenario } from "../../harness.ts";

const PROJECT = {
  "shop/cart.ts": `export class Cart {
  total(): number {
    return 0;
  }
  #secret() {}
}
export default function newCart() {
  return new Cart();
}
`,
  "shop/index.ts": 'export { Cart as Basket } from "./cart";\n',
  "shop/order.ts": "export class Order {\n  total() {}\n}\nnew Order().total();\n",
  "bill.ts": `import { Cart } from "./shop/cart";
export function bill(cart: Cart) {
  return cart.total();
}
export function guess(thing) {
  return thing.total();
}
`,
  "page.ts": `import { Basket } from "./shop";
import make from "./shop/cart";
import { bill } from "./bill";
export function page(basket: Basket) {
  return bill(make());
}
`,
  "page.test.ts": 'import { page } from "./page";\npage(null);\n',
  "README.md": "x\n",
};

const places = (items) => items.map(({ file, line }) => `${file}:${line}`);

scenario("find takes any spelling or a part of a name, and suggests near ones", (sandbox) => {
  const repo = sandbox.repo(PROJECT), find = (name) => repo.fmg("symbols find", name);
  for (
    const name of ["Cart.total", "Cart::total", "Cart#total()", "shop/Cart.total", "shop/cart.ts:total", "cart.TOTAL"]
  ) {
    assert.deepEqual(places(find(name).symbols), ["shop/cart.ts:2"], name);
  }
  assert.deepEqual(find("Cart").symbols.map(({ name }) => name), ["Cart", "newCart"]);
  assert.equal(find("Cart.#secret").total, 1);
  assert.deepEqual(find("Cart.totl").did_you_mean, ["Cart::total", "Order::total"]);
  for (const name of ["::", "(", ".*", '"\\']) assert.equal(find(name).total, 0, name);
  assert.match(repo.refuses("NOT_FOUND", "symbols refs Oder"), /Did you mean "Order"\?/);
});

scenario("refs resolves receivers, renamed exports and default imports, and sets guesses apart", (sandbox) => {
  const repo = sandbox.repo(PROJECT);
  assert.equal(
    repo.run("symbols refs Cart.total").stdout,
    `Cart::total  method  shop/cart.ts:2

USED AT    IN    SOURCE
bill.ts:3  bill  return cart.total();

SAME NAME, TYPE UNKNOWN  IN     SOURCE
bill.ts:6                guess  return thing.total();
`,
  );
  assert.ok(places(repo.fmg("symbols refs Cart").references).includes("page.ts:4"));
  assert.ok(places(repo.fmg("symbols refs newCart").references).includes("page.ts:5"));
});

scenario("impact follows uses step by step, and names the tests", (sandbox) => {
  const repo = sandbox.repo(PROJECT), { dependents, tests } = repo.fmg("symbols impact Cart.total");
  assert.deepEqual(dependents.map(({ depth, file, name }) => `${depth} ${file} ${name}`), [
    "1 bill.ts bill",
    "2 page.ts page",
    "3 page.test.ts ",
  ]);
  assert.deepEqual(tests, ["page.test.ts"]);
  assert.equal(repo.fmg("symbols impact Cart.total --depth 1").dependents.length, 1);
});

scenario("outline reads the file as it is now, from any folder, even before the first commit", (sandbox) => {
  const repo = sandbox.repo(null).write(PROJECT), shop = new Place(sandbox, join(repo.path, "shop"));
  const outline = "shop/order.ts\n  1: export class Order\n    2: total()\n";
  for (const path of ["order.ts", "shop/order.ts", join(shop.path, "order.ts")]) {
    assert.equal(shop.run("symbols outline", path).stdout, outline);
  }
  repo.write({ "shop/order.ts": "export function half(\n" });
  assert.deepEqual(repo.fmg("symbols outline shop").gaps.map(({ path }) => path), ["shop/order.ts"]);
  for (const path of ["README.md", "missing.ts", "../elsewhere"]) repo.refuses("NOT_FOUND", "symbols outline", path);
});

scenario("map leads with what is used most, and keeps to its budget", (sandbox) => {
  const unused = Array.from({ length: 200 }, (_, n) => `export function aaa${n}(first: string) {}\n`).join("");
  const repo = sandbox.repo({ ...PROJECT, "a.ts": unused });
  for (const tokens of [50, 400]) {
    const { lines, symbols_shown, symbols_total } = repo.fmg(`map --tokens ${tokens}`);
    assert.ok(lines.includes("  1: export class Cart") && lines.join("\n").length <= tokens * 4, lines.join("\n"));
    assert.ok(symbols_shown < symbols_total);
  }
  assert.deepEqual(repo.fmg("map shop").lines.filter((line) => !line.startsWith(" ")), [
    "shop/cart.ts",
    "shop/order.ts",
  ]);
  repo.write({ "shop/order.ts": "export class Receipt {}\n" });
  assert.ok(repo.fmg("map shop").lines.includes("  1: export class Receipt"));
  for (const path of ["nowhere", "README.md"]) repo.refuses("NOT_FOUND", "map", path);
});

scenario("questions are answered where nothing can be written", (sandbox) => {
  const repo = sandbox.repo(PROJECT).write({ "new.ts": 'import { bill } from "./bill";\nbill(null);\n' });
  // A file in a folder's place stops even root.
  repo.write({ ".git/fmg": "" });
  sandbox.env.TMPDIR = join(repo.path, ".git/fmg");
  assert.ok(places(repo.fmg("symbols refs bill").references).includes("new.ts:2"));
  assert.ok(repo.fmg("map").lines.includes("  1: export class Cart"));
  assert.equal(repo.fmg("scan").sides[0].uncommitted, true);
});
