// A small project, and two changes to it that Git merges but that break together.

export const CART = "export function total(prices: number[]): number {\n  return prices.length;\n}\n";
export const PAGE = 'export function title(): string {\n  return "shop";\n}\n';
export const SHOP = { "src/cart.ts": CART, "src/page.ts": PAGE, "README.md": "shop\n" };
export const RENAME = { "src/cart.ts": CART.replace("total", "sum") };
export const USE = { "src/bill.ts": 'import { total } from "./cart";\n\nexport const due = total([1]);\n' };

/** Each finding as one line: severity, symbol, both sides, and who should change. */
export function findings({ conflicts }) {
  return conflicts.map(({ severity, evidence: { symbol, left, right, should_change } }) =>
    `${severity} ${symbol} ${left.side}/${right.side} -> ${should_change}`
  );
}

/** Each gap as one line. */
export function gaps({ coverage }) {
  return coverage.gaps.map(({ side, path, reason }) => [side, path, reason].filter(Boolean).join(": "));
}
