import { requiredChecks } from "../../coordination/check_registry.ts";
import type { Workspace } from "../../coordination/workspace.ts";
import { InvalidArtifact, readLines } from "../../pipeline/artifacts/markdown.ts";
import { locateCriteria, type LocatedCriterion, parseSpec } from "../../pipeline/artifacts/spec.ts";
import { readGlossary } from "../glossary/glossary.ts";
import type { Term } from "../glossary/read_terms.ts";
import { isProse, readSections, type Section, sectionsOn, statementsOn } from "../sections.ts";
import { type Document, openSpecFiles } from "../spec_files.ts";
import { excerpt, fold, ownWords, spaced } from "../words.ts";
import { grade, type Problem, problemsIn, tally } from "./problem.ts";
import { avoidedWords, unfinished, unknownCriteria } from "./text_rules.ts";

interface Subject extends ReturnType<typeof problemsIn> {
  spec: Document;
  sections: Section[];
  criteria: LocatedCriterion[];
  terms: Term[];
  hasChecks: boolean;
}

const REJECTED_FROM = 4, LONGEST_CRITERION_WORDS = 150;

/** Qualities that no test can see until they have a figure. Matched against folded words. */
const UNMEASURED =
  /(?<!\b(?:fail|fails|failing|failed) )\b(fast(?! (?:forward|path))|quickly|promptly|performant|efficient(?:ly)?|scalable|robust|intuitive(?:ly)?|user friendly|easy to use|easily|seamless(?:ly)?|smooth(?:ly)?|(?:reasonable|acceptable|adequate|good) (?:time|performance|speed|quality|delay)|timely|rapid[oa]s?|rapidamente|eficientes?|escalables?|robust[oa]s?|intuitiv[oa]s?|amigables?|facil de usar|facilmente|fluid[oa]s?|(?:tiempo|rendimiento) (?:razonable|aceptable|adecuado)|buen rendimiento)\b/;
/** Words that stand where the expected result should. */
const UNSAID =
  /\b(as (?:expected|needed|appropriate)|appropriate(?:ly)?|properly|correctly|gracefully|works (?:well|fine)|and so on|etc|if possible|where possible|correctamente|adecuadamente|apropiadamente|adecuad[oa]s?|apropiad[oa]s?|como se espera|segun sea necesario|si es posible|funciona bien)\b/;
const UNHAPPY =
  /\b(err|fail|invalid|reject|refus|den(y|ie)|missing|empty|blank|unknown|unauthori|forbid|expire|time ?out|exceed|duplicat|malformed|corrupt|conflict|wrong|incorrect|unavailable|limit|warn|cannot|not\b|no\b|never|without|non ?zero|[45]\d\d\b|exits? (with )?(code |status )?[1-9]|fall[aoe]|rechaz|deneg|denieg|falta|vaci[oa]|desconocid|inexistente|caduc|expir|exced|duplicad|nunca|sin\b|ningun)/;
const CONDITION = /^\W*(given|when|dad[oa]s?|cuando)\b/;

/** The eight areas, each with its rules. */
const AREAS: Record<string, (subject: Subject) => Problem[]> = {
  goal({ sections, criteria, blocker }) {
    const inCriteria = new Set(criteria.flatMap(({ lines }) => lines));
    // Prose under the title, or before a group of criteria, says what it is for just as well.
    const introductions = sections.filter(({ heading, body }) =>
      heading?.depth === 1 || body.some((line) => inCriteria.has(line))
    ).flatMap(({ body }) => body);
    const said = [...statementsOn(sections, "goal"), ...introductions].some((it) => isProse(it) && !inCriteria.has(it));
    return said ? [] : [blocker(undefined, 'Nothing says what this is for. Say it under "## Goal".')];
  },
  testability: ({ criteria, blocker, warning }) =>
    criteria.filter(({ command }) => !command).flatMap(({ id, text, lines: [{ number }] }) => {
      const words = spaced(ownWords(text)), quality = UNMEASURED.exec(words)?.[0], length = words.split(" ").length - 2;
      if (/^\W*(given|dad[oa]s?)\b/.test(words) && length < 12 && !/[,;:→]|\b(then|entonces)\b/i.test(text)) {
        return blocker(number, `${id} gives a situation and no result. Say what must then be true.`);
      }
      if (quality && !hasValue(text)) {
        const report = outcomeLength(words) <= 6 ? blocker : warning;
        return report(number, `${id} asks for "${quality}", which no test can see. Give a figure.`);
      }
      return length > LONGEST_CRITERION_WORDS
        ? warning(number, `${id} has ${length} words. Split it by behaviour.`)
        : [];
    }),
  clarity: ({ criteria, blocker, warning }) =>
    criteria.filter(({ command }) => !command).flatMap(({ id, text, lines: [{ number }] }) => {
      const words = spaced(ownWords(text)), result = CONDITION.test(words) ? outcomeOf(words) : words;
      const phrase = UNSAID.exec(result)?.[0];
      if (!phrase) return [];
      const report = outcomeLength(words) <= 5 && !hasValue(text) ? blocker : warning;
      return report(number, `${id} says "${phrase}", and leaves the builder to guess. Give the exact result.`);
    }),
  errors: ({ criteria, warning }) =>
    criteria.length < 3 || criteria.some(({ text }) => UNHAPPY.test(fold(text))) || !isInKnownLanguage(criteria)
      ? []
      : [
        warning(
          criteria[0]!.lines[0].number,
          "No criterion says what happens on bad input, at a limit or on a failure.",
        ),
      ],
  scope({ spec, sections, criteria, warning }) {
    const stated = criteria.map(({ id, text }) => ({ id, words: spaced(text) }));
    const clashes = statementsOn(sections, "exclusions").flatMap(({ text, number }) => {
      const words = spaced(text);
      const asked = words.split(" ").length > 3 &&
        stated.find((it) => it.words.includes(words) && !UNHAPPY.test(it.words));
      return asked ? warning(number, `"${excerpt(text)}" is out of scope, and ${asked.id} asks for it.`) : [];
    });
    const isBounded = sectionsOn(sections, "exclusions").some(({ body }) => body.some(isProse)) ||
      /(out of scope|non-goals|fuera del? alcance)\b.*\w/i.test(spec.text);
    return isBounded || criteria.length <= 3
      ? clashes
      : [warning(undefined, 'Nothing says where the work ends. List that under "## Out of scope".')];
  },
  completeness: ({ spec, sections, warning }) => [
    ...unfinished(spec),
    ...statementsOn(sections, "questions").filter(({ text, raw }) => /\?[\s*_]*$/.test(text) && !/\[x\]|~~/i.test(raw))
      .map(({ text, number }) =>
        warning(number, `"${excerpt(text)}" has no answer. Answer it, or state an assumption.`)
      ),
  ],
  consistency: ({ spec, criteria, terms, warning }) => [
    ...[...Map.groupBy(criteria, ({ text }) => fold(text).replace(/\*|\.$/g, "")).values()].flatMap((
      [first, ...twins],
    ) => twins.map(({ id, lines }) => warning(lines[0].number, `${id} says the same as ${first!.id}.`))),
    ...contradictions(criteria).map(([one, other]) =>
      warning(other.lines[0].number, `${other.id} and ${one.id} differ only in the result that they ask for.`)
    ),
    ...unknownCriteria(spec, new Set(criteria.map(({ id }) => id))),
    ...avoidedWords(spec, terms),
  ],
  verification: ({ criteria, hasChecks, blocker, warning }) => [
    ...hasChecks
      ? []
      : [warning(undefined, 'No check would run the tests. Name one under "## Checks", or register one.')],
    ...criteria.flatMap(({ id, text, command, lines: [{ number }] }) => {
      if (command && /^(true|:|echo|printf)$/.test(command[0]!)) {
        return blocker(number, `The command of ${id} cannot fail, and so proves nothing.`);
      }
      const isMeant = !command && /\b(Verify|Verifica(r|ci[oó]n)?):/i.test(text);
      return isMeant ? warning(number, `${id} has no command that fmg reads. Write Verify: \`command\`.`) : [];
    }),
  ],
};

/** Grades a spec in eight areas. It passes with no blocker, is to be revised with up to three, and is rejected with more. */
export function checkSpec(workspace: Workspace, given: string | undefined) {
  const { name, spec } = openSpecFiles(workspace, given, "grade the spec"), report = problemsIn(spec);
  let results: Record<string, Problem[] | undefined>, isReadable = true;
  try {
    const hasChecks = parseSpec(spec.text).checks.length > 0 || requiredChecks(workspace).length > 0;
    const lines = readLines(spec.text), terms = readGlossary(workspace);
    const subject = {
      ...report,
      spec,
      sections: readSections(lines),
      criteria: locateCriteria(lines),
      terms,
      hasChecks,
    };
    results = Object.fromEntries(Object.entries(AREAS).map(([area, rules]) => [area, rules(subject)]));
  } catch (error) {
    if (!(error instanceof InvalidArtifact)) throw error;
    isReadable = false;
    results = { completeness: [report.blocker(error.line, `fmg cannot use this spec: ${error.message}.`)] };
  }
  const found = tally(Object.entries(results).flatMap(([area, problems]) => problems!.map((it) => ({ area, ...it }))));
  const verdict = !isReadable || found.blockers >= REJECTED_FROM ? "reject" : found.blockers > 0 ? "revise" : "pass";
  const areas = Object.keys(AREAS).map((area) => ({ area, result: grade(results[area]) }));
  return { feature: name, verdict, areas, ...found };
}

/** Whether a criterion holds a figure or a literal, which a test can compare with. */
function hasValue(text: string): boolean {
  return /\d|`|"/.test(text.replace(/\(P\d\)/, ""));
}

function outcomeOf(words: string): string {
  return words.replace(/^.*? (then|entonces)(?= )/, "");
}

function outcomeLength(words: string): number {
  return outcomeOf(words).trim().split(" ").length;
}

/** The absence of a word shows nothing in a language whose words the rules do not know. */
function isInKnownLanguage(criteria: LocatedCriterion[]): boolean {
  return criteria.some(({ text }) => / (the|is|an|are|el|los|las|una|se) /.test(spaced(text)));
}

/** Pairs with one situation and one result, but for its figures or a "not". */
function contradictions(criteria: LocatedCriterion[]): [LocatedCriterion, LocatedCriterion][] {
  function shapeOf({ id, text }: LocatedCriterion): string {
    const [, situation, result] = /^(.*?)\b(?:then|entonces)\b(.*)$/.exec(fold(text)) ?? [];
    return situation ? situation + spaced(result!).replace(/\d+/g, "0").replace(/ (not|no|never|nunca)(?= )/g, "") : id;
  }
  return [...Map.groupBy(criteria, shapeOf).values()].flatMap(([first, ...others]) =>
    others.filter(({ text }) => spaced(text) !== spaced(first!.text))
      .map((other): [LocatedCriterion, LocatedCriterion] => [first!, other])
  );
}
