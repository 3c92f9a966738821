import { PROBE_VARIABLE } from "../../clients/entries.ts";
import { FmgError } from "../../fmg_error.ts";
import { findProgram } from "../../platform/find_program.ts";
import { runCommand } from "../../platform/run_command.ts";
import { KEY_VARIABLES, providerKeys } from "../../platform/spawn.ts";
import { closeBreaker, countFailure, passBreaker } from "../breaker.ts";
import { Charge } from "../charge.ts";
import { backoffMs, classify } from "../fault.ts";
import { hideKeys } from "../hide_keys.ts";
import type { JobGuard } from "../job_guard.ts";
import { jsonLines } from "../loose_json.ts";
import { pause } from "../pause.ts";
import { addTo, costOf, NO_TOKENS, priceOf } from "../prices.ts";
import type { Connection } from "../provider.ts";
import { withheldVariables, without } from "../secret_variables.ts";
import { underGuard } from "../under_guard.ts";
import {
  type Job,
  JobFailed,
  type JobResult,
  ProviderFailed,
  type Usage,
  type Worker,
  WORKER_VARIABLE,
} from "../worker.ts";
import type { HeadlessClient, RunState } from "./headless_client.ts";
import { ASSIGNMENT_VARIABLE, RELAY_VARIABLE } from "./worker_hook.ts";

/** One job in the hands of a client. */
interface ClientJob {
  connection: Connection;
  client: HeadlessClient;
  job: Job;
  guard: JobGuard;
  relay?: string[];
}

const LONGEST_RUN_SECONDS = 3600;

/** What a client's next call is taken to need, since fmg does not see it before it is sent. */
const NEXT_CALL = { input_tokens: 20_000, output_tokens: 2000 };

/** Where a client's program is installed. */
export function requireProgram({ workspace }: Connection, program: string): string {
  const path = findProgram(program, workspace.cwd);
  if (path) return path;
  throw new FmgError(
    "INVALID_INPUT",
    `Cannot use the provider "${program}": no program of that name is on PATH. Install it, and sign in to it.`,
  );
}

/** A worker that hands each job to an agent client, whose every tool call goes through fmg's guard. */
export function clientWorker(connection: Connection, client: HeadlessClient): Worker {
  return {
    name: connection.name,
    run: (job) =>
      underGuard(connection, job, async (guard, serverTools) => {
        if (serverTools.length === 0) return await runJob({ connection, client, job, guard });
        const { withRelay } = await import("../servers/relay.ts");
        return await withRelay(serverTools, (relay) => runJob({ connection, client, job, guard, relay }));
      }),
  };
}

async function runJob(clientJob: ClientJob): Promise<JobResult> {
  const { connection, client, job } = clientJob;
  const { workspace, name } = connection, usage: Usage = { ...NO_TOKENS, cost_usd: 0 };
  for (let tries = 1;; tries++) {
    const breaker = passBreaker(workspace, name);
    const { ending, text, model } = await runOnce(clientJob, usage);
    if (ending === "done") {
      closeBreaker(workspace, name);
      return { text: hideKeys(text), model, usage };
    }
    const failure = (why: string) => new JobFailed(`${name} did not finish the ${job.role.name}'s job: ${why}.`);
    if (ending === "out-of-steps") throw failure("it ran out of steps or time. Split the work, or raise llm.max_steps");

    const { kind, message, status } = classify(ending);
    if (kind === "overflow" || kind === "filtered") throw failure(message);
    const mayRetry = kind === "passing" && breaker === "closed" && tries <= workspace.config.get("llm.retries");
    if (!mayRetry || !client.unretried.includes(status!)) {
      if (kind === "passing") countFailure(workspace, name, message);
      throw new ProviderFailed(`Cannot get a reply from ${name}: "${message}". Run "${name}" to see that it works.`);
    }
    job.progress?.(`${message}; trying again`);
    await pause(backoffMs(tries), job.signal);
  }
}

/** Runs the client to its end, or until the budget would not cover its next call. Its cost is added to `total`. */
async function runOnce(clientJob: ClientJob, total: Usage) {
  const { connection, client, job, guard } = clientJob;
  const state: RunState = { model: connection.modelFor(job.role.model), tokens: { ...NO_TOKENS }, text: "" };
  const price = () => priceOf(connection, state.model), nextCall = () => costOf(price(), NEXT_CALL);
  const clientsCost = () => price().source === "config" ? undefined : state.cost;
  const usage = () => ({ ...state.tokens, cost_usd: clientsCost() || costOf(price(), state.tokens) });
  const bid = { least: nextCall(), likely: nextCall(), most: nextCall() };
  const charge = await Charge.open(connection, job, state.model, bid);

  const stop = new AbortController(), read = client.reader(state, job);
  let noted = 0, broken: unknown;
  const onOutput = jsonLines((event) => {
    try {
      read(event);
      const now = usage(), tokens = now.input_tokens + now.output_tokens;
      if (tokens === noted || state.ending) return;
      noted = tokens;
      if (!charge.note({ ...now, model: state.model }, nextCall())) stop.abort();
    } catch (error) {
      broken ??= error;
      stop.abort();
    }
  });

  try {
    // A price from the config is not the one that the client counts by.
    const { args, env } = invocationOf(
      clientJob,
      state.model,
      price().source === "config" ? Infinity : charge.available,
    );
    const result = await runCommand([client.program, ...args], {
      cwd: guard.repository.root,
      input: hideKeys(job.prompt),
      env,
      timeoutSeconds: LONGEST_RUN_SECONDS,
      signal: AbortSignal.any([stop.signal, job.signal ?? []].flat()),
      gently: true,
      onOutput,
    });
    if (stop.signal.aborted && state.ending !== "done") state.ending = "over-budget";
    state.ending ??= result.duration_ms >= LONGEST_RUN_SECONDS * 1000
      ? "out-of-steps"
      : { message: result.stderr.slice(-250).trim() || `it ended with exit code ${result.exit_code} and no result` };
  } finally {
    const estimated = !clientsCost() && (price().source === "assumed" || state.ending !== "done");
    charge.settle({ ...usage(), model: state.model, status: state.ending === "done" ? "ok" : "failed", estimated });
    addTo(total, usage());
  }
  job.signal?.throwIfAborted();
  if (broken) throw broken;
  if (state.ending === "over-budget") throw charge.overdrawn();
  return { ...state, ending: state.ending };
}

/** The client's arguments, and how its environment differs from fmg's. */
function invocationOf({ connection, client, job, guard, relay }: ClientJob, model: string, budget: number) {
  const secrets = withheldVariables(connection.workspace.config);
  // A shell cannot unset a name such as npm's "npm_config_//host/:_authToken", so the client does not get that at all.
  const odd = secrets.filter((name) => !/^[a-z_]\w*$/i.test(name));
  const withheld = [...KEY_VARIABLES, ...secrets.filter((name) => !odd.includes(name))];
  const role = { ...job.role, prompt: hideKeys(job.role.prompt) };
  const { args, env: own } = client.launch({ role, model, budget, withheld, relay });
  const env = {
    ...without(odd),
    ...Object.fromEntries(client.keyVariables.map((name) => [name, providerKeys()[name]])),
    ...own,
    [WORKER_VARIABLE]: "1",
    [ASSIGNMENT_VARIABLE]: JSON.stringify(guard.assignment),
    [RELAY_VARIABLE]: relay && "1",
    // Hooks that "fmg setup" gave the client would otherwise enrol it as a second agent in the task's worktree.
    [PROBE_VARIABLE]: "1",
  };
  return { args, env };
}
