import { InvalidArtifact, type Line, readLines } from "../../pipeline/artifacts/markdown.ts";
import type { Spec } from "../../pipeline/artifacts/spec.ts";
import { taskId } from "../../pipeline/artifacts/task_id.ts";
import { breaksInstructions, formatTasks, parseTasks, type Task } from "../../pipeline/artifacts/tasks.ts";
import { attempt } from "../attempt.ts";
import { linesUnder, readSections } from "../sections.ts";
import { criteriaIn } from "../words.ts";
import { storyNumber } from "./number_scenarios.ts";

/** Not any letter: Spec Kit explains its mark in a note that starts with "- [P]". */
const BOX = /^\s*(?:[-*+]|\d+[.)])\s+\[([ xX~/-])\](?!\()/;
const STEP = /^\W*(T\d|\d+\.\d)/i;
const PHASE = /^(?:(?:phase|fase)?\s*\d+(?:\.\d+)*|(?:phase|fase) (?:N|final)|final phase)\s*[.:–—-]\s*/i;
const IN_ONE_GO = "Do all of these steps, and leave every check passing.";

/**
 * The tasks.md that a source's tasks become. It throws {@link InvalidArtifact} if fmg could not build them.
 *
 * A checklist's steps are too small to pass a gate one by one: tests come first, and must fail. So each phase becomes
 * one task, which covers the criteria of the stories that it names. The phases keep their order, so the last is
 * the one to prove the criteria that none names.
 */
export function convertTasks(markdown: string, spec: Spec, stories = new Map<number, string[]>()): string {
  if (!(attempt(() => parseTasks(markdown, spec)) instanceof InvalidArtifact)) return markdown;
  const lines = readLines(markdown), boxes = lines.filter(isBox), sections = readSections(lines);
  if (boxes.length === 0) {
    throw new InvalidArtifact("some are done, or are tests that must fail, or are in no form that fmg reads");
  }
  const withSteps = sections.filter(({ heading }) => heading?.depth === 2)
    .map((section) => ({ title: section.heading!.text, lines: linesUnder(sections, section) }))
    .filter(({ lines }) => lines.some(isBox));
  // Beside its phases, a file may have lists that are no work, such as a reviewer's.
  const numbered = withSteps.filter(({ title, lines }) => PHASE.test(title) || lines.some(isStep));
  const headed = numbered.length > 0 ? numbered : withSteps, listed = new Set(headed.flatMap(({ lines }) => lines));
  const isOneList = headed.length === 0 || boxes.some((box) => isStep(box) && !listed.has(box));
  const phases = isOneList ? [{ title: spec.title, lines }] : headed;
  if (phases.some(({ lines }) => lines.some((line) => isBox(line) && BOX.exec(line.raw)![1] !== " "))) {
    throw new InvalidArtifact("some are done already");
  }
  const known = new Set(spec.criteria.map(({ id }) => id));
  const tasks = phases.map(({ title: heading, lines }, index): Task => {
    const title = heading.replace(PHASE, "") || heading;
    const text = lines.map((line) => breaksInstructions(line) ? `> ${line.raw.trim()}` : line.raw).join("\n").trim()
      .replace(/(?<!\n)\n+-{3,}$/, "");
    const labelled = [...text.matchAll(/\[US(\d+)\]/gi)].map(([, number]) => Number(number));
    const ofStories = [storyNumber(title), ...labelled].flatMap((number) => stories.get(number!) ?? []);
    // An export says exactly which of a story's criteria a task covers.
    const stated = text.match(/^ *Covers: .*/gm)?.join(" ");
    const criteria = stated ? criteriaIn(stated) : [...ofStories, ...criteriaIn(text)];
    return {
      ...{
        id: taskId(index + 1),
        title,
        role: "backend",
        size: "M",
        scopes: [],
        instructions: `${IN_ONE_GO}\n\n${text}`,
      },
      depends_on: index === 0 ? [] : [taskId(index)],
      criteria: [...known.intersection(new Set(criteria))].sort(),
    };
  });
  tasks.at(-1)!.criteria.push(...known.difference(new Set(tasks.flatMap(({ criteria }) => criteria))));
  const converted = formatTasks(tasks);
  parseTasks(converted, spec);
  return converted;
}

function isStep(line: Line): boolean {
  return isBox(line) && STEP.test(line.text);
}

function isBox({ kind, raw }: Line): boolean {
  return kind !== "code" && BOX.test(raw);
}
