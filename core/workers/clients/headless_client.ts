import type { Fields } from "../../clients/client.ts";
import type { Tokens } from "../prices.ts";
import type { Job, WorkerRole } from "../worker.ts";

/** The name under which a client knows the outside servers' tools. */
export const RELAY = "fmg_tools";

/** How long a client waits for one of those. Each server has a shorter limit of its own. */
export const RELAY_SECONDS = 3660;

/** What is known so far of one run of a client. */
export interface RunState {
  model: string;
  tokens: Tokens;
  /** The client's own figure, if it gives one. */
  cost?: number;
  text: string;
  /** Absent until the client has said how the run ended. */
  ending?: "done" | "over-budget" | "out-of-steps" | { statusCode?: number; message: string };
}

/** What a client is started for. */
export interface Launch {
  role: WorkerRole;
  model: string;
  /** What it may spend, in US dollars. */
  budget: number;
  /** The variables that it must keep from its shell. It has them itself, since any of them may be its sign-in. */
  withheld: string[];
  /** The command of its one MCP server, if it has one. */
  relay?: string[];
}

/** An installed agent client that can work without a terminal. It reads its prompt from standard input. */
export interface HeadlessClient {
  program: string;
  /** The variables with its own provider's keys. It is given no other provider's. */
  keyVariables: string[];
  /** The HTTP statuses that it gives up on at once, and that fmg therefore retries. It retries the rest itself. */
  unretried: number[];
  /** The arguments and the variables to start it with. */
  launch(launch: Launch): { args: string[]; env?: Record<string, string> };
  /** Gives the function that reads one run's events into `state`. */
  reader(state: RunState, job: Job): (event: Fields) => void;
}
