import type { LanguageModelV4FunctionTool } from "@ai-sdk/provider";
import { toJsonSchema } from "@valibot/to-json-schema";
import * as v from "valibot";
import { isFields } from "../../clients/dialect.ts";
import { describeIssue } from "../../describe_issue.ts";
import { toFmgError } from "../../fmg_error.ts";
import { hideKeys, safeLine } from "../hide_keys.ts";
import { subjectOf } from "../job_guard.ts";
import type { ServerTool } from "../servers/connect_server.ts";
import type { Job } from "../worker.ts";
import { FILE_TOOLS } from "./file_tools.ts";
import type { Bench, ModelTool } from "./model_tool.ts";
import { SEARCH_TOOLS } from "./search_tools.ts";
import { SHELL_TOOL } from "./shell_tool.ts";

/** What came of one tool call. */
export interface Outcome {
  /** The call, in one line. */
  label: string;
  output: string;
  failed: boolean;
}

/** The tools that one job's role may use. */
export class Toolbox {
  readonly #tools: ModelTool[];

  constructor(readonly job: Job, readonly bench: Bench, readonly serverTools: ServerTool[] = []) {
    this.#tools = [...FILE_TOOLS, ...SEARCH_TOOLS, SHELL_TOOL].filter(({ needs }) => job.role.tools.includes(needs));
  }

  /** The tools as the model is told of them. */
  definitions(): LanguageModelV4FunctionTool[] {
    const own = this.#tools.map(({ name, description, input }) => {
      const { $schema: _, ...inputSchema } = toJsonSchema(v.object(input), { errorMode: "ignore" });
      return { type: "function", name, description, inputSchema } as LanguageModelV4FunctionTool;
    });
    // Another's schema seldom keeps the rules of OpenAI's strict mode.
    return [
      ...own,
      ...this.serverTools.map(({ call: _, ...tool }) => ({ type: "function" as const, ...tool, strict: false })),
    ];
  }

  /** Checks, judges and runs a call. A mistake is the model's to correct, so it is an outcome and not an error. */
  async use(name: string, given: unknown): Promise<Outcome> {
    const { guard, room } = this.bench;
    let label = safeLine(name, 60);
    const outcome = (output: string, failed: boolean) => ({ label, output: shorten(hideKeys(output), room), failed });
    try {
      const all = [...this.#tools, ...this.serverTools], tool = all.find((tool) => tool.name === name);
      if (!tool) {
        const names = all.map(({ name }) => name).join(", ") || "none";
        return outcome(`${guard.refuseTool(label)} Its tools: ${names}.`, true);
      }
      if (!isFields(given)) return outcome("The arguments must be one JSON object. Nothing was run.", true);
      if ("inputSchema" in tool) {
        this.job.progress?.(label);
        const { output, failed } = await tool.call(given);
        return outcome(output, failed);
      }
      // Models send null for a field that they mean to leave out.
      const fields = Object.fromEntries(Object.entries(given).filter(([, value]) => value !== null));
      const input = v.safeParse(v.object(tool.input), fields, { abortEarly: true });
      if (!input.success) return outcome(`${describeIssue(input.issues[0])}. Nothing was run.`, true);

      const call = tool.call(input.output), subject = tool.subject?.(input.output) ?? subjectOf(call);
      label = safeLine(`${name} ${subject}`, 160);
      const refusal = await guard.admit(name, call, subject);
      this.job.progress?.(refusal ? `denied: ${label}` : label);
      return refusal ? outcome(refusal, true) : outcome(await tool.run(input.output, this.bench) || "(empty)", false);
    } catch (error) {
      return outcome(toFmgError(error).message, true);
    }
  }
}

/** `text` within about `longest` characters, less its middle. */
export function shorten(text: string, longest: number): string {
  if (text.length <= longest) return text.toWellFormed();
  const head = Math.floor(longest / 3), tail = text.length - (longest - head);
  return `${text.slice(0, head)}\n[${tail - head} characters left out]\n${text.slice(tail)}`.toWellFormed();
}
