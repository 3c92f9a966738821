import { basename, dirname, join, resolve } from "node:path";
import type { Workspace } from "../../coordination/workspace.ts";
import { FmgError } from "../../fmg_error.ts";
import { oneLine } from "../../pipeline/artifacts/markdown.ts";
import { withFileLock } from "../../platform/files.ts";
import { ProjectFile } from "../project_file.ts";
import { sectionsOn } from "../sections.ts";
import { fold, mentions, spaced } from "../words.ts";
import { type Entry, readTerms, type Term } from "./read_terms.ts";

/** The glossary's file, from the top of the main checkout. */
export const GLOSSARY = ".sdd/glossary.md";

const BRIEF_CHARACTERS = 6000, MOST_IMPORTED = 5000;

/** The project's terms, in the order of the file. */
export function readGlossary(workspace: Workspace): Entry[] {
  return readTerms(ProjectFile.shared(workspace, GLOSSARY).read() ?? "");
}

/** All terms, or those in which every word of `query` starts a word: by their name first, then by their definition. */
export function listTerms(workspace: Workspace, query?: string) {
  const entries = readGlossary(workspace), starts = spaced(query ?? "").trim().split(" ").map((word) => ` ${word}`);
  const holdsQuery = (...texts: string[]) => starts.every((start) => spaced(texts.join(" ")).includes(start));
  const rank = ({ term, avoid, definition }: Term) =>
    [keyOf(term) === keyOf(query ?? ""), holdsQuery(term), holdsQuery(term, ...avoid), holdsQuery(term, definition)]
      .indexOf(true);
  const ranked = entries.map((entry) => ({ entry, rank: rank(entry) })).filter(({ rank }) => rank >= 0)
    .sort((one, other) => one.rank - other.rank);
  const warnings = [...Map.groupBy(entries, ({ term }) => keyOf(term)).values()].filter((twins) => twins.length > 1)
    .map((twins) => `"${twins[0]!.term}" is defined on the lines ${twins.map(({ line }) => line).join(" and ")}.`);
  return {
    file: GLOSSARY,
    terms: ranked.map(({ entry: { term, definition, avoid, line } }) => ({ term, definition, avoid, line })),
    ...warnings.length > 0 && { warnings },
  };
}

/** Adds a term. One that is there with another meaning is changed only with `replace`. */
export function addTerm(workspace: Workspace, given: Term, replace = false) {
  const term = { term: oneLine(given.term), definition: oneLine(given.definition), avoid: given.avoid.map(oneLine) };
  const outcome = store(workspace, [term], replace);
  if (outcome.kept.length === 0) return outcome;
  throw new FmgError("ALREADY_EXISTS", `Cannot add "${term.term}": the glossary has it. Add --replace to change it.`);
}

/** Adds the terms of a Markdown glossary, or of a spec's section for them. */
export function importTerms(workspace: Workspace, given: string, replace = false) {
  const path = resolve(workspace.cwd, given), text = new ProjectFile(dirname(path), basename(path)).read();
  const cannot = `Cannot import terms from "${given}"`;
  if (text === null) throw new FmgError("NOT_FOUND", `${cannot}: there is no such file.`);
  const inSection = readTerms(text, (sections) => sectionsOn(sections, "terms"));
  // In a spec, every other heading and criterion would read as a term.
  const terms = inSection.length > 0 || /\b(AC|CA|FR|RF)-\d/i.test(text) && /^spec\./i.test(basename(path))
    ? inSection
    : readTerms(text);
  if (terms.length > MOST_IMPORTED) throw new FmgError("RESOURCE_LIMIT", `${cannot}: it has over ${MOST_IMPORTED}.`);
  if (terms.length > 0 && /\.(md|markdown|txt)$/i.test(path)) return store(workspace, terms, replace);
  throw new FmgError(
    "INVALID_INPUT",
    `${cannot}: it is no Markdown file with lines such as "- **Term**: definition", a table of terms, or a heading for each.`,
  );
}

/** Takes a term out, and leaves the rest of the file as it is. */
export function removeTerm(workspace: Workspace, term: string) {
  return edit(workspace, (lines, entries) => {
    const found = entries.filter((entry) => keyOf(entry.term) === keyOf(term));
    if (found.length === 0) {
      throw new FmgError("NOT_FOUND", `Cannot remove "${term}": the glossary lacks it. See "fmg glossary list".`);
    }
    for (const entry of found) {
      const endsInGap = lines[entry.last_line] === "" && lines[entry.line - 2] === "";
      lines.fill(null, entry.line - 1, entry.last_line + Number(endsInGap));
    }
    return { file: GLOSSARY, removed: found[0]!.term };
  });
}

/** The glossary for an author's brief. If it is long, the terms that `subject` uses come first and the rest are cut. */
export function glossaryBrief(workspace: Workspace, subject: string): string | undefined {
  const words = spaced(subject), isUsed = ({ term, avoid }: Term) => [term, ...avoid].some((it) => mentions(words, it));
  const { true: used = [], false: others = [] } = Object.groupBy(readGlossary(workspace), (term) => `${isUsed(term)}`);
  let room = BRIEF_CHARACTERS;
  const items = [...used, ...others].map((term) => format(term)).filter(({ length }) =>
    length <= room && (room -= length, true)
  );
  return items.length === 0 ? undefined : `Use these words, with these meanings.\n${items.join("\n")}`;
}

/** "C", "C#" and "C++" are three terms, so only case, accents and spacing are ignored. */
function keyOf(term: string): string {
  return fold(oneLine(term));
}

function saysTheSame(one: Term, other: Term): boolean {
  return one.definition === other.definition && one.avoid.join() === other.avoid.join();
}

function store(workspace: Workspace, terms: Term[], replace: boolean) {
  return edit(workspace, (lines, entries) => {
    const outcome = { file: GLOSSARY, added: [] as string[], replaced: [] as string[], kept: [] as string[] };
    const known = new Map(entries.toReversed().map((entry) => [keyOf(entry.term), entry])), last = entries.at(-1);
    const additions: string[] = [], written: Term[] = [];
    for (const [term] of Map.groupBy(terms, ({ term }) => keyOf(term)).values() as Iterable<[Term]>) {
      const old = known.get(keyOf(term.term));
      if (old && saysTheSame(old, term)) continue;
      outcome[!old ? "added" : replace ? "replaced" : "kept"].push(term.term);
      if (old && !replace) continue;
      written.push(term);
      if (!old) additions.push(format(term, last, last && lines[last.line - 1]!));
      else {
        const text = format(term, old, lines[old.line - 1]!, true);
        lines.fill(null, old.line - 1, old.last_line)[old.line - 1] = text;
      }
    }
    if (additions.length > 0) {
      const gap = last?.form === "heading" ? "\n\n" : "\n", end = last?.last_line ?? lines.findLastIndex(Boolean) + 1;
      lines.splice(end, 0, `${last && gap === "\n" ? "" : "\n"}${additions.join(gap)}`);
    }
    requireReadable(lines, written);
    return outcome;
  });
}

/** Markdown's own marks in a term or a definition could turn it into something else, or hide the entries after it. */
function requireReadable(lines: (string | null)[], written: Term[]): void {
  const read = new Map(readTerms(textOf(lines)).toReversed().map((entry) => [keyOf(entry.term), entry]));
  const changed = written.find((term) =>
    !read.has(keyOf(term.term)) || !saysTheSame(term, read.get(keyOf(term.term))!)
  );
  if (!changed) return;
  throw new FmgError(
    "INVALID_INPUT",
    `Cannot add "${changed.term}": it would not read back as it was given. Leave out Markdown's marks, and give ` +
      "each word to avoid with an --avoid of its own.",
  );
}

/** A term in the form of the entry `like`, whose first line is `model`. With `inPlace`, a row keeps its other cells. */
function format({ term, definition, avoid }: Term, like?: Entry, model = "", inPlace = false): string {
  const note = avoid.length > 0 ? `Avoid: ${avoid.join(", ")}` : "", inline = `${definition} ${note}`.trim();
  if (like?.form === "heading") {
    return [`${/#+/.exec(model)![0]} ${term}`, definition, note].filter(Boolean).join("\n\n");
  }
  if (!like?.columns) return `- **${term}**: ${inline}`;
  const cells = { term, definition: like.columns.includes("avoid") ? definition : inline, avoid: avoid.join(", ") };
  const old = inPlace ? model.split(/(?<!\\)\|/).slice(1) : [];
  const row = like.columns.map((column, at) => column ? cells[column].replaceAll("|", "\\|") : old[at]?.trim() ?? "");
  return `| ${row.join(" | ")} |`;
}

/** Lines are struck out with null, so that the entries' numbers hold throughout. */
function edit<Result>(workspace: Workspace, change: (lines: (string | null)[], entries: Entry[]) => Result): Result {
  const file = ProjectFile.shared(workspace, GLOSSARY);
  return withFileLock(join(workspace.stateFolder, "glossary.lock"), () => {
    const before = file.read()?.trimEnd() || "# Glossary", lines = before.split("\n");
    const result = change(lines, readTerms(before));
    if (textOf(lines) !== `${before}\n`) file.write(textOf(lines));
    return result;
  });
}

function textOf(lines: (string | null)[]): string {
  return `${lines.filter((line) => line !== null).join("\n").trimEnd()}\n`;
}
