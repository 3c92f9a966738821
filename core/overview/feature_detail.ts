import { transact, type Workspace } from "../coordination/workspace.ts";
import { features, type Gate, GATES, getFeature } from "../pipeline/features.ts";
import { type FeatureReport, reportFeature, reportSurvey } from "../pipeline/report.ts";
import { isApproved, type Survey, surveyFeature } from "../pipeline/survey.ts";
import type { Verification } from "../pipeline/verify/verification.ts";
import { sha256 } from "../platform/sha256.ts";

/** A feature with all that a person reads before judging it. */
export type FeatureDetail = Awaited<ReturnType<typeof readFeature>>;

/** The newest features, newest first. */
export function listFeatures(workspace: Workspace, limit: number): Promise<FeatureReport[]> {
  const newest = transact(workspace, ({ db }) => features.select(db, "ORDER BY seq DESC LIMIT ?", limit));
  return Promise.all(newest.map((feature) => reportFeature(workspace, feature)));
}

/** Each artifact comes with the hash of that very text, and the commands come from the same reading. */
export async function readFeature(workspace: Workspace, given: string) {
  const survey = await surveyFeature(workspace, transact(workspace, (tx) => getFeature(tx, given)));
  return {
    ...reportSurvey(workspace, survey),
    idea: survey.feature.idea,
    constitution_text: survey.constitution?.text ?? null,
    quick: survey.feature.quick,
    created_at: survey.feature.created_at,
    artifacts: GATES.flatMap((artifact) => describeArtifact(survey, artifact) ?? []),
    /** What approving lets fmg run. */
    commands: [...survey.checks, ...survey.spec?.criteria ?? []].flatMap(({ command }) => command ? [command] : []),
    verified: lastVerification(survey),
  };
}

function describeArtifact(survey: Survey, artifact: Gate) {
  const { feature, texts, folder } = survey, text = texts[artifact];
  if (text === undefined) return undefined;
  const hash = sha256(text), approval = feature.approvals[artifact], rejection = feature.rejections[artifact];
  return {
    artifact,
    path: folder.pathOf(artifact),
    text,
    sha256: hash,
    approval: isApproved(survey, artifact) ? approval! : null,
    rejection: rejection?.sha256 === hash && !rejection.answered ? rejection : null,
    /** The text that was last approved, if this one differs from it. */
    approved_text: artifact === "spec" && feature.approved_spec !== text ? feature.approved_spec ?? null : null,
  };
}

/** Anyone can write the file, so it is shown only as fmg wrote it. It is `current` while the code and the spec are the same. */
function lastVerification({ feature, folder, stage, tip, texts }: Survey): Verification & { current: boolean } | null {
  const text = feature.verification ? folder.read("verification") : null;
  if (text === null || sha256(text) !== feature.verification!.sha256) return null;
  const verification: Verification = JSON.parse(text);
  const isSame = verification.commit === tip && verification.spec_sha256 === sha256(texts.spec ?? "");
  return { ...verification, current: stage === "done" || isSame };
}
