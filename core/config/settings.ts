import * as v from "valibot";
import { RULES } from "../conflicts/rules.ts";
import { argv, checkDefinition, checkName, integer, list, name, word } from "../fields.ts";
import { PROTECTED_BRANCHES, READ_ONLY_ROLES } from "../guard/defaults.ts";
import { GUARD_RULES } from "../guard/denial.ts";
import { type BuiltInRole, ROLE_NAMES, ROLES } from "../pipeline/roles.ts";
import { PROVIDER_NAMES } from "../workers/provider_names.ts";
import { isServerUrl } from "../workers/server_url.ts";
import { serverDefinition, serverName } from "../workers/servers/server_setting.ts";
import { TIERS } from "../workers/worker.ts";
import { isDependencyFolder } from "./dependency_folders.ts";
import { roleName } from "./extension_names.ts";
import { PRESETS } from "./presets.ts";
import { inEnglish } from "./spanish_aliases.ts";

/** One key of the config file. A key with a "*" stands for a family, such as one entry per rule. */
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

const BUDGET_USD = 5;

function dollars() {
  return v.pipe(v.number(), v.check((usd) => usd >= 0 && usd <= 1e6, "must be from 0 to 1000000 US dollars"));
}

function inEitherLanguage<const Words extends readonly string[]>(words: Words) {
  return v.pipe(v.string(), v.transform(inEnglish), word(words));
}

const roleActive = v.boolean(), roleModel = name(200), ownRole = v.pipe(v.string(), v.transform(roleName));

const ROLE_SETTINGS = Object.fromEntries(ROLE_NAMES.flatMap((role) => [
  [`roles.${role}.active`, { description: ROLES[role].job, schema: roleActive, default: false }],
  [`roles.${role}.model`, { description: "A tier, or a model's id", schema: roleModel, default: ROLES[role].tier }],
])) as Record<`roles.${BuiltInRole}.active`, Setting<boolean>> & Record<`roles.${BuiltInRole}.model`, Setting<string>>;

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
  "sync.timeout_seconds": setting({
    description: "How long one exchange with a remote may take; one that carries code gets ten times as long",
    schema: integer(1, 600),
    default: 30,
  }),
  "worktrees.copy": setting<string[] | undefined>({
    description:
      "Ignored files to copy into a new worktree (default: installed packages, unless there is a set-up command)",
    schema: list(name(), 100),
    needsTrust: (patterns) => !patterns!.every(isDependencyFolder),
  }),
  "worktrees.setup": setting<string[] | undefined>({
    description: "The command that makes a new worktree ready to run, such as [npm, ci]",
    schema: argv(),
    needsTrust: () => true,
  }),
  "memory.backend": setting<"sqlite" | "markdown">({
    description: "Where new notes go: sqlite (the ledger) or markdown (.sdd/memory/)",
    schema: word(["sqlite", "markdown"]),
    default: "sqlite",
  }),
  "memory.compact_bytes": setting({
    description: "The size at which a role's notes are compacted",
    schema: integer(100, 500_000),
    default: 50_000,
  }),
  "memory.recall": setting({
    description: "How many decisions a search gives, and how many notes a task is given",
    schema: integer(1, 500),
    default: 10,
  }),
  "memory.context_bytes": setting({
    description: "The most that decisions and notes may add to a prompt",
    schema: integer(0, 100_000),
    default: 4000,
  }),
  "memory.adr_folder": setting<string | undefined>({
    description: "The folder of ADR files (default: the one in use, or docs/decisions)",
    schema: v.pipe(name(), v.regex(/^(?![\\/~])(?!(.*[\\/])?\.(\.|git)([\\/]|$))/i, "must be a folder in the project")),
  }),
  "deploy.command": setting<string[] | undefined>({
    description: "The command that deploys, such as [fly, deploy]",
    schema: argv(),
    needsTrust: () => true,
  }),
  "deploy.rollback_command": setting<string[] | undefined>({
    description: "The command that undoes a failed deploy",
    schema: argv(),
    needsTrust: () => true,
  }),
  "deploy.health_url": setting<string | undefined>({
    description: "The address that answers with a 2xx status while the service is well",
    schema: v.pipe(
      name(),
      v.check((url) => isServerUrl(url.split("?")[0]!), "must be an http:// or https:// address with no password"),
    ),
    needsTrust: () => true,
  }),
  "deploy.timeout_seconds": setting({
    description: "How long the deploy or rollback command may run",
    schema: integer(1, 86_400),
    default: 900,
  }),
  "deploy.health_timeout_seconds": setting({
    description: "How long the service has to become healthy",
    schema: integer(1, 3600),
    default: 60,
  }),
  "llm.provider": setting<string | undefined>({
    description: "What carries out the pipeline's jobs, such as anthropic, openai, ollama, claude or codex",
    schema: word(PROVIDER_NAMES),
    needsTrust: (provider) => provider !== "stub",
  }),
  "llm.base_url": setting<string | undefined>({
    description: "The provider's address, if it is not the usual one",
    schema: v.pipe(name(), v.check(isServerUrl, "must be an http:// or https:// address with no password or query")),
    needsTrust: () => true,
  }),
  "llm.api": setting<"chat" | "responses" | undefined>({
    description: "Which of OpenAI's APIs to use (default: responses at OpenAI itself, and chat elsewhere)",
    schema: word(["chat", "responses"]),
  }),
  "llm.api_version": setting<string | undefined>({
    description: "Azure's api-version, for a resource that lacks the v1 API",
    schema: name(64),
  }),
  "llm.model": setting<string | undefined>({
    description: "One model or tier for every role that names only a tier",
    schema: name(200),
  }),
  "llm.models.*": setting({
    description: "The model that a tier stands for",
    names: word(TIERS),
    schema: name(200),
  }),
  "llm.context_tokens": setting<number | undefined>({
    description: "The most tokens in one call, reply included (default: 120000, or 32768 for a local model)",
    schema: integer(2048, 2_000_000),
  }),
  "llm.max_output_tokens": setting({
    description: "The most tokens in one reply",
    schema: integer(16, 128_000),
    default: 16_000,
  }),
  "llm.max_steps": setting({
    description: "The most calls to the model in one job",
    schema: integer(1, 1000),
    default: 100,
  }),
  "llm.retries": setting({
    description: "How often a call is repeated after a passing fault",
    schema: integer(0, 20),
    default: 5,
  }),
  "llm.timeout_seconds": setting({
    description: "The silence after which a model's reply counts as lost",
    schema: integer(1, 3600),
    default: 300,
  }),
  "mcp_servers.*": setting({
    description: "An outside MCP server: its command or url, the variables with its secrets, and the roles that get it",
    names: serverName(),
    schema: serverDefinition(),
    needsTrust: () => true,
  }),
  "budget.max_usd": setting({
    description: "The most that one feature may cost, in US dollars",
    schema: dollars(),
    default: BUDGET_USD,
    needsTrust: (usd) => usd > BUDGET_USD,
  }),
  "budget.warn_usd": setting({
    description: "The cost of a feature at which a run mentions it",
    schema: dollars(),
    default: 1,
  }),
  "prices.*": setting({
    description: "A model's US dollars per million tokens: input, output and, optionally, cache_read and cache_write",
    names: name(200),
    schema: v.strictObject({
      input: dollars(),
      output: dollars(),
      cache_read: v.optional(dollars()),
      cache_write: v.optional(dollars()),
    }),
    needsTrust: () => true,
  }),
  "breaker.failures": setting({
    description: "The calls in a row that must fail, through every retry, to open a provider's breaker",
    schema: integer(1, 100),
    default: 2,
  }),
  "breaker.open_seconds": setting({
    description: "How long an open breaker refuses calls",
    schema: integer(1, 86_400),
    default: 30,
  }),
  "preset": setting({
    description: "The defaults of the pipeline, quality and roles sections: lean, startup or enterprise",
    schema: word(Object.keys(PRESETS) as (keyof typeof PRESETS)[]),
    default: "lean",
  }),
  "pipeline.jobs": setting({ description: "How many tasks run at once", schema: integer(1, 64), default: 4 }),
  "pipeline.attempts": setting({
    description: "How often a task is given to its worker in one run",
    schema: integer(1, 10),
    default: 3,
  }),
  "pipeline.repairs": setting({
    description: "How often an invalid artifact, or a feature that fails verification, is sent back in one run",
    schema: integer(0, 10),
    default: 2,
  }),
  "pipeline.reply_seconds": setting({
    description: "How long next_step and submit_step take before they tell their caller to ask again",
    schema: integer(1, 3600),
    default: 45,
  }),
  "pipeline.approve_plan": setting({
    description: "Whether the plan needs approval, as the spec always does",
    schema: v.boolean(),
    default: false,
  }),
  "pipeline.approve_tasks": setting({
    description: "Whether the tasks need approval",
    schema: v.boolean(),
    default: false,
  }),
  "pipeline.allow_quick": setting({ description: "Whether --quick may be used", schema: v.boolean(), default: true }),
  "pipeline.numbering": setting({
    description: "What a feature's id starts with: sequential, date or both",
    schema: inEitherLanguage(["sequential", "date", "both"]),
    default: "sequential",
  }),
  "workers.pass_env": setting<string[]>({
    description: "The variables that look secret and that workers' shells get all the same",
    schema: list(name(), 100),
    default: [],
    needsTrust: () => true,
  }),
  "hooks.timeout_seconds": setting({
    description: "How long a script in .sdd/hooks/ may run",
    schema: integer(1, 3600),
    default: 120,
  }),
  "quality.coverage_minimum": setting({
    description: "The least coverage in percent, where a check prints its total",
    schema: integer(0, 100),
    default: 60,
  }),
  "quality.max_function_lines": setting({
    description: "The length of a function above which verification remarks on it",
    schema: integer(1, 100_000),
    default: 80,
  }),
  "quality.max_file_lines": setting({
    description: "The length of a source file above which verification remarks on it",
    schema: integer(1, 100_000),
    default: 600,
  }),
  ...ROLE_SETTINGS,
  "roles.*.active": setting({ description: "Whether a role of your own is on", names: ownRole, schema: roleActive }),
  "roles.*.model": setting({ description: "The model of a role of your own", names: ownRole, schema: roleModel }),
  "language": setting<"en" | "es">({
    description: "The language of the artifacts and of the commands' names: en or es",
    schema: inEitherLanguage(["en", "es"]),
    default: "en",
  }),
  "profile": setting<"guided" | "expert">({
    description: "How the commands speak: guided, without jargon, or expert",
    schema: inEitherLanguage(["guided", "expert"]),
    default: "guided",
  }),
  "mode": setting<"normal" | "fast" | "prototype">({
    description: "normal; fast, without the critic; or prototype, without the security pass too",
    schema: inEitherLanguage(["normal", "fast", "prototype"]),
    default: "normal",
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
