import type { Config } from "../../config/config.ts";
import { percent, usd } from "./figures.ts";
import type { FeatureForecast } from "./spend_forecast.ts";
import { groupBy, type Slice, totalOf } from "./spend_slices.ts";

/** One way to spend less, or one reason to doubt the figures. */
export interface Advice {
  kind: "budget" | "model" | "cache" | "context" | "failures" | "estimates";
  message: string;
  command?: string;
}

/** Below these, a share says little. */
const LEAST_CALLS = 10, LEAST_USD = 0.1, LEAST_INPUT_TOKENS = 100_000;
const LARGE_PROMPT_TOKENS = 100_000, TOP_TIER = /opus|fable|-sol\b/i;

/** Advice that the recorded calls bear out. Each gives the figure that it rests on. */
export function adviseOn(config: Config, slices: Slice[], forecasts: FeatureForecast[]): Advice[] {
  const total = totalOf(slices), advice: Advice[] = [];
  // A command must change the setting that is in force.
  const raiseBudget = process.env.FORGE_BUDGET_USD?.trim()
    ? "export FORGE_BUDGET_USD="
    : "fmg config set budget.max_usd ";
  const isSetForAll = TOP_TIER.test(config.get("llm.model") ?? "");
  for (const { feature, expected_usd, budget_usd, tasks_left } of forecasts) {
    if (!tasks_left || expected_usd === null || expected_usd <= budget_usd) continue;
    advice.push({
      kind: "budget",
      message: `${feature} is on course for ${usd(expected_usd)}, and would stop at its budget of ${usd(budget_usd)}.`,
      command: `${raiseBudget}${Math.ceil(expected_usd * 1.2)}`,
    });
  }
  if (total.cost_usd < LEAST_USD) return advice;
  for (const { name, cost_usd } of groupBy(slices.filter(({ model }) => TOP_TIER.test(model)), "role")) {
    if (cost_usd < total.cost_usd / 4) continue;
    advice.push({
      kind: "model",
      message: `${name} spent ${usd(cost_usd)} on a top-tier model, ${percent(cost_usd / total.cost_usd)} of all. ` +
        'Try the next tier, and compare its rework in "fmg defects".',
      command: `fmg config set ${isSetForAll ? "llm" : `roles.${name}`}.model sonnet`,
    });
  }
  for (const { name, calls, cost_usd, input_tokens, cache_share } of groupBy(slices, "model")) {
    if (calls < LEAST_CALLS || cost_usd < LEAST_USD || input_tokens < LEAST_INPUT_TOKENS || cache_share! >= 0.3) {
      continue;
    }
    advice.push({
      kind: "cache",
      message: `Only ${percent(cache_share)} of the input to ${name} came from the cache, which costs a fraction. ` +
        "See that the provider, and any gateway before it, has prompt caching on.",
    });
  }
  for (const { name, calls, input_tokens, cache_share } of groupBy(slices, "role")) {
    const uncached = Math.round(input_tokens * (1 - (cache_share ?? 0)) / calls);
    if (uncached < LARGE_PROMPT_TOKENS) continue;
    const message =
      `A call of ${name} reads ${uncached} uncached tokens on average. Smaller tasks and a shorter plan cut that.`;
    advice.push({ kind: "context", message });
  }
  if (total.failed_usd >= total.cost_usd / 10) {
    advice.push({
      kind: "failures",
      message: `${usd(total.failed_usd)} went on calls that failed.`,
      command: "fmg logs usage",
    });
  }
  if (total.estimated_usd >= total.cost_usd / 5) {
    const models = groupBy(slices, "model").filter(({ estimated_usd }) => estimated_usd > 0).map(({ name }) => name);
    advice.push({
      kind: "estimates",
      message: `${usd(total.estimated_usd)} is a guess on the high side. If fmg does not know the price of ${
        models.join(", ")
      }, give it under "prices" in the config.`,
    });
  }
  return advice;
}
