import { requiredChecks } from "../../coordination/check_registry.ts";
import type { Workspace } from "../../coordination/workspace.ts";
import type { Repository } from "../../git/repository.ts";
import { gitRecords } from "../../git/run_git.ts";
import { glossaryBrief } from "../../specs/glossary/glossary.ts";
import { detectStacks } from "../../stack/detect_stacks.ts";
import { map } from "../../symbols/index/symbol_queries.ts";
import type { Hint } from "../../workers/stub/hint.ts";
import { parseDesign, parseIr } from "../artifacts/documents.ts";
import type { Authored } from "../artifacts/folder.ts";
import { listTasks } from "../artifacts/tasks.ts";
import { listPrinciples } from "../constitution/constitution.ts";
import { JOB_PROMPTS, withContext } from "../prompts.ts";
import { isBuiltIn, type RoleName } from "../roles.ts";
import type { Brief } from "../outfit.ts";
import answerPrinciples from "../prompts/constitution_plan.md" with { type: "text" };
import { describeChecks } from "../run.ts";
import { rejectionOf, type Survey } from "../survey.ts";
import { activeRoles, describeBuilders } from "../team.ts";

const AUTHORS: Record<Authored, RoleName> = {
  discovery: "researcher",
  ir: "architect",
  design: "product-designer",
  spec: "architect",
  plan: "architect",
  tasks: "architect",
};

const MAP_TOKENS = 2000, LISTED_FILES = 60;
const NEW_PROJECT = "This is a new project, with no files yet.";
const QUICK = "This is a small change. Keep the spec to a few lines and at most three criteria.";

/** What a model should know of the code before it reads any: its stack, its top folder and its most used symbols. */
export async function describeProject(repository: Repository): Promise<string> {
  const top = await gitRecords(repository.root, ["ls-tree", "-z", "--name-only", "HEAD"]);
  if (top.length === 0) return NEW_PROJECT;
  const { lines } = await map({ repository, cwd: repository.root }, MAP_TOKENS);
  return [
    ...detectStacks(repository.root).map((stack) => `Stack: ${JSON.stringify(stack)}`),
    `At the top: ${top.slice(0, LISTED_FILES).join(", ")}`,
    ...lines.length > 0 ? ["Map of the most used definitions:", ...lines] : [],
  ].join("\n");
}

/** Whether an artifact is to be brought in line with an amendment, and not written anew. */
export function isAmendment(survey: Survey, artifact: Authored): boolean {
  return survey.texts[artifact] !== undefined && !rejectionOf(survey, artifact);
}

/** What the author of an artifact is told. */
export function briefFor(
  workspace: Workspace,
  survey: Survey,
  artifact: Authored,
  project: string,
  advice?: string,
): Brief {
  const { feature, texts } = survey, amends = isAmendment(survey, artifact);
  const isEarly = artifact !== "plan" && artifact !== "tasks";
  const constitution = artifact === "plan" && survey.constitution;
  const instructions = [
    JOB_PROMPTS[artifact],
    artifact === "spec" && feature.quick && QUICK,
    amends && (artifact === "plan" ? JOB_PROMPTS.revisePlan : JOB_PROMPTS.reviseTasks),
    constitution && answerPrinciples,
  ];
  const prompt = withContext(instructions.filter(Boolean).join("\n"), {
    project,
    glossary: glossaryBrief(workspace, `${feature.idea}\n${texts.spec ?? ""}`),
    idea: isEarly && feature.idea,
    discovery: artifact !== "tasks" && texts.discovery,
    ir: isEarly && texts.ir,
    design: artifact !== "tasks" && texts.design,
    registered_checks: artifact === "spec" && describeChecks(workspace, survey),
    checks: !isEarly && describeChecks(workspace, survey),
    spec_before_the_amendment: amends && feature.planned_spec !== texts.spec && feature.planned_spec,
    spec: !isEarly && texts.spec,
    plan: artifact === "tasks" && texts.plan,
    advice,
    principles: constitution && listPrinciples(constitution),
    roles: artifact === "tasks" && describeBuilders(workspace.config),
    [`current_${artifact}`]: texts[artifact],
    why_the_operator_rejected_it: rejectionOf(survey, artifact),
  });
  return { role: AUTHORS[artifact], prompt, hint: hintFor(workspace, survey, artifact) };
}

/** The briefs of the active specialists that have something to say about this plan. */
export function adviceBriefs({ config }: Workspace, { feature, texts }: Survey, project: string): Brief[] {
  const database = texts.design && parseDesign(texts.design).architecture.database;
  const type = texts.ir && parseIr(texts.ir).product.type;
  const isWanted: Partial<Record<RoleName, boolean>> = {
    "data-advisor": !!database && !/^(none|n\/a|ningun[ao])\b/i.test(database),
    "api-designer": type === "api" || type === "saas",
    "stack-designer": project === NEW_PROJECT,
    "critic": true,
  };
  const prompt = withContext(JOB_PROMPTS.advice, { project, design: texts.design, spec: texts.spec });
  return activeRoles(config, "adviser").filter((role) => !isBuiltIn(role) || isWanted[role])
    .map((role) => ({ role, prompt, hint: { job: "advice", idea: feature.idea } }));
}

function hintFor(workspace: Workspace, survey: Survey, job: Authored): Hint {
  const { feature: { idea, quick }, spec, texts } = survey, amends = isAmendment(survey, job);
  if (job === "spec") return { job, idea, quick, rejection: rejectionOf(survey, job) };
  if (job === "plan") {
    const principles = survey.constitution?.principles.map(({ id }) => id) ?? [];
    const lacksCheck = spec!.checks.length + requiredChecks({ ...workspace, ownChecks: [] }).length === 0;
    return { job, isRevision: amends, lacksCheck, principles };
  }
  if (job !== "tasks") return { job, idea };
  const kept = amends ? listTasks(texts.tasks!) : [];
  const uncovered = spec!.criteria.filter(({ id }) => !kept.some(({ criteria }) => criteria.includes(id)));
  return { job, uncovered, taken: kept.map(({ id }) => id) };
}
