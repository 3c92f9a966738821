import type { Fields } from "../../clients/client.ts";
import type { Tokens } from "../prices.ts";
import type { Job } from "../worker.ts";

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

/** An installed agent client that can work without a terminal. It reads its prompt from standard input. */
export interface HeadlessClient {
  program: string;
  /** The variables with its own provider's keys. It is given no others, and keeps these from its shell. */
  keyVariables: string[];
  /** The HTTP statuses that it gives up on at once, and that fmg therefore retries. It retries the rest itself. */
  unretried: number[];
  /** How to start a job that may spend `budget` dollars. */
  launch(job: Job, model: string, budget: number): { args: string[]; env?: Record<string, string> };
  /** Gives the function that reads one run's events into `state`. */
  reader(state: RunState, job: Job): (event: Fields) => void;
}
