import type { SessionWorkspace } from "../../coordination/agents.ts";
import type { FeatureBranch } from "../build/feature_branch.ts";
import { settle } from "../build/settle.ts";
import { changeFeature } from "../features.ts";
import { Kept } from "../kept.ts";
import { failureOf, noteFailure } from "../progress.ts";
import { sourceOf, type Survey } from "../survey.ts";
import { fixFor, keptFix, withFix } from "../verify/fix_task.ts";
import { keptMeasurement, measure } from "../verify/measure.ts";
import { dueReviewers, reviewBrief } from "../verify/reviews.ts";
import { concludeVerification } from "../verify/verification.ts";
import { checkoutForClient, READING } from "./client_folder.ts";
import { issueStep, stepId } from "./issued_step.ts";
import { reply, type StepReply, underWay } from "./step_reply.ts";
import { type Sequel, takeTask } from "./take_task.ts";

/** Verifies a built feature as far as fmg can alone, and hands out what is left: a review, or a task that fixes it. */
export async function verifyStep(
  workspace: SessionWorkspace,
  survey: Survey,
  branch: FeatureBranch,
  wanted?: string,
): Promise<StepReply | Sequel | undefined> {
  const fixing = withFix(workspace, survey), { feature } = survey, fix = fixing.tasks.at(-1)!.id;
  if (fixing !== survey) return await takeTask(workspace, fixing, branch, wanted === fix ? fix : undefined);
  // Once it is measured, a reviewer may be reading a worktree that settling would remove.
  const holds = keptMeasurement(workspace, survey, survey.tip!).read() ? {} : (await settle(survey, branch)).holds;
  if (Object.keys(holds).length > 0) {
    return reply(survey, "busy", "The last task is landing. Ask again in a moment.", { under_way: underWay(holds) });
  }
  changeFeature(workspace, feature, () => ({ failure: undefined }));
  const measurement = await measure(survey, branch), [role] = dueReviewers(workspace, survey, measurement);
  if (role) {
    const checkout = await checkoutForClient(workspace, feature, READING), step = stepId(survey, "review", role);
    await checkout.reset(measurement.commit);
    const brief = await reviewBrief(workspace, survey, role, measurement);
    return issueStep(workspace, survey, brief, {
      step,
      kind: "review",
      name: role,
      format: "json",
      worktree: checkout.path,
    });
  }
  const verification = concludeVerification(workspace, survey, measurement), { problems } = verification;
  const rounds = new Kept<number>(workspace, feature, "fixes", sourceOf(survey, "verification")),
    done = rounds.read() ?? 0;
  if (verification.verdict === "verified") {
    rounds.forget();
    return;
  }
  if (done < workspace.config.get("pipeline.repairs")) {
    rounds.write(done + 1);
    keptFix(workspace, survey).write(fixFor(workspace, feature, verification));
    return;
  }
  rounds.forget();
  noteFailure(workspace, survey, failureOf({}, problems));
  const next = "Verification failed. Stop, and tell the person why. If they want another try, call next_step again.";
  return reply(survey, "failed", next, { problems, path: survey.folder.pathOf("verification") });
}
