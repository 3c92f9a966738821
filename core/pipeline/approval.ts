import type { Workspace } from "../coordination/workspace.ts";
import { FmgError } from "../fmg_error.ts";
import { gitText } from "../git/run_git.ts";
import { sha256 } from "../platform/sha256.ts";
import { chooseFeature, requireOperator } from "./choose_feature.ts";
import { changeFeature, type Feature, type Gate, type Judgement, STAGES } from "./features.ts";
import { isApproved, type Survey } from "./survey.ts";

/** What is being judged. With `sha256`, only the text that has that hash. */
export interface JudgeInput {
  artifact: Gate;
  feature?: string;
  sha256?: string;
}

/** Records that the operator approves an artifact exactly as it is now, with the commands that it names. */
export async function approve(workspace: Workspace, input: JudgeInput): Promise<Feature> {
  const { artifact } = input, { survey, judgement } = await prepare(workspace, input, "approve");
  const { step, stage, feature, texts } = survey;
  if (stage === artifact && step.kind === "mend") throw step.error;
  if (stage === artifact && step.kind === "write") {
    throw refusal("approve", survey, artifact, 'it is to be written again first. Run "fmg resume", or edit it');
  }
  if (isApproved(survey, artifact)) return feature;
  if (artifact === "spec") judgement.constitution = survey.constitution?.sha256;
  const commands = survey.checks.map(({ command }) => command);
  return changeFeature(workspace, feature, ({ approvals, rejections }) => ({
    approvals: { ...approvals, [artifact]: judgement },
    rejections: { ...rejections, [artifact]: undefined },
    ...artifact === "spec" && { approved_spec: texts.spec },
  }), { type: `${artifact}.approved`, ...judgement, commands, exceptions: survey.exceptions.map(({ id }) => id) });
}

/** Sends an artifact back, to be written again with the reason in mind. Any approval of it ends. */
export async function reject(workspace: Workspace, input: JudgeInput & { reason: string }): Promise<Feature> {
  const { artifact, reason } = input, { survey, judgement } = await prepare(workspace, input, "reject");
  return changeFeature(workspace, survey.feature, ({ approvals, rejections }) => ({
    approvals: { ...approvals, [artifact]: undefined },
    rejections: { ...rejections, [artifact]: { ...judgement, reason } },
  }), { type: `${artifact}.rejected`, ...judgement, reason });
}

async function prepare(workspace: Workspace, { artifact, ...input }: JudgeInput, verb: string) {
  const action = `${verb} the ${artifact}`;
  requireOperator(workspace, action);
  const survey = await chooseFeature(workspace, input.feature, action, ({ stage }) => stage === artifact);
  const { step, stage, feature } = survey, text = survey.texts[artifact];
  if (step.kind === "none") {
    throw refusal(
      verb,
      survey,
      artifact,
      `the feature ${feature.halt === "cancelled" ? "was cancelled" : "has landed"}`,
    );
  }
  if (text === undefined) {
    if (step.kind === "mend") throw step.error;
    const why = STAGES.indexOf(stage) > STAGES.indexOf(artifact)
      ? "a quick feature has none"
      : step.kind === "approve"
      ? `its ${step.artifact} waits for approval first`
      : 'it has not been written. Run "fmg resume"';
    throw refusal(verb, survey, artifact, why);
  }
  const judgement: Judgement = { sha256: sha256(text), by: await personAt(workspace), at: new Date().toISOString() };
  if (input.sha256 !== undefined && input.sha256 !== judgement.sha256) {
    throw new FmgError("STATE_RACE", `Cannot ${action} of ${feature.name}: it has changed since. Read it again.`);
  }
  return { survey, judgement };
}

function refusal(verb: string, { feature }: Survey, artifact: Gate, why: string): FmgError {
  return new FmgError("INVALID_TRANSITION", `Cannot ${verb} the ${artifact} of ${feature.name}: ${why}.`);
}

/** Who Git says the user is, or else the system. */
async function personAt({ cwd }: Workspace): Promise<string> {
  const identity = await gitText(cwd, ["var", "GIT_AUTHOR_IDENT"], { allowExit: [128] });
  return identity.replace(/ \d+ [+-]\d+$/, "") || process.env.USER || `uid ${process.getuid?.()}`;
}
