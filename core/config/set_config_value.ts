import { dirname, join } from "node:path";
import { isMap, isNode, isScalar, Pair, YAMLMap } from "yaml";
import { FmgError } from "../fmg_error.ts";
import { readTextFile, refuseSymlink, replaceFile, withFileLock } from "../platform/files.ts";
import { fs } from "../platform/fs.ts";
import { checkEntry, type Entry, parseConfig, type ParsedConfig, readYaml } from "./parse_config.ts";
import { settingFor } from "./setting_keys.ts";
import { recordTrust } from "./trust.ts";
import { unknownRole } from "./unknown_role.ts";

/** Sets one key from its value in YAML, keeping the file's comments and order. What the operator sets is trusted. */
export function setConfigValue(path: string, stateFolder: string, key: string, yaml: string): Omit<Entry, "line"> {
  const refusal = (why: string) => new FmgError("INVALID_INPUT", `Cannot set "${key}": ${why}.`);
  const value = readYaml(yaml);
  if (value.errors[0]) throw refusal(value.errors[0].message);
  const entry = checkEntry(key, value.toJS());
  if (typeof entry === "string") throw refusal(entry.replace(`${key}: `, ""));
  const stray = unknownRole(path, entry.key);
  if (stray) throw refusal(stray);
  refuseSymlink(dirname(path));
  refuseSymlink(path);
  withFileLock(join(stateFolder, "config.lock"), () => {
    const text = readTextFile(path) ?? "", parsed = parseConfig(text);
    if (parsed.document.errors.length > 0) throw refusal(`correct line ${parsed.problems[0]!.line} of ${path} first`);
    const { pattern, name } = settingFor(entry.key)!;
    const pair = placeFor(parsed, pattern.split(".").map((segment) => segment === "*" ? name : segment));
    const node = parsed.document.createNode(entry.value);
    if (isNode(pair.value)) node.comment = pair.value.comment;
    pair.value = node;
    const written = parsed.document.toString({ lineWidth: 0 });
    fs.mkdirSync(dirname(path), { recursive: true });
    const mode = fs.statSync(path, { throwIfNoEntry: false })?.mode ?? 0o644;
    replaceFile(path, text.includes("\r\n") ? written.replace(/\r?\n/g, "\r\n") : written, mode);
  });
  if (entry.needsTrust) recordTrust(stateFolder, [entry], { only: false });
  return entry;
}

/** The pair for a key however the file spells it, added with its sections if it is new. */
function placeFor(parsed: ParsedConfig, segments: string[]): Pair {
  const existing = parsed.pairs.get(segments.join(".").toLowerCase());
  if (existing) return existing;
  const holder = segments.length > 1 ? placeFor(parsed, segments.slice(0, -1)) : new Pair("", parsed.document.contents);
  if (!isMap(holder.value)) {
    if (holder.value && !(isScalar(holder.value) && holder.value.value === null)) {
      throw new FmgError("INVALID_INPUT", `Cannot set "${segments.join(".")}": run "fmg config validate" first.`);
    }
    holder.value = Object.assign(new YAMLMap(), { commentBefore: isNode(holder.value) ? holder.value.comment : null });
  }
  if (segments.length === 1) parsed.document.contents = holder.value as YAMLMap;
  const pair = new Pair(segments.at(-1));
  (holder.value as YAMLMap).items.push(pair);
  return pair;
}
