import { FmgError, toFmgError } from "../../core/fmg_error.ts";
import { harmless } from "../../core/harmless.ts";
import { perform } from "../../core/operations/operation.ts";
import { scan } from "../../core/operations/scan.ts";
import type { ScanReport } from "../../core/scan/scan_report.ts";
import { command, type Invocation, type Typed } from "../command.ts";
import { flatten } from "../layout.ts";
import { envelope, isTerminal, print, printError } from "../output.ts";
import { exitOnSignal } from "../scan/exit_on_signal.ts";
import { scanView } from "../scan/scan_view.ts";
import { harmlessCopy, paint } from "../style.ts";

const FORMATS = ["text", "json", "sarif"];
const WATCH_PAUSE_MS = 1000;
/** A watch rests this many times as long as its last scan took, so that it never takes much of the machine. */
const WATCH_REST = 4;
const CLEAR_SCREEN = "\x1b[H\x1b[2J";

/** `fmg scan`. */
export const commands = [
  command({
    name: "scan",
    summary: "Find the merges that Git accepts but that break",
    examples: [
      "fmg scan",
      "fmg scan add-paypal stripe-only",
      "fmg scan HEAD --target origin/main --check --format sarif > fmg.sarif",
      "fmg scan --here --watch",
    ],
    operation: scan,
    flags: {
      refs: ["[refs...]", "Branches or commits to compare (default: every worktree, with its uncommitted work)"],
      target: ["--target <ref>", "The branch that work lands on (default: origin/HEAD, main or master)"],
      here: ["--here", "Only what involves this worktree; with refs, compare it with each of those"],
      check: ["--check", "Exit 1 if there is a HIGH"],
      format: ["--format <format>", "text, json or sarif (default: text)"],
      watch: ["--watch", "Keep scanning, and print whenever the result changes"],
    },
    run,
  }),
];

async function run({ check, watch, format: given, ...input }: Typed, { session, json }: Invocation): Promise<number> {
  const format = String(given ?? (json ? "json" : "text")).toLowerCase();
  if (!FORMATS.includes(format)) throw invalid(`"--format" must be text, json or sarif, not "${given}"`);
  if (json && format !== "json") throw invalid(`"--json" and "--format ${format}" are two formats. Give one`);
  if (watch && (check || format === "sarif")) throw invalid('"--watch" never ends, so it takes no "--check" or SARIF');
  exitOnSignal();

  const { config } = await session.workspace();
  const scanOnce = async () => (await perform(scan, await session.workspace(), input)).data;
  const report = await scanOnce();
  print(await formatted(report, format));
  for (const warning of config.warnings) printError(`warning: ${harmless(warning)}\n`);
  if (watch) await keepWatching(report, scanOnce, format);
  return check && report.blocking ? 1 : 0;
}

async function keepWatching(first: ScanReport, scanOnce: () => Promise<ScanReport>, format: string): Promise<never> {
  let shown = gist(first), pause = WATCH_PAUSE_MS;
  while (true) {
    await new Promise((resolve) => setTimeout(resolve, pause));
    const start = Date.now();
    // A ref can be missing for a moment, as in the middle of a rebase, so an error does not end the watch.
    const outcome = await scanOnce().catch(toFmgError);
    pause = Math.max(WATCH_PAUSE_MS, (Date.now() - start) * WATCH_REST);
    if (gist(outcome) === shown) continue;
    shown = gist(outcome);
    if (outcome instanceof FmgError) printError(`error: ${outcome.code}: ${harmless(outcome.message)}\n`);
    else {
      const time = paint("dim", new Date().toTimeString().slice(0, 8));
      if (format === "text") print(`${isTerminal(1) ? CLEAR_SCREEN : "\n"}${time}\n`);
      print(await formatted(outcome, format));
    }
  }
}

/** What must change for a watch to print again. */
function gist(outcome: ScanReport | FmgError): string {
  if (outcome instanceof FmgError) return outcome.message;
  return JSON.stringify([
    outcome.conflicts.map(({ severity, evidence }) => [severity, evidence]),
    outcome.coverage.gaps,
  ]);
}

async function formatted(report: ScanReport, format: string): Promise<string> {
  if (format === "json") return envelope(report);
  if (format === "sarif") return `${JSON.stringify((await import("../scan/sarif.ts")).toSarif(report), null, 2)}\n`;
  return `${flatten(scanView(harmlessCopy(report))).join("\n")}\n`;
}

function invalid(problem: string): FmgError {
  return new FmgError("INVALID_INPUT", `Cannot scan: ${problem}.`);
}
