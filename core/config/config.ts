import { FmgError, toFmgError } from "../fmg_error.ts";
import { readTextFile } from "../platform/files.ts";
import type { Entry, Problem } from "./parse_config.ts";
import { PRESETS } from "./presets.ts";
import { nameIn } from "./setting_keys.ts";
import { type SettingKey, SETTINGS, type SettingValue } from "./settings.ts";
import { untrustedEntries } from "./trust.ts";
import { unknownRole } from "./unknown_role.ts";

type FamilyKey = Extract<SettingKey, `${string}*${string}`>;

const UNKNOWN_KEYS_SHOWN = 3;

/** The settings in force. If the file has an error, asking for any value fails with its line. */
export class Config {
  constructor(
    readonly path: string,
    readonly entries: Entry[] = [],
    /** Entries that wait for `fmg trust`, and until then do not act. */
    readonly untrusted: Entry[] = [],
    readonly problems: Problem[] = [],
  ) {}

  get<Key extends Exclude<SettingKey, FamilyKey>>(key: Key): SettingValue<Key> {
    const entries = this.#inForce(), valueOf = (key: string) => entries.find((entry) => entry.key === key)?.value;
    const preset = PRESETS[valueOf("preset") as keyof typeof PRESETS ?? "lean"];
    return (valueOf(key) ?? preset[key] ?? SETTINGS[key].default) as SettingValue<Key>;
  }

  /** The members of a family such as "checks.*", by name. */
  family<Key extends FamilyKey>(pattern: Key): Record<string, SettingValue<Key>> {
    return Object.fromEntries(
      this.#inForce().flatMap(({ key, value }) => {
        const name = nameIn(key, pattern);
        return name === undefined ? [] : [[name, value as SettingValue<Key>]];
      }),
    );
  }

  /** A problem, with its file and line. */
  locate(problem: Problem): string {
    return `${this.path}:${problem.line}: ${problem.message}`;
  }

  /** The problems, for a command that is about something else. Of many unknown keys it names only the first few. */
  get warnings(): string[] {
    const rest = this.problems.filter(({ level }) => level === "unknown").slice(UNKNOWN_KEYS_SHOWN);
    const shown = this.problems.filter((problem) => !rest.includes(problem)).map((problem) => this.locate(problem));
    return rest.length > 0 ? [...shown, `${rest.length} more do not act. "fmg config validate" lists them.`] : shown;
  }

  /** Whether the file has no error. */
  get isValid(): boolean {
    return this.problems.every(({ level }) => level !== "error");
  }

  /** Fails if the file has an error. */
  requireValid(): void {
    const error = this.problems.find(({ level }) => level === "error");
    if (error) throw new FmgError("INVALID_INPUT", `Cannot use the config: ${this.locate(error)}`);
  }

  #inForce(): Entry[] {
    this.requireValid();
    return this.entries.filter((entry) => !this.untrusted.includes(entry));
  }
}

/** A server reads the file for every call, and parses it only when it has changed. */
let last: { text: string; entries: Entry[]; problems: Problem[] } | undefined;

/** Reads the config file, which need not exist. The YAML parser is loaded only if it does. */
export async function loadConfig(path: string, stateFolder: string): Promise<Config> {
  try {
    const text = readTextFile(path);
    if (text === null) return new Config(path);
    if (last?.text !== text) last = { text, ...(await import("./parse_config.ts")).parseConfig(text) };
    const untrusted = untrustedEntries(stateFolder, last.entries);
    const waiting = untrusted.map(({ key, line }): Problem => (
      { level: "untrusted", line, message: `${key} does not act until you confirm it with "fmg trust"` }
    ));
    const strays = last.entries.flatMap(({ key, line }): Problem[] => {
      const message = unknownRole(path, key);
      return message ? [{ level: "unknown", line, message }] : [];
    });
    const problems = [...last.problems, ...waiting, ...strays].sort((a, b) => a.line - b.line);
    return new Config(path, last.entries, untrusted, problems);
  } catch (error) {
    return new Config(path, [], [], [{ level: "error", line: 1, message: toFmgError(error).message }]);
  }
}
