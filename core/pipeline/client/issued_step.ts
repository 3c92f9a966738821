import { transact, type Workspace } from "../../coordination/workspace.ts";
import { FmgError } from "../../fmg_error.ts";
import { sha256 } from "../../platform/sha256.ts";
import { type Feature, findFeature } from "../features.ts";
import { Kept } from "../kept.ts";
import { type Brief, outfit } from "../outfit.ts";
import { withContext } from "../prompts.ts";
import inClient from "../prompts/in_client.md" with { type: "text" };
import { rejectionOf, sourceOf, type Survey } from "../survey.ts";
import type { StepReply } from "./step_reply.ts";

/** A step as it was handed to an agent. */
export interface IssuedStep
  extends Required<Pick<StepReply, "step" | "stage" | "kind" | "name" | "role" | "format" | "worktree">> {
  /** Its instructions, in pieces that each fit a reply. */
  parts: string[];
}

/** In bytes of JSON. It leaves room within the MCP server's limit for the rest of the reply. */
const PART_BYTES = 19_000;

/** The id of a step that is answered with text. It holds for as long as what the step is about stays the same. */
export function stepId(survey: Survey, kind: IssuedStep["kind"], name: string): string {
  const { feature, step, texts, tip } = survey;
  const rejection = step.kind === "write" && rejectionOf(survey, step.artifact);
  const subject = [step, kind, texts, sourceOf(survey, "verification"), rejection, kind === "review" && tip];
  return `${feature.name}/${name}@${sha256(JSON.stringify(subject)).slice(0, 8)}`;
}

/** Keeps a step with its instructions, and gives the first part of them. */
export function issueStep(
  workspace: Workspace,
  { feature, stage }: Survey,
  brief: Brief,
  step: Pick<IssuedStep, "step" | "kind" | "name" | "format" | "worktree">,
): StepReply {
  const { role, prompt } = outfit(workspace.config, brief, withContext(inClient, { worktree: step.worktree }));
  const instructions = `${role.prompt}\n\n${prompt}`;
  const issued = { ...step, stage, role: role.name, parts: splitToFit(instructions, PART_BYTES) };
  keptStep(workspace, feature, step.step).write(issued);
  return partOf(feature, issued, 1);
}

/** The step with this id, and its feature. */
export function findStep(workspace: Workspace, given: string): { feature: Feature; issued: IssuedStep } {
  const id = given.trim(), feature = transact(workspace, (tx) => findFeature(tx, id.split("/")[0]!));
  const issued = feature && keptStep(workspace, feature, id).read();
  if (issued) return { feature, issued };
  throw new FmgError(
    "NOT_FOUND",
    `There is no open step "${given}". Ask for the next step, and use its "step" as it is.`,
  );
}

/** Where a step is kept until it is submitted. */
export function keptStep(workspace: Workspace, feature: Feature, id: string): Kept<IssuedStep> {
  return new Kept(workspace, feature, "step", id);
}

/** One part of a step's instructions, from 1. */
export function partOf(feature: Feature, { parts, ...issued }: IssuedStep, part: number): StepReply {
  const { step, kind, format } = issued, instructions = parts[part - 1];
  if (instructions === undefined) {
    throw new FmgError("INVALID_INPUT", `Cannot give part ${part} of ${step}: it has ${parts.length}.`);
  }
  const next = part < parts.length
    ? `The instructions go on. Before you start, call next_step with this step and part ${part + 1}.`
    : kind === "task"
    ? "Change the files in the worktree as the instructions say. Then call submit_step with this step."
    : `Follow the instructions. Then call submit_step with this step, and the whole ${format} as text.`;
  return { status: "work", feature: feature.name, next, ...issued, part, parts: parts.length, instructions };
}

/** Cuts text into pieces of at most `bytes` as JSON, between lines where it can. Together they are the text. */
export function splitToFit(text: string, bytes: number): string[] {
  const parts = [""];
  let room = bytes;
  // JSON spends at most six bytes on a character.
  for (const [piece] of text.matchAll(new RegExp(`[^\\n]{1,${Math.floor(bytes / 12)}}\\n?|\\n`, "gu"))) {
    const size = Buffer.byteLength(JSON.stringify(piece)) - 2;
    if (size > room) {
      parts.push("");
      room = bytes;
    }
    parts[parts.length - 1] += piece;
    room -= size;
  }
  return parts;
}
