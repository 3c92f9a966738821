import type * as v from "valibot";
import type { ToolCall } from "../../guard/tool_call.ts";
import type { JobGuard } from "../job_guard.ts";
import type { Tool } from "../worker.ts";

/** What a tool works with. */
export interface Bench {
  root: string;
  guard: JobGuard;
  /** The most characters of output that the model will be shown. */
  room: number;
  signal?: AbortSignal;
}

/** A tool that the model may call. */
export interface ModelTool<Entries extends v.ObjectEntries = v.ObjectEntries> {
  name: string;
  /** What a role must be allowed, to be offered it. */
  needs: Tool;
  description: string;
  input: Entries;
  /** The call as the guard sees it. `run` is reached only if the guard passes it. */
  call(input: Input<Entries>): ToolCall;
  /** What to log, if the call's command or paths do not say it. */
  subject?(input: Input<Entries>): string;
  /** Whatever it throws is told to the model. */
  run(input: Input<Entries>, bench: Bench): string | Promise<string>;
}

type Input<Entries extends v.ObjectEntries> = v.InferOutput<v.ObjectSchema<Entries, undefined>>;

/** Declares a tool, with its input's type inferred. */
export function modelTool<Entries extends v.ObjectEntries>(tool: ModelTool<Entries>): ModelTool {
  return tool as unknown as ModelTool;
}
