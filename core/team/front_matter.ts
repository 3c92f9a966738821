import { LineCounter } from "yaml";
import { plainName } from "../config/extension_names.ts";
import { readYaml } from "../config/parse_config.ts";
import { FmgError } from "../fmg_error.ts";

/** A Markdown file, and the fields at its top. */
export interface Page {
  /** By their names in lower case, with hyphens. Those without a value are left out. */
  fields: Record<string, unknown>;
  body: string;
}

/** Says what is wrong with a role, command or skill file. */
export function unusable(path: string, problem: string): FmgError {
  return new FmgError("INVALID_INPUT", `Cannot use ${path}: ${problem}. Correct the file, or delete it.`);
}

/** Splits Markdown from its front matter, which is optional. `path` is for messages. */
export function readPage(markdown: string, path: string): Page {
  const text = markdown.replace(/\r\n?/g, "\n"), lines = text.split("\n").map((line) => line.trimEnd());
  const first = lines.findIndex(Boolean), isRule = (line = "") => /^\s*-{3,}$/.test(line);
  const bodyFrom = (start: number) => lines.slice(start).join("\n").replace(/\n{3,}/g, "\n\n").trim();
  if (!isRule(lines[first])) {
    // Taking such fields for prose would silently give the role other tools than they say.
    const stray = lines.findIndex((line) => !/^(#.*|<!--.*-->|)$/.test(line));
    if (isRule(lines[stray]) && /^[\w-]+:/.test(lines[stray + 1] ?? "")) {
      throw unusable(`${path}:${stray + 1}`, 'the fields between the "---" lines must come first in the file');
    }
    return { fields: {}, body: bodyFrom(0) };
  }
  const last = lines.findIndex((line, index) => index > first && isRule(line));
  if (last < 0) throw unusable(`${path}:${first + 1}`, 'the fields at the top need a closing "---" line');
  const counter = new LineCounter(), document = readYaml(lines.slice(first + 1, last).join("\n"), counter);
  const [error] = document.errors;
  if (error) throw unusable(`${path}:${first + 1 + counter.linePos(error.pos[0]).line}`, error.message);
  return { fields: fieldsOf(() => document.toJS() ?? {}, path), body: bodyFrom(last + 1) };
}

function fieldsOf(read: () => object, path: string): Page["fields"] {
  let given: object;
  try {
    given = read();
  } catch (error) {
    throw unusable(path, (error as Error).message);
  }
  if (given.constructor !== Object) throw unusable(path, 'the fields at the top must be "key: value" lines');
  const fields = new Map<string, unknown>();
  for (const [key, value] of Object.entries(given).filter(([, value]) => value !== null)) {
    if (fields.has(plainName(key))) throw unusable(path, `"${key}" is set twice`);
    fields.set(plainName(key), value);
  }
  return Object.fromEntries(fields);
}
