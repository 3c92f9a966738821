import { parseIr } from "../artifacts/documents.ts";
import { ARTIFACTS, type Authored } from "../artifacts/folder.ts";
import { Checkout, startingPoint } from "../checkouts.ts";
import type { Run } from "../run.ts";
import type { Survey } from "../survey.ts";
import { adviceBriefs, briefFor, describeProject, isAmendment } from "./briefs.ts";
import { quickTasks, readSubmission, storeArtifact } from "./submit_artifact.ts";

/** Has the worker write an artifact. It reads the code in the feature's worktree, never in the user's. */
export async function writeArtifact(run: Run, survey: Survey, artifact: Authored): Promise<void> {
  const { workspace } = run, { feature, texts } = survey, file = ARTIFACTS[artifact];
  run.say(`${artifact}: writing ${file}`);
  if (artifact === "tasks" && feature.quick && texts.tasks === undefined) {
    return storeArtifact(workspace, survey, artifact, quickTasks(survey));
  }
  const checkout = new Checkout(workspace, feature);
  await checkout.reset(survey.tip ?? await startingPoint(workspace.repository!, feature));
  const project = await describeProject(checkout.repository!), advice: string[] = [];
  for (
    const brief of artifact === "plan" && !isAmendment(survey, artifact) ? adviceBriefs(workspace, survey, project) : []
  ) {
    run.say(`  plan: asking the ${brief.role}`);
    advice.push(`From the ${brief.role}:\n${await run.obtain("advice", brief, checkout.path, (reply) => reply)}`);
  }
  const brief = briefFor(workspace, survey, artifact, project, advice.join("\n\n"));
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
