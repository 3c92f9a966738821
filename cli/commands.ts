import type { Command } from "./command.ts";

/** A word that can follow "fmg". Only the module of the one that was typed is loaded. */
export interface CommandGroup {
  section: string;
  /** Needed only if it has subcommands. */
  summary?: string;
  load(): Promise<{ commands: Command[] }>;
}

const EVERY_DAY = "Every day:", STEPS = "Step by step:", SETTING_UP = "Setting up:", RECORDS = "Records:";
const FEATURES = "From idea to code:";

const overview = () => import("./commands/overview.ts"), upkeep = () => import("./commands/upkeep.ts");
const agents = () => import("./commands/agents.ts"), intents = () => import("./commands/intents.ts");
const checks = () => import("./commands/checks.ts"), config = () => import("./commands/config.ts");
const symbols = () => import("./commands/symbols.ts"), pipeline = () => import("./commands/pipeline.ts");
const workers = () => import("./commands/workers.ts");
const memory = () => import("./commands/memory.ts");

const exchange = () => import("./commands/exchange.ts");
const specs = () => import("./commands/specs.ts"), reports = () => import("./commands/reports.ts");
const server = () => import("./commands/server.ts");

/** Every top-level command, in the order of the help. */
export const GROUPS: Record<string, CommandGroup> = {
  "status": { section: EVERY_DAY, load: overview },
  "ui": { section: EVERY_DAY, load: server },
  "scan": { section: EVERY_DAY, load: () => import("./commands/scan.ts") },
  "work": {
    section: EVERY_DAY,
    summary: "Begin, finish, claim and find work",
    load: () => import("./commands/work.ts"),
  },
  "conflicts": {
    section: EVERY_DAY,
    summary: "Check, list and resolve conflicts between intents",
    load: () => import("./commands/conflicts.ts"),
  },
  "land": { section: EVERY_DAY, load: () => import("./commands/land.ts") },
  "sync": { section: EVERY_DAY, load: () => import("./commands/sync.ts") },
  "peers": { section: EVERY_DAY, load: () => import("./commands/sync.ts") },
  "coordinate": { section: EVERY_DAY, summary: "Send and read messages", load: agents },
  "worktree": {
    section: EVERY_DAY,
    summary: "Create, list and remove the agents' checkouts",
    load: () => import("./commands/worktree.ts"),
  },
  "symbols": { section: EVERY_DAY, summary: "Find definitions, their uses and their dependents", load: symbols },
  "map": { section: EVERY_DAY, load: symbols },
  "run": { section: FEATURES, load: pipeline },
  "approve": { section: FEATURES, load: pipeline },
  "aprobar": { section: FEATURES, load: pipeline },
  "reject": { section: FEATURES, load: pipeline },
  "resume": { section: FEATURES, load: pipeline },
  "pause": { section: FEATURES, load: pipeline },
  "cancel": { section: FEATURES, load: pipeline },
  "step": {
    section: FEATURES,
    summary: "Take a feature's steps from inside an agent client",
    load: () => import("./commands/steps.ts"),
  },
  "spec": { section: FEATURES, summary: "Grade a spec, and check it against its plan and tasks", load: specs },
  "glossary": { section: FEATURES, summary: "Keep the project's terms", load: specs },
  "import": { section: FEATURES, load: exchange },
  "export": { section: FEATURES, load: exchange },
  "new": { section: FEATURES, summary: "Write a starter idea or an MCP server", load: exchange },
  "snapshot": { section: FEATURES, load: reports },
  "release": { section: FEATURES, load: reports },
  "constitution": {
    section: FEATURES,
    summary: "Show and check the project's principles",
    load: () => import("./commands/constitution.ts"),
  },
  "deploy": { section: FEATURES, load: () => import("./commands/deploy.ts") },
  "canary": { section: FEATURES, load: () => import("./commands/deploy.ts") },
  "agent": { section: STEPS, summary: "Register and list agents", load: agents },
  "intent": { section: STEPS, summary: "Declare what will change", load: intents },
  "assess": { section: STEPS, summary: "Record judgements of related work", load: intents },
  "changeset": {
    section: STEPS,
    summary: "Publish, verify and accept code",
    load: () => import("./commands/changeset.ts"),
  },
  "demo": { section: SETTING_UP, load: () => import("./commands/demo.ts") },
  "setup": { section: SETTING_UP, load: () => import("./commands/setup.ts") },
  "team": {
    section: SETTING_UP,
    summary: "Show and extend the roles and commands",
    load: () => import("./commands/team.ts"),
  },
  "init": { section: SETTING_UP, load: upkeep },
  "doctor": { section: SETTING_UP, load: upkeep },
  "checks": { section: SETTING_UP, summary: "Say which commands must pass", load: checks },
  "validation-exclusions": { section: SETTING_UP, summary: "Say which files checks may write", load: checks },
  "config": { section: SETTING_UP, summary: "Show, change and check the settings", load: config },
  "guard": { section: SETTING_UP, summary: "Ask what agents may do", load: () => import("./commands/guard.ts") },
  "trust": { section: SETTING_UP, load: config },
  "mcp": { section: SETTING_UP, load: () => import("./commands/mcp.ts") },
  "daemon": { section: SETTING_UP, load: server },
  "request": { section: SETTING_UP, load: server },
  "hook": {
    section: SETTING_UP,
    summary: "Answer an agent client's hook",
    load: () => import("./commands/hook.ts"),
  },
  "breaker": { section: SETTING_UP, summary: "Show or reset the model providers' breakers", load: workers },
  "worker": { section: SETTING_UP, summary: "Try out what carries out the pipeline's jobs", load: workers },
  "completions": { section: SETTING_UP, load: () => import("./commands/completions.ts") },
  "decisions": { section: RECORDS, summary: "Record, find and export decisions", load: memory },
  "notes": { section: RECORDS, summary: "Keep what the roles should know next time", load: memory },
  "logs": { section: RECORDS, load: pipeline },
  "spend": { section: RECORDS, load: reports },
  "defects": { section: RECORDS, load: reports },
  "activity": { section: RECORDS, load: () => import("./commands/setup.ts") },
  "events": { section: RECORDS, summary: "Read and audit the event log", load: overview },
  "graph": { section: RECORDS, load: overview },
  "ledger": { section: RECORDS, summary: "Back up, migrate, reset and restore the ledger", load: upkeep },
};
