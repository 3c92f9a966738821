import { parse as parseJson } from "jsonc-parser";
import { parse as parseToml } from "smol-toml";
import { readTextFile } from "../../platform/files.ts";
import { isFields } from "../dialect.ts";

/** The value under these keys in a client's JSON or TOML file; undefined if it has none, or cannot be read. */
export function readSetting(path: string, ...keys: string[]): unknown {
  try {
    const text = readTextFile(path) ?? "",
      content: unknown = path.endsWith(".toml") ? parseToml(text) : parseJson(text);
    return keys.reduce((value, key) => isFields(value) ? value[key] : undefined, content);
  } catch {
    return undefined;
  }
}
