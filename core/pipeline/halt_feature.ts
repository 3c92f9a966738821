import { intents, isLive } from "../coordination/intents.ts";
import { discardWork } from "../coordination/lifecycle.ts";
import { takeTurn } from "../coordination/take_turn.ts";
import { transact, type Workspace } from "../coordination/workspace.ts";
import { FmgError } from "../fmg_error.ts";
import { discardTasks } from "./build/settle.ts";
import { removeCheckouts } from "./checkouts.ts";
import { chooseFeature, requireOperator } from "./choose_feature.ts";
import { changeFeature, type Feature, reread, runnerLock } from "./features.ts";
import { forgetKept } from "./kept.ts";
import { hasWork } from "./progress.ts";
import { awaitClientStep } from "./step_turn.ts";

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
    await awaitClientStep(workspace, chosen);
    const feature = reread(workspace, chosen);
    await discardTasks(workspace, feature, reason);
    const whole = feature.intent_id && transact(workspace, ({ db }) => intents.get(db, feature.intent_id!));
    if (whole && isLive(whole)) {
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
