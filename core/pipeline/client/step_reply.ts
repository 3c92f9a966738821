import { commandLine } from "../../command_line.ts";
import type { Hold, Stage } from "../features.ts";
import { hasNewConstitution, nextStepOf } from "../report.ts";
import type { Survey } from "../survey.ts";

/**
 * What an agent is to do about a reply: "work" on the step; stop, since the feature is "waiting" for the operator, has
 * "reached" what was asked for, has "failed", is "done" or has "ended"; or ask again later, since it is "busy".
 */
export type StepStatus = "work" | "waiting" | "reached" | "busy" | "failed" | "done" | "ended";

/** The answer to "what next?". `next` always says in words what to do with it. */
export interface StepReply {
  status: StepStatus;
  feature?: string;
  stage?: Stage;
  next: string;
  /** The id to submit under. */
  step?: string;
  kind?: "artifact" | "advice" | "task" | "review";
  /** The artifact's file, the task's id, or the adviser's or reviewer's role. */
  name?: string;
  role?: string;
  format?: "markdown" | "json" | "files";
  worktree?: string;
  part?: number;
  parts?: number;
  instructions?: string;
  /** Other tasks that could start now, beside this one. */
  ready?: string[];
  under_way?: { task: string; step: string; since: string }[];
  /** For the operator to run. */
  command?: string;
  /** The file that waits for approval. */
  path?: string;
  /** The commands that approving lets fmg run. */
  confirms?: string[];
  /** The principles of the constitution that approving lets the plan break. */
  exceptions?: string[];
  problems?: string[];
  warnings?: string[];
}

/**
 * What came of a submission. A "refused" one is to be corrected and submitted again, a "failed" task has no tries left,
 * and a "waiting" one cannot be gated until the operator has approved an edit.
 */
export interface Verdict {
  status: "accepted" | "refused" | "failed" | "waiting" | "released";
  next: string;
  problem?: string;
  /** The file that was written. */
  path?: string;
  warnings?: string[];
}

/** A reply that hands out no work. */
export function reply({ feature, stage }: Survey, status: StepStatus, next: string, more?: Partial<StepReply>) {
  return { status, feature: feature.name, stage, next, ...more } satisfies StepReply;
}

/** The tasks that agents have, as a reply lists them. */
export function underWay(holds: Record<string, Hold>): StepReply["under_way"] {
  return Object.entries(holds).map(([task, { step, since }]) => ({ task, step, since }));
}

/** Why a feature has nothing for an agent to do, if that is so. */
export function standstill(survey: Survey): StepReply | undefined {
  const { feature, step, folder, checks, spec } = survey, command = nextStepOf(survey);
  const handOver = `stop, and tell the person to run this in their own terminal: ${command}`;
  if (step.kind === "mend") throw step.error;
  if (step.kind === "none") {
    const fate = feature.halt === "cancelled" ? "was cancelled" : "has landed";
    return reply(survey, "ended", `This feature ${fate}. To start another, call next_step with its idea.`);
  }
  if (step.kind === "land") {
    return reply(survey, "done", `The feature is built and verified on ${feature.branch}. To merge it, ${handOver}`, {
      command,
      path: folder.pathOf("verification"),
    });
  }
  if (step.kind === "approve") {
    const commands = [...checks, ...spec!.criteria].flatMap(({ command }) => command ? commandLine(command) : []);
    const why = hasNewConstitution(survey) ? "The constitution has changed, so the" : "The";
    const exceptions = survey.exceptions.map(({ id, title, why }) => `${id} (${title}): ${why}`);
    const next = `${why} ${step.artifact} waits for the operator's approval, which no agent can give. ` +
      `Sum it up and say where it is. Then ${handOver}`;
    return reply(survey, "waiting", next, {
      command,
      path: folder.pathOf(step.artifact),
      confirms: commands,
      ...exceptions.length > 0 && { exceptions },
    });
  }
  if (feature.halt) {
    return reply(survey, "waiting", `The operator has paused this feature. So ${handOver}`, { command });
  }
}
