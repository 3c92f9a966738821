import * as v from "valibot";
import { type Document, isMap, isNode, isScalar, LineCounter, type Pair, visit } from "yaml";
import { describeIssue } from "../describe_issue.ts";
import { FORGE_SECTIONS, replacementOf } from "./forge_keys.ts";
import { parseYaml } from "./parse_yaml.ts";
import { keysBelow, settingFor } from "./setting_keys.ts";
import { SETTINGS } from "./settings.ts";
import { keyInEnglish } from "./spanish_aliases.ts";

/** A valid value, under its key's own spelling. */
export interface Entry {
  key: string;
  value: unknown;
  line: number;
  needsTrust: boolean;
}

/** Something in the file that does not act. Only an error makes the whole file unusable. */
export interface Problem {
  level: "error" | "unknown" | "untrusted";
  line: number;
  message: string;
}

/** A config file, read. `pairs` finds each key's place in `document`, for editing. */
export interface ParsedConfig {
  entries: Entry[];
  problems: Problem[];
  document: Document;
  pairs: Map<string, Pair>;
}

/** Checks one key and value. It gives the reason, as text, if the value cannot be used or the key is unknown. */
export function checkEntry(key: string, raw: unknown): Omit<Entry, "line"> | string {
  const found = settingFor(keyInEnglish(key));
  if (!found) return unknownKey(key);
  const { pattern, setting } = found;
  const name = v.safeParse(setting.names ?? v.string(), found.name), value = v.safeParse(setting.schema, raw);
  if (!name.success) return `${key}: ${describeIssue(name.issues[0]).replace("the value", "the name")}`;
  if (!value.success) return `${key}: ${describeIssue(value.issues[0])}`;
  return {
    key: pattern.replace("*", () => name.output),
    value: value.output,
    needsTrust: setting.needsTrust?.(value.output, name.output) ?? false,
  };
}

/** Says that a key is unknown, with what replaces it if it is FORGE's, or else the keys of the nearest section. */
export function unknownKey(key: string): string {
  const instead = replacementOf(keyInEnglish(key));
  if (instead) return `"${key}" is FORGE's, and does not act: ${instead}`;
  const [section, part] = key.split(".");
  const siblings = [keysBelow(`${section}.${part}`), keysBelow(section!)].find((keys) => keys.length > 0);
  const known = siblings ?? new Set(Object.keys(SETTINGS).map((key) => key.replace(/^roles\..*/, "roles.*")));
  return `"${key}" is not a setting. Known keys: ${[...known].join(", ")}`;
}

/** Parses YAML in which every list is one of words, so that `[sleep, 1.0]` and `[true]` are commands as typed. */
export function readYaml(text: string, lineCounter?: LineCounter): Document {
  // The parser would take a lone CR for part of a comment, and with it the rest of the file.
  const lines = text.replace(/\r(?!\n)/g, "\n");
  // Text that was pasted from a web page has no-break spaces, which look right and do not separate.
  const document = parseYaml(lines.replace(/^[ \xa0]+|:\xa0/gm, (space) => space.replaceAll("\xa0", " ")), {
    lineCounter,
    prettyErrors: false,
  });
  visit(document, {
    Scalar(place, scalar) {
      if (typeof place === "number" && typeof scalar.value !== "string") scalar.value = scalar.source;
    },
  });
  return document;
}

/** Reads a config file's text. Each key becomes an entry or a problem. */
export function parseConfig(text: string): ParsedConfig {
  const lineCounter = new LineCounter();
  const document = readYaml(text, lineCounter);
  const parsed: ParsedConfig = { entries: [], problems: [], document, pairs: new Map() };
  const lineOf = (node: unknown) => lineCounter.linePos(isNode(node) ? node.range?.[0] ?? 0 : 0).line;
  const report = (level: Problem["level"], line: number, message: string) =>
    void parsed.problems.push({ level, line, message });

  function readSection(node: unknown, section: string): void {
    if (node === null || isScalar(node) && node.value === null) return;
    if (!isMap(node)) return report("error", lineOf(node), `${section || "The file"} must hold "key: value" lines`);
    for (const pair of node.items) {
      const spelled = (section && `${section}.`) + String(pair.key);
      const key = keyInEnglish(spelled), line = lineOf(pair.key);
      if (settingFor(key)) readValue(key, pair, line);
      else if (keysBelow(key).length === 0 && !FORGE_SECTIONS.includes(key.toLowerCase())) {
        report("unknown", line, unknownKey(replacementOf(key) ? spelled : key));
      } else {
        parsed.pairs.set(key.toLowerCase(), pair);
        readSection(pair.value, spelled);
      }
    }
  }

  function readValue(key: string, pair: Pair, line: number): void {
    let entry: ReturnType<typeof checkEntry>;
    try {
      entry = checkEntry(key, isNode(pair.value) ? pair.value.toJS(document, { reviver: lowerKeys }) : null);
    } catch (error) {
      entry = `${key}: ${(error as Error).message}`;
    }
    parsed.pairs.set(key.toLowerCase(), pair);
    // Example files leave a blank for what is seldom needed.
    const { pattern, setting } = settingFor(key)!, isOptional = !pattern.includes("*") && setting.default === undefined;
    if (isOptional && isScalar(pair.value) && (pair.value.value ?? "") === "") return;
    if (typeof entry === "string") report("error", line, entry);
    else if (parsed.entries.some((other) => other.key === entry.key)) report("error", line, `${key} is set twice`);
    else parsed.entries.push({ ...entry, line });
  }

  for (const error of document.errors) report("error", lineCounter.linePos(error.pos[0]).line, error.message);
  if (document.errors.length === 0) readSection(document.contents, "");
  return parsed;
}

function lowerKeys(_key: unknown, value: unknown): unknown {
  if (value?.constructor !== Object) return value;
  return Object.fromEntries(Object.entries(value).map(([key, field]) => [key.toLowerCase(), field]));
}
