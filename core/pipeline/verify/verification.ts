import { sha256 } from "../../platform/sha256.ts";
import type { Workspace } from "../../coordination/workspace.ts";
import { hideKeys, safeLine } from "../../workers/hide_keys.ts";
import { changeFeature, reread } from "../features.ts";
import { sourceOf, type Survey } from "../survey.ts";
import { keptMeasurement, type Measurement } from "./measure.ts";
import { describeOversize } from "./oversize.ts";
import { blockingProblems, describeFinding, keptReview, type Review, reviewers } from "./reviews.ts";

const MOST_REMARKS = 10, LONGEST_REMARK = 400;

/** verification.json. Its `problems` say why it is rejected. */
export interface Verification extends Omit<Measurement, "base"> {
  verdict: "verified" | "rejected";
  feature: string;
  provider: string;
  spec_sha256: string;
  /** The constitution that it was judged by, and the exceptions that the operator granted. */
  constitution: { version: string | null; sha256: string; exceptions: string[] } | null;
  verified_at: string;
  reviews: ({ role: string } & Review)[];
}

/** Writes down the verdict on a measurement and on the reviews that were kept for it. */
export function concludeVerification(workspace: Workspace, survey: Survey, measurement: Measurement): Verification {
  const { feature, folder, texts, constitution, exceptions } = survey,
    { base: _, ...measured } = measurement,
    { commit } = measured;
  const kept = reviewers(workspace, survey, measurement).map((role) => (
    { role, review: keptReview(workspace, survey, role, commit) }
  ));
  const reviews = kept.map(({ role, review }) => ({ role, ...review.read()! }));
  const problems = [...measured.problems, ...reviews.flatMap((review) => blockingProblems(survey, review))];
  const passed = problems.length === 0;
  const verification: Verification = {
    verdict: passed ? "verified" : "rejected",
    feature: feature.name,
    provider: reread(workspace, feature).provider,
    spec_sha256: sha256(texts.spec!),
    constitution: constitution
      ? { version: constitution.version, sha256: constitution.sha256, exceptions: exceptions.map(({ id }) => id) }
      : null,
    verified_at: new Date().toISOString(),
    ...measured,
    reviews,
    problems,
  };
  const json = hideKeys(`${JSON.stringify(verification, null, 2)}\n`), subject = sourceOf(survey, "verification");
  const findings = reviews.flatMap(({ role, findings }) => findings.map((finding) => describeFinding(role, finding)));
  const remarks = [findings, measured.oversize.map(describeOversize)]
    .flatMap((some) => some.slice(0, MOST_REMARKS)).map((remark) => safeLine(remark, LONGEST_REMARK));
  folder.write("verification", json);
  changeFeature(
    workspace,
    feature,
    () => ({ verification: { passed, commit, subject, sha256: sha256(json), remarks } }),
    {
      type: `feature.${passed ? "verified" : "unverified"}`,
      commit,
    },
  );
  for (const each of [keptMeasurement(workspace, survey, commit), ...kept.map(({ review }) => review)]) each.forget();
  return JSON.parse(json);
}
