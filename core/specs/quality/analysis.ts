import { requiredChecks } from "../../coordination/check_registry.ts";
import { transact, type Workspace } from "../../coordination/workspace.ts";
import { findCommit } from "../../git/commits.ts";
import { parsePlan } from "../../pipeline/artifacts/documents.ts";
import { InvalidArtifact, readLines } from "../../pipeline/artifacts/markdown.ts";
import { locateCriteria, parseSpec } from "../../pipeline/artifacts/spec.ts";
import { readEntries } from "../../pipeline/artifacts/tasks.ts";
import { taskIntents } from "../../pipeline/build/task_records.ts";
import { type Constitution, readConstitution } from "../../pipeline/constitution/constitution.ts";
import { readAnswers } from "../../pipeline/constitution/plan_answers.ts";
import { sourceOf, type Survey } from "../../pipeline/survey.ts";
import { attempt } from "../attempt.ts";
import { readGlossary } from "../glossary/glossary.ts";
import { type Document, openSpecFiles, type SpecFiles } from "../spec_files.ts";
import { againstCode } from "./code_rules.ts";
import { grade, type Problem, problemsIn, tally } from "./problem.ts";
import { coverage, order, type TaskList, unbuiltFiles } from "./task_rules.ts";
import { avoidedWords, unfinished, unknownCriteria } from "./text_rules.ts";

/** Checks a feature's spec, plan and tasks against each other, the constitution, the glossary and the code. */
export async function analyzeSpec(workspace: Workspace, given: string | undefined) {
  const files = openSpecFiles(workspace, given, "analyze"), { spec, plan, tasks } = files, invalid: Problem[] = [];
  function parsed<Parsed>(document: Document | undefined, parse: (text: string) => Parsed): Parsed | undefined {
    const result = document && attempt(() => parse(document.text));
    if (!(result instanceof InvalidArtifact)) return result;
    invalid.push(problemsIn(document!).blocker(result.line, `fmg cannot use this file: ${result.message}.`));
  }
  const stated = parsed(spec, parseSpec), planned = parsed(plan, parsePlan), entries = parsed(tasks, readEntries);
  const criteria = stated && locateCriteria(readLines(spec.text)), terms = readGlossary(workspace);
  const list = entries && { ...tasks!, tasks: entries.map(({ task, line }) => ({ ...task, line })) };
  const constitution = readConstitution(workspace.config);
  const documents = [spec, plan, tasks].filter((document) => document !== undefined);
  const lacksCheck = stated && planned &&
    stated.checks.length + planned.length + requiredChecks(workspace).length === 0;

  const results: Record<string, Problem[] | undefined> = {
    completeness: [
      ...invalid,
      ...documents.flatMap(unfinished),
      ...lacksCheck
        ? [problemsIn(plan!).blocker(undefined, 'No check would run the tests. Name one under "## Checks".')]
        : [],
    ],
    coverage: criteria && list && coverage(spec, criteria, list),
    plan: plan && [
      ...outOfDate(files, constitution),
      ...criteria ? unknownCriteria(plan, new Set(criteria.map(({ id }) => id))) : [],
      ...list ? unbuiltFiles(plan, list) : [],
    ],
    order: list && order(list),
    constitution: plan && constitution && againstConstitution(plan, constitution),
    glossary: terms.length === 0 ? undefined : documents.flatMap((document) => avoidedWords(document, terms)),
    code: list && await codeProblems(workspace, files, list),
  };
  const found = tally(
    Object.entries(results).flatMap(([axis, problems = []]) => problems.map((it) => ({ axis, ...it }))),
  );
  return {
    feature: files.name,
    verdict: found.blockers > 0 ? "blocked" : "pass",
    axes: Object.entries(results).map(([axis, problems]) => ({ axis, result: grade(problems) })),
    ...found,
  };
}

/** An exception is the operator's to approve, and so no blocker. */
function againstConstitution(plan: Document, constitution: Constitution): Problem[] {
  const answers = attempt(() => readAnswers(plan.text, constitution)), { blocker, warning } = problemsIn(plan);
  if (answers instanceof InvalidArtifact) {
    return [blocker(answers.line, `Against the constitution, ${answers.message}.`)];
  }
  return answers.filter(({ answer }) => answer === "exception").map(({ id, title, why }) => {
    const line = readLines(plan.text).find(({ text }) => new RegExp(`^\\W*P-?0*${id.slice(1)}\\b`, "i").test(text));
    return warning(line?.number, `The plan asks for an exception to ${id} (${title}): ${why}`);
  });
}

function outOfDate({ feature, spec, plan, tasks }: SpecFiles, constitution: Constitution | undefined): Problem[] {
  const now = { texts: { spec: spec.text, plan: plan?.text }, constitution } as Survey;
  return ([["plan", plan], ["tasks", tasks]] as const).flatMap(([artifact, document]) => {
    const source = feature?.sources[artifact];
    if (!document || !source || source === sourceOf(now, artifact)) return [];
    return problemsIn(document).warning(undefined, 'What this was drawn from has changed. "fmg resume" revises it.');
  });
}

/** The tasks of a feature that is finished describe the code as it was, so there is nothing to compare. */
async function codeProblems(workspace: Workspace, { feature, isVerified }: SpecFiles, list: TaskList) {
  if (!feature && isVerified) return undefined;
  const repository = workspace.repository!,
    intents = feature ? transact(workspace, (tx) => taskIntents(tx, feature)) : [];
  const done = new Set(
    intents.filter(({ status }) => status === "COMMITTED").map(({ metadata }) => `${metadata.task}`),
  );
  if (list.tasks.every(({ id }) => done.has(id))) return undefined;
  const commit = await findCommit(repository, feature ? `refs/heads/${feature.branch ?? feature.target}` : "HEAD");
  return await againstCode(repository, commit, list, done);
}
