import { matchNames } from "../match_scopes.ts";
import { formatScope, type Scope } from "../scope.ts";
import { formsOf } from "../scope_forms.ts";
import { identityOf, type IntentFinding } from "./overlap.ts";

/** One agent's live claim. */
export interface Held {
  agentName: string;
  scope: Scope;
}

/** FM-C005: a new claim meets one that another intent holds. */
export function overlappingClaim(source: Held, target: Held): IntentFinding | null {
  if (!matchNames(source.scope, target.scope)) return null;
  return {
    identity: identityOf("overlapping_claim", source.scope, target.scope),
    kind: "overlapping_claim",
    severity: "MEDIUM",
    score: 0.88,
    scope: source.scope,
    explanation: `${source.agentName} claims ${formatScope(source.scope)}, ` +
      `while ${target.agentName} holds ${formatScope(target.scope)}.`,
    suggestion: "Claims lock nothing, so coordinate: split the scope, or let one of you release it.",
    evidence: {
      rule: "FM-C005",
      soft_claim: true,
      source_scope: formsOf(source.scope).alias,
      target_scope: formsOf(target.scope).alias,
    },
  };
}
