import { getConfig, setConfig, showConfig, trust, validateConfig } from "../../core/operations/config.ts";
import { command } from "../command.ts";
import { paragraphs, table } from "../layout.ts";
import { paint } from "../style.ts";

function shown(value: unknown): string {
  return typeof value === "string" ? value : JSON.stringify(value);
}

/** `fmg config` and `fmg trust`. */
export const commands = [
  command({
    name: "config show",
    summary: "Show every setting in force",
    examples: ["fmg config show"],
    operation: showConfig,
    render: ({ path, exists, settings }) =>
      paragraphs(
        `${path}${exists ? "" : " (does not exist; these are the defaults)"}`,
        table(
          ["KEY", "FROM", "VALUE"],
          settings.map(({ key, line, value, description }) => [
            key,
            line ? `line ${line}` : "default",
            value === null ? paint("dim", description) : shown(value),
          ]),
        ),
      ),
  }),
  command({
    name: "config get",
    summary: "Print one setting's value",
    examples: ["fmg config get coordination.lease_seconds"],
    operation: getConfig,
    flags: { key: ["<key>", "A dotted key, or a section"] },
    render: ({ value }) => shown(value),
  }),
  command({
    name: "config set",
    summary: "Write one setting, keeping the file's comments",
    examples: ["fmg config set conflicts.severity.FM-C003 low", "fmg config set checks.test '{command: [npm, test]}'"],
    operation: setConfig,
    flags: { key: ["<key>", "A dotted key"], value: ["<value>", "Its value, in YAML"] },
    render: ({ path, key, value }) => `Set ${key} to ${shown(value)} in ${path}`,
  }),
  command({
    name: "config validate",
    summary: "Report every key that does not act, with its line",
    examples: ["fmg config validate"],
    operation: validateConfig,
    flags: { file: ["[file]", "Another file than the one in force"] },
    render: ({ path, exists, valid, problems }) => [
      problems.map(({ line, message }) => `${path}:${line}: ${message}`),
      valid && paint("green", exists ? `${path} is valid.` : "There is no config file; the defaults apply."),
    ],
  }),
  command({
    name: "trust",
    summary: "Confirm the settings and hooks that run commands or weaken a gate",
    examples: ["fmg trust --dry-run", "fmg trust"],
    operation: trust,
    flags: {
      dry_run: ["--dry-run", "Only show them"],
      revoke: ["--revoke", "Withdraw every confirmation"],
    },
    render: ({ path, settings, hooks }) => [
      settings.length + hooks.length === 0 && "No setting needs your trust.",
      settings.length > 0 && path,
      settings.map(({ line, trusted, key, value }) =>
        `  line ${line}, ${trustView(trusted)}: ${key} = ${shown(value)}`
      ),
      hooks.map(({ path, trusted }) => `${path}, ${trustView(trusted)}: a hook, which runs as you`),
    ],
  }),
];

function trustView(trusted: boolean): string {
  return trusted ? paint("green", "trusted") : paint("yellow", "not trusted");
}
