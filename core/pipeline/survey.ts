import { type Check, requiredChecks } from "../coordination/check_registry.ts";
import { intents } from "../coordination/intents.ts";
import { isSameCommand } from "../coordination/verification.ts";
import { transact, type Workspace } from "../coordination/workspace.ts";
import { FmgError } from "../fmg_error.ts";
import { findCommit } from "../git/commits.ts";
import { sha256 } from "../platform/sha256.ts";
import type { NamedCheck } from "./artifacts/checks.ts";
import { parseDesign, parseIr, parsePlan, parseProse } from "./artifacts/documents.ts";
import { type Artifact, ArtifactFolder, type Authored } from "./artifacts/folder.ts";
import { InvalidArtifact } from "./artifacts/markdown.ts";
import { parseSpec, type Spec } from "./artifacts/spec.ts";
import { listTasks, parseTasks } from "./artifacts/tasks.ts";
import { hasLanded, recordOf, taskIntents, type TaskRecord } from "./build/task_records.ts";
import { type Constitution, readConstitution } from "./constitution/constitution.ts";
import { type Answer, readAnswers } from "./constitution/plan_answers.ts";
import { type Feature, type Gate, reread, type Stage } from "./features.ts";
import { builderNames } from "./team.ts";

/** What a feature needs next. Whoever drives it, a runner or an agent, takes this step and surveys again. */
export type Step =
  | { kind: "write"; artifact: Authored }
  | { kind: "approve"; artifact: Gate }
  | { kind: "mend"; error: FmgError }
  | { kind: "build" | "verify" | "land" | "none" };

/** A feature at one moment, as far as its artifacts could be read. */
export interface Survey {
  feature: Feature;
  folder: ArtifactFolder;
  stage: Stage;
  step: Step;
  texts: Partial<Record<Artifact, string>>;
  spec?: Spec;
  constitution?: Constitution;
  /** The principles that the plan asks to break. */
  exceptions: Answer[];
  /** The checks that the spec and the plan add to the registered ones. */
  checks: NamedCheck[];
  tasks: TaskRecord[];
  /** Where its branch is. */
  tip?: string;
}

const BEFORE_SPEC = { discovery: parseProse, ir: parseIr, design: parseDesign };

/** Works out where a feature stands from its artifacts, its approvals and its intents. It changes nothing. */
export async function surveyFeature(workspace: Workspace, given: Feature): Promise<Survey> {
  const feature = reread(workspace, given), folder = new ArtifactFolder(workspace, feature);
  const tip = feature.branch && await findCommit(workspace.repository!, `refs/heads/${feature.branch}`) || undefined;
  const survey: Survey = {
    feature,
    folder,
    stage: "idea",
    step: { kind: "none" },
    texts: {},
    checks: [],
    exceptions: [],
    tasks: [],
    tip,
  };
  const whole = feature.intent_id && transact(workspace, ({ db }) => intents.get(db, feature.intent_id!));
  try {
    survey.step = nextStep(workspace, survey);
  } catch (error) {
    if (!(error instanceof InvalidArtifact || error instanceof FmgError)) throw error;
    survey.step = { kind: "mend", error: error instanceof FmgError ? error : unusable(survey, error) };
  }
  if (whole && whole.status === "COMMITTED") return { ...survey, stage: "done", step: { kind: "none" } };
  return feature.halt === "cancelled" ? { ...survey, step: { kind: "none" } } : survey;
}

/** A hash of what the plan, the tasks or the verification is drawn from. When that changes, it is out of date. */
export function sourceOf({ texts, constitution }: Survey, artifact: "plan" | "tasks" | "verification"): string {
  const sources = artifact === "plan" ? [texts.spec] : [texts.spec, texts.plan];
  return sha256(JSON.stringify(constitution && artifact !== "tasks" ? [...sources, constitution.sha256] : sources));
}

/**
 * Whether an artifact is approved as it is now. A spec's approval also confirms the constitution, so whoever changes
 * that file changes no feature's rules without the operator.
 */
export function isApproved({ feature, texts, constitution }: Survey, artifact: Gate): boolean {
  const approval = feature.approvals[artifact];
  return approval?.sha256 === sha256(texts[artifact] ?? "") &&
    (artifact !== "spec" || approval.constitution === constitution?.sha256);
}

/** Why an artifact was rejected, unless it has been edited or written again since. */
export function rejectionOf({ feature, texts }: Survey, artifact: Authored): string | undefined {
  const rejection = feature.rejections[artifact as Gate];
  return !rejection?.answered && rejection?.sha256 === sha256(texts[artifact] ?? "") ? rejection.reason : undefined;
}

/** Checks the text of an artifact against those before it, and adds what it says to the survey. */
export function takeIn(workspace: Workspace, survey: Survey, artifact: Authored, text: string): void {
  survey.texts[artifact] = text;
  if (artifact === "tasks") {
    const known = transact(workspace, (tx) => taskIntents(tx, survey.feature));
    survey.tasks = parseTasks(text, survey.spec!, builderNames(workspace.config)).map((task) =>
      recordOf(task, survey.spec!, known)
    );
  } else if (artifact === "spec" || artifact === "plan") {
    if (artifact === "spec") survey.spec = parseSpec(text);
    const registered = requiredChecks({ ...workspace, ownChecks: [] }),
      inSpec = unlisted(survey.spec!.checks, registered);
    survey.checks = [...inSpec, ...unlisted(artifact === "plan" ? parsePlan(text) : [], [...registered, ...inSpec])];
    if (artifact === "plan" && survey.constitution) {
      survey.exceptions = readAnswers(text, survey.constitution).filter(({ answer }) => answer === "exception");
    }
    if (registered.length + survey.checks.length === 0 && (artifact === "plan" || survey.feature.quick)) {
      throw new InvalidArtifact('the project has no check yet. Name one under "## Checks", as - test: `command`');
    }
  } else BEFORE_SPEC[artifact](text);
}

function unlisted(checks: NamedCheck[], listed: Check[]): NamedCheck[] {
  return checks.filter(({ command }) => !listed.some((known) => isSameCommand(known.command, command)));
}

function nextStep(workspace: Workspace, survey: Survey): Step {
  const { feature, folder } = survey, hasSpec = folder.read("spec") !== null;
  const stages: Authored[] = feature.quick ? ["spec", "tasks"] : ["discovery", "ir", "design", "spec", "plan", "tasks"];
  survey.constitution = readConstitution(workspace.config);
  for (const artifact of stages) {
    survey.stage = artifact;
    const text = folder.read(artifact);
    if (text === null && hasSpec && artifact in BEFORE_SPEC) continue;
    if (text === null) return { kind: "write", artifact };
    survey.texts[artifact] = text;
    if (isToBeRevised(survey, artifact)) {
      // A revision starts from the entries as they are, so a person's slip in one is theirs to mend.
      if (artifact === "tasks") listTasks(text);
      return { kind: "write", artifact };
    }
    takeIn(workspace, survey, artifact, text);
    const gate = gateOf(workspace, survey, artifact);
    if (gate && !isApproved(survey, gate)) return { kind: "approve", artifact: gate };
  }
  survey.stage = "code";
  if (feature.branch && !survey.tip && survey.tasks.some(hasLanded)) {
    throw new FmgError("NOT_FOUND", `The branch "${feature.branch}" is gone. Restore it, or run "fmg cancel".`);
  }
  if (!survey.tasks.every(hasLanded)) return { kind: "build" };
  if (!isVerified(survey)) return { kind: "verify" };
  survey.stage = "done";
  return { kind: "land" };
}

function isToBeRevised(survey: Survey, artifact: Authored): boolean {
  const { sources } = survey.feature;
  if (rejectionOf(survey, artifact)) return true;
  if (artifact !== "plan" && artifact !== "tasks") return false;
  // One that a person wrote before fmg got there has no source on record, and is taken as it is.
  return sources[artifact] !== undefined && sources[artifact] !== sourceOf(survey, artifact);
}

/** The spec always needs approval. So does a plan with an exception, or a command that the operator has not seen. */
function gateOf(
  { config }: Workspace,
  { spec, checks, feature, exceptions }: Survey,
  artifact: Authored,
): Gate | false {
  if (artifact === "spec") return artifact;
  if (artifact !== "plan" && artifact !== "tasks") return false;
  const isAsked = config.get(`pipeline.approve_${artifact}`) || feature.rejections[artifact] !== undefined;
  return (isAsked || artifact === "plan" && exceptions.length + unlisted(checks, spec!.checks).length > 0) && artifact;
}

/** Anyone can write the file, so it counts only if it is the one that fmg wrote, for this code and this spec. */
function isVerified(survey: Survey): boolean {
  const { verification } = survey.feature;
  return !!verification?.passed && verification.commit === survey.tip &&
    verification.subject === sourceOf(survey, "verification") &&
    verification.sha256 === sha256(survey.folder.read("verification") ?? "");
}

function unusable({ folder, stage }: Survey, error: InvalidArtifact): FmgError {
  return new FmgError(
    "INVALID_INPUT",
    `Cannot use ${
      error.inFile(folder.pathOf(stage as Authored))
    }. Correct the file, or delete it to have it written again.`,
  );
}
