import { parseIr } from "../artifacts/documents.ts";
import { ARTIFACTS, type Authored } from "../artifacts/folder.ts";
import { Checkout, startingPoint } from "../checkouts.ts";
import type { Brief } from "../outfit.ts";
import type { Run } from "../run.ts";
import type { Survey } from "../survey.ts";
import { nextBrief, submitAdvice } from "./advice.ts";
import { describeProject } from "./briefs.ts";
import { readSubmission, storeArtifact, storeQuickTasks } from "./submit_artifact.ts";

/** Has the worker write an artifact. It reads the code in the feature's worktree, never in the user's. */
export async function writeArtifact(run: Run, survey: Survey, artifact: Authored): Promise<void> {
  const { workspace } = run, { feature } = survey, file = ARTIFACTS[artifact];
  run.say(`${artifact}: writing ${file}`);
  if (storeQuickTasks(workspace, survey, artifact)) return;
  const checkout = new Checkout(workspace, feature);
  await checkout.reset(survey.tip ?? await startingPoint(workspace.repository!, feature));
  const project = await describeProject(checkout.repository!);
  let brief: Brief;
  while ((brief = await nextBrief(workspace, survey, artifact, project)).hint.job === "advice") {
    const { role } = brief;
    run.say(`  plan: asking the ${role}`);
    await run.obtain("advice", brief, checkout.path, (reply) => submitAdvice(workspace, survey, role, reply));
  }
  const text = await run.obtain(
    file,
    brief,
    checkout.path,
    (reply) => readSubmission(workspace, survey, artifact, reply),
  );
  storeArtifact(workspace, survey, artifact, artifact === "ir" ? withAnswers(run, text) : text);
}

/** Puts the open questions to a person, if one is there. What stays unanswered goes into the spec as an assumption. */
function withAnswers({ workspace }: Run, json: string): string {
  const ir = parseIr(json);
  for (const entry of ir.questions) {
    entry.answer = workspace.ask?.(`${entry.question}\n(Enter to assume: ${entry.assumption})`).trim() || undefined;
  }
  return `${JSON.stringify(ir, null, 2)}\n`;
}
