import { Argument, Command as Parser, InvalidArgumentError, Option } from "commander";
import { VERSION } from "../core/version.ts";
import type { Command, Typed } from "./command.ts";
import { GROUPS } from "./commands.ts";
import { outputWidth, print, printError } from "./output.ts";

/** The flags that every command takes. */
export interface Globals {
  json?: boolean;
  cwd?: string;
  database?: string;
}

/** The parts of a valibot schema that say how a flag is typed. */
interface Field {
  type: string;
  wrapped?: Field;
}

const EXAMPLES = [
  "fmg demo",
  "fmg checks set test -- npm test",
  'fmg work begin --name ana --summary "Add PayPal" --scope symbol:PaymentService=extend',
  "fmg work finish",
  "fmg land",
];

/** Builds the parser for the groups `names`. It throws a CommanderError after help, or when usage is wrong. */
export async function buildProgram(
  names: string[],
  action: (command: Command, typed: Typed, globals: Globals) => Promise<void>,
): Promise<Parser> {
  const program = new Parser("fmg")
    .description("Lets many coding agents work on one Git repository without breaking each other's work.")
    .option("--json", "Print one JSON envelope, for scripts")
    .option("--cwd <folder>", "Work as if started in this folder")
    .option("--database <path>", "Use this ledger (or set FOREMERGE_DB)")
    .version(`fmg ${VERSION}`, "-V, --version", "Print the version")
    .helpOption("-h, --help", "Show help and examples")
    .helpCommand(false)
    .configureHelp({ showGlobalOptions: true })
    .configureOutput({
      writeOut: print,
      writeErr: printError,
      getOutHelpWidth: () => Math.min(outputWidth(), 110),
      getOutHasColors: () => false,
      getErrHasColors: () => false,
    })
    .showHelpAfterError("Add --help for usage and examples.")
    .addHelpText("after", examplesText(EXAMPLES))
    .exitOverride();
  for (const name of names) {
    const { section, summary, load } = GROUPS[name]!;
    const group = program.command(name).helpGroup(section).description(summary ?? "");
    for (const command of (await load()).commands) {
      const [first, second] = command.name.split(" ");
      if (first !== name) continue;
      const parser = second ? group.command(second) : group, read = declare(parser, command);
      parser.action(() => action(command, read(), program.opts()));
    }
  }
  return program;
}

/** Teaches the parser a command's flags, and gives a function that collects their values by field name. */
function declare(parser: Parser, command: Command): () => Typed {
  parser.description(command.summary).addHelpText("after", examplesText(command.examples));
  const readers = Object.entries(command.flags ?? {}).map(([name, [syntax, help]]): [string, () => unknown] => {
    const field = command.operation?.input[name] as Field | undefined;
    const type = /^[<[].*\.\.\./.test(syntax) ? "array" : (field?.wrapped ?? field)?.type;
    if (!syntax.startsWith("-")) {
      const index = parser.addArgument(new Argument(syntax, help).argParser(reader(type))).registeredArguments.length -
        1;
      return [name, () => parser.args.length > index ? parser.processedArgs[index] : undefined];
    }
    const option = new Option(syntax, type === "array" ? `${help} (repeatable)` : help);
    if (option.required) option.argParser(reader(type));
    const isFound = command.findsWork && (name === "agent_id" || name === "intent_id");
    parser.addOption(option.makeOptionMandatory(field !== undefined && !field.wrapped && !isFound));
    // For "--no-x" the parser keeps false under "x", which "--x <value>" may share.
    const value = () => parser.getOptionValue(option.attributeName());
    return [name, () => option.negate ? value() === false || undefined : value() === false ? undefined : value()];
  });
  return () => Object.fromEntries(readers.map(([name, read]) => [name, read()]));
}

function reader(type: string | undefined): (text: string, earlier: unknown) => unknown {
  return (text, earlier) => {
    if (type === "array") return [...Array.isArray(earlier) ? earlier : [], text];
    if (type === "number") {
      if (/^-?\d+$/.test(text.trim())) return Number(text);
      throw new InvalidArgumentError("It must be a whole number.");
    }
    if (type !== "boolean") return text;
    if (/^(true|false)$/i.test(text)) return text.toLowerCase() === "true";
    throw new InvalidArgumentError("It must be true or false.");
  };
}

function examplesText(examples: string[]): string {
  return `\nExamples:\n${examples.map((example) => `  ${example}`).join("\n")}`;
}
