import { GROUPS } from "./commands.ts";
import { print } from "./output.ts";
import { buildProgram } from "./program.ts";

/** Prints what can follow `words`, each with its help after a tab. It exits 1 where a value is due, such as a path. */
export async function complete(words: string[]): Promise<number> {
  const program = await buildProgram(Object.keys(GROUPS), () => Promise.resolve());
  const parser = words.reduce((parser, word) => parser.commands.find((sub) => sub.name() === word) ?? parser, program);
  const options = [...new Set([...parser.options, ...program.options])];
  if (words.includes("--") || options.some((option) => option.required && option.long === words.at(-1))) return 1;
  for (const sub of parser.commands) print(`${sub.name()}\t${sub.description()}\n`);
  for (const option of options) print(`${option.long}\t${option.description}\n`);
  return 0;
}
