import type { Connection } from "./provider.ts";
import type { Usage } from "./worker.ts";

/** US dollars per million tokens. */
export interface Price {
  input: number;
  output: number;
  cache_read: number;
  cache_write: number;
  /** It is "assumed" if the model's own price is not known, so that a high one stands in. */
  source: "config" | "known" | "assumed";
}

/** A call's token counts. */
export type Tokens = Omit<Usage, "cost_usd">;

/** No tokens at all. */
export const NO_TOKENS: Tokens = { input_tokens: 0, cache_read_tokens: 0, cache_write_tokens: 0, output_tokens: 0 };

type Rates = [input: number, output: number, cacheRead?: number];

/** List prices, for prompts of the default context's size. */
const LISTED: Record<string, Rates> = {
  "claude-fable-5-1": [10, 50, 0.25],
  "claude-opus-5-6": [4, 20, 0.2],
  "claude-opus-5-5": [4, 20, 0.2],
  "claude-opus-5": [5, 25],
  "claude-opus-4-8": [5, 25],
  "claude-sonnet-5-6": [2, 10, 0.1],
  "claude-sonnet-5-5": [2, 10],
  "claude-sonnet-5": [2, 10],
  "claude-sonnet-4-6": [3, 15],
  "claude-haiku-4-5": [1, 5],
  "gpt-5.6-sol": [5, 30],
  "gpt-5.6-terra": [2, 12],
  "gpt-5.6-luna": [0.2, 1.2],
  "gpt-5.5": [5, 30],
  "gpt-4.1": [2, 8, 0.5],
  "gpt-4.1-mini": [0.4, 1.6, 0.1],
  "gpt-4o": [2.5, 10, 1.25],
  "gpt-4o-mini": [0.15, 0.6, 0.075],
};

/** For other models: the dearest listed price of their family, or else one above every listed price. */
const ASSUMED: [RegExp, Rates][] = [
  [/^(claude-)?haiku/, [1, 5]],
  [/^(claude-)?sonnet/, [3, 15]],
  [/^(claude-)?opus(?!-4(-1)?$)/, [5, 25]],
  [/^gpt-[\d.]+-(sol|terra|luna|mini|nano)$/, [5, 30]],
  [/^/, [15, 75]],
];

/** A model's price: the config's, nothing for a local model, the list's, or a high guess. */
export function priceOf({ workspace, provider, url }: Connection, model: string): Price {
  const id = model.toLowerCase(), plain = id.replace(/^.*\/|-(\d{8}|\d{4}-\d\d-\d\d|latest)$/g, "");
  const configured = Object.entries(workspace.config.family("prices.*"));
  const [own] = [id, plain].flatMap((wanted) => configured.filter(([name]) => name.toLowerCase() === wanted));
  if (own) {
    const { input, output, cache_read = input, cache_write = input * 1.25 } = own[1];
    return { input, output, cache_read, cache_write, source: "config" };
  }
  const known = provider.isLocal?.(model, url) ? [0, 0] as Rates : Object.hasOwn(LISTED, plain) && LISTED[plain];
  const [input, output, cache_read = input / 10] = known || ASSUMED.find(([family]) => family.test(plain))![1];
  return { input, output, cache_read, cache_write: input * 1.25, source: known ? "known" : "assumed" };
}

/** What those tokens cost, in US dollars. */
export function costOf(price: Price, tokens: Partial<Tokens>): number {
  const { input_tokens, cache_read_tokens, cache_write_tokens, output_tokens } = { ...NO_TOKENS, ...tokens };
  const uncached = Math.max(0, input_tokens - cache_read_tokens - cache_write_tokens);
  return (uncached * price.input + cache_read_tokens * price.cache_read + cache_write_tokens * price.cache_write +
    output_tokens * price.output) / 1e6;
}

/** Adds the counts of `more` to those of `total`. */
export function addTo<Counts extends Tokens>(total: Counts, more: Counts): void {
  for (const key of Object.keys(total) as (keyof Tokens)[]) total[key] += more[key];
}
