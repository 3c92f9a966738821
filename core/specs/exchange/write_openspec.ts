import { readLines } from "../../pipeline/artifacts/markdown.ts";
import { excerpt, fold } from "../words.ts";
import { document, type Outline, type Part, readsAs, type Scenario, writeParts, writeStep } from "./outline.ts";
import { convertCapability, REMOVED, REQUIREMENT, TITLE_LABEL } from "./read_openspec.ts";
import { FOLLOWING, Ids, JOINING, OPENING, splitSteps } from "./steps.ts";

const CAPABILITY = /^Capability: *([\w-][\w.-]*(?:\/[\w-][\w.-]*)*)$/i;
const STEP_WORD = new RegExp(`^(${OPENING}|${FOLLOWING}|${JOINING})(?= )`, "i");
const NAMED = new RegExp(`^(.+?): ((?:${OPENING}|${FOLLOWING}) .*)$`, "i");

/** OpenSpec wants this much of a reason and of a purpose, and no more than that. */
const SHORTEST_REASON = 50, LONGEST_REASON = 1000;

/** A feature as an OpenSpec change, by its files' paths from the top of a project. */
export function writeOpenSpec(
  { name, title, goal, created, parts, groups, plan, tasks }: Outline,
): Record<string, string> {
  const slug = fold(name).replace(/[^a-z0-9]+/g, "-").replace(/^[\d-]+|-$/g, "") || "feature",
    folder = `openspec/changes/${slug}`;
  const homes = Map.groupBy(parts, (part) => capabilityOf(part) ?? (part.criteria.length > 0 ? slug : undefined));
  const rest = homes.get(undefined) ?? [], has = (heading: RegExp) => rest.some((part) => heading.test(part.title));
  const padded = `${goal} This change delivers "${title}", as its scenarios describe.`.trim();
  const reason = excerpt(goal.length >= SHORTEST_REASON ? goal : padded, LONGEST_REASON);
  const isReason = ({ text }: Part) => text !== "" && text === goal && reason.startsWith(goal) && !has(/^Why$/i);
  const files: Record<string, string> = {
    [`${folder}/.openspec.yaml`]: `schema: spec-driven\ncreated: ${created}\n`,
    [`${folder}/proposal.md`]: document(
      `# ${TITLE_LABEL.test(title) ? "Change: " : ""}${title}`,
      ...writeParts(rest.filter((part) => !part.title)),
      !has(/^Why$/i) && `## Why\n\n${reason}`,
      !has(/^What Changes$/i) && `## What Changes\n\n${groups.map((group) => `- ${nameOf(group)}`).join("\n")}`,
      ...writeParts(rest.filter((part) => part.title && !isReason(part))),
    ),
  };
  for (const [capability, own] of homes) {
    if (capability) files[`${folder}/specs/${capability}/spec.md`] = writeCapability(own, reason);
  }
  if (plan) files[`${folder}/design.md`] = plan;
  const steps = tasks.flatMap((task, index) => [`## ${index + 1}. ${task.title}`, writeStep(`${index + 1}.1`, task)]);
  if (steps.length > 0) files[`${folder}/tasks.md`] = document("# Tasks", ...steps);
  return files;
}

/** What came from OpenSpec goes back into the capability that it came from. */
function capabilityOf({ within, title }: Part): string | undefined {
  return CAPABILITY.exec(within[0] ?? title)?.[1];
}

function nameOf({ title }: Part): string {
  return REQUIREMENT.exec(title)?.[1] || title;
}

function writeCapability(parts: Part[], purpose: string): string {
  const names = new Map<string, number>();
  function requirement(part: Part): Part {
    const name = nameOf(part), count = names.set(name, (names.get(name) ?? 0) + 1).get(name)!;
    const isRemoved = part.within.some((title) => REMOVED.test(title));
    // OpenSpec looks for the word in the prose, and not in code or in lines such as "**Priority**: …".
    const isBinding = readLines(part.text).some(({ kind, text }) =>
      kind !== "code" && /^(?!\*\*[^*]+\*\*:).*\b(SHALL|MUST)\b/.test(text)
    );
    const scenarios = part.criteria.map((it) =>
      isRemoved ? `<!-- ${it.id} -->` : writeScenario(it, !!capabilityOf(part))
    );
    const text = document(
      !isRemoved && !isBinding && "The system SHALL do as each of these scenarios says.",
      part.text,
      ...scenarios,
    );
    return { ...part, title: `Requirement: ${name}${count > 1 ? ` (${count})` : ""}`, depth: 4, text: text.trimEnd() };
  }
  // A capability's own spec lists what is there, and a change what it adds.
  const asDelta = (title: string) =>
    CAPABILITY.test(title) ? "" : title.replace(/^Requirements$/i, "ADDED Requirements");
  const isInDelta = ({ within }: Part) => within.some((title) => /^(ADDED|MODIFIED|REMOVED) /i.test(asDelta(title)));
  // OpenSpec ignores a requirement under any other heading.
  const isNew = (part: Part) => part.criteria.length > 0 && !(capabilityOf(part) && isInDelta(part));
  const imported = parts.filter((part) => !isNew(part)).map((part) =>
    part.criteria.length > 0 ? requirement(part) : part
  )
    .map((part) => ({ ...part, title: asDelta(part.title), within: part.within.map(asDelta) }));
  const added = parts.filter(isNew).map(requirement);
  const at = imported.findIndex(({ title }) => /^ADDED Requirements/i.test(title));
  if (at >= 0) imported.splice(at + 1, 0, ...added.splice(0).map((it) => ({ ...it, within: [imported[at]!.title] })));
  return document(
    imported.length === 0 && `## Purpose\n\n${purpose}`,
    ...writeParts(imported, 1),
    added.length > 0 && "## ADDED Requirements",
    ...writeParts(added, 1),
  );
}

/** The richest form from which an import would give the same criterion back. */
function writeScenario(scenario: Scenario, hasName: boolean): string {
  const { id, opening: text, block } = scenario;
  const [, name, rest] = NAMED.exec(text) ?? (hasName ? /^(.+?): (.*)$/.exec(text) : null) ?? [];
  const steps = (sentence: string, words: string) =>
    splitSteps(sentence, words).map((step) => `- ${step.replace(STEP_WORD, (word) => `**${word.toUpperCase()}**`)}`)
      .join("\n");
  const named = (body: string) => `#### Scenario: ${name}\n\n${body}${block}\n\n<!-- ${id} -->`;
  const forms = [
    name && named(steps(rest!, `${FOLLOWING}|${JOINING}`)),
    name && named(steps(rest!, FOLLOWING)),
    name && named(`- ${rest}`),
    STEP_WORD.test(text) && `#### Scenario: ${id}\n\n${steps(text, FOLLOWING)}${block}`,
  ];
  return forms.find((form) => form && readsAs(convertCapability(form, new Ids("")), scenario)) ||
    `#### Scenario: ${id}\n\n- **THEN** ${text}${block}`;
}
