import { basename } from "node:path";
import { parseYaml } from "../../config/parse_yaml.ts";
import { parseScope, type Scope } from "../../conflicts/scope.ts";
import { formsOf } from "../../conflicts/scope_forms.ts";
import type { Decision } from "../decisions.ts";
import { readStatus } from "./read_status.ts";

/** What an ADR file says. */
export interface Adr extends Pick<Decision, "title" | "rationale" | "alternatives" | "status" | "tags" | "scopes"> {
  context: string | undefined;
  details: string | undefined;
  id?: string;
  date?: string;
  /** How it names its successor: by an id, a file or a number. */
  successor?: string;
  /** The line that gives its status, counted from 0, and where in that line the status starts. */
  statusAt?: { line: number; column: number };
}

interface Section {
  heading: string;
  level: number;
  lines: { text: string; number: number }[];
}

/** The headings of MADR, Nygard and FORGE, and the field that each fills. */
const SECTIONS = Object.entries({
  status: /^(status|estado)$/i,
  context: /^(context|contexto|problem)\b/i,
  rationale: /^(decisi[oó]n( outcome)?|rationale|reasons?|justificaci[oó]n)$/i,
  alternatives: /^((considered )?(options|alternatives)( considered)?|(alternativas|opciones)( consideradas)?)$/i,
});

/** A line such as "* Status: accepted" or "> **Date:** 2024-05-01". */
const LABELLED = /^([\s>*_+-]*(status|estado|date|fecha|tags|scopes)[*_]*\s*:[*_]*\s*)(.*)$/i;

/** Reads an ADR in our form, MADR's or Nygard's. Whatever it does not know stays searchable, in `details`. */
export function parseAdr(path: string, text: string): Adr {
  const lines = text.split(/\r\n?|\n/), { fields, end } = frontMatter(lines);
  const sections = sectionsOf(lines, end), known: Record<string, string[]> = {}, other: string[] = [];
  const titled = sections.find(({ level }) => level === 1) ??
    sections.slice(1, 2).find(({ heading }) => !fieldOf(heading));
  let statusAt = locateStatus(lines.slice(0, end));
  for (const section of sections) {
    const isOpening = section === sections[0] || section === titled, field = !isOpening && fieldOf(section.heading);
    const kept = section.lines.filter(({ text, number }) => {
      const [, label, name, value] = isOpening && LABELLED.exec(text) || [];
      if (!label) return true;
      const key = name!.toLowerCase().replace("estado", "status").replace("fecha", "date");
      if (key === "status") statusAt ??= { line: number, column: label.length };
      fields[key] ??= value;
      return false;
    });
    const body = kept.map(({ text }) => text).join("\n").replace(/\n\s*\n/g, "\n\n").trim();
    if (field === "status") {
      const first = kept.find(({ text }) => text.trim());
      statusAt ??= first && { line: first.number, column: 0 };
    }
    if (field) (known[field] ??= []).push(body);
    else if (body) other.push(isOpening ? body : `${"#".repeat(section.level)} ${section.heading}\n\n${body}`);
  }
  const joined = (field: string) => known[field]?.filter(Boolean).join("\n\n") || undefined;
  const heading = words(fields.title)[0] ?? titled?.heading ??
    basename(path).replace(/\.\w+$/, "").replace(/[-_]/g, " ");
  const id = /^dec_[0-9a-f]{32}$/.exec(String(fields.id).toLowerCase())?.[0];
  return {
    id,
    // Our own files give the title as it is, even where that starts with a number.
    title: id
      ? heading
      : heading.replace(/^\[?(ADR[- _]?\d+\]?|\d+(?=[.:)] | [-–—] )|0\d+)[.:)]?\s+([-–—]\s+)?(?=\S)/i, ""),
    ...readStatus([...words(fields.status), joined("status") ?? ""].join("\n")),
    statusAt,
    date: /\d{4}-\d\d-\d\d/.exec(String(fields.date))?.[0],
    rationale: joined("rationale") ?? "",
    context: joined("context"),
    alternatives: itemsOf(joined("alternatives") ?? ""),
    details: other.join("\n\n") || undefined,
    tags: listOf(fields.tags),
    scopes: listOf(fields.scopes).flatMap(scopeOf),
  };
}

function fieldOf(heading: string): string | undefined {
  return SECTIONS.find(([, pattern]) => pattern.test(heading.replace(/^\d+\.?\s+|[*_:]/g, "").trim()))?.[0];
}

/** The fields between the opening "---" lines, by their names in lower case, and the line after them. */
function frontMatter(lines: string[]): { fields: Record<string, unknown>; end: number } {
  const start = lines.findIndex((line) => line.trim());
  const close = lines.findIndex((line, index) => index > start && line.trim() === "---");
  if (lines[start]?.trim() !== "---" || close < 0) return { fields: {}, end: 0 };
  const inside = lines.slice(start + 1, close);
  // People write "title: Cache: why not", which is no YAML and still plain to read.
  const entries = yamlEntries(inside.join("\n")) ??
    inside.map((line) => /^(\w+)\s*:\s*(.*)$/.exec(line)?.slice(1) ?? ["", ""]);
  return { fields: Object.fromEntries(entries.map(([key, value]) => [key!.toLowerCase(), value])), end: close + 1 };
}

function yamlEntries(text: string): [string, unknown][] | undefined {
  const document = parseYaml(text, { schema: "failsafe", prettyErrors: false });
  try {
    return document.errors.length === 0 ? Object.entries(document.toJS() ?? {}) : undefined;
  } catch {
    // A value that starts with "*", as globs and bold text do, is an alias of nothing.
    return undefined;
  }
}

function locateStatus(frontMatter: string[]): Adr["statusAt"] {
  const line = frontMatter.findIndex((text) => /^status\s*:/i.test(text));
  return line < 0 ? undefined : { line, column: /^[^:]*: */.exec(frontMatter[line]!)![0].length };
}

/** The text under each heading, without comments. The first section is what comes before any heading. */
function sectionsOf(lines: string[], from: number): Section[] {
  const sections: Section[] = [{ heading: "", level: 0, lines: [] }];
  let fence: string | undefined, inComment = false;
  for (let number = from; number < lines.length; number++) {
    let text = lines[number]!.trimEnd();
    if (!fence && (inComment || /^\s*<!--/.test(text))) {
      inComment = !text.includes("-->");
      text = inComment ? "" : text.slice(text.indexOf("-->") + 3);
    }
    const mark = /^\s*(`{3,}|~{3,})/.exec(text)?.[1];
    if (mark && (!fence || mark.startsWith(fence))) fence = fence ? undefined : mark;
    const [, hashes, heading] = !fence && /^ {0,3}(#{1,6})\s+(\S.*)$/.exec(text) || [];
    const isAlone = !fence && !mark && /^\w/.test(text) && !LABELLED.test(text) && !lines[number - 1]?.trim();
    const underline = isAlone && /^(={3,}|-{3,})\s*$/.exec(lines[number + 1] ?? "")?.[1];
    if (heading) sections.push({ heading: heading.replace(/ #+$/, ""), level: hashes!.length, lines: [] });
    else if (underline) {
      sections.push({ heading: text, level: underline.startsWith("=") ? 1 : 2, lines: [] });
      number++;
    } else {
      const unescaped = fence ? text : text.replace(/^\\(?=#|```|~~~|<!--|---|===)/, "");
      sections.at(-1)!.lines.push({ text: unescaped, number });
    }
  }
  return sections;
}

/** A section's list items, each on one line; or its paragraphs, if it has no list. */
function itemsOf(text: string): string[] {
  const marker = /^(?:[-*+]|\d+[.)])\s+/m;
  const items = text.split(marker.test(text) ? marker : "\n\n");
  return items.map((item) => item.replace(/\s+/g, " ").trim()).filter(Boolean);
}

function words(value: unknown): string[] {
  return [value].flat().flatMap((item) => typeof item === "string" && item.trim() || []);
}

function listOf(value: unknown): string[] {
  return words(typeof value === "string" ? value.replace(/^\[|\]$|`/g, "").split(",") : value);
}

/** A scope that cannot be read, such as a bare "src/billing", is taken for a path. */
function scopeOf(text: string): Scope[] {
  for (const spelling of [text, `file:${text}`]) {
    try {
      const scope = parseScope(spelling);
      return formsOf(scope) && [scope];
    } catch {
      continue;
    }
  }
  return [];
}
