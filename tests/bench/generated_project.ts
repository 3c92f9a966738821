// A TypeScript project of any size for the scan benchmarks. Module n is the same whatever the size.

const PER_FOLDER = 20, PER_AREA = 400;

/** Where module `n` is. */
export function modulePath(n) {
  return `src/area${Math.floor(n / PER_AREA)}/part${Math.floor(n / PER_FOLDER)}/module${n}.ts`;
}

/** About 4 KB: a record type, a class and functions that use three earlier modules. */
export function moduleText(n) {
  const used = [...new Set([n - 1, n >> 1, n >> 3])].filter((other) => other >= 0 && other < n);
  const steps = [0, 1, 2, 3, 4, 5];
  return [
    ...used.map((k) => `import { price${k}, Store${k} } from "../../../${modulePath(k).slice(0, -3)}";`),
    `
export interface Item${n} {
  id: string;
  amount: number;
  tags: string[];
}

export class Store${n} {
  private readonly items = new Map<string, Item${n}>();

  add(id: string, amount: number): Item${n} {
    const item = { id, amount, tags: [] };
    this.items.set(id, item);
    return item;
  }`,
    ...steps.map((step) => `
  /** The total of the items that carry a tag, from the ${step}th on. */
  total${step}(tag: string, limit = 10): number {
    const tagged = [...this.items.values()].filter((item) => item.tags.includes(tag)).slice(${step}, limit);
    return tagged.map((item) => item.amount).reduce((sum, amount) => sum + amount, 0);
  }`),
    `}

export function price${n}(amount: number): number {
  return Math.round(amount * ${n + 1}) / 100;
}`,
    ...used.map((k) => `
export async function report${n}of${k}(ids: string[]): Promise<Record<string, number>> {
  const store = new Store${k}();
  const items = await Promise.all(ids.map(async (id) => store.add(id, price${k}(id.length))));
  const rows: Record<string, number> = {};
  for (const { id, amount } of items) {
    rows[id] = amount > 100 ? store.total0(id) : store.total1(id, amount);
  }
  return rows;
}`),
    "",
  ].join("\n");
}

/** Every file of a project with `size` modules. */
export function projectFiles(size) {
  const compilerOptions = { strict: true, noEmit: true, target: "es2022", module: "preserve", types: [] };
  const modules = Array.from({ length: size }, (_, n) => [modulePath(n), moduleText(n)]);
  return Object.fromEntries([["tsconfig.json", JSON.stringify({ compilerOptions })], ...modules]);
}

/** One agent's work on five modules from `first` on: it renames a method in the first, and adds code to the rest. */
export function workOn(first, alsoUses) {
  const addition = (n, k) => `\nexport const extra${n} = new Store${k}().total5("new") + price${k}(1);\n`;
  const files = { [modulePath(first)]: moduleText(first).replace("total5(", "lastTotal(") };
  for (const n of [first + 2, first + 4, first + 6]) files[modulePath(n)] = moduleText(n) + addition(n, n - 1);
  const user = alsoUses + 1;
  return { ...files, [modulePath(user)]: moduleText(user) + addition(user, alsoUses) };
}
