import { commandOf, type NamedCheck, readChecks } from "./checks.ts";
import { InvalidArtifact, label, type Line, oneLine, readLines, sectionOf } from "./markdown.ts";
import { type Language, WORDING } from "./wording.ts";

/** One thing that must be true of the finished feature. */
export interface Criterion {
  id: string;
  text: string;
  /** The command that proves it, where no test does. */
  command?: string[];
}

/** What fmg reads of spec.md. The rest is for people and models. */
export interface Spec {
  title: string;
  criteria: Criterion[];
  checks: NamedCheck[];
}

/** The form of a criterion's id, for use in a larger pattern. "CA" is FORGE's. */
export const CRITERION_ID = String.raw`(?:AC|CA)-\d{1,6}(?:-\d{1,6})?`;

const CRITERION = new RegExp(
  String.raw`^[*\x60]*(${CRITERION_ID})[*\x60]*\s*(?:\([^)]*\))?\**\s*(:|[.–—-]\s|$)?\**(.*)$`,
  "i",
);
const MOST_CRITERIA = 500;

/** Reads spec.md. */
export function parseSpec(markdown: string): Spec {
  const lines = readLines(markdown), title = lines.find(({ kind }) => kind === "heading")?.text;
  if (!title) throw new InvalidArtifact('it needs a title, as in "# Title"');
  const criteria = locateCriteria(lines).map(({ lines: _, ...criterion }) => criterion);
  if (criteria.length === 0) {
    throw new InvalidArtifact('it has no criteria. List them under "## Acceptance criteria", as "- AC-001: ..."');
  }
  const checks = readChecks(lines.filter(({ kind, text }) => kind !== "item" || !CRITERION.test(text)));
  return { title: oneLine(title).slice(0, 200), criteria, checks };
}

/** A criterion with the lines that it stands on. */
export type LocatedCriterion = Criterion & { lines: [Line, ...Line[]] };

/** A criterion counts wherever it stands, so that one added at the end of the file is not lost. */
export function locateCriteria(lines: Line[]): LocatedCriterion[] {
  const listed = new Set(sectionOf(lines, "acceptance criteria")),
    found = new Map<string, { start: Line; more: Line[]; rest: string }>();
  let open: { start: Line; more: Line[]; rest: string } | undefined, afterGap = false;
  for (const line of lines) {
    const [, given, separator, rest] = line.kind === "code" ? [] : CRITERION.exec(line.text) ?? [];
    const id = given?.toUpperCase();
    if (id && (separator === ":" || listed.has(line) && (line.kind !== "text" || separator !== undefined))) {
      if (found.has(id)) throw new InvalidArtifact(`${id} is defined twice`, line.number);
      if (found.size === MOST_CRITERIA) throw new InvalidArtifact(`it has over ${MOST_CRITERIA} criteria`, line.number);
      found.set(id, open = { start: line, more: [], rest: rest! });
    } else if (open && continues(open.start, line, afterGap)) open.more.push(line);
    else if (line.kind === "item" && listed.has(line)) {
      throw new InvalidArtifact('each criterion starts with its id, as in "- AC-001: ..."', line.number);
    } else open = undefined;
    afterGap = line.kind === "blank";
  }
  return [...found].map(([id, { start, more, rest }]) => {
    const text = [rest, ...more.map((line) => line.text)].join(" ");
    const typed = /\b(?:Verify|Verificar?|Verificaci[oó]n):\**\s*`(\s*[^`\s][^`]*)`/i.exec(text)?.[1];
    if (!text.trim()) throw new InvalidArtifact(`${id} has no text`, start.number);
    return { id, text: oneLine(text), ...typed && { command: commandOf(typed) }, lines: [start, ...more] };
  });
}

function continues(start: Line, { kind, depth, text }: Line, afterGap: boolean): boolean {
  if (kind === "heading" || kind === "text" && /^([-*_])\1{2,}$/.test(text)) return false;
  return start.kind === "heading" || kind === "blank" || kind === "code" || depth > start.depth ||
    kind === "text" && !afterGap;
}

/** The spec with those of `assumptions` that it lacks added to its section for them. */
export function withAssumptions(markdown: string, assumptions: string[], language: Language = "en"): string {
  const stated = oneLine(markdown);
  const items = assumptions.map(oneLine).filter((text) => !stated.includes(text)).map((text) => `- ${text}`);
  if (items.length === 0) return markdown;
  const lines = readLines(markdown), written = markdown.trimEnd().split("\n");
  const heading = lines.find(({ kind, text }) => kind === "heading" && label(text) === "assumptions");
  const last = sectionOf(lines, "assumptions").findLast(({ kind }) => kind !== "blank") ?? heading;
  written.splice(
    last?.number ?? written.length,
    0,
    ...heading ? [] : ["", `## ${WORDING[language].assumptions}`, ""],
    ...items,
  );
  return `${written.join("\n")}\n`;
}
