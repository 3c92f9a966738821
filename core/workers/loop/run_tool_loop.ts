import type { LanguageModelV4ToolCallPart } from "@ai-sdk/provider";
import { hideKeys } from "../hide_keys.ts";
import type { Connection, ModelModule } from "../provider.ts";
import { type Outcome, Toolbox } from "../tools/toolbox.ts";
import { underGuard } from "../under_guard.ts";
import { type Job, JobFailed, type JobResult } from "../worker.ts";
import { BYTES_PER_TOKEN, Conversation, tokensIn } from "./conversation.ts";
import { ModelCaller } from "./model_caller.ts";

const LONGEST_OUTPUT = 40_000, MOST_CUT_REPLIES = 3;

/** A model that makes the same calls with the same results this many times running is stuck. */
const MOST_REPEATS = 6;

const TOO_LONG = "Your reply ran past the length limit and was dropped: none of its tool calls ran. Be briefer, and " +
  "write a long file in several calls.";

/** Carries out a job with a language model: calls it, runs the tools that it asks for, and repeats until it is done. */
export function runToolLoop(connection: Connection, module: ModelModule, job: Job): Promise<JobResult> {
  return underGuard(connection, job, async (guard, serverTools) => {
    const caller = new ModelCaller(connection, module, job), { modelId: model, usage } = caller;
    const failure = (why: string) => new JobFailed(`"${model}" did not finish the ${job.role.name}'s job: ${why}.`);
    const room = Math.min(LONGEST_OUTPUT, Math.floor(caller.contextTokens * BYTES_PER_TOKEN / 6));
    const toolbox = new Toolbox(job, { root: guard.repository.root, guard, room, signal: job.signal }, serverTools);
    const conversation = new Conversation(hideKeys(job.role.prompt), hideKeys(job.prompt)),
      tools = toolbox.definitions();
    const mostSteps = connection.workspace.config.get("llm.max_steps");
    let promptTokens = caller.contextTokens - caller.replyTokens - tokensIn(tools);
    let cutReplies = 0, repeats = 0, lastStep = "";

    for (let step = 0; step < mostSteps; step++) {
      if (!conversation.fit(promptTokens)) {
        throw failure("the prompt does not fit its context. Shorten it, or raise llm.context_tokens or the server's");
      }
      const reply = await caller.call(conversation.prompt, tools);
      if (reply === "overflow") {
        promptTokens = Math.floor(tokensIn(conversation.prompt) * 0.7);
        continue;
      }
      if (reply.ending === "refused") throw failure("it refused. Reword the request");
      if (reply.ending === "length") {
        if (++cutReplies === MOST_CUT_REPLIES) throw failure("its replies are too long. Raise llm.max_output_tokens");
        conversation.addNote(TOO_LONG);
        continue;
      }

      const results: [LanguageModelV4ToolCallPart, Outcome][] = [];
      for (const part of reply.parts.filter((part) => part.type === "tool-call")) {
        results.push([part, await toolbox.use(part.toolName, part.input)]);
        job.signal?.throwIfAborted();
      }
      if (results.length === 0) {
        const text = reply.parts.flatMap((part) => part.type === "text" ? part.text : []).join("");
        return { text: hideKeys(text), model, usage };
      }
      const thisStep = JSON.stringify(results.map(([{ input }, outcome]) => [input, outcome]));
      [repeats, lastStep] = [thisStep === lastStep ? repeats + 1 : 1, thisStep];
      if (repeats === MOST_REPEATS) throw failure(`it keeps repeating "${results[0]![1].label}". Try a stronger model`);
      conversation.addStep(reply, results);
    }
    throw failure(`it was still working after ${mostSteps} calls. Split the work, or raise llm.max_steps`);
  });
}
