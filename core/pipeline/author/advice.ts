import type { Workspace } from "../../coordination/workspace.ts";
import { promptMemory } from "../../memory/prompt_memory.ts";
import type { Authored } from "../artifacts/folder.ts";
import { InvalidArtifact } from "../artifacts/markdown.ts";
import { logFeatureEvent } from "../features.ts";
import { Kept } from "../kept.ts";
import { withContext } from "../prompts.ts";
import type { Brief } from "../outfit.ts";
import { rejectionOf, sourceOf, type Survey } from "../survey.ts";
import { adviceBriefs, briefFor, isAmendment } from "./briefs.ts";

const LONGEST_ADVICE = 50_000;

/** What is asked next for an artifact: the advice that it still lacks, and then the artifact itself. */
export async function nextBrief(
  workspace: Workspace,
  survey: Survey,
  artifact: Authored,
  project: string,
): Promise<Brief> {
  const isAdvised = artifact === "plan" && !isAmendment(survey, artifact), advice: string[] = [];
  for (const brief of isAdvised ? adviceBriefs(workspace, survey, project) : []) {
    const given = keptAdvice(workspace, survey, brief.role).read();
    if (given === undefined) return await withMemory(workspace, survey, brief);
    advice.push(`From the ${brief.role}:\n${given}`);
  }
  return await withMemory(workspace, survey, briefFor(workspace, survey, artifact, project, advice.join("\n\n")));
}

async function withMemory(workspace: Workspace, { feature }: Survey, brief: Brief): Promise<Brief> {
  return { ...brief, prompt: withContext(brief.prompt, await promptMemory(workspace, [brief.role], feature.idea)) };
}

/** Keeps an adviser's reply for the plan's author. It throws {@link InvalidArtifact} if that could not be used. */
export function submitAdvice(workspace: Workspace, survey: Survey, role: string, reply: string): void {
  if (reply.length > LONGEST_ADVICE) throw new InvalidArtifact(`it must have at most ${LONGEST_ADVICE} characters`);
  keptAdvice(workspace, survey, role).write(reply);
  logFeatureEvent(workspace, survey.feature, { type: "plan.advised", role });
}

function keptAdvice(workspace: Workspace, survey: Survey, role: string): Kept<string> {
  return new Kept(workspace, survey.feature, "advice", [role, sourceOf(survey, "plan"), rejectionOf(survey, "plan")]);
}
