import { join, resolve } from "node:path";
import * as v from "valibot";
import { type Config, loadConfig } from "../config/config.ts";
import { CONFIG_FILE } from "../config/locations.ts";
import { unknownKey } from "../config/parse_config.ts";
import { setConfigValue } from "../config/set_config_value.ts";
import { keysBelow, settingFor } from "../config/setting_keys.ts";
import { type Setting, SETTINGS, type SettingValue } from "../config/settings.ts";
import { keyInEnglish } from "../config/spanish_aliases.ts";
import { recordTrust } from "../config/trust.ts";
import type { Workspace } from "../coordination/workspace.ts";
import { name, text } from "../fields.ts";
import { FmgError } from "../fmg_error.ts";
import { readHookFiles } from "../pipeline/hooks/hook_files.ts";
import { fs } from "../platform/fs.ts";
import { fileSha256 } from "../platform/sha256.ts";
import { defineOperation } from "./operation.ts";

/** One key's value in force, and where it comes from. */
export interface EffectiveSetting {
  key: string;
  value: unknown;
  source: "file" | "default";
  line: number | null;
  description: string;
}

function effectiveSettings(config: Config): EffectiveSetting[] {
  config.requireValid();
  return Object.entries<Setting>(SETTINGS).flatMap(
    ([pattern, { description }]): EffectiveSetting[] => {
      const set = config.entries.filter((entry) =>
        settingFor(entry.key)!.pattern === pattern && !config.untrusted.includes(entry)
      );
      if (set.length === 0) {
        const fallback = config.get(pattern as Parameters<Config["get"]>[0]);
        return [{ key: pattern, value: fallback ?? null, source: "default", line: null, description }];
      }
      return set.map(({ key, value, line }) => ({ key, value, source: "file", line, description }));
    },
  );
}

/** A linked worktree's copy looks as if it should act, so a difference from the one that does is worth a word. */
function ignoredCopy({ repository, config }: Workspace): string[] {
  const copy = repository && join(repository.root, CONFIG_FILE);
  if (!copy || copy === config.path || !fs.existsSync(copy)) return [];
  if (fs.existsSync(config.path) && fileSha256(copy) === fileSha256(config.path)) return [];
  return [`${copy} differs from the main checkout's config, which is the one that acts.`];
}

/** Shows every setting. */
export const showConfig = defineOperation({
  name: "show_config",
  description: "Show the settings in force.",
  access: "operator",
  effect: "read",
  input: {},
  run: (workspace) => ({
    path: workspace.config.path,
    exists: fs.existsSync(workspace.config.path),
    settings: effectiveSettings(workspace.config),
    warnings: ignoredCopy(workspace),
  }),
});

/** Reads one setting, or a section of them. */
export const getConfig = defineOperation({
  name: "get_config",
  description: "Read one setting.",
  access: "operator",
  effect: "read",
  input: { key: name() },
  run({ config }, input): { key: string; value: unknown } {
    const key = keyInEnglish(input.key);
    if (!settingFor(key) && keysBelow(key).length === 0) throw new FmgError("NOT_FOUND", `${unknownKey(key)}.`);
    const all = effectiveSettings(config).filter((setting) => !setting.key.includes("*")), wanted = key.toLowerCase();
    if (settingFor(key)) return all.find((setting) => setting.key.toLowerCase() === wanted) ?? { key, value: null };
    const below = all.filter((setting) => setting.key.toLowerCase().startsWith(`${wanted}.`));
    return {
      key,
      value: Object.fromEntries(below.map((setting) => [setting.key.slice(key.length + 1), setting.value])),
    };
  },
});

/** Writes one setting. */
export const setConfig = defineOperation({
  name: "set_config",
  description: "Write one setting.",
  access: "operator",
  effect: "write",
  input: { key: name(), value: text() },
  async run({ config, stateFolder }, input) {
    const { key, value } = setConfigValue(config.path, stateFolder, input.key, input.value);
    const idle = key === "mode" && config.isValid &&
      (await import("../pipeline/team.ts")).whyModeIsIdle(config, value as SettingValue<"mode">);
    return { path: config.path, key, value, ...idle && { warnings: [`This changes nothing yet: ${idle}.`] } };
  },
});

/** Lists every key of a config file that does not act. */
export const validateConfig = defineOperation({
  name: "validate_config",
  description: "Check a config file.",
  access: "operator",
  effect: "read",
  input: { file: v.optional(name(4096)) },
  async run(workspace, { file }) {
    const path = file === undefined ? workspace.config.path : resolve(workspace.cwd, file),
      exists = fs.existsSync(path);
    if (file !== undefined && !exists) throw new FmgError("NOT_FOUND", `There is no file "${path}".`);
    const { problems } = await loadConfig(path, workspace.stateFolder);
    const valid = problems.every(({ level }) => level === "untrusted");
    return { path, exists, valid, problems, warnings: file === undefined ? ignoredCopy(workspace) : [] };
  },
  failed: ({ valid }) => !valid,
});

/** Confirms the settings that run commands or weaken a gate, or withdraws every confirmation. */
export const trust = defineOperation({
  name: "trust",
  description: "Confirm the config's sensitive settings.",
  access: "operator",
  effect: "write",
  input: { dry_run: v.optional(v.boolean(), false), revoke: v.optional(v.boolean(), false) },
  run(workspace, { dry_run, revoke }) {
    const { config, stateFolder } = workspace;
    if (!revoke) config.requireValid();
    const { hooks: files, strays: warnings } = revoke ? { hooks: [], strays: [] } : readHookFiles(workspace);
    const sensitive = config.entries.filter(({ needsTrust }) => needsTrust);
    if (!dry_run && (sensitive.length + files.length > 0 || fs.existsSync(stateFolder))) {
      recordTrust(stateFolder, revoke ? [] : [...sensitive, ...files], { only: true });
    }
    const settings = sensitive.map((entry) => {
      const { key, value, line } = entry;
      return { key, value, line, trusted: dry_run ? !config.untrusted.includes(entry) : !revoke };
    });
    const hooks = files.map(({ path, value: sha256, trusted }) => ({ path, sha256, trusted: trusted || !dry_run }));
    return { path: config.path, applied: !dry_run, settings, hooks, warnings };
  },
});
