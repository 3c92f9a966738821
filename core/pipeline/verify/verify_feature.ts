import type { FeatureBranch } from "../build/feature_branch.ts";
import type { Run } from "../run.ts";
import type { Survey } from "../survey.ts";
import { measure } from "./measure.ts";
import { dueReviewers, reviewBrief, submitReview } from "./reviews.ts";
import { concludeVerification, type Verification } from "./verification.ts";

/** Measures the branch's final tree, has the worker review it, and writes down what was found. */
export async function verifyFeature(run: Run, survey: Survey, branch: FeatureBranch): Promise<Verification> {
  const { workspace } = run, { checkout } = branch, measurement = await measure(survey, branch);
  for (const role of dueReviewers(workspace, survey, measurement)) {
    run.say(`code: ${role} pass`);
    const brief = await reviewBrief(workspace, survey, role, measurement);
    const submit = (reply: string) => submitReview(workspace, survey, role, measurement.commit, reply);
    await run.obtain("review", brief, checkout.path, submit);
    await checkout.reset("HEAD");
  }
  return concludeVerification(workspace, survey, measurement);
}
