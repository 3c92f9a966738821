import { type Line, oneLine, readLines } from "../../pipeline/artifacts/markdown.ts";
import { cellsOf, isProse, readSections, type Section } from "../sections.ts";
import { spaced } from "../words.ts";

/** A word of the project's domain. */
export interface Term {
  term: string;
  definition: string;
  /** Other words for it, which artifacts should not use. */
  avoid: string[];
}

/** A term as it stands in a file, from `line` to `last_line`. */
export interface Entry extends Term {
  form: "item" | "row" | "heading";
  line: number;
  last_line: number;
  /** For a row, what each of its table's columns holds. */
  columns?: (keyof Term | undefined)[];
}

const AVOID = /(?:^|\s)[*_]*(?:avoid|synonyms to avoid|evitar|sin[oó]nimos a evitar)[*_]*:[*_]*/i;
const DEFINITION = /^[*_]*(?:definition|definici[oó]n)[*_]*:[*_]*\s*/i;
/** What else FORGE's entries say of a term. */
const OTHER_FIELD =
  /^[*_]*(?:category|examples?|categor[ií]a|ejemplos?|referenciado en|[uú]ltima actualizaci[oó]n)[*_]*:/i;
const BOLD_TERM = /^(\*\*|__)(.{1,120}?):?\1(?:\s*[:–—-]\s*|\s+|$)(.*)$/;
const PLAIN_TERM = /^()([^:]{1,120}?)(?::\s+|\s[–—-]\s+)(.*)$/;

/** Reads terms in the forms that people write: "**Term**: definition", a table's rows, or a heading over a definition. */
export function readTerms(markdown: string, within = (sections: Section[]) => sections): Entry[] {
  const sections = readSections(readLines(markdown)), holders = new Set(sections.flatMap(({ parents }) => parents));
  return within(sections).flatMap((section) => {
    const { heading, body } = section, prose = body.filter(isProse);
    const listed = [...readItems(body), ...readRows(body)].sort((one, other) => one.line - other.line);
    const opensWithText = prose[0]?.kind === "text" && !prose[0].text.startsWith(">") && listed.length === 0;
    const isDefined = prose.some(({ text }) => DEFINITION.test(text)) || opensWithText && !holders.has(section);
    if (!heading || heading.depth === 1 || !isDefined) return listed;
    return [entryOf("heading", heading.text, prose.map(({ text }) => text), [heading, ...prose])];
  }).filter(({ term, definition }) => term && definition && !/^\[.*\]$/.test(term));
}

function entryOf(form: Entry["form"], term: string, texts: string[], lines: Line[]): Entry {
  let isAside = false;
  const kept = texts.filter((text) => !(isAside = OTHER_FIELD.test(text) || isAside && !AVOID.test(text)));
  const [definition, ...avoided] = kept.map((text) => text.replace(DEFINITION, "")).join("\n").split(AVOID);
  return {
    term: oneLine(term.replace(/\*\*|__|`/g, "")).replace(/:$/, ""),
    definition: oneLine(definition!),
    avoid: avoided.join("\n").replace(/\([^()]*\)|[~*`"]/g, "").split(/[,;\n]/)
      .map((word) => oneLine(word).replace(/\.$/, "")).filter((word) => /[\p{L}\p{N}]/u.test(word)),
    form,
    line: lines[0]!.number,
    last_line: lines.at(-1)!.number,
  };
}

function readItems(body: Line[]): Entry[] {
  const found: { term: string; texts: string[]; lines: Line[] }[] = [];
  let open: typeof found[number] | undefined;
  for (const line of body.filter(({ kind }) => kind !== "blank")) {
    const { kind, text, depth, number } = line;
    const isField = [DEFINITION, OTHER_FIELD].some((field) => field.test(text)) || text.search(AVOID) === 0;
    const [, , term, rest] = isField || kind === "code"
      ? []
      : BOLD_TERM.exec(text) ?? (kind === "item" ? PLAIN_TERM.exec(text) : null) ?? [];
    const isWrapped = !term && kind === "text" && number === (open?.lines.at(-1)?.number ?? 0) + 1 && !cellsOf(line);
    if (open && (depth > open.lines[0]!.depth || isWrapped || isField)) {
      open.texts.push(text);
      open.lines.push(line);
    } else if (term) found.push(open = { term, texts: [rest!], lines: [line] });
    else open = undefined;
  }
  return found.map(({ term, texts, lines }) => entryOf("item", term, texts, lines));
}

function readRows(body: Line[]): Entry[] {
  let columns: Entry["columns"];
  return body.filter(({ kind }) => kind !== "blank").flatMap((line) => {
    const cells = cellsOf(line);
    if (!cells || !columns) {
      columns = cells && columnsOf(cells);
      return [];
    }
    const cell = (column: keyof Term) => cells[columns!.indexOf(column)] ?? "";
    if (/^[\s:-]*$/.test(cell("term"))) return [];
    return { ...entryOf("row", cell("term"), [cell("definition"), `Avoid: ${cell("avoid")}`], [line]), columns };
  });
}

function columnsOf(header: string[]): NonNullable<Entry["columns"]> {
  const at = (names: RegExp) => header.findIndex((cell) => names.test(spaced(cell)));
  const avoid = at(/ (avoid|evitar) /), term = Math.max(0, at(/^ (term|termino|word|palabra)s? $/));
  const named = at(/^ (definition|definicion|meaning|significado|description|descripcion) /);
  const definition = named < 0 ? term + 1 : named;
  return header.map((_, at) =>
    at === term ? "term" : at === definition ? "definition" : at === avoid ? "avoid" : undefined
  );
}
