import type { Finding, Severity } from "./conflict.ts";

/** Every rule by id, with what it finds and the highest severity it gives. Config and reports list them from here. */
export const RULES: Record<string, { finds: string; severity: Severity }> = {
  "FM-C001": { finds: "One intent destroys what another builds on", severity: "HIGH" },
  "FM-C002": { finds: "Two intents rewrite one thing", severity: "HIGH" },
  "FM-C003": { finds: "Two intents add to one thing", severity: "MEDIUM" },
  "FM-C004": { finds: "Two intents have much the same goal", severity: "MEDIUM" },
  "FM-C005": { finds: "Two intents claim one scope", severity: "MEDIUM" },
  "FM-C006": { finds: "One intent destroys what another's symbol uses", severity: "MEDIUM" },
  "FM-M001": { finds: "Git cannot merge a file", severity: "MEDIUM" },
  "FM-M002": { finds: "Two new migrations have one number", severity: "MEDIUM" },
  "FM-S001": { finds: "A new use of a symbol that is removed, renamed or moved", severity: "HIGH" },
  "FM-S002": { finds: "A new import of a module that is removed or moved", severity: "HIGH" },
  "FM-S003": { finds: "A new use of a symbol that is made private, read-only or final", severity: "HIGH" },
  "FM-S004": { finds: "A new use of an import that is dropped", severity: "HIGH" },
  "FM-S005": { finds: "A new call that a changed signature rejects", severity: "HIGH" },
  "FM-S006": { finds: "A new implementer that lacks a newly required member", severity: "HIGH" },
  "FM-S007": { finds: "A new literal that lacks a newly required field", severity: "HIGH" },
  "FM-S008": { finds: "A new exhaustive match that lacks a new variant", severity: "HIGH" },
  "FM-S009": { finds: "One name is defined twice", severity: "HIGH" },
  "FM-S010": { finds: "A new use that cannot take a changed type", severity: "HIGH" },
  "FM-S011": { finds: "Members are added to a type that loses every caller", severity: "HIGH" },
  "FM-S012": { finds: "Both sides edit one symbol", severity: "MEDIUM" },
  "FM-S013": { finds: "A new use of a symbol whose type changes", severity: "MEDIUM" },
  "FM-S014": { finds: "A new use of a local name that is removed", severity: "HIGH" },
  "FM-S015": { finds: "A new stand-in for a type lacks a new member", severity: "HIGH" },
  "FM-S016": { finds: "Two sides together leave an import or a local unused", severity: "HIGH" },
};

/** The operator's severity for some rules; OFF drops a rule's findings. */
export type SeverityOverrides = Record<string, Severity | "OFF">;

const RANK = { HIGH: 0, MEDIUM: 1, LOW: 2 };

/** Applies the configured severities, and puts the strongest findings first. */
export function rankFindings<Found extends Finding>(findings: Found[], overrides: SeverityOverrides): Found[] {
  return findings.flatMap((finding) => {
    const severity = overrides[finding.evidence.rule] ?? finding.severity;
    // Raising a rule raises what it proves; its guesses at a scope stay below HIGH.
    const isGuess = finding.evidence.asserted === false && "overlap" in finding.evidence;
    return severity === "OFF" ? [] : { ...finding, severity: severity === "HIGH" && isGuess ? "MEDIUM" : severity };
  }).sort(strongestFirst);
}

/** Orders findings by severity, then by score. */
export function strongestFirst(one: Finding, other: Finding): number {
  return RANK[one.severity] - RANK[other.severity] || other.score - one.score;
}
