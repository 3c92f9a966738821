import { resolve } from "node:path";
import { FmgError } from "../../core/fmg_error.ts";
import { nextStep, submitStep } from "../../core/operations/steps.ts";
import type { StepReply, Verdict } from "../../core/pipeline/client/step_reply.ts";
import { readTextFile } from "../../core/platform/files.ts";
import { readStandardInput } from "../../core/platform/read_standard_input.ts";
import { command, type Flag } from "../command.ts";
import { fields, indent, type Lines, paragraphs } from "../layout.ts";
import { next } from "../views.ts";

const STEP: Flag = ["<step>", 'The id that "fmg step next" gave'];

/** `fmg step`: the pipeline for an agent that has a shell and no MCP. */
export const commands = [
  command({
    name: "step next",
    summary: "Show the next step of a feature, for an agent to take",
    examples: ['fmg step next "A REST API for notes"', "fmg step next --until plan", "fmg step next --task T003"],
    operation: nextStep,
    flags: {
      idea: ["[idea]", "What to build. Without one, it goes on with a feature"],
      quick: ["--quick", "Go straight to a short spec and one task"],
      into: ["--into <branch>", "The branch to start from and land on (default: the landing branch)"],
      feature: ["--feature <feature>", "The feature to go on with (default: the only one that fits)"],
      until: ["--until <stage>", "The last stage to work on: discovery, ir, design, spec, plan, tasks or code"],
      task: ["--task <id>", "Only this task"],
      step: ["--step <step>", "Show this step again"],
      part: ["--part <n>", "Which part of its instructions"],
    },
    render: stepView,
  }),
  command({
    name: "step submit",
    summary: "Submit the result of a step, to be validated and gated",
    examples: ["fmg step submit 001-notes/spec.md@1f2e3d4c --from spec.md", "fmg step submit 001-notes/T001@5a6b7c8d"],
    operation: submitStep,
    flags: {
      step: STEP,
      text: ["--text <text>", "The artifact, the advice or the review"],
      from: ["--from <file>", 'Read that from a file, or with "-" from standard input'],
    },
    run({ from, ...typed }, { perform, session }) {
      if (from === undefined) return perform(typed);
      if (typed.text !== undefined) {
        throw new FmgError("INVALID_INPUT", "Cannot submit: give --text or --from, not both.");
      }
      const text = from === "-"
        ? readStandardInput(1, "Standard input")
        : readTextFile(resolve(session.options.cwd, `${from}`));
      if (text === null) throw new FmgError("NOT_FOUND", `Cannot submit: there is no file "${from}".`);
      return perform({ ...typed, text });
    },
    render: verdictView,
  }),
  command({
    name: "step release",
    summary: "Give a task back unfinished, for another agent or a run to go on with",
    examples: ["fmg step release 001-notes/T001@5a6b7c8d"],
    operation: submitStep,
    flags: { step: STEP },
    adapt: (typed) => ({ ...typed, release: true }),
    render: verdictView,
  }),
];

/** Replies reach a view with their line breaks spelled out. */
function linesOf(text: string | undefined): Lines {
  return text?.split("\\n");
}

function stepView(reply: StepReply): Lines {
  const { status, feature, stage, step, kind, role, format, worktree, part, parts, path, ready, command } = reply;
  return paragraphs(
    fields({ status, feature, stage, step, kind, role, format, worktree, path, command, ready: ready?.join(", ") }),
    reply.instructions,
    reply.confirms?.length ? ["Approving lets fmg run:", indent(reply.confirms)] : undefined,
    reply.exceptions && ["Approving grants these exceptions to the constitution:", indent(reply.exceptions)],
    reply.under_way?.map(({ task, step }) => `${task} is under way, as ${step}`),
    reply.problems?.map(linesOf),
    status !== "work" ? nextView(reply.next, feature) : next(
      part! < parts!
        ? `the instructions go on. Before you start, run: fmg step next --step ${step} --part ${part! + 1}`
        : format === "files"
        ? `change the files in the worktree, then run: fmg step submit ${step}`
        : `pipe the whole ${format} into: fmg step submit ${step} --from -`,
    ),
  );
}

function verdictView(verdict: Omit<Verdict, "status"> & { status: string; feature?: string }): Lines {
  const { status, problem, path, next, feature } = verdict;
  return paragraphs(fields({ status, path }), linesOf(problem && `Problem: ${problem}`), nextView(next, feature));
}

/** What to do, with the commands in place of the tools. The feature is named, since several may be open. */
function nextView(next: string, feature?: string): Lines {
  const named = feature ? next.replace("Call next_step.", `Run "fmg step next --feature ${feature}".`) : next;
  return linesOf(named.replaceAll(/\b(next|submit)_step\b/g, '"fmg step $1"'));
}
