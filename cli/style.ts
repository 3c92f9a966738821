import { harmless } from "../core/harmless.ts";
import { isTerminal } from "./output.ts";

const CODES = { bold: 1, dim: 2, red: 31, green: 32, yellow: 33, cyan: 36 };

/** One of the ways in which text can stand out. */
export type Style = keyof typeof CODES;

let colour: boolean | undefined;

/** Colours text if a terminal shows it, following NO_COLOR and FORCE_COLOR. */
export function paint(style: Style, text: string): string {
  const { NO_COLOR, FORCE_COLOR, TERM } = process.env;
  colour ??= !NO_COLOR && (FORCE_COLOR ? FORCE_COLOR !== "0" : TERM !== "dumb" && isTerminal(1));
  return colour && text ? `\x1b[${CODES[style]}m${text}\x1b[0m` : text;
}

/** Text without its colours. */
export function unpainted(text: string): string {
  // deno-lint-ignore no-control-regex
  return text.replace(/\x1b\[[0-9;]*m/g, "");
}

/** A copy of a reply in which every string is {@link harmless}. A command's output keeps its lines. */
export function harmlessCopy<Data>(data: Data): Data {
  return JSON.parse(JSON.stringify(data), (key, value) => {
    if (typeof value !== "string") return value;
    return /^(stdout|stderr|instructions|prompt)$/.test(key)
      ? unpainted(value).split(/\r?\n/).map(harmless).join("\n")
      : harmless(value);
  });
}
