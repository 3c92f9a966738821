import * as checks from "../../core/operations/checks.ts";
import { command } from "../command.ts";
import { commandLine, fields, type Lines, paragraphs, table } from "../layout.ts";

type Output<Operation extends { run(...args: never): unknown }> = Awaited<ReturnType<Operation["run"]>>;

/** `fmg checks` and `fmg validation-exclusions`. */
export const commands = [
  command({
    name: "checks set",
    summary: "Register a command that must pass before work is accepted",
    examples: [
      "fmg checks set test -- npm test",
      "fmg checks set lint --timeout-seconds 60 -- sh -c 'make lint && make fmt'",
    ],
    operation: checks.setCheck,
    flags: {
      name: ["<name>", "What to call it"],
      command: ["<command...>", "After --, the program and its arguments. No shell reads them"],
      timeout_seconds: ["--timeout-seconds <n>", "Its limit, up to 3600 (default: 300)"],
    },
    render: registryView,
  }),
  command({
    name: "checks list",
    summary: "List the checks",
    examples: ["fmg checks list"],
    operation: checks.listChecks,
    render: registryView,
  }),
  command({
    name: "checks remove",
    summary: "Remove a check",
    examples: ["fmg checks remove lint"],
    operation: checks.removeCheck,
    flags: { name: ["<name>", "The check"] },
    render: registryView,
  }),
  command({
    name: "checks policy",
    summary: "Show or set whether work may be accepted when there is no check",
    examples: ["fmg checks policy advisory"],
    operation: checks.setPolicy,
    flags: { policy: ["[policy]", "strict, or advisory to accept it as UNVERIFIED"] },
    render: registryView,
  }),
  command({
    name: "checks verify-symbols",
    summary: "Warn when a declared symbol appears in no tracked file",
    examples: ["fmg checks verify-symbols true"],
    operation: checks.setVerifySymbols,
    flags: { enabled: ["<enabled>", "true or false"] },
    render: registryView,
  }),
  command({
    name: "validation-exclusions show",
    summary: "Show the untracked paths that checks may write",
    examples: ["fmg validation-exclusions show"],
    operation: checks.showExclusions,
    render: exclusionsView,
  }),
  command({
    name: "validation-exclusions set",
    summary: "Replace the untracked paths that checks may write",
    examples: ["fmg validation-exclusions set --path coverage/ --path junit.xml"],
    operation: checks.setExclusions,
    flags: { paths: ["--path <path>", "A file, or a folder that ends in /"] },
    render: exclusionsView,
  }),
];

function registryView({ registry, from_config }: Output<typeof checks.listChecks>): Lines {
  const rows = Object.entries({ ...from_config, ...registry.checks }).map(([name, check]) => [
    name,
    Object.hasOwn(registry.checks, name) ? "this clone" : "config",
    `${check.timeout_seconds} s`,
    commandLine(check.command),
  ]);
  return paragraphs(
    rows.length > 0 ? table(["CHECK", "FROM", "LIMIT", "COMMAND"], rows) : "No check is registered.",
    fields({ policy: registry.acceptance_policy, "verify symbols": `${registry.verify_symbol_scopes}` }),
  );
}

function exclusionsView({ ruleset }: Output<typeof checks.showExclusions>): Lines {
  return ruleset.paths.length > 0 ? ruleset.paths : "Nothing is excluded.";
}
