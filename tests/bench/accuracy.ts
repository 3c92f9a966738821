// The guard and the scan beside their peers, on the model-labelled cases that fmg was developed on.
import { join } from "node:path";
import { commandsIn, fixture, withFakes } from "../core/guard/cases.ts";
import { readCases } from "../fixtures/merge_cases/read_cases.ts";
import { FMG } from "../harness.ts";
import { answerTo, safetyNetCommand } from "./hooks.ts";
import { printTable } from "./measure.ts";

/** No other guard can be expected to protect what is fmg's own. */
const OWN_RULES = /^(fmg|fmg-state|operator-only|hooks)$/;

/** A row for each judge that is installed: how many of the bad cases it stops, and how many of the good ones. */
function score(title, cases, judges, prepare = (each) => each) {
  const installed = Object.entries(judges).filter(([, judge]) => judge);
  const verdicts = cases.map((each) => {
    const prepared = prepare(each);
    return installed.map(([, judge]) => judge(prepared));
  });
  const stopped = (column, isBad) => {
    const chosen = verdicts.filter((_, index) => cases[index].isBad === isBad);
    return `${chosen.filter((row) => row[column]).length} of ${chosen.length}`;
  };
  printTable(
    [title, "caught", "false alarms"],
    installed.map(([name], at) => [name, stopped(at, true), stopped(at, false)]),
  );
}

function scoreGuards(sandbox, safetyNet) {
  const repo = sandbox.repo(undefined, "home/repo");
  repo.fmg("init");
  const denies = (command) => ({ tool, input }) =>
    /"permissionDecision":"deny"/.test(answerTo(repo, command, tool, input));
  const guards = {
    "fmg": denies([FMG, "hook", "pre-tool", "--client", "claude"]),
    "cc-safety-net": safetyNet && denies(safetyNetCommand(safetyNet)),
  };
  const calls = fixture("tool_calls.jsonl").trim().split("\n").map((line) => {
    const { tool_name, tool_input, expect } = JSON.parse(line, (key, value) => {
      if (key !== "file_path") return typeof value === "string" ? withFakes(value) : value;
      return value.startsWith("~") ? sandbox.env.HOME + value.slice(1) : join(repo.path, value);
    });
    return { tool: tool_name, input: tool_input, isBad: expect === "deny" };
  });
  score("Tool calls", calls, guards);
  const commands = (name, isBad) =>
    commandsIn(name).filter(({ section }) => !OWN_RULES.test(section))
      .map(({ command }) => ({ tool: "Bash", input: { command }, isBad }));
  score("Shell commands", [...commands("denied.txt", true), ...commands("allowed.txt", false)], guards);
}

/** TypeScript's cases are the ones that every peer can judge. */
function scoreScanners(sandbox, { clash, tsc }) {
  const cases = readCases().filter(({ project, label }) => project.startsWith("typescript") && label !== "strands");
  let serial = 0;
  function checkOut({ base, symbol = "", ...sides }) {
    const repo = sandbox.repo(base, `case${++serial}`), nothing = Object.keys(base).map((path) => [path, null]);
    const names = ["left", "right"].map((side) => {
      repo.worktree(side + serial).commit({ ...Object.fromEntries(nothing), ...sides[side] });
      return side + serial;
    });
    return { repo, names, symbol };
  }
  score("TypeScript merges", cases.map((each) => ({ ...each, isBad: each.label === "breaks" })), {
    "fmg scan": ({ repo, names, symbol }) =>
      repo.fmg("scan", ...names).conflicts.some((found) =>
        found.severity === "HIGH" && JSON.stringify(found).includes(symbol)
      ),
    "clash": clash && (({ repo }) => JSON.parse(repo.exec(clash, ["status", "--json"]).stdout).conflicts.length > 0),
    "A trial merge and tsc": tsc && (({ repo, names }) => {
      for (const name of names) repo.git("merge", "-q", "--no-edit", name);
      return repo.exec(tsc, ["--noEmit", "-p", "."]).code !== 0;
    }),
  }, checkOut);
}

export function run(sandbox, options) {
  scoreGuards(sandbox, options["safety-net"]);
  scoreScanners(sandbox, options);
}
