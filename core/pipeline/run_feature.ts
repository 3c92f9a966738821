import { requiredChecks } from "../coordination/check_registry.ts";
import { takeTurn } from "../coordination/take_turn.ts";
import type { Workspace } from "../coordination/workspace.ts";
import { FmgError, toFmgError } from "../fmg_error.ts";
import { requireRepository } from "../git/repository.ts";
import { announceUse } from "../ledger/users.ts";
import { chooseWorker } from "../workers/choose_worker.ts";
import { hasProvider } from "../workers/connect.ts";
import type { Worker } from "../workers/worker.ts";
import { writeArtifact } from "./author/write_artifact.ts";
import { buildTasks } from "./build/build_tasks.ts";
import { FeatureBranch } from "./build/feature_branch.ts";
import { liveHolds } from "./build/holds.ts";
import { requireSoundBase } from "./build/require_sound_base.ts";
import { settle } from "./build/settle.ts";
import { recordOf } from "./build/task_records.ts";
import { removeCheckouts } from "./checkouts.ts";
import { chooseFeature, requireOperator } from "./choose_feature.ts";
import { createFeature, type IdeaInput } from "./create_feature.ts";
import { changeFeature, CLIENT, type Feature, logFeatureEvent, reread, runnerLock } from "./features.ts";
import { enterStage, leaveStage } from "./hooks/feature_hooks.ts";
import { failureOf, hasWork, noteFailure, noteStage } from "./progress.ts";
import { Run } from "./run.ts";
import { awaitClientStep } from "./step_turn.ts";
import { type Survey, surveyFeature } from "./survey.ts";
import { fixFor, keptFix, withFix } from "./verify/fix_task.ts";
import type { Verification } from "./verify/verification.ts";
import { verifyFeature } from "./verify/verify_feature.ts";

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
  // For a feature that a client drives, resuming only lifts the pause, unless a provider is there to take it over.
  const isClients = feature.provider === CLIENT && !hasProvider(workspace);
  const chosenJobs = input.jobs ?? feature.jobs, jobs = chosenJobs ?? workspace.config.get("pipeline.jobs");
  announceUse(workspace.ledger.place.path);
  await takeTurn(workspace, runnerLock(feature), `another run of ${feature.name}`, async () => {
    // Clients get no new step from now on. One that is being chosen is waited for.
    await awaitClientStep(workspace, feature);
    // A pause that came while this run waited for its turn holds for it too.
    const wasPaused = feature.halt === "paused";
    changeFeature(workspace, feature, ({ halt }) => (
      { jobs: chosenJobs, failure: undefined, halt: wasPaused && halt === "paused" ? undefined : halt }
    ), { type: "run.started" });
    const stop = new AbortController(), signal = AbortSignal.any([stop.signal, workspace.signal ?? []].flat());
    const watch = setInterval(() => isCancelled(workspace, feature) && stop.abort(), POLL_MS);
    try {
      if (isClients) return;
      await advance({ ...workspace, signal }, feature, jobs, async () => worker ??= await chooseWorker(workspace));
    } catch (error) {
      if (stop.signal.aborted) return;
      const failure = { message: toFmgError(error).message, tasks: {} };
      changeFeature(workspace, feature, () => ({ failure }), { type: "feature.failed" });
      throw error;
    } finally {
      clearInterval(watch);
      if (!reread(workspace, feature).branch) await removeCheckouts(workspace, feature);
    }
  }).finally(() => logFeatureEvent(workspace, feature, { type: "run.ended" }));
  return feature;
}

function isCancelled(workspace: Workspace, feature: Feature): boolean {
  try {
    return reread(workspace, feature).halt === "cancelled";
  } catch {
    // A busy ledger is asked again in a moment.
    return false;
  }
}

/** Surveys and takes the next step, again and again, until the step is a person's or a client's. */
async function advance(
  workspace: Workspace,
  feature: Feature,
  jobs: number,
  hire: () => Promise<Worker>,
): Promise<void> {
  for (let fixes = 0;;) {
    const survey = await surveyFeature(workspace, feature), { step } = survey;
    if (step.kind === "mend") throw step.error;
    noteStage(workspace, survey);
    if (await leaveStage(workspace, survey)) continue;
    if (survey.feature.halt || !hasWork(survey)) return;
    const run = new Run(workspace, feature, await hire(), jobs);
    changeFeature(workspace, feature, () => ({ provider: run.worker.name }));
    if (await enterStage(workspace, survey)) continue;
    if (step.kind === "write") {
      await writeArtifact(run, survey, step.artifact);
      continue;
    }
    await requireSoundBase(workspace, survey);
    const branch = await FeatureBranch.open(workspace, survey), withOpenFix = withFix(workspace, survey);
    const board = await settle(withOpenFix, branch), landedBefore = board.landed.size;
    const failures = await buildTasks(run, withOpenFix, branch, board), hasFailed = Object.keys(failures).length > 0;
    const waitsForClients = Object.keys(board.holds).length > 0 && !hasFailed && board.landed.size === landedBefore;
    if (waitsForClients) {
      if (Object.keys(liveHolds(workspace, reread(workspace, feature))).length > 0) return;
      continue;
    }
    let failure = hasFailed ? failureOf(failures) : undefined;
    // A fix that a client left unfinished has had its try, and the next run starts from a fresh verification.
    if (withOpenFix !== survey) keptFix(workspace, survey).forget();
    else if (step.kind === "verify") {
      const verification = await verifyFeature(run, survey, branch);
      if (verification.verdict === "verified") continue;
      failure = fixes++ < workspace.config.get("pipeline.repairs")
        ? await buildFix(run, survey, branch, verification)
        : failureOf({}, verification.problems);
    }
    if (failure) return noteFailure(workspace, survey, failure);
  }
}

/** Has the worker fix what verification found. It gives nothing if that landed, and otherwise why the run stops. */
async function buildFix(
  run: Run,
  survey: Survey,
  branch: FeatureBranch,
  verification: Verification,
): Promise<Feature["failure"]> {
  const fix = recordOf(fixFor(run.workspace, branch.feature, verification), survey.spec!, []);
  const fixing = { ...survey, tasks: [fix] };
  const failures = await buildTasks(run, fixing, branch, await settle(fixing, branch));
  return fix.id in failures ? failureOf(failures, verification.problems) : undefined;
}
