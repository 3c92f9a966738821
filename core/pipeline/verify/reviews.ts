import * as v from "valibot";
import type { Workspace } from "../../coordination/workspace.ts";
import { list, text } from "../../fields.ts";
import { gitText } from "../../git/run_git.ts";
import { parseJson } from "../artifacts/documents.ts";
import { unwrap } from "../author/submit_artifact.ts";
import { changeFeature } from "../features.ts";
import { Kept } from "../kept.ts";
import { JOB_PROMPTS, withContext } from "../prompts.ts";
import type { RoleName } from "../roles.ts";
import type { Brief } from "../run.ts";
import { sourceOf, type Survey } from "../survey.ts";
import { activeRoles } from "../team.ts";
import type { Measurement } from "./measure.ts";

const ReviewSchema = v.object({
  findings: list(v.object({ blocking: v.boolean(), file: v.nullish(text()), problem: text() }), 100),
});

/** What one role found in the finished code. */
export type Review = v.InferOutput<typeof ReviewSchema>;

const SHOWN_DIFF = 60_000;

/** The roles that must read the code. None need to while fmg's own runs reject it. */
export function reviewers({ config }: Workspace, _survey: Survey, { problems }: Measurement): RoleName[] {
  return problems.length > 0 ? [] : activeRoles(config, "reviewer");
}

/** Where a role's review of a commit waits for the verdict. */
export function keptReview(workspace: Workspace, survey: Survey, role: string, commit: string): Kept<Review> {
  return new Kept(workspace, survey.feature, "review", [role, commit, sourceOf(survey, "verification")]);
}

/** Those of the {@link reviewers} that have not answered yet. */
export function dueReviewers(workspace: Workspace, survey: Survey, measurement: Measurement): RoleName[] {
  return reviewers(workspace, survey, measurement)
    .filter((role) => !keptReview(workspace, survey, role, measurement.commit).read());
}

/** What a reviewer is told. */
export async function reviewBrief(
  workspace: Workspace,
  survey: Survey,
  role: RoleName,
  { base, commit }: Measurement,
): Promise<Brief> {
  const diff = await gitText(workspace.repository!.root, ["diff-tree", "-r", "-p", "--stat", base, commit]);
  const change = diff.length > SHOWN_DIFF
    ? `${diff.slice(0, SHOWN_DIFF)}\n(Read the rest with "git diff ${base}".)`
    : diff;
  const prompt = withContext(JOB_PROMPTS.review, { spec: survey.texts.spec, change });
  return { role, prompt, hint: { job: "review", idea: survey.feature.idea } };
}

/** Checks a reviewer's reply, and keeps it. It throws `InvalidArtifact` if that could not be used. */
export function submitReview(workspace: Workspace, survey: Survey, role: string, commit: string, reply: string): void {
  const review = parseJson(unwrap(reply, "json"), ReviewSchema);
  keptReview(workspace, survey, role, commit).write(review);
  changeFeature(workspace, survey.feature, () => ({}), { type: "feature.reviewed", role, commit });
}

/** What in a review keeps the feature from being verified. */
export function blockingProblems(_survey: Survey, { role, findings }: { role: string } & Review): string[] {
  return findings.filter(({ blocking }) => blocking)
    .map(({ file, problem }) => `From the ${role} pass${file ? `, in ${file}` : ""}: ${problem}`);
}
