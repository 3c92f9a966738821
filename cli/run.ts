import type { CommanderError } from "commander";
import { transact } from "../core/coordination/workspace.ts";
import { toFmgError } from "../core/fmg_error.ts";
import { harmless } from "../core/harmless.ts";
import { perform, type Reply, withNotices } from "../core/operations/operation.ts";
import { Session } from "../core/operations/session.ts";
import type { Command, Typed } from "./command.ts";
import { GROUPS } from "./commands.ts";
import { flatten, paragraphs } from "./layout.ts";
import { envelope, isTerminal, print, printError, readAnswer } from "./output.ts";
import { buildProgram, type Globals } from "./program.ts";
import { harmlessCopy, paint } from "./style.ts";

const USAGE_ERROR = 2;

/** Runs one command line and gives its exit code, or null if a server was started that ends the process itself. */
export async function runCli(args: string[]): Promise<number | null> {
  const at = args.findIndex((arg, index) => !arg.startsWith("-") && !/^--(cwd|database)$/.test(args[index - 1] ?? ""));
  if (args.length === 0 || args[at] === "help") return runCli([...args.filter((_, index) => index !== at), "--help"]);
  let exitCode: number | null = 0;
  const groups = Object.hasOwn(GROUPS, args[at] ?? "") ? [args[at]!] : Object.keys(GROUPS);
  const program = await buildProgram(groups, async (command, typed, globals) => {
    exitCode = await execute(command, typed, globals);
  });
  const meant = program.commands.filter(({ commands }) => commands.some((each) => each.name() === args[at]));
  if (groups.length > 1 && meant.length > 0) {
    const names = meant.map((group) => `"fmg ${group.name()} ${args[at]}"`).join(" or ");
    printError(`error: unknown command '${args[at]}'\n(Did you mean ${names}?)\n`);
    return USAGE_ERROR;
  }
  try {
    await program.parseAsync(args, { from: "user" });
    return exitCode;
  } catch (error) {
    return (error as CommanderError).exitCode === 0 ? 0 : USAGE_ERROR;
  }
}

async function execute(command: Command, typed: Typed, globals: Globals): Promise<number | null> {
  const json = globals.json ?? false, database = globals.database ?? (process.env.FOREMERGE_DB || undefined);
  const session = new Session({ cwd: globals.cwd ?? ".", database, caller: "operator" });

  async function performAndPrint(given: Typed): Promise<number> {
    const operation = command.operation!, workspace = await session.workspace(), { config } = workspace;
    if (!json) {
      workspace.progress = (text) =>
        (command.showsProgress || isTerminal(2)) && printError(`${paint("dim", harmless(text))}\n`);
      if (isTerminal(0) && isTerminal(2)) workspace.ask = (question) => readAnswer(question.split("\n").map(harmless));
    }
    const flagOf = (field: string) => command.flags?.[field]?.[0].split(" ")[0]?.replace(/[<[\].>]/g, "") ?? field;
    const input = command.adapt?.(given) ?? given;
    const known = Object.fromEntries(Object.entries(input).filter(([field]) => field in operation.input));
    if (command.findsWork && (known.agent_id === undefined || known.intent_id === undefined)) {
      const { workAtHand } = await import("../core/coordination/work_at_hand.ts");
      Object.assign(known, transact(workspace, (tx) => workAtHand(tx, known)));
    }
    const reply = await perform(operation, workspace, known, flagOf);
    print(json ? envelope(withNotices(reply)) : forPeople(command, reply));
    // These three list the config's problems themselves.
    if (!/^(doctor|trust|config validate)$/.test(command.name)) {
      for (const warning of config.warnings) printError(`warning: ${harmless(warning)}\n`);
    }
    return operation.failed?.(reply.data) ? 1 : 0;
  }

  try {
    return await (command.run
      ? command.run(typed, { session, json, perform: performAndPrint })
      : performAndPrint(typed));
  } catch (thrown) {
    const error = toFmgError(thrown);
    if (json) print(`${JSON.stringify(error.envelope())}\n`);
    else printError(`error: ${error.code}: ${harmless(error.message)}\n`);
    return 1;
  }
}

function forPeople(command: Command, reply: Reply<unknown>): string {
  const { data, notices } = harmlessCopy(reply), { warnings } = data as { warnings?: unknown[] };
  const lines = paragraphs(
    command.render!(data),
    warnings?.map((warning) => typeof warning === "string" && `${paint("yellow", "Warning:")} ${warning}`),
    notices.map(({ from, message }) => `${paint("cyan", `From ${from}:`)} ${message}`),
  );
  return `${flatten(lines).join("\n")}\n`;
}
