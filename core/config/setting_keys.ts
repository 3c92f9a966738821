import { type Setting, type SettingKey, SETTINGS } from "./settings.ts";

/** The setting that a dotted key belongs to, in any letter case. For a family, `name` is the rest of the key. */
export function settingFor(key: string): { pattern: SettingKey; setting: Setting; name: string } | undefined {
  for (const [pattern, setting] of Object.entries(SETTINGS) as [SettingKey, Setting][]) {
    const name = pattern.includes("*") ? nameIn(key, pattern) : key.toLowerCase() === pattern ? "" : undefined;
    if (name !== undefined) return { pattern, setting, name };
  }
}

/** What takes the place of a family's "*" in a key, if the key is of that family. */
export function nameIn(key: string, family: string): string | undefined {
  const [stem, end] = family.split("*") as [string, string], lower = key.toLowerCase();
  if (key.length < stem.length + end.length || !lower.startsWith(stem) || !lower.endsWith(end)) return;
  return key.slice(stem.length, key.length - end.length);
}

/** The keys below a section such as "conflicts"; none if it is no section. */
export function keysBelow(section: string): string[] {
  const below = (start: string) => Object.keys(SETTINGS).filter((key) => key.startsWith(`${start}.`));
  const keys = below(section.toLowerCase());
  return keys.length === 0 && /^roles\.[^.]+$/i.test(section) ? below("roles.*") : keys;
}
