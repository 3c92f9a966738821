import type { ProviderReport } from "../core/workers/examine_provider.ts";

/** What trying a provider showed, in one line. */
export function providerLine({ provider, model, ready, latency_ms, next_step }: ProviderReport): string {
  if (!ready) return next_step!;
  return latency_ms === null ? `${provider} can be started` : `${model} at ${provider} answered in ${latency_ms} ms`;
}
