import type { Transaction } from "../../coordination/workspace.ts";
import { rounded, shareOf } from "./figures.ts";

/** What can be summed over calls, each with its SQL. `input_tokens` includes those read from and written to the cache. */
const SUMS = {
  calls: "count(*)",
  cost_usd: "total(cost)",
  input_tokens: "total(body ->> 'input_tokens')",
  cache_read_tokens: "total(body ->> 'cache_read_tokens')",
  cache_write_tokens: "total(body ->> 'cache_write_tokens')",
  output_tokens: "total(body ->> 'output_tokens')",
  failed_usd: "total(iif(body ->> 'status' = 'failed', cost, 0))",
  estimated_usd: "total(iif(body ->> 'estimated', cost, 0))",
};

type Sums = Record<keyof typeof SUMS, number>;

/** The calls of one hour, for one feature, role and model. */
export type Slice = Sums & Record<"feature" | "role" | "model" | "hour", string>;

/** Sums, and the share of the input that was read from the provider's cache. */
export type Total = Sums & { cache_share: number | null };

const KEYS = Object.keys(SUMS) as (keyof Sums)[];

/** The calls since a time, of one feature or of all. */
export function readSlices({ db }: Transaction, feature: string | undefined, since: string): Slice[] {
  const rows = db.rows<[string, string, string, string, ...number[]]>(
    `SELECT feature, body ->> 'role', body ->> 'model', substr(body ->> 'at', 1, 13), ${Object.values(SUMS).join(", ")}
     FROM model_calls WHERE coalesce(feature = ?, 1) AND body ->> 'at' >= ? GROUP BY 1, 2, 3, 4`,
    feature ?? null,
    since,
  );
  return rows.map(([feature, role, model, hour, ...sums]) => ({
    feature,
    role,
    model,
    hour: `${hour}:00:00Z`,
    ...Object.fromEntries(KEYS.map((key, index) => [key, sums[index]])) as Sums,
  }));
}

/** Adds slices up. */
export function totalOf(slices: Slice[]): Total {
  const sums = Object.fromEntries(
    KEYS.map((key) => [key, rounded(slices.reduce((sum, it) => sum + it[key], 0))]),
  ) as Sums;
  return { ...sums, cache_share: shareOf(sums.cache_read_tokens, sums.input_tokens) };
}

/** The totals of each feature, role or model, the dearest first. */
export function groupBy(slices: Slice[], key: "feature" | "role" | "model"): (Total & { name: string })[] {
  return [...Map.groupBy(slices, (slice) => slice[key])].map(([name, group]) => ({ name, ...totalOf(group) }))
    .sort((one, other) => other.cost_usd - one.cost_usd || one.name.localeCompare(other.name));
}
