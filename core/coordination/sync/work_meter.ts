import type { Scope } from "../../conflicts/scope.ts";
import { FmgError } from "../../fmg_error.ts";
import type { WorkMeter } from "../workspace.ts";

/** The most characters that a glob may have once its braces are written out. */
export const HEAVIEST_GLOB = 2048;

/** In comparisons of two plain scopes. It comes to a few seconds, for which the ledger is locked. */
const BUDGET = 6_000_000;

const PER_PAIR_OF_INTENTS = 40, PER_FINDING = 300, GLOB_CHARACTERS_PER_UNIT = 16;

/** How many characters a file scope's key comes to with its braces written out; 0 if it is no glob. */
export function globWeight({ kind, key }: Scope): number {
  if (kind !== "file" || !/[*?{]/.test(key)) return 0;
  let alternatives = 1, rest = key;
  for (let group; alternatives <= 64 && (group = /\{[^{}]*,[^{}]*\}/.exec(rest));) {
    alternatives *= group[0].split(",").length;
    rest = rest.replace(group[0], "_");
  }
  return alternatives > 64 ? Infinity : alternatives * key.length;
}

/** A meter for one peer's state. A small payload could otherwise hold intents that all meet each other. */
export function createWorkMeter(): WorkMeter {
  let left = BUDGET;
  function spend(cost: number): void {
    if ((left -= cost) >= 0) return;
    throw new FmgError("RESOURCE_LIMIT", "its intents overlap with too much work to compare (some 20,000 findings)");
  }
  const weigh = (scopes: Scope[]) =>
    scopes.reduce((sum, scope) => sum + 1 + Math.min(globWeight(scope), HEAVIEST_GLOB) / GLOB_CHARACTERS_PER_UNIT, 0);
  return {
    compare: (one, other) => spend(PER_PAIR_OF_INTENTS + weigh(one) * weigh(other)),
    store: (findings) => spend(findings * PER_FINDING),
  };
}
