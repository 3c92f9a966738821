import { type AST, getStaticTOMLValue, ParseError, parseTOML } from "toml-eslint-parser";
import type { Entry, Fields } from "../client.ts";
import { isFields } from "../dialect.ts";
import { appendBlock, type Format, lineEnding, removeBlock } from "./format.ts";

/** A table of a TOML file, with the tables below it. */
export const tomlTable: Format = {
  find(text, { at }) {
    const program = parse(text), { body } = program.body[0];
    const value = at.reduce(
      (table: unknown, key) => isFields(table) ? table[key] : undefined,
      getStaticTOMLValue(program),
    );
    if (value === undefined) return;
    const isOurs = (node: typeof body[number]) =>
      node.type === "TOMLTable" && at.every((key, index) => node.resolvedKey[index] === key);
    const own = body.slice(body.findIndex(isOurs), body.findLastIndex(isOurs) + 1);
    if (own.length > 0 && own.every(isOurs)) return { value, start: own[0]!.range[0], end: own.at(-1)!.range[1] };
    return { value, start: 0, end: 0, entangled: `it is not written as one [${at.join(".")}] table` };
  },
  render,
  add(text, entry) {
    const added = appendBlock(text, render(text, entry));
    try {
      parse(added);
    } catch {
      throw new SyntaxError(
        `"${entry.at[0]}" takes no further table. Write its entries as [${entry.at[0]}.NAME] tables`,
      );
    }
    return added;
  },
  remove: (text, address) => removeBlock(text, tomlTable.find(text, address)!),
};

function parse(text: string): AST.TOMLProgram {
  try {
    return parseTOML(text, { tomlVersion: "1.1" });
  } catch (error) {
    throw error instanceof ParseError
      ? new SyntaxError(`line ${error.lineNumber} is not TOML (${error.message})`)
      : error;
  }
}

/** Values go inline, which keeps the entry in one piece when the client adds tables of its own. */
function render(text: string, { at, value }: Entry): string {
  return [`[${at.join(".")}]`, ...pairs(value as Fields)].join(lineEnding(text));
}

/** JSON's strings and lists of strings are also TOML's. */
function pairs(table: Fields): string[] {
  return Object.entries(table).map(([key, value]) =>
    `${key} = ${isFields(value) ? `{ ${pairs(value).join(", ")} }` : JSON.stringify(value)}`
  );
}
