import * as v from "valibot";
import { type Notice, takeNotices } from "../coordination/messages.ts";
import { transact, type Workspace } from "../coordination/workspace.ts";
import { describeIssue } from "../describe_issue.ts";
import { FmgError } from "../fmg_error.ts";
import { WORKER_VARIABLE } from "../workers/worker.ts";

/** One thing that a caller can do. Its MCP tool and its command's validation both come from this. */
export interface Operation<Entries extends v.ObjectEntries = v.ObjectEntries, Output = unknown> {
  /** In snake_case; also the MCP tool's name. */
  name: string;
  /** For an agent choosing a tool. Every byte is in every agent's context, so it is short. */
  description: string;
  /** "operator" keeps it off MCP. */
  access: "anyone" | "operator";
  effect: "read" | "write" | "destructive";
  input: Entries;
  /** Fields that an agent is not offered, and is refused by name. */
  operatorFields?: string[];
  run(workspace: Workspace, input: v.InferOutput<v.StrictObjectSchema<Entries, undefined>>): Output | Promise<Output>;
  /** Whether an answer is bad news that a script should see in the exit code, such as a failed check. */
  failed?(output: Output): boolean;
}

/** Declares an operation, with its input and output types inferred. */
export function defineOperation<Entries extends v.ObjectEntries, Output>(
  operation: Operation<Entries, Output>,
): Operation<Entries, Output> {
  return operation;
}

/** An operation's answer, and the messages that were waiting for the agent that called it. */
export interface Reply<Output> {
  data: Output;
  notices: Notice[];
}

/** Checks a caller's input and runs the operation. `label` gives a field's name as that caller knows it. */
export async function perform<Output>(
  operation: Operation<v.ObjectEntries, Output>,
  workspace: Workspace,
  given: Record<string, unknown>,
  label?: (field: string) => string,
): Promise<Reply<Output>> {
  // Whatever a pipeline worker starts has an agent's rights, even on the command line.
  if (process.env[WORKER_VARIABLE] && operation.effect !== "read") workspace.caller = "agent";
  // Many clients send null for a field that they mean to leave out.
  const fields = Object.entries(given).filter(([, value]) => value !== null && value !== undefined);
  const forbidden = fields.find(([field, value]) => value !== false && operation.operatorFields?.includes(field));
  if (workspace.caller === "agent" && (forbidden || operation.access === "operator")) {
    const what = forbidden?.[0] ?? operation.name;
    throw new FmgError("FORBIDDEN", `"${what}" is for the operator alone, on the command line. Ask them.`);
  }
  const input = v.safeParse(v.strictObject(operation.input), Object.fromEntries(fields), { abortEarly: true });
  if (!input.success) throw new FmgError("INVALID_INPUT", `${describeIssue(input.issues[0], label)}.`);
  const data = await operation.run(workspace, input.output);
  return { data, notices: noticesFor(workspace) };
}

/** A reply as one value. A list has no place for notices, so the caller must show those some other way. */
export function withNotices({ data, notices }: Reply<unknown>): unknown {
  return notices.length > 0 && !Array.isArray(data) ? { ...data as object, notices } : data;
}

function noticesFor(workspace: Workspace): Notice[] {
  const { actor } = workspace;
  try {
    return actor ? transact(workspace, (tx) => takeNotices(tx, actor)) : [];
  } catch {
    // The operation has succeeded and must say so. The notices wait for the next reply.
    return [];
  }
}
