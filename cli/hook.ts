// Runs before and after every tool call of every agent, so it reads its few arguments itself and loads no parser.
import { type Client, type Phase, PHASES } from "../core/clients/client.ts";
import { runHook } from "../core/clients/hooks/run_hook.ts";
import { findClient } from "../core/clients/index.ts";
import { FmgError, toFmgError } from "../core/fmg_error.ts";
import { fs } from "../core/platform/fs.ts";
import { print, printError } from "./output.ts";

const LARGEST_EVENT = 64 << 20;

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
  const chunks: Buffer[] = [];
  for (let total = 0; total <= LARGEST_EVENT;) {
    const chunk = Buffer.allocUnsafe(1 << 16);
    try {
      const length = fs.readSync(0, chunk);
      if (length === 0) return new TextDecoder().decode(Buffer.concat(chunks));
      chunks.push(chunk.subarray(0, length));
      total += length;
    } catch (error) {
      if ((error as NodeJS.ErrnoException).code !== "EAGAIN") throw error;
      Atomics.wait(new Int32Array(new SharedArrayBuffer(4)), 0, 0, 1);
    }
  }
  throw new FmgError("RESOURCE_LIMIT", "it is over 64 MiB");
}
