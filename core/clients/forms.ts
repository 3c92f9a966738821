// The pieces that the clients' command and subagent files are made of.
import type { Tool } from "../workers/worker.ts";
import type { Subagent } from "./client.ts";

/** What stands in a command's text for the words that the user typed after its name. */
export const ARGUMENTS = "$ARGUMENTS";

/** The MCP tools that the `symbols` tool of a role stands for. */
export const SYMBOL_TOOLS = ["symbols", "map"];

const PLAIN_SCALAR = /^(?!(true|false|null|yes|no|on|off|y|n)$)[a-z][\w ,.-]*(?<! )$/i;

/** Markdown under YAML fields. All but plain words are written as JSON, so that no text can become a field. */
export function withFields(fields: Record<string, unknown>, body: string): string {
  const lines = Object.entries(fields).flatMap(([key, value]) => {
    const isPlain = typeof value === "string" && PLAIN_SCALAR.test(value);
    return value === undefined ? [] : `${key}: ${isPlain ? value : JSON.stringify(value)}`;
  });
  return `---\n${lines.join("\n")}\n---\n\n${body.trim()}\n`;
}

/** A TOML file of texts. One of several lines is written as it is where TOML allows, so that people can read it. */
export function tomlTexts(fields: Record<string, string | undefined>): string {
  const spell = (text: string) =>
    text.includes("\n") && !text.includes("'''") ? `'''\n${text}\n'''` : JSON.stringify(text);
  return Object.entries(fields).flatMap(([key, text]) => text === undefined ? [] : `${key} = ${spell(text)}\n`).join(
    "",
  );
}

/** A client's names for some of a role's tools. */
export function toolNames({ tools }: Pick<Subagent, "tools">, names: Partial<Record<Tool, string[]>>): string[] {
  return tools.flatMap((tool) => names[tool] ?? []);
}
