import { isDestructive } from "../scope.ts";
import { describeBoth, migrationAdvice, type Overlap, type Verdict } from "./overlap.ts";

/** FM-C001: one intent destroys what the other builds on. */
export function destructiveVsAdditive(overlap: Overlap): Verdict | null {
  const { source, target } = overlap;
  if (isDestructive(source.operation) === isDestructive(target.operation)) return null;
  const [destroyer, builder] = isDestructive(source.operation) ? [source, target] : [target, source];
  const name = destroyer.key.match(/[\p{L}\p{N}_]+/gu)?.at(-1)?.replace(/(?<=.)Service$/, "") ?? "";
  const isType = destroyer.kind !== "file" && /^\p{Lu}/u.test(name);
  const contract = isType ? `a stable \`${name}Provider\` contract` : "a stable interface";
  const order = `${builder.agentName}'s intent depend on ${destroyer.agentName}'s`;
  const advice = destroyer.operation === "rename"
    ? `Agree on the new name, and let ${order}, so that it builds on that name.`
    : destroyer.operation === "remove"
    ? `Agree on whether it stays. If it goes, ${builder.agentName} needs another plan.`
    : `Agree on ${contract} that both changes can build on, or let ${order}. This is a heuristic; the design is yours.`;
  return {
    rule: "FM-C001",
    kind: "destructive_vs_additive",
    severity: overlap.asserted ? "HIGH" : "MEDIUM",
    explanation: describeBoth(destroyer, builder, overlap),
    suggestion: migrationAdvice(overlap) ?? advice,
  };
}
