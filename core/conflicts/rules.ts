import type { Finding, Severity } from "./conflict.ts";

/** Every rule by id, with what it finds and the highest severity it gives. Config and reports list them from here. */
export const RULES: Record<string, { finds: string; severity: Severity }> = {
  "FM-C001": { finds: "One intent destroys what another builds on", severity: "HIGH" },
  "FM-C002": { finds: "Two intents rewrite one thing", severity: "HIGH" },
  "FM-C003": { finds: "Two intents add to one thing", severity: "MEDIUM" },
  "FM-C004": { finds: "Two intents have much the same goal", severity: "MEDIUM" },
  "FM-C005": { finds: "Two intents claim one scope", severity: "MEDIUM" },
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
