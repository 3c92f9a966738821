import type { LanguageModelV4FunctionTool, LanguageModelV4Prompt } from "@ai-sdk/provider";
import { FmgError } from "../../fmg_error.ts";
import { closeBreaker, countFailure, passBreaker } from "../breaker.ts";
import { Charge } from "../charge.ts";
import { backoffMs, classify, type Fault, giveUp, LONGEST_WAIT_MS } from "../fault.ts";
import { pause } from "../pause.ts";
import { addTo, costOf, NO_TOKENS, type Price, priceOf, type Tokens } from "../prices.ts";
import { type Connection, contextTokensOf, type ModelModule, type StreamingModel } from "../provider.ts";
import { type Job, JobFailed, type Usage } from "../worker.ts";
import { tokensIn } from "./conversation.ts";
import { readReply, type Reply } from "./read_reply.ts";

/** A reply that is allowed fewer tokens than this is seldom of use. */
const SHORTEST_REPLY = 2000;

/** A call's stored cost runs up to this many tokens ahead of its stream, in case the process is killed. */
const TOKENS_AHEAD = 1000;

/** Calls one model for one job: within the budget, past the breaker, and with the only retries that there are. */
export class ModelCaller {
  readonly modelId: string;
  /** The most tokens in one call, and the part of them that is kept for the reply. */
  readonly contextTokens: number;
  readonly replyTokens: number;
  /** All that the job has taken so far, failed calls included. */
  readonly usage: Usage = { ...NO_TOKENS, cost_usd: 0 };
  readonly #model: StreamingModel;
  readonly #price: Price;

  constructor(readonly connection: Connection, readonly module: ModelModule, readonly job: Job) {
    const { config } = connection.workspace, id = this.modelId = connection.modelFor(job.role.model);
    this.contextTokens = contextTokensOf(connection, id);
    this.replyTokens = Math.min(config.get("llm.max_output_tokens"), Math.floor(this.contextTokens / 4));
    this.#model = module.languageModel(connection, id, job);
    this.#price = priceOf(connection, id);
  }

  /** The model's reply, or "overflow" if the prompt is too long for it. */
  async call(prompt: LanguageModelV4Prompt, tools: LanguageModelV4FunctionTool[]): Promise<Reply | "overflow"> {
    const { workspace, name } = this.connection, { progress, signal } = this.job;
    for (let tries = 1;; tries++) {
      const breaker = passBreaker(workspace, name), result = await this.#attempt(prompt, tools);
      if ("parts" in result) {
        closeBreaker(workspace, name);
        return result;
      }
      if (result.kind === "overflow") return "overflow";
      if (result.kind === "filtered") throw new JobFailed(`${name} refused the prompt: ${result.message}`);
      if (result.kind === "lasting") throw giveUp(this.connection, this.modelId, result, tries);
      const wait = result.waitMs ?? backoffMs(tries);
      if (tries > workspace.config.get("llm.retries") || breaker === "half-open" || wait > LONGEST_WAIT_MS) {
        countFailure(workspace, name, result.message);
        throw giveUp(this.connection, this.modelId, result, tries);
      }
      progress?.(`${result.message}; trying again in ${(wait / 1000).toFixed(1)} s`);
      await pause(wait, signal);
    }
  }

  /** Makes one call, which is charged before it is sent. */
  async #attempt(prompt: LanguageModelV4Prompt, tools: LanguageModelV4FunctionTool[]): Promise<Reply | Fault> {
    const mostTokens = this.replyTokens;
    const price = this.#price, { signal } = this.job, input_tokens = tokensIn([prompt, tools]);
    const priced = (tokens: Tokens): Usage => ({ ...tokens, cost_usd: costOf(price, tokens) });
    const guess = (output_tokens: number) => priced({ ...NO_TOKENS, input_tokens, output_tokens });
    // Dense text has more tokens than the estimate, and all of them may be written to the cache.
    const worstInput = 1.5 * input_tokens * Math.max(price.input, price.cache_write) / 1e6;
    const worst = (output_tokens: number) => worstInput + costOf(price, { output_tokens });
    const bid = { least: worst(Math.min(mostTokens, SHORTEST_REPLY)), most: worst(mostTokens) };
    const charge = await Charge.open(this.connection, this.job, this.modelId, {
      ...bid,
      likely: guess(TOKENS_AHEAD).cost_usd,
    });
    const settle = (status: "ok" | "failed", usage: Usage, isGuess: boolean) => {
      addTo(this.usage, usage);
      charge.settle({ ...usage, status, estimated: isGuess || price.source === "assumed" });
    };

    const affordable = charge.held < bid.most
      ? Math.floor((charge.held - worstInput) * 1e6 / price.output)
      : mostTokens;
    const call = { prompt, tools: tools.length ? tools : undefined, maxOutputTokens: affordable, abortSignal: signal };
    let streamed: number | undefined, stored = TOKENS_AHEAD;
    function onStream(characters: number): void {
      streamed = Math.min(affordable, Math.ceil(characters / 3));
      if (streamed > stored) charge.note(guess(stored = Math.min(affordable, streamed + TOKENS_AHEAD)));
    }

    let reply: Reply;
    try {
      const silence = this.connection.workspace.config.get("llm.timeout_seconds");
      reply = await readReply(this.#model, this.module.prepare?.(call) ?? call, silence, onStream);
    } catch (error) {
      // A call that the server never accepted is not billed. One that it did is, though no count came.
      settle("failed", streamed === undefined ? priced(NO_TOKENS) : guess(streamed), streamed !== undefined);
      signal?.throwIfAborted();
      if (error instanceof FmgError) throw error;
      return classify(error);
    }
    settle("ok", reply.tokens ? priced(reply.tokens) : guess(tokensIn(reply.parts)), !reply.tokens);
    if (reply.ending === "length" && affordable < mostTokens) throw charge.overdrawn();
    return reply;
  }
}
