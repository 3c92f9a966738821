import { requiredChecks } from "../coordination/check_registry.ts";
import { intents, LIVE_STATUSES } from "../coordination/intents.ts";
import { discardWork } from "../coordination/lifecycle.ts";
import { takeTurn } from "../coordination/take_turn.ts";
import { transact, type Workspace } from "../coordination/workspace.ts";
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
import { discardTasks, settle } from "./build/settle.ts";
import { recordOf } from "./build/task_records.ts";
import { removeCheckouts } from "./checkouts.ts";
import { chooseFeature, requireOperator } from "./choose_feature.ts";
import { createFeature, type IdeaInput } from "./create_feature.ts";
import { changeFeature, CLIENT, type Feature, reread, runnerLock, stepLock } from "./features.ts";
import { enterStage, leaveStage } from "./hooks/feature_hooks.ts";
import { forgetKept } from "./kept.ts";
import { failureOf, hasWork, noteFailure, noteStage } from "./progress.ts";
import { Run } from "./run.ts";
import { surveyFeature } from "./survey.ts";
import { fixFor, keptFix, withFix } from "./verify/fix_task.ts";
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
    await takeTurn(workspace, stepLock(feature), `a client's step of ${feature.name}`, () => Promise.resolve());
    // A pause that came while this run waited for its turn holds for it too.
    const lifted = feature.halt === "paused" ? "paused" : null;
    changeFeature(workspace, feature, ({ halt }) => (
      { jobs: chosenJobs, failure: undefined, halt: halt === lifted ? undefined : halt }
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
  }).finally(() => changeFeature(workspace, feature, () => ({}), { type: "run.ended" }));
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
  changeFeature(workspace, chosen, () => ({ halt: "cancelled", holds: undefined }), { type: "feature.cancelled" });
  return await takeTurn(workspace, runnerLock(chosen), `the run of ${chosen.name}`, async () => {
    await takeTurn(workspace, stepLock(chosen), `a client's step of ${chosen.name}`, () => Promise.resolve());
    const feature = reread(workspace, chosen);
    await discardTasks(workspace, feature, reason);
    const whole = feature.intent_id && transact(workspace, ({ db }) => intents.get(db, feature.intent_id!));
    if (whole && LIVE_STATUSES.includes(whole.status)) {
      await discardWork({ ...workspace }, { agent_id: whole.agent_id, intent_id: whole.id, reason });
    }
    await removeCheckouts(workspace, feature);
    forgetKept(workspace, feature);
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
    const branch = await FeatureBranch.open(workspace, survey), fixing = withFix(workspace, survey);
    const board = await settle(fixing, branch), landed = board.landed.size;
    let tasks = await buildTasks(run, fixing, branch, board), problems: string[] = [];
    const hasFailed = () => Object.keys(tasks).length > 0;
    const isHeld = Object.keys(board.holds).length > 0;
    if (isHeld && !hasFailed() && board.landed.size === landed) {
      if (Object.keys(liveHolds(workspace, reread(workspace, feature))).length > 0) return;
      continue;
    }
    // A fix that a client left unfinished has had its try, and the next run starts from a fresh verification.
    if (fixing !== survey) keptFix(workspace, survey).forget();
    else if (step.kind === "verify") {
      const verification = await verifyFeature(run, survey, branch);
      if (verification.verdict === "verified") continue;
      problems = verification.problems;
      if (fixes++ >= workspace.config.get("pipeline.repairs")) {
        return noteFailure(workspace, survey, failureOf({}, problems));
      }
      const withTask = {
        ...survey,
        tasks: [recordOf(fixFor(workspace, branch.feature, verification), survey.spec!, [])],
      };
      tasks = await buildTasks(run, withTask, branch, await settle(withTask, branch));
    }
    if (hasFailed()) return noteFailure(workspace, survey, failureOf(tasks, problems));
  }
}
