import { type Line, readLines } from "../../pipeline/artifacts/markdown.ts";
import type { Term } from "../glossary/read_terms.ts";
import { readSections, sectionsOn } from "../sections.ts";
import type { Document } from "../spec_files.ts";
import { criteriaIn, excerpt, mentions, ownWords, spaced } from "../words.ts";
import { type Problem, problemsIn } from "./problem.ts";

// The rules that hold for a spec, a plan and the tasks alike.

const MARKER =
  /\[\s*(?:needs[ _]clarification|necesita[ _]aclaraci[oó]n|pendiente|por[ _]decidir|to be decided|tbd|todo)\b[^\]]{0,300}\]?/i;
/** In capitals only: "todo" is a Spanish word, and a TODO list is a common thing to build. */
const BARE_MARKER = /\bTBD\b(?! (?:placeholder|marker))|\bFIXME:|^TODO(?::|$)|\?{3}/;
/** What the templates of Spec Kit and FORGE leave to be filled in. */
const PLACEHOLDER =
  /\[(?:feature(?: name)?|date|fecha|titulo\w*|spec_id|brief title|initial state|expected outcome|(?:describe|explain|specific|measurable|assumption about|descripci[oó]n|estado inicial|resultado esperado)\b[^\]]{0,200})\](?![(\[:])/i;

/** A document's lines, less code and the sections that only record how it came about. */
function statedLines({ text }: Document): Line[] {
  const lines = readLines(text), log = sectionsOn(readSections(lines), "log");
  const logged = new Set(log.flatMap(({ heading, body }) => [heading, ...body]));
  return lines.filter((line) => line.kind !== "code" && line.kind !== "blank" && !logged.has(line));
}

/** Markers of things undecided, and a template's blanks. */
export function unfinished(document: Document): Problem[] {
  const { blocker } = problemsIn(document);
  return statedLines(document).flatMap(({ text, number }) => {
    // A ticked "No [NEEDS CLARIFICATION] markers remain" is a reviewer's note, not a marker.
    const words = text.replace(/`[^`]*`|\b(no|sin|ning[uú]n) \[[^[\]]*\]|\[[^[\]]*\]\(/gi, " ");
    const marker = (MARKER.exec(words) ?? BARE_MARKER.exec(ownWords(words)))?.[0], blank = PLACEHOLDER.exec(words)?.[0];
    if (marker) return blocker(number, `"${excerpt(marker)}" is still undecided.`);
    return blank ? blocker(number, `"${excerpt(blank)}" is the template's text. Fill it in, or remove it.`) : [];
  });
}

/** The first use in a document of each word that the glossary says to avoid. */
export function avoidedWords(document: Document, terms: Term[]): Problem[] {
  const lines = statedLines(document).map(({ number, text }) => ({ number, words: spaced(ownWords(text)) }));
  const whole = lines.map(({ words }) => words).join(""), { warning } = problemsIn(document);
  return terms.flatMap(({ term, avoid }) =>
    avoid.filter((word) => mentions(whole, word)).flatMap((word) => {
      // "order" may be avoided, and "purchase order" be a term.
      const longer = terms.map(({ term }) => spaced(term).trimEnd()).filter((it) => mentions(`${it} `, word));
      const uses = lines.filter(({ words }) =>
        mentions(longer.reduce((left, it) => left.replaceAll(it, " _"), words), word)
      );
      const more = uses.length > 1 ? ` It is on ${uses.length} lines.` : "";
      return uses[0] ? warning(uses[0].number, `The glossary says "${term}", not "${word}".${more}`) : [];
    })
  );
}

/** Mentions of criteria that the spec does not have. */
export function unknownCriteria(document: Document, known: Set<string>): Problem[] {
  const { warning } = problemsIn(document);
  // "CA-002" may stand for all of CA-002-01, CA-002-02 and so on.
  const seen = new Set([...known].flatMap((id) => [id, id.split("-", 2).join("-")]));
  return statedLines(document).flatMap(({ text, number }) =>
    criteriaIn(text).filter((id) => !seen.has(id) && seen.add(id))
      .map((id) => warning(number, `${id} is named here, and the spec has no such criterion.`))
  );
}
