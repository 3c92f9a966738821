import { type Declaration, describe, identityOf, type IntentFinding } from "./overlap.ts";
import { formsOf } from "../scope_forms.ts";

/** FM-C006: one intent destroys a symbol that the other's symbol uses today. Either may be the `source`. */
export function destroyedDependency(destroyer: Declaration, user: Declaration, source: Declaration): IntentFinding {
  const target = source === destroyer ? user : destroyer, [used, using] = [destroyer.resolved!, user.resolved!];
  return {
    identity: identityOf("destroyed_dependency", destroyer, user),
    kind: "destroyed_dependency",
    severity: "MEDIUM",
    score: 0.8,
    scope: { kind: destroyer.kind, key: destroyer.key },
    explanation: `${describe(destroyer)}, while ${describe(user)}, which uses it (${using.file}).`,
    suggestion: `Coordinate on what takes the place of ${used.name}, and on who changes its use in ${using.name}.`,
    evidence: {
      rule: "FM-C006",
      asserted: false,
      source_operation: source.operation,
      target_operation: target.operation,
      source_scope: formsOf(source).alias,
      target_scope: formsOf(target).alias,
      used,
      user: using,
      detected_before_code: true,
    },
  };
}
