import { quoted } from "../unknown_text.ts";
import { Arguments } from "./arguments.ts";
import type { Call, Programs } from "./program.ts";

const VALUED = "--cwd --database --agent --intent --summary --resolution --rationale --override-reason --git-ref " +
  "--timeout-seconds --path --from --name --reason --message --client --role --body --url --out --format --feature";

const ASK = "Tell the operator what you need and why, and carry on with other work.";

/** An fmg command that is the operator's. */
interface OperatorCommand {
  /** Matches its operands, joined by spaces. */
  words: RegExp;
  /** It is the operator's only with one of these flags. */
  flags?: string;
  alternative: string;
}

const OPERATOR_COMMANDS: OperatorCommand[] = [
  {
    words: /^((spec|plan|planificar|tasks|tareas) )?(approve|aprobar)\b/,
    alternative: "Say that it is ready for review, and wait for the operator to approve it.",
  },
  { words: /^ui\b/, alternative: `Its link signs the operator in. "fmg status" shows the same work. ${ASK}` },
  {
    words: /^request post \S*\/(resolve|accept)\b/,
    alternative: "Use the resolve_conflict and accept_changeset MCP tools.",
  },
  {
    words: /^daemon\b/,
    flags: "--no-auth",
    alternative: 'Without that flag it takes the token, which "fmg request" adds.',
  },
  { words: /^(reject|cancel)\b/, alternative: ASK },
  {
    words: /^(export|new (mcp|idea))\b/,
    flags: "--force",
    alternative: "Write it to a place that is free, with --out, and replace nothing.",
  },
  { words: /^trust\b/, alternative: `"fmg trust --dry-run" shows what waits for the operator. ${ASK}` },
  { words: /^config set\b/, alternative: `"fmg config show" reads the settings. ${ASK}` },
  {
    words: /^((changeset )?accept|work finish|land)\b/,
    flags: "--allow-high-conflicts --allow-unverified --override-reason --override --force",
    alternative: "Make the checks pass and settle the conflicts, then run it without the override.",
  },
  {
    words: /^conflicts? (resolve|override)\b/,
    alternative: "Use the resolve_conflict MCP tool, which settles a conflict once both owners agree.",
  },
  {
    words: /^(checks (set|remove|verify-symbols|policy(?= \S))|validation-exclusions set)\b/,
    alternative: `Make the checks that "fmg checks list" shows pass. If one is wrong: ${ASK.replace("Tell", "tell")}`,
  },
  { words: /^decisions supersede\b/, alternative: `"fmg decisions add" records your own choice. ${ASK}` },
  { words: /^deploy(?! history)\b/, alternative: `"fmg deploy --dry-run" shows what would run. ${ASK}` },
  { words: /^init\b/, flags: "--preset", alternative: `"fmg config show" reads the settings. ${ASK}` },
  { words: /^team new\b/, alternative: `Draft the file in the temp folder, for its --from. ${ASK}` },
  { words: /^sync\b/, alternative: `"fmg status" shows what the last sync brought. ${ASK}` },
  { words: /^land\b/, flags: "--push", alternative: `Pushing leaves this machine. ${ASK}` },
  { words: /^(worktree repair|breaker reset)\b/, alternative: ASK },
  { words: /^ledger reset\b/, alternative: `"fmg doctor" says what is wrong. ${ASK}` },
  { words: /^ledger migrate\b/, flags: "--yes -y", alternative: `Without --yes it only reports. ${ASK}` },
  { words: /^(reset|step|worktree remove)\b/, flags: "--force", alternative: ASK },
  {
    words: /^setup\b/,
    flags: "--remove --force",
    alternative: `If a hook is in your way: ${ASK.replace("Tell", "tell")}`,
  },
];

const LAND: OperatorCommand = {
  words: /^land\b/,
  alternative: 'Get your work accepted with "fmg work finish", and tell the operator that it is ready to land.',
};

/** fmg itself, under each of its names. */
export const FMG: Programs = { "fmg foremerge forge fmg.js forge.js": runFmg };

function runFmg({ args, shell }: Call): void {
  const given = new Arguments(args, VALUED), line = given.operands.slice(0, 3).join(" ").toLowerCase();
  const isDryRun = args.includes("--dry-run") && given.has("--dry-run");
  if (isDryRun || given.has("-h --help")) return;
  // Through --out, these could put a file where the agent's own tools may not.
  if (/^(export|new (mcp|idea))\b/.test(line)) {
    for (const out of given.values("--out")) shell.fork(given.value("--cwd")).write(out);
  }
  const { config } = shell.trace.surroundings;
  const mayLand = config.isValid && config.get("landing.agents_may_land");
  for (const { words, flags, alternative } of mayLand ? OPERATOR_COMMANDS : [...OPERATOR_COMMANDS, LAND]) {
    const command = words.exec(line)?.[0], flag = flags?.split(" ").find((flag) => given.has(flag));
    if (!command || flags && !flag) continue;
    const typed = ["fmg", command, flag].filter(Boolean).join(" ");
    return shell.hazard("operator-only", `${quoted(typed)} is the operator's decision, not an agent's.`, alternative);
  }
}
