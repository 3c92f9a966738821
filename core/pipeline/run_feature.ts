import { requiredChecks } from "../coordination/check_registry.ts";
import { intents, LIVE_STATUSES } from "../coordination/intents.ts";
import { discardWork } from "../coordination/lifecycle.ts";
import { takeTurn } from "../coordination/take_turn.ts";
import { transact, type Workspace } from "../coordination/workspace.ts";
import { FmgError, toFmgError } from "../fmg_error.ts";
import { requireRepository } from "../git/repository.ts";
import { announceUse } from "../ledger/users.ts";
import { chooseWorker } from "../workers/choose_worker.ts";
import type { Worker } from "../workers/worker.ts";
import type { Task } from "./artifacts/tasks.ts";
import { writeArtifact } from "./author/write_artifact.ts";
import { buildTasks, discardTasks } from "./build/build_tasks.ts";
import { FeatureBranch } from "./build/feature_branch.ts";
import { recordOf, taskIntents } from "./build/task_records.ts";
import { removeCheckouts } from "./checkouts.ts";
import { chooseFeature, requireOperator } from "./choose_feature.ts";
import { createFeature, type IdeaInput } from "./create_feature.ts";
import { changeFeature, type Feature, reread, runnerLock, type Stage } from "./features.ts";
import { Run } from "./run.ts";
import { type Survey, surveyFeature } from "./survey.ts";
import { type Verification, verifyFeature } from "./verify/verify_feature.ts";

/** A new idea, or else the feature to go on with. */
export interface RunInput extends Partial<IdeaInput> {
  feature?: string;
  jobs?: number;
}

const POLL_MS = 200;

/** Takes a feature as far as it may go. One runner has it at a time, and a second goes on from where the first ends. */
export async function runFeature(workspace: Workspace, input: RunInput): Promise<Feature> {
  requireOperator(workspace, "run the pipeline");
  requireRepository(workspace.cwd, "run");
  // A check that waits for trust would stop the run later, after it had spent money.
  requiredChecks(workspace);
  const { idea } = input;
  // Without a provider nothing is created. Looking at a feature that waits, or is done, needs none.
  let worker = idea === undefined ? undefined : await chooseWorker(workspace);
  const feature = idea === undefined
    ? (await chooseFeature(workspace, input.feature, "resume", hasWork, ({ stage }) => stage !== "done")).feature
    : await createFeature(workspace, { ...input, idea }, worker!.name);
  if (feature.halt === "cancelled") {
    throw new FmgError(
      "INVALID_TRANSITION",
      `Cannot resume ${feature.name}: it was cancelled. Start again with: fmg run "IDEA"`,
    );
  }
  const chosenJobs = input.jobs ?? feature.jobs, jobs = chosenJobs ?? workspace.config.get("pipeline.jobs");
  announceUse(workspace.ledger.place.path);
  await takeTurn(workspace, runnerLock(feature), `another run of ${feature.name}`, async () => {
    // A pause that came while this run waited for its turn holds for it too.
    const lifted = feature.halt === "paused" ? "paused" : null;
    changeFeature(workspace, feature, ({ halt }) => (
      { jobs: chosenJobs, failure: undefined, halt: halt === lifted ? undefined : halt }
    ));
    const stop = new AbortController(), signal = AbortSignal.any([stop.signal, workspace.signal ?? []].flat());
    const watch = setInterval(() => isCancelled(workspace, feature) && stop.abort(), POLL_MS);
    try {
      await advance({ ...workspace, signal }, feature, jobs, async () => worker ??= await chooseWorker(workspace));
    } catch (error) {
      if (stop.signal.aborted) return;
      changeFeature(workspace, feature, () => ({ failure: { message: toFmgError(error).message, tasks: {} } }));
      throw error;
    } finally {
      clearInterval(watch);
      if (!reread(workspace, feature).branch) await removeCheckouts(workspace, feature);
    }
  });
  return feature;
}

/** Has the feature's runner start nothing more. What it has begun, it finishes. */
export async function pauseFeature(workspace: Workspace, given: string | undefined): Promise<Feature> {
  const feature = await haltable(workspace, given, "pause");
  return changeFeature(workspace, feature, ({ halt }) => ({ halt: halt ?? "paused" }), { type: "feature.paused" });
}

/** Ends a feature for good: stops its runner, gives up its intents and removes its worktrees. Its branch and artifacts stay. */
export async function cancelFeature(workspace: Workspace, given: string | undefined): Promise<Feature> {
  const chosen = await haltable(workspace, given, "cancel"), reason = "its feature was cancelled";
  changeFeature(workspace, chosen, () => ({ halt: "cancelled" }), { type: "feature.cancelled" });
  return await takeTurn(workspace, runnerLock(chosen), `the run of ${chosen.name}`, async () => {
    const feature = reread(workspace, chosen);
    await discardTasks(workspace, feature, reason);
    const whole = feature.intent_id && transact(workspace, ({ db }) => intents.get(db, feature.intent_id!));
    if (whole && LIVE_STATUSES.includes(whole.status)) {
      await discardWork({ ...workspace }, { agent_id: whole.agent_id, intent_id: whole.id, reason });
    }
    await removeCheckouts(workspace, feature);
    return feature;
  });
}

async function haltable(workspace: Workspace, given: string | undefined, action: string): Promise<Feature> {
  requireOperator(workspace, `${action} a feature`);
  // Cancelling cannot be undone, so among several features it never guesses.
  const fits = action === "pause" ? [hasWork, () => true] : [() => true];
  const { feature, step } = await chooseFeature(workspace, given, action, ...fits);
  if (step.kind !== "none" || action === "cancel" && feature.halt === "cancelled") return feature;
  throw new FmgError("INVALID_TRANSITION", `Cannot ${action} ${feature.name}: it has ended.`);
}

function hasWork({ step }: Survey): boolean {
  return step.kind === "write" || step.kind === "build" || step.kind === "verify";
}

function isCancelled(workspace: Workspace, feature: Feature): boolean {
  try {
    return reread(workspace, feature).halt === "cancelled";
  } catch {
    // A busy ledger is asked again in a moment.
    return false;
  }
}

/** Surveys and takes the next step, again and again, until the step is a person's. */
async function advance(
  workspace: Workspace,
  feature: Feature,
  jobs: number,
  hire: () => Promise<Worker>,
): Promise<void> {
  let stage: Stage | undefined, fixes = 0;
  for (;;) {
    const survey = await surveyFeature(workspace, feature), { step } = survey;
    if (step.kind === "mend") throw step.error;
    if (stage !== survey.stage && (stage || hasWork(survey))) {
      changeFeature(workspace, feature, () => ({}), { type: "feature.stage", from: stage, to: survey.stage });
    }
    stage = survey.stage;
    if (survey.feature.halt || !hasWork(survey)) return;
    const run = new Run(workspace, feature, await hire(), jobs), provider = run.worker.name;
    if (survey.feature.provider !== provider) changeFeature(workspace, feature, () => ({ provider }));
    if (step.kind === "write") {
      await writeArtifact(run, survey, step.artifact);
      continue;
    }
    const branch = await FeatureBranch.open(workspace, survey);
    let tasks = await buildTasks(run, survey, branch), problems: string[] = [];
    if (step.kind === "verify") {
      const verification = await verifyFeature(run, survey, branch);
      if (verification.verdict === "verified") continue;
      problems = verification.problems;
      if (fixes++ < workspace.config.get("pipeline.repairs")) {
        tasks = await buildTasks(run, { ...survey, tasks: [fixFor(verification, survey, branch)] }, branch);
        if (Object.keys(tasks).length === 0) continue;
      }
    } else if (Object.keys(tasks).length === 0) continue;
    const message = problems.length > 0
      ? `Verification failed. ${problems.join("\n")}`
      : `${Object.keys(tasks).join(", ")} could not be finished.`;
    changeFeature(workspace, feature, () => ({ failure: { message, tasks } }), { type: "feature.failed" });
    return;
  }
}

/** A task for what verification found. It is not in tasks.md, so a later run starts from a fresh verification. */
function fixFor({ problems, criteria }: Verification, { spec }: Survey, { workspace, feature }: FeatureBranch) {
  const earlier = transact(workspace, (tx) => taskIntents(tx, feature)).filter(({ metadata }) =>
    `${metadata.task}`.startsWith("F")
  );
  const task: Task = {
    id: `F${String(earlier.length + 1).padStart(3, "0")}`,
    ...{ title: "Fix what verification found", role: "tester", size: "M", depends_on: [], scopes: [] },
    criteria: criteria.filter(({ status }) => status === "unverified").map(({ id }) => id),
    instructions: problems.join("\n\n"),
  };
  return recordOf(task, spec!, []);
}
