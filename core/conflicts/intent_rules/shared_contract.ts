import { isDestructive } from "../scope.ts";
import { describeBoth, type Overlap, type Verdict } from "./overlap.ts";

/** FM-C003: both intents add to one thing, which usually works if they agree on its shape. */
export function sharedContract(overlap: Overlap): Verdict | null {
  const { source, target } = overlap;
  if (isDestructive(source.operation) || isDestructive(target.operation)) return null;
  return {
    rule: "FM-C003",
    kind: "shared_contract",
    severity: "MEDIUM",
    explanation: describeBoth(target, source, overlap),
    suggestion: "Both can go on, but coordinate on the names and signatures that each will add or change.",
  };
}
