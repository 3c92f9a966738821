import { distance } from "fastest-levenshtein";
import { isTestPath } from "../paths.ts";
import { type IndexedSymbol, shortName, symbolsIn } from "./file_summary.ts";
import type { IndexedFile } from "./symbol_index.ts";

/** Files with their definitions: the index, or any narrower source of the same. */
interface Definitions {
  files(defining?: RegExp): Iterable<IndexedFile>;
}

/** Words that start a Rust path and name nothing in the tree. */
const RELATIVE_ROOTS = new Set(["crate", "self", "super"]);

/**
 * The definitions that a name means, however it is spelled: `total`, `Cart.total`, `Cart::total`, `Cart#total()`,
 * `shop/Cart` or `src/cart.ts:Cart`. Letter case counts only if some definition matches it exactly. Tests come last.
 */
export function findDefinitions(index: Definitions, spelling: string): IndexedSymbol[] {
  const parts = nameParts(withoutParameters(spelling));
  while (parts.length > 1 && RELATIVE_ROOTS.has(parts[0]!)) parts.shift();
  const name = parts.at(-1);
  if (!name) return [];
  const wanted = parts.map(fold);
  const found = [...index.files(new RegExp(`${literal(name)}"`, "i"))].flatMap(({ path, summary }) => {
    const places = [nameParts(path), nameParts(summary.namespace ?? "")];
    return symbolsIn(path, summary).filter((symbol) => {
      if (fold(shortName(symbol.name)) !== wanted.at(-1)) return false;
      return places.some((place) => isSubsequence(wanted, [...place, ...symbol.name.split("::")].map(fold)));
    });
  });
  // `cart.total` is first of all a member of Cart, and only otherwise anything called total in cart.ts.
  const qualified = parts.slice(-2).join("::");
  const preferences = [
    (symbol: IndexedSymbol) => shortName(symbol.name) === name,
    (symbol: IndexedSymbol) => `::${symbol.name}`.endsWith(`::${qualified}`),
    (symbol: IndexedSymbol) => parts.length === 1 || symbol.name === name,
  ];
  return byProminence(preferences.reduce((left, prefer) => left.some(prefer) ? left.filter(prefer) : left, found));
}

/** The definitions that {@link findDefinitions} gives, then those whose name only contains the text. */
export function searchDefinitions(index: Definitions, text: string): IndexedSymbol[] {
  const exact = findDefinitions(index, text);
  const parts = nameParts(text);
  if (!parts.length) return exact;
  const fragment = parts.join("::").toLowerCase();
  const known = new Set(exact.map(placeOf));
  const partial = [...index.files(new RegExp(literal(parts.join("::")), "i"))]
    .flatMap(({ path, summary }) => symbolsIn(path, summary))
    .filter((symbol) => (parts.length > 1 ? symbol.name : shortName(symbol.name)).toLowerCase().includes(fragment))
    .filter((symbol) => !known.has(placeOf(symbol)));
  return [...exact, ...byProminence(partial.sort((a, b) => a.name.length - b.name.length))];
}

/** The defined names that are closest to one that matched nothing, for "did you mean". */
export function nearestNames(index: Definitions, spelling: string, limit = 3): string[] {
  const parts = nameParts(spelling).slice(-2).map(fold);
  const name = parts.at(-1) ?? "";
  const tolerance = Math.min(4, Math.ceil(name.length / 3));
  const costs = new Map<string, number>();
  for (const { summary } of index.files()) {
    for (const [qualified, kind] of summary.definitions) {
      if (kind === "constructor") continue;
      const short = fold(shortName(qualified));
      if (Math.abs(short.length - name.length) > tolerance || distance(short, name) > tolerance) continue;
      costs.set(qualified, distance(qualified.split("::").slice(-parts.length).map(fold).join(), parts.join()));
    }
  }
  return [...costs.keys()].sort((a, b) => costs.get(a)! - costs.get(b)! || a.length - b.length).slice(0, limit);
}

/** The last part of a name, however it is spelled. */
export function ownName(spelling: string): string {
  return nameParts(withoutParameters(spelling)).at(-1) ?? "";
}

function withoutParameters(spelling: string): string {
  return spelling.replace(/\(.*\)$/s, "").replace(/(?<=\w)<.*>/s, "");
}

function literal(text: string): string {
  return JSON.stringify(text).slice(1, -1).replace(/[\\^$.*+?()[\]{}|]/g, "\\$&");
}

/** A "#" separates in `Cart#total`, but belongs to the name in `Cart.#total`. */
function nameParts(spelling: string): string[] {
  return spelling.split(/(?:[.:/\\\s]|->|(?<=\w)#)+/).filter(Boolean);
}

/** Package names spell a folder's "-" as "_". */
function fold(part: string): string {
  return part.toLowerCase().replaceAll("-", "_");
}

function isSubsequence(wanted: string[], parts: string[]): boolean {
  return parts.reduce((matched, part) => part === wanted[matched] ? matched + 1 : matched, 0) === wanted.length;
}

function placeOf({ file, line, name }: IndexedSymbol): string {
  return `${file}:${line}:${name}`;
}

function byProminence(symbols: IndexedSymbol[]): IndexedSymbol[] {
  const rank = ({ file, name }: IndexedSymbol) => (isTestPath(file) ? 2 : 0) + (name.includes("::") ? 1 : 0);
  return symbols.sort((a, b) => rank(a) - rank(b));
}
