import { dirname, relative } from "node:path";
import { transact, type Workspace } from "../../coordination/workspace.ts";
import { gitText } from "../../git/run_git.ts";
import { ArtifactFolder } from "../artifacts/folder.ts";
import { InvalidArtifact } from "../artifacts/markdown.ts";
import { openFeatures } from "../features.ts";
import { type Constitution, parseConstitution } from "./constitution.ts";
import { type Answer, readAnswers } from "./plan_answers.ts";

type Content = Omit<Constitution, "path">;

/** What is wrong with a constitution's version, and what the plan of each open feature says of its principles. */
export async function checkConstitution(workspace: Workspace, constitution: Constitution) {
  const { path, version } = constitution, committed = await lastCommitted(workspace, path);
  const problem = version === null
    ? 'it has no version. Add a line such as "Version: 1.0.0"'
    : committed && bumpProblem(committed, constitution);
  const plans = (workspace.repository ? transact(workspace, openFeatures) : []).flatMap((feature) => {
    const folder = new ArtifactFolder(workspace, feature), plan = folder.read("plan");
    return plan === null ? [] : { feature: feature.name, ...answersIn(plan, folder.pathOf("plan"), constitution) };
  });
  const problems = [...problem ? [`${path}: ${problem}.`] : [], ...plans.flatMap(({ problem }) => problem ?? [])];
  return { valid: problems.length === 0, problems, plans };
}

function answersIn(
  plan: string,
  path: string,
  constitution: Constitution,
): { answers: Answer[]; problem: string | null } {
  try {
    return { answers: readAnswers(plan, constitution), problem: null };
  } catch (error) {
    if (!(error instanceof InvalidArtifact)) throw error;
    return { answers: [], problem: `${error.inFile(path)}.` };
  }
}

async function lastCommitted({ repository, config }: Workspace, path: string): Promise<Content | undefined> {
  if (!repository) return;
  const root = dirname(dirname(config.path));
  const text = await gitText(root, ["cat-file", "blob", `HEAD:${relative(root, path)}`], { allowExit: [128] });
  try {
    return parseConstitution(text);
  } catch (error) {
    // There is nothing to compare with.
    if (!(error instanceof InvalidArtifact)) throw error;
  }
}

/** Removing a principle takes a major version, adding one a minor, and any other change at least a patch. */
export function bumpProblem(before: Content, after: Content): string | undefined {
  if (before.version === null || before.sha256 === after.sha256) return;
  const [old, now] = [before, after].map(({ version }) => version!.split(".").map(Number)) as [number[], number[]];
  const [had, has] = [before, after].map(({ principles }) => new Set(principles.map(({ id }) => id))) as [
    Set<string>,
    Set<string>,
  ];
  const removed = [...had.difference(has)], added = [...has.difference(had)];
  const [needed, change] = removed.length > 0
    ? [0, `${removed.join(", ")} was removed`]
    : added.length > 0
    ? [1, `${added.join(", ")} was added`]
    : [2, "it has changed"];
  const raised = now.findIndex((part, index) => part !== old[index]);
  if (raised >= 0 && raised <= needed && now[raised]! > old[raised]!) return;
  const least = old.map((part, index) => index < needed ? part : index === needed ? part + 1 : 0).join(".");
  return `${change} since the committed version ${before.version}, so its version must be at least ${least}`;
}
