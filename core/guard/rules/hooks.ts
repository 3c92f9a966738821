import { join, normalize } from "node:path";
import type { Effect } from "../effect.ts";
import { covers } from "../paths.ts";
import { ANY_UNKNOWN, quoted } from "../unknown_text.ts";
import { filesOf, type RuleCheck, targetOf } from "./rule_check.ts";

type Write = Extract<Effect, { kind: "write" }>;

/** Where clients keep hooks: a folder in a checkout or in HOME, the variable that moves the latter, and the file. */
const HOOK_FILES: [folder: string, variable: string, file: string][] = [
  [".claude", "CLAUDE_CONFIG_DIR", "settings.json"],
  [".claude", "", "settings.local.json"],
  [".codex", "CODEX_HOME", "hooks.json"],
  ["", "", ".cursor/hooks.json"],
  ["", "GEMINI_CLI_HOME", ".gemini/settings.json"],
  [".config", "XDG_CONFIG_HOME", "opencode/plugins/fmg.js"],
];

const FMG_HOOK = /\bhook\W{1,6}[\w-]{1,20}\W{1,6}client\b/g;
const SWITCHES_OFF =
  /disableAllHooks\W{1,6}true|"hooksConfig"\s*:\s*\{[^}]{0,200}"enabled"\s*:\s*false|hooks ?= ?false/;

/** Denies deleting a client's hook file, and edits to one that drop, alter or switch off fmg's hooks. */
export const hooks: RuleCheck = (effect, surroundings) => {
  if (effect.kind !== "write" && effect.kind !== "delete") return;
  const { disk, home, repository, environment } = surroundings, target = targetOf(effect, surroundings);
  const known = HOOK_FILES.flatMap(([folder, variable, file]) => [
    join(repository?.root ?? home, folder, file),
    join(environment[variable] || join(home, folder), file),
  ]);
  // Another checkout's files count too: worktrees take their hooks from the main one.
  const isHookFile = (path: string) =>
    known.includes(path) || HOOK_FILES.some(([folder, , file]) => path.endsWith(join("/", folder, file)));
  const named = [...filesOf(effect, surroundings), ...effect.path.startsWith("/") ? [normalize(effect.path)] : []];
  let file: string | undefined;
  if (effect.kind === "write") {
    file = named.find((path) =>
      (isHookFile(path) || path.endsWith("/.codex/config.toml")) && SWITCHES_OFF.test(effect.text ?? "") ||
      isHookFile(path) && (path.endsWith(".js") || dropsHooks(effect, disk.read(path)))
    );
  } else if (target) {
    // A file that is named outright and cannot be read is taken to hold them.
    file = [...named.filter(isHookFile), ...known.filter((path) => covers(target, path))].find((path) =>
      disk.kind(path) ? mentions(disk.read(path) ?? "") > 0 : named.includes(path)
    );
  }
  if (!file) return;
  return {
    rule: "hooks",
    reason: `This could remove or disable fmg's hooks in ${quoted(file)}.`,
    alternative: "Change other settings there with the edit tool, leaving fmg's entries as they are. " +
      "If a hook is in your way, tell the operator.",
  };
};

function dropsHooks({ text = "", replaces }: Write, before: string | undefined): boolean {
  const isOpaque = ANY_UNKNOWN.test(text);
  if (before === undefined) {
    // With nothing to compare, go by what the write evidently means to do.
    if (replaces === undefined) return /^\s*\{\s*\}\s*$|"hooks"\s*:\s*\{\s*\}/.test(text);
    return isOpaque || mentions(replaces) > mentions(text);
  }
  if (mentions(before) === 0) return false;
  if (isOpaque) return true;
  if (replaces !== undefined && !(replaces && before.includes(replaces))) return mentions(replaces) > mentions(text);
  const after = replaces === undefined ? text : before.replace(replaces, () => text);
  const installed = entriesOf(before), kept = entriesOf(after) ?? [];
  return installed ? installed.some((entry) => !kept.includes(entry)) : mentions(after) < mentions(before);
}

function mentions(text: string): number {
  return text.match(FMG_HOOK)?.length ?? 0;
}

/** Each of fmg's hooks in a JSON file, with its event and matcher; undefined if the file is no plain JSON. */
function entriesOf(text: string): string[] | undefined {
  type Entry = { matcher?: string; command?: string; hooks?: Entry[] };
  try {
    return Object.entries<Entry[]>(JSON.parse(text.trim()).hooks ?? {}).flatMap(([event, groups]) =>
      groups.flatMap((group) => (group.hooks ?? [group]).map(({ command }) => `${event} ${group.matcher} ${command}`))
    ).filter((entry) => mentions(entry) > 0);
  } catch {
    return undefined;
  }
}
