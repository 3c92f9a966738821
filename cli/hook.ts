// Runs before and after every tool call of every agent, so it reads its few arguments itself and loads no parser.
import { type Client, type Phase, PHASES } from "../core/clients/client.ts";
import { runHook } from "../core/clients/hooks/run_hook.ts";
import { findClient } from "../core/clients/index.ts";
import { toFmgError } from "../core/fmg_error.ts";
import { readStandardInput } from "../core/platform/read_standard_input.ts";
import { print, printError } from "./output.ts";

const LARGEST_EVENT_MIB = 64;

/** Runs `fmg hook` as setup spells it. For any other spelling it gives undefined, and leaves it to the full parser. */
export async function runPlainHook([name, flag, clientName, ...rest]: string[]): Promise<number | undefined> {
  const phase = PHASES.find((known) => known === name), client = flag === "--client" && findClient(clientName);
  if (!phase || !client || rest.some((word) => word !== "--if-set-up")) return;
  return await answerHook(phase, client, rest.length > 0);
}

/** Answers the event on standard input. It always succeeds, because clients read each failure in their own way. */
export async function answerHook(phase: Phase, client: Client, ifSetUp: boolean): Promise<number> {
  const warn = (problem: string) => printError(`${problem}\n`);
  const answer = await runHook({ client, phase, ifSetUp, readInput, warn }).catch((error) => {
    const problem = `fmg's ${phase} hook failed: ${toFmgError(error).message}`;
    return phase === "pre-tool" ? client.deny(`${problem} Nothing was run.`) : warn(problem);
  });
  if (answer) print(`${JSON.stringify(answer)}\n`);
  return 0;
}

/** All of standard input, which holds one event. */
export function readInput(): string {
  return readStandardInput(LARGEST_EVENT_MIB, "it");
}
