import { InvalidArtifact, type Line, readLines } from "../../pipeline/artifacts/markdown.ts";
import { CRITERION_ID, type Spec } from "../../pipeline/artifacts/spec.ts";
import { formatTasks, parseTasks, type Task } from "../../pipeline/artifacts/tasks.ts";
import { linesUnder, readSections } from "../sections.ts";
import { storyNumber } from "./number_scenarios.ts";

const BOX = /^\s*(?:[-*+]|\d+[.)])\s+\[(.)\](?!\()/, CRITERIA = new RegExp(String.raw`\b${CRITERION_ID}\b`, "g");
const PHASE = /^(?:phase|fase)?\s*\d+(?:\.\d+)*\s*[.:–—-]\s*/i;
const IN_ONE_GO = "Do all of these steps, and leave every check passing.";

/**
 * The tasks.md that a source's tasks become. It throws {@link InvalidArtifact} if fmg could not build them.
 *
 * A checklist's steps are too small to pass a gate one by one: tests come first, and must fail. So each phase becomes
 * one task, which covers the criteria of the stories that it names. The phases keep their order.
 */
export function convertTasks(markdown: string, spec: Spec, stories = new Map<number, string[]>()): string {
  if (/^- Role: /m.test(markdown) && parseTasks(markdown, spec)) return markdown;
  const lines = readLines(markdown), boxes = lines.filter(isBox), sections = readSections(lines);
  if (boxes.length === 0) {
    throw new InvalidArtifact("some are done, or are tests that must fail, or are in no form that fmg reads");
  }
  if (boxes.some(({ raw }) => BOX.exec(raw)![1] !== " ")) throw new InvalidArtifact("some are done already");
  const withSteps = sections.filter(({ heading }) => heading?.depth === 2)
    .map((section) => ({ title: section.heading!.text, lines: linesUnder(sections, section) }))
    .filter(({ lines }) => lines.some(isBox));
  const phases = withSteps.some(({ title }) => PHASE.test(title))
    ? withSteps.filter(({ title }) => PHASE.test(title))
    : withSteps;
  const listed = new Set(phases.flatMap(({ lines }) => lines));
  if (boxes.some((box) => !listed.has(box) && /^\W*(T\d|\d+\.\d)/.test(box.text))) {
    throw new InvalidArtifact("some belong to no phase");
  }
  const known = new Set(spec.criteria.map(({ id }) => id)),
    idOf = (index: number) => `T${String(index + 1).padStart(3, "0")}`;
  const tasks = phases.map(({ title: heading, lines }, index): Task => {
    const title = heading.replace(PHASE, "") || heading,
      text = lines.map(({ raw }) => raw).join("\n").trim().replace(/(?<!\n)\n+-{3,}$/, "");
    const labelled = [...text.matchAll(/\[US(\d+)\]/gi)].map(([, number]) => Number(number));
    const ofStories = [storyNumber(title), ...labelled].flatMap((number) => stories.get(number!) ?? []);
    // An export says exactly which of a story's criteria a task covers.
    const stated = text.match(/^ *Covers: .*/gm)?.join(" ");
    const criteria = stated ? stated.match(CRITERIA) ?? [] : [...ofStories, ...text.match(CRITERIA) ?? []];
    return {
      ...{ id: idOf(index), title, role: "backend", size: "M", scopes: [], instructions: `${IN_ONE_GO}\n\n${text}` },
      depends_on: index === 0 ? [] : [idOf(index - 1)],
      criteria: [...known.intersection(new Set(criteria))].sort(),
    };
  });
  if (tasks.every(({ criteria }) => criteria.length === 0)) {
    throw new InvalidArtifact("they do not say which scenarios they deliver");
  }
  const converted = formatTasks(tasks);
  if (parseTasks(converted, spec).length === tasks.length) return converted;
  throw new InvalidArtifact("their headings read as tasks of their own");
}

function isBox({ kind, raw }: Line): boolean {
  return kind !== "code" && BOX.test(raw);
}
