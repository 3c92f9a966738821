import { isDestructive } from "../scope.ts";
import { describeBoth, migrationAdvice, type Overlap, type Verdict } from "./overlap.ts";

/** FM-C002: both intents rewrite one thing, each in its own way. */
export function divergentRewrite(overlap: Overlap): Verdict | null {
  const { source, target } = overlap;
  if (!isDestructive(source.operation) || !isDestructive(target.operation)) return null;
  return {
    rule: "FM-C002",
    kind: "divergent_rewrite",
    severity: overlap.asserted ? "HIGH" : "MEDIUM",
    explanation: describeBoth(target, source, overlap),
    suggestion: migrationAdvice(overlap) ?? "Settle on one design, and on who builds it, before either goes on.",
  };
}
