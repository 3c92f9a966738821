import type { SideEvidence } from "../../core/conflicts/find_breaks.ts";
import { RULES } from "../../core/conflicts/rules.ts";
import { encodePath } from "../../core/git/path_bytes.ts";
import { sha256 } from "../../core/platform/sha256.ts";
import type { ScanConflict, ScanReport } from "../../core/scan/scan_report.ts";
import { VERSION } from "../../core/version.ts";
import { describeGap } from "./scan_view.ts";

const SCHEMA = "https://docs.oasis-open.org/sarif/sarif/v2.1.0/errata01/os/schemas/sarif-schema-2.1.0.json";
const LEVELS = { HIGH: "error", MEDIUM: "warning", LOW: "note" };

/** A scan as a SARIF 2.1.0 log. Each result sits on the line that should change; gaps are notifications. */
export function toSarif({ conflicts, coverage }: ScanReport): object {
  const ruleIds = [...new Set(conflicts.map(({ evidence }) => evidence.rule))].sort();
  const rules = ruleIds.map((id) => ({
    id,
    name: conflicts.find(({ evidence }) => evidence.rule === id)!.kind,
    shortDescription: message(RULES[id]?.finds ?? id),
  }));
  const toolExecutionNotifications = coverage.gaps.map((gap) => ({
    level: gap.reason === "unsupported language" ? "note" : "warning",
    message: message(`${gap.side}: ${describeGap(gap)}`),
    locations: gap.path ? [{ physicalLocation: { artifactLocation: artifact(gap.path) } }] : [],
  }));
  return {
    $schema: SCHEMA,
    version: "2.1.0",
    runs: [{
      tool: { driver: { name: "fmg", version: VERSION, rules } },
      invocations: [{ executionSuccessful: true, toolExecutionNotifications }],
      results: conflicts.map((conflict) => result(conflict, ruleIds)),
    }],
  };
}

function result({ severity, explanation, suggestion, evidence }: ScanConflict, ruleIds: string[]): object {
  const { rule, symbol, left, right, should_change } = evidence;
  const [own, other] = should_change === left.side ? [left, right] : [right, left];
  return {
    ruleId: rule,
    ruleIndex: ruleIds.indexOf(rule),
    level: LEVELS[severity],
    message: message(`${explanation} ${suggestion}`),
    locations: [location(own)],
    relatedLocations: [{ id: 1, ...location(other) }],
    // Without line numbers, so that a viewer knows the finding again after the file has changed.
    partialFingerprints: { "fmg/v1": sha256(JSON.stringify([rule, symbol, own.file, other.file])) },
  };
}

function location({ side, file, line, source }: SideEvidence): object {
  const region = { startLine: line, snippet: { text: source } };
  return { physicalLocation: { artifactLocation: artifact(file), region }, message: message(`In ${side}`) };
}

function artifact(path: string): object {
  const escape = (byte: string) => `%${byte.charCodeAt(0).toString(16).toUpperCase().padStart(2, "0")}`;
  return { uri: encodePath(path).toString("latin1").replace(/[^\w./~-]/g, escape), uriBaseId: "%SRCROOT%" };
}

/** In a SARIF message, braces mark placeholders and square brackets mark links. */
function message(text: string): { text: string } {
  return { text: text.replace(/[{}]/g, "$&$&").replace(/[[\]]/g, "\\$&") };
}
