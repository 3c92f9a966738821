import { AS_WRITTEN, numberScenarios, storyNumber } from "./number_scenarios.ts";
import { document, type Outline, type Part, readsAs, type Scenario, writeParts, writeStep } from "./outline.ts";
import { FOLLOWING, Ids, OPENING, splitSteps } from "./steps.ts";

const STEP_WORD = new RegExp(`^(${OPENING}|${FOLLOWING})(?= )`, "i");

/** A feature as Spec Kit's files, by their paths from the top of a project. */
export function writeSpecKit(outline: Outline): Record<string, string> {
  const { name, title, plan, tasks, groups } = outline;
  // Spec Kit knows a feature by the number or the time that its folder starts with.
  const branch = name.replace(/^(\d{4})-(\d\d)-(\d\d)-/, "$1$2$3-000000-").replace(/^(?!\d{3,}-)/, "001-");
  const phases = tasks.flatMap((task, index) => {
    const stories = groups.flatMap(({ criteria }, at) =>
      criteria.some(({ id }) => task.criteria.includes(id)) ? `[US${at + 1}]` : []
    );
    const after = task.depends_on.length > 0 && `**Prerequisites**: ${task.depends_on.join(", ")}`;
    return [`## Phase ${index + 1}: ${task.title}`, after, writeStep([task.id, ...stories].join(" "), task)];
  });
  return {
    [`specs/${branch}/spec.md`]: writeSpec(outline, branch),
    ...plan && { [`specs/${branch}/plan.md`]: plan },
    ...tasks.length > 0 && { [`specs/${branch}/tasks.md`]: document(`# Tasks: ${title}`, ...phases) },
  };
}

function writeSpec({ title, created, parts, groups }: Outline, branch: string): string {
  const rest = parts.filter(({ criteria }) => criteria.length === 0),
    has = (heading: RegExp) => rest.some((it) => heading.test(it.title));
  const at = rest.findIndex((part) => /^User Scenarios\b/i.test(part.title));
  const opening = at < 0 ? rest.filter((part) => !part.title) : rest.slice(0, at);
  return document(
    `# Feature Specification: ${title}`,
    !rest.some(({ text }) => text.includes("**Feature Branch**")) &&
      `**Feature Branch**: \`${branch}\`\n\n**Created**: ${created}\n\n**Status**: Draft`,
    ...writeParts(opening),
    "## User Scenarios & Testing *(mandatory)*",
    rest[at]?.text,
    ...groups.map(writeStory),
    ...writeParts(rest.filter((part, index) => index !== at && !opening.includes(part))),
    !has(/^(Functional )?Requirements\b/i) &&
      "## Requirements *(mandatory)*\n\n### Functional Requirements\n\n- **FR-001**: The system MUST meet every acceptance scenario above.",
    !has(/^Success Criteria\b/i) &&
      "## Success Criteria *(mandatory)*\n\n### Measurable Outcomes\n\n- **SC-001**: Each acceptance scenario has a test that passes.",
  );
}

function writeStory({ title, text, criteria }: Part, index: number): string {
  const name = title.replace(storyNumber(title) === undefined ? /^Requirement: */i : /^\D*\d+[\s:.–—-]*/, "") || title;
  const scenarios = criteria.map((criterion, at) => `${at + 1}. ${writeScenario(criterion)}`).join("\n");
  const heading = `### User Story ${index + 1} - ${name}${/\bP\d\b/i.test(name) ? "" : " (Priority: P1)"}`;
  return document(heading, text, "**Acceptance Scenarios**:", scenarios).trimEnd();
}

/** The steps' words are put in bold, where an import would give the same text back. */
function writeScenario(scenario: Scenario): string {
  const { id, opening, block } = scenario;
  const bold = splitSteps(opening, FOLLOWING)
    .map((step) => step.replace(STEP_WORD, (word) => `**${word[0]!.toUpperCase()}${word.slice(1)}**`)).join(", ");
  const readsBack = (form: string) => readsAs(numberScenarios(`1. ${form}`, new Ids(""), () => true).text, scenario);
  return [bold, opening].map((text) => `${id}: ${text}${block}`).find(readsBack) ??
    `${id}: ${opening} ${AS_WRITTEN}${block}`;
}
