import * as v from "valibot";
import { RULES } from "../conflicts/rules.ts";
import { argv, checkDefinition, checkName, integer, list, name, word } from "../fields.ts";
import { PROTECTED_BRANCHES, READ_ONLY_ROLES } from "../guard/defaults.ts";
import { GUARD_RULES } from "../guard/denial.ts";

/** One key of the config file. A key that ends in ".*" stands for a family, such as one entry per rule. */
export interface Setting<Value = unknown> {
  description: string;
  schema: v.GenericSchema<unknown, Value>;
  default?: Value;
  /** For a family: the names that may take the place of "*". */
  names?: v.GenericSchema<string, string>;
  /** Whether this value runs a command or weakens a gate, and so waits for `fmg trust`. */
  needsTrust?(value: Value, name: string): boolean;
}

function setting<Value>(definition: Setting<Value>): Setting<Value> {
  return definition;
}

/** The values of `landing.strategy`. */
export const STRATEGIES = ["merge", "squash", "rebase"] as const;

const TWO_HOURS = 7200;

/** Every key of `.sdd/sdd.config.yaml`. */
export const SETTINGS = {
  "coordination.lease_seconds": setting({
    description: "How long a claim lasts unless its agent says otherwise",
    schema: integer(60, 86_400),
    default: 3600,
  }),
  "coordination.stale_after_seconds": setting({
    description: "The silence after which an agent is stale and its work can be adopted",
    schema: integer(1, 31_536_000),
    default: TWO_HOURS,
    needsTrust: (seconds) => seconds < TWO_HOURS,
  }),
  "conflicts.severity.*": setting({
    description: "A rule's severity: HIGH, MEDIUM, LOW or OFF",
    names: word(Object.keys(RULES)),
    schema: word(["HIGH", "MEDIUM", "LOW", "OFF"]),
    needsTrust: (severity, rule) => severity !== "HIGH" && RULES[rule]!.severity === "HIGH",
  }),
  "guard.rules.*": setting({
    description: "Whether a rule of the guard is on or off",
    names: word(Object.keys(GUARD_RULES)),
    schema: word(["on", "off"]),
    needsTrust: (state) => state === "off",
  }),
  "guard.protected_branches": setting({
    description: "The branches that agents may not force-push or delete",
    schema: list(name(), 256),
    default: PROTECTED_BRANCHES,
    needsTrust: (branches) => PROTECTED_BRANCHES.some((branch) => !branches.includes(branch)),
  }),
  "guard.read_only_roles": setting({
    description: "The kinds of agent that may not write",
    schema: list(name(), 256),
    default: READ_ONLY_ROLES,
    needsTrust: (roles) => READ_ONLY_ROLES.some((role) => !roles.includes(role)),
  }),
  "guard.denied_commands": setting({
    description: 'More commands that agents may not run, such as "terraform destroy"',
    schema: list(name(), 256),
    default: [],
  }),
  "guard.protected_files": setting({
    description: "Globs of files that agents may read but not change",
    schema: list(name(), 256),
    default: [],
  }),
  "guard.secret_files": setting({
    description: "Globs of more files that agents may neither read nor change",
    schema: list(name(), 256),
    default: [],
  }),
  "guard.not_secret_files": setting({
    description: "Globs of files that look secret and are not",
    schema: list(name(), 256),
    default: [],
    needsTrust: (globs) => globs.length > 0,
  }),
  "guard.scratch_folders": setting({
    description: "More folders below which agents may delete, as below the temp folder",
    schema: list(v.pipe(name(), v.regex(/^~?\/./, 'must start with "/" or "~/"')), 256),
    default: [],
    needsTrust: (folders) => folders.length > 0,
  }),
  "landing.branch": setting<string | undefined>({
    description: "The branch that work lands on, if it is not the default branch",
    schema: v.pipe(name(200), v.regex(/^[^-^]/, "must be a branch's name")),
  }),
  "landing.strategy": setting<typeof STRATEGIES[number]>({
    description: "How landed work joins the history: merge, squash or rebase",
    schema: word(STRATEGIES),
    default: "merge",
  }),
  "landing.agents_may_land": setting({
    description: "Whether agents may land accepted work themselves",
    schema: v.boolean(),
    default: false,
    needsTrust: (allowed) => allowed,
  }),
  "worktrees.copy": setting<string[] | undefined>({
    description: "Ignored files to copy into a new worktree (default: node_modules, unless there is a set-up command)",
    schema: list(name(), 100),
  }),
  "worktrees.setup": setting<string[] | undefined>({
    description: "The command that makes a new worktree ready to run, such as [npm, ci]",
    schema: argv(),
    needsTrust: () => true,
  }),
  "checks.*": setting({
    description: "A check that the whole team shares: a command list and, optionally, timeout_seconds",
    names: checkName(),
    schema: checkDefinition(),
    needsTrust: () => true,
  }),
};

/** A key of {@link SETTINGS}. */
export type SettingKey = keyof typeof SETTINGS;

/** The type of a key's value. */
export type SettingValue<Key extends SettingKey> = typeof SETTINGS[Key] extends Setting<infer Value> ? Value : never;

/** The setting that a dotted key belongs to, in any letter case. For a family, `name` is the rest of the key. */
export function settingFor(key: string): { pattern: SettingKey; setting: Setting; name: string } | undefined {
  for (const [pattern, setting] of Object.entries(SETTINGS) as [SettingKey, Setting][]) {
    const stem = pattern.replace(/\*$/, "");
    const matches = stem === pattern ? key.toLowerCase() === stem : key.toLowerCase().startsWith(stem);
    if (matches) return { pattern, setting, name: key.slice(stem.length) };
  }
}

/** The keys below a section such as "conflicts"; none if it is no section. */
export function keysBelow(section: string): string[] {
  return Object.keys(SETTINGS).filter((key) => key.startsWith(`${section.toLowerCase()}.`));
}
