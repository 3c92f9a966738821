import * as v from "valibot";
import type { Workspace } from "../../coordination/workspace.ts";
import { list, name, text, word } from "../../fields.ts";
import { gitText } from "../../git/run_git.ts";
import { parseJson } from "../artifacts/documents.ts";
import { InvalidArtifact } from "../artifacts/markdown.ts";
import { unwrap } from "../author/submit_artifact.ts";
import { listPrinciples } from "../constitution/constitution.ts";
import { logFeatureEvent } from "../features.ts";
import { Kept } from "../kept.ts";
import { JOB_PROMPTS, withContext } from "../prompts.ts";
import judgePrinciples from "../prompts/constitution_review.md" with { type: "text" };
import type { RoleName } from "../roles.ts";
import type { Brief } from "../outfit.ts";
import { sourceOf, type Survey } from "../survey.ts";
import { activeRoles } from "../team.ts";
import type { Measurement } from "./measure.ts";
import { describeOversize } from "./oversize.ts";

const ReviewSchema = v.object({
  findings: list(
    v.object({
      blocking: v.boolean(),
      file: v.nullish(text()),
      line: v.fallback(v.optional(v.number()), undefined),
      problem: text(),
    }),
    100,
  ),
  principles: v.optional(list(
    v.object({
      id: v.pipe(name(), v.trim(), v.toUpperCase()),
      verdict: word(["met", "broken", "not applicable"]),
      why: text(),
    }),
    100,
  )),
});

/** What one role found in the finished code. */
export type Review = v.InferOutput<typeof ReviewSchema>;

const SHOWN_DIFF = 60_000;

/** The patch of a file that is only listed. One lock file would fill the room that the code needs. */
const GENERATED = /^diff --git .*(\.lock|\.lockfile|-lock\.(json|yaml)|\/npm-shrinkwrap\.json|\/go\.sum)"?\n/;

/** The role that judges each principle. Where it is inactive, its stand-in does. */
const JUDGE = "reviewer";

/** The roles that must read the code. None need to while fmg's own runs reject it. */
export function reviewers({ config }: Workspace, { constitution }: Survey, { problems }: Measurement): RoleName[] {
  return problems.length > 0 ? [] : [...new Set([...constitution ? [JUDGE] : [], ...activeRoles(config, "reviewer")])];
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
  { base, commit, oversize }: Measurement,
): Promise<Brief> {
  const patch = await gitText(workspace.repository!.root, ["diff-tree", "-r", "-p", "--stat", base, commit]);
  const diff = patch.split(/(?<=\n)(?=diff --git )/).filter((file) => !GENERATED.test(file)).join("");
  const change = diff.length > SHOWN_DIFF
    ? `${diff.slice(0, SHOWN_DIFF)}\n(Read the rest with "git diff ${base}".)`
    : diff;
  const constitution = role === JUDGE ? survey.constitution : undefined;
  const prompt = withContext(`${JOB_PROMPTS.review}\n${constitution ? judgePrinciples : ""}`, {
    spec: survey.texts.spec,
    principles: constitution && listPrinciples(constitution),
    approved_exceptions: survey.exceptions.map(({ id, why }) => `- ${id}: ${why}`).join("\n"),
    longer_than_the_project_wants: oversize.map((each) => `- ${describeOversize(each)}`).join("\n"),
    change,
  });
  return { role, prompt, hint: { job: "review", principles: constitution?.principles.map(({ id }) => id) ?? [] } };
}

/** Checks a reviewer's reply, and keeps it. It throws {@link InvalidArtifact} if that could not be used. */
export function submitReview(workspace: Workspace, survey: Survey, role: string, commit: string, reply: string): void {
  const { findings, principles = [] } = parseJson(unwrap(reply, "json"), ReviewSchema);
  const due = role === JUDGE && survey.constitution?.principles.map(({ id }) => id);
  const missing = (due || []).filter((id) => !principles.some((judged) => judged.id === id));
  if (missing.length > 0) throw new InvalidArtifact(`its "principles" has no verdict on ${missing.join(", ")}`);
  if (due && principles.length > due.length) {
    throw new InvalidArtifact(`its "principles" must have one entry for each of ${due.join(", ")}, and no other`);
  }
  keptReview(workspace, survey, role, commit).write(due ? { findings, principles } : { findings });
  logFeatureEvent(workspace, survey.feature, { type: "feature.reviewed", role, commit });
}

/** One finding of a role's, in words. */
export function describeFinding(role: string, { file, line, problem }: Review["findings"][number]): string {
  const place = file ? `, in ${file}${line ? `:${line}` : ""}` : "";
  return `From the ${role} pass${place}: ${problem}`;
}

/** What in a review keeps the feature from being verified. */
export function blockingProblems(
  { exceptions }: Survey,
  { role, findings, principles = [] }: { role: string } & Review,
) {
  return [
    ...findings.filter(({ blocking }) => blocking).map((finding) => describeFinding(role, finding)),
    ...principles.filter(({ id, verdict }) => verdict === "broken" && !exceptions.some((granted) => granted.id === id))
      .map(({ id, why }) => `The change breaks ${id} of the constitution: ${why}`),
  ];
}
