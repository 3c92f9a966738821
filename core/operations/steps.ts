import * as v from "valibot";
import { integer, name, text, word } from "../fields.ts";
import { FmgError } from "../fmg_error.ts";
import { taskId } from "../pipeline/artifacts/task_id.ts";
import { patiently } from "../pipeline/client/patiently.ts";
import { defineOperation } from "./operation.ts";

const UNTIL = ["discovery", "ir", "design", "spec", "plan", "tasks", "code"] as const;

const TaskId = v.pipe(
  v.string(),
  v.regex(/^\s*[TF]?-?\d{1,6}\s*$/i, "must be a task's id, such as T003"),
  v.transform((id) => taskId(Number(id.replace(/\D/g, "")), /f/i.test(id) ? "F" : "T")),
);

/** Gives an agent the next step of a feature. */
export const nextStep = defineOperation({
  name: "next_step",
  description:
    "Get a feature's next step: role, instructions, format and worktree. Do what `next` says. `idea` starts a " +
    "feature (`quick`: a small one; `into`: its branch). `until` is the last stage to do, `task` the only task. Parallel callers get " +
    "different tasks. `step` and `part` give more of a step.",
  access: "anyone",
  effect: "write",
  input: {
    idea: v.optional(text(100_000)),
    quick: v.optional(v.boolean()),
    into: v.optional(name()),
    feature: v.optional(name()),
    until: v.optional(word(UNTIL)),
    task: v.optional(TaskId),
    step: v.optional(name()),
    part: v.optional(integer(1, 10_000)),
  },
  async run(workspace, input) {
    const { idea, feature, quick, into, step, part } = input;
    const misuse = idea !== undefined && feature !== undefined && step === undefined
      ? "give an idea or a feature, not both"
      : (quick || into) && idea === undefined && feature === undefined && step === undefined
      ? "quick and into are for a new feature. Give its idea"
      : (part ?? 1) > 1 && step === undefined && "a part needs its step";
    if (misuse) throw new FmgError("INVALID_INPUT", `Cannot take a step: ${misuse}.`);
    const { nextStep } = await import("../pipeline/client/next_step.ts");
    return await patiently(workspace, { tool: "next_step", input }, (workspace) => nextStep(workspace, input));
  },
  failed: ({ status }) => status === "failed",
});

/** Takes in the result of a step. */
export const submitStep = defineOperation({
  name: "submit_step",
  description: "Submit a step from next_step: the artifact, advice or review as `text`, or a task once its files are " +
    "changed. fmg validates it and runs the checks. `release` gives a task back unfinished.",
  access: "anyone",
  effect: "write",
  input: { step: name(), text: v.optional(text(1 << 20)), release: v.optional(v.boolean()) },
  async run(workspace, input) {
    const { submitStep } = await import("../pipeline/client/submit_step.ts");
    // Whatever a task's text says, it is the same submission.
    const call = { tool: "submit_step", input: { step: input.step, release: input.release } };
    return await patiently(workspace, call, (workspace) => submitStep(workspace, input));
  },
  failed: ({ status }) => status !== "accepted" && status !== "released",
});
