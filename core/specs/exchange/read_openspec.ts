import { dirname } from "node:path";
import { oneLine, readLines } from "../../pipeline/artifacts/markdown.ts";
import { CRITERION_ID } from "../../pipeline/artifacts/spec.ts";
import { isProse, readSections, type Section } from "../sections.ts";
import { numberScenarios } from "./number_scenarios.ts";
import type { Converted, Source } from "./source.ts";
import { continuation, Ids, ownId } from "./steps.ts";

/** A requirement's heading; its name is the first group. */
export const REQUIREMENT = /^Requirement:\s*(.*)$/i;

/** The heading of the requirements that a change takes away. */
export const REMOVED = /^REMOVED Requirements/i;

/** What may stand before a proposal's title, or for it. */
export const TITLE_LABEL = /^(change proposal|proposal|change)(: *|$)/i;

/** How an export keeps a criterion's id where the scenario has a name of its own. */
const KEPT_ID = new RegExp(String.raw`^\s*<!-- (${CRITERION_ID}) -->\s*$`, "i");

/** Reads an OpenSpec change, or one capability's spec. Each scenario becomes a criterion, and so does each removal. */
export function readOpenSpec(source: Source): Converted {
  const own = source.find("spec.md"), deltas = source.files.filter((file) => /^specs\/.+\/spec\.md$/i.test(file));
  const capabilities = (own && deltas.length === 0 ? [own] : deltas)
    .map((file) => ({
      name: file === own ? source.name : dirname(file).slice("specs/".length),
      text: source.read(file)!,
    }));
  const proposal = source.read("proposal.md") ?? "",
    ids = new Ids([proposal, ...capabilities.map(({ text }) => text)].join("\n"));
  const first = readLines(proposal).find(({ kind }) => kind === "heading"), written = proposal.split("\n");
  const given = first?.depth === 1 ? first.text.replace(TITLE_LABEL, "") : "";
  if (first?.depth === 1) written.splice(first.number - 1, 1);
  const title = given || source.name.replace(/[-_]/g, " ").replace(/^./, (letter) => letter.toUpperCase());
  const warnings: string[] = [];
  const parts = [
    `# ${title}`,
    numberScenarios(written.join("\n"), ids, () => false).text.trim(),
    ...capabilities.map(({ name, text }) =>
      `## Capability: ${name}\n\n${convertCapability(text, ids, warnings).trim()}`
    ),
  ];
  return {
    spec: `${parts.filter(Boolean).join("\n\n")}\n`,
    plan: source.read("design.md"),
    tasks: source.read("tasks.md"),
    research: [],
    contracts: [],
    warnings,
  };
}

/** A capability's file one level of headings down, with its scenarios as criteria. */
export function convertCapability(markdown: string, ids: Ids, warnings: string[] = []): string {
  const written = markdown.split("\n"), sections = readSections(readLines(markdown));
  const withScenarios = new Set(sections.filter(isScenario).map(({ parents }) => parents.at(-1)));
  const converted = sections.flatMap((section) => {
    const { heading, parents } = section, isRemoved = parents.some((it) => REMOVED.test(it.heading!.text));
    const keptId = section.body.map(({ number }) => KEPT_ID.exec(written[number - 1]!)?.[1]).find(Boolean);
    const body = section.body.filter(({ number }) => !KEPT_ID.test(written[number - 1]!));
    const asWritten = body.map(({ number }) => written[number - 1]!);
    if (!heading) return asWritten;
    if (isScenario(section) && !isRemoved) return scenario({ ...section, body }, written, ids, keptId);
    const moved = `${"#".repeat(Math.min(6, Math.max(3, heading.depth + 1)))} ${heading.text}`;
    const name = REQUIREMENT.exec(heading.text)?.[1];
    if (name && isRemoved) {
      return [moved, ...asWritten, "", `- ${ids.take(keptId)}: What "${name}" required is gone.`, ""];
    }
    if (name && !withScenarios.has(section)) {
      warnings.push(`The requirement "${name}" has no scenario, so nothing will verify it.`);
    }
    return [moved, ...asWritten];
  });
  return converted.join("\n");
}

function isScenario({ heading, parents }: Section): boolean {
  return /^Scenario:/i.test(heading?.text ?? "") || REQUIREMENT.test(parents.at(-1)?.heading?.text ?? "");
}

function scenario({ heading, body }: Section, written: string[], ids: Ids, keptId: string | undefined): string[] {
  const { id: own, rest: name } = ownId(oneLine(heading!.text.replace(/^Scenario:/i, ""))),
    id = ids.take(own ?? keptId);
  const prose = body.filter(isProse), start = body.findIndex(({ number }) => written[number - 1]!.trim());
  // An export writes a criterion that has no steps as a result alone.
  const [first, ...others] = prose, whole = /^\*\*THEN\*\*(?: |$)(.*)$/.exec(first?.text ?? "");
  if (own && !name && whole && others.every(({ depth }) => depth > first!.depth)) {
    return [`- ${id}: ${whole[1]}`, ...written.slice(first!.number, body.at(-1)!.number)];
  }
  const steps = continuation(body.slice(Math.max(0, start)), written, !name);
  return [`- ${id}: ${name && prose.length > 0 ? `${name}:` : name}`.trimEnd(), ...steps];
}
