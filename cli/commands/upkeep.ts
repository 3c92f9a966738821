import { backupLedger, doctor, init, migrateLedger, resetLedger } from "../../core/operations/upkeep.ts";
import { command } from "../command.ts";
import { commandLine, count, fields, type Lines, paragraphs } from "../layout.ts";
import { providerLine } from "../provider_line.ts";
import { paint } from "../style.ts";
import { next } from "../views.ts";

/** `fmg init`, `fmg doctor` and `fmg ledger`. */
export const commands = [
  command({
    name: "init",
    summary: "Create the ledger that all worktrees share, and propose checks",
    examples: ["fmg init", "fmg init --register-checks --preset startup"],
    operation: init,
    flags: {
      register_checks: ["--register-checks", "Register the proposed checks"],
      preset: ["--preset <name>", "Write the preset lean, startup or enterprise to the config"],
    },
    render: ({ database, preset, stacks, proposed_checks, checks_registered, next_step }) => [
      `The ledger is at ${database}`,
      preset && `The preset is ${preset}. "fmg team list" shows its roles.`,
      stacks.map(({ manifest, language, framework, database, package_manager }) =>
        `Found ${manifest}: ${[language, framework, database].filter(Boolean).join(", ")}` +
        (package_manager === language.toLowerCase() ? "" : `, with ${package_manager}`)
      ),
      stacks.length + proposed_checks.length === 0 &&
      "Found no manifest at the top of the checkout, so there is no check to propose.",
      proposed_checks.length > 0 && (checks_registered ? "Registered these checks:" : "These checks would suit it:"),
      fields(Object.fromEntries(proposed_checks.map(({ name, command }) => [name, commandLine(command)]))),
      next(next_step),
    ],
  }),
  command({
    name: "doctor",
    summary: "Check Git, the ledger, the config and the checks, changing nothing",
    examples: ["fmg doctor", "fmg doctor --client claude"],
    operation: doctor,
    flags: { client: ["--client <name>", "Also try out that client's MCP command and hook; or all"] },
    render: doctorView,
  }),
  command({
    name: "ledger backup",
    summary: "Copy the ledger while it stays in use",
    examples: ["fmg ledger backup"],
    operation: backupLedger,
    render: ({ backup }) => `Backed up to ${backup}`,
  }),
  command({
    name: "ledger migrate",
    summary: "Back the ledger up and bring it to this version's schema",
    examples: ["fmg ledger migrate --yes"],
    operation: migrateLedger,
    flags: { yes: ["--yes", "Do it; without this, only report"] },
    render: ({ database, from_schema, to_schema, backup, next_step }) => [
      database,
      fields({ schema: from_schema === to_schema ? `${to_schema}` : `${from_schema} -> ${to_schema}`, backup }),
      next_step,
    ],
  }),
  command({
    name: "ledger reset",
    summary: "Set the ledger aside, for an empty one or a backup",
    examples: ["fmg ledger reset --yes", "fmg ledger reset --from .git/fmg/backups/20260101T090000000Z-schema1 --yes"],
    operation: resetLedger,
    flags: { yes: ["--yes", "Do it; without this, only report"], from: ["--from <backup>", "The backup to restore"] },
    render: ({ applied, database, backup_dir, restore_from, in_use_by, next_step }) => [
      database,
      fields({
        [applied ? "moved to" : "would move to"]: backup_dir,
        [applied ? "replaced by" : "would be replaced by"]: restore_from ?? "an empty ledger",
        "open in process": in_use_by.join(", "),
      }),
      next_step,
    ],
  }),
];

function doctorView(report: Awaited<ReturnType<typeof doctor.run>>): Lines {
  const mark = (ok: boolean | null, text: string) => `${ok ? paint("green", "ok  ") : paint("red", "FAIL")}  ${text}`;
  const { checks } = report;
  return paragraphs(
    [
      `fmg ${report.version}`,
      fields({
        git: mark(report.git_available && report.git_repository, report.git_root ?? "no repository"),
        ledger: mark(report.database_ok, report.database_error?.message ?? report.database),
        events: report.event_chain_ok !== null && mark(report.event_chain_ok, `${report.events_verified} verified`),
        config: mark(report.config_ok, ""),
        checks: checks && `${checks.acceptance_possible ? paint("green", "ok  ") : paint("yellow", "todo")}  ` +
            `${count(checks.registered, "check")}, ${checks.acceptance_policy} policy`,
        ...Object.fromEntries((report.clients ?? []).map(({ client, ready, next_step }) => [
          client,
          mark(ready, ready ? "the MCP server answers, and the hook denies" : next_step!),
        ])),
        provider: report.provider && mark(report.provider.ready, providerLine(report.provider)),
        installed: report.installations.map(({ path }) => path).join(", "),
      }),
    ],
    [
      report.acceptance_ready
        ? paint("green", "Ready.")
        : report.ready
        ? paint("yellow", "Ready to coordinate, but not to accept work.")
        : paint("red", "Not ready."),
      next(report.next_step),
    ],
  );
}
