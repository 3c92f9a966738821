import { dirname, join } from "node:path";
import type { Config } from "../../config/config.ts";
import { FmgError } from "../../fmg_error.ts";
import { readTextFile, refuseSymlink } from "../../platform/files.ts";
import { sha256 } from "../../platform/sha256.ts";
import { InvalidArtifact, type Line, oneLine, readLines } from "../artifacts/markdown.ts";
import { constitutionPaths } from "./constitution_paths.ts";

/** One rule that every plan and every review answers for. */
export interface Principle {
  /** "P" and its number. */
  id: string;
  title: string;
  text: string;
}

/** The project's binding principles. */
export interface Constitution {
  path: string;
  version: string | null;
  principles: Principle[];
  /** All of the file, less its comments. */
  text: string;
  /** Spacing and comments do not change it. */
  sha256: string;
}

/** It goes with every call to a model, so real ones are a small part of this. */
const LONGEST = 60_000, MOST_PRINCIPLES = 100;

const SECTION = /\b(principles|principios)\b/i;
const NAMED =
  /^(?:(?:principle|principio|article|art[ií]culo)\s+(\d{1,4}|[IVXL]+)|P-?(\d{1,4}))\b\s*[:.)–—-]?\s*(.*)$/i;
const NUMBERED = /^(\d{1,4}|[IVXL]+)\s*[:.)–—]\s+(.*)$/;
const VERSION = /(?:^|[|·,])(?:[^\S\n\r\u2028\u2029]|>)*versi[oó]n\s*(?::\s*)?v?(\d+\.\d+\.\d+)(?![.\d])/im;
const ROMAN: Record<string, number> = { I: 1, V: 5, X: 10, L: 50 };

/** The constitution in force, if the project has one. Like the config, it is the main checkout's. */
export function readConstitution(config: Config): Constitution | undefined {
  for (const path of constitutionPaths(config)) {
    const markdown = readTextFile(path);
    if (markdown === null) continue;
    // Through a link, a cloned repository could have any file sent to a model.
    [join(config.path, ".."), dirname(path), path].forEach(refuseSymlink);
    try {
      return { path, ...parseConstitution(markdown) };
    } catch (error) {
      if (!(error instanceof InvalidArtifact)) throw error;
      throw new FmgError("INVALID_INPUT", `Cannot use ${error.inFile(path)}. Correct the file, or delete it.`);
    }
  }
}

/** Reads a constitution in fmg's form, FORGE's or Spec Kit's. It throws {@link InvalidArtifact} if it has no principles. */
export function parseConstitution(markdown: string): Omit<Constitution, "path"> {
  const lines = readLines(markdown.replace(/^\ufeff/, "").replace(/\r\n?/g, "\n"));
  const text = lines.map(({ raw }) => raw).join("\n").replace(/\n{3,}/g, "\n\n").trim();
  if (text.length > LONGEST) throw new InvalidArtifact(`it is longer than ${LONGEST} characters`);
  const starts = findStarts(lines), principles: Principle[] = [];
  if (starts.length === 0) throw new InvalidArtifact('it has no principles. Start each with "### P1: Title"');
  if (starts.length > MOST_PRINCIPLES) throw new InvalidArtifact(`it has over ${MOST_PRINCIPLES} principles`);
  for (const [index, start] of starts.entries()) {
    const { number = index + 1, title } = numberAndTitle(start), id = `P${number}`;
    if (principles.some((other) => other.id === id)) throw new InvalidArtifact(`${id} is defined twice`, start.number);
    if (/^\[[A-ZÑ_\d]+\]$/.test(title)) throw new InvalidArtifact(`${title} is a template's placeholder`, start.number);
    const rest = lines.slice(start.number, (starts[index + 1]?.number ?? Infinity) - 1);
    const end = rest.findIndex(({ kind, depth }) =>
      kind === "heading" && (start.kind !== "heading" || depth <= start.depth)
    );
    const body = rest.slice(0, end < 0 ? undefined : end).map(({ raw }) => raw).filter((raw) =>
      !VERSION.test(plain(raw))
    );
    principles.push({ id, title, text: oneLine(body.join(" ")) });
  }
  return { version: VERSION.exec(plain(text))?.[1] ?? null, principles, text, sha256: sha256(oneLine(text)) };
}

function plain(text: string): string {
  return text.replace(/[*`]/g, "").replace(/^[ \t]*[-+] /gm, "");
}

/** Headings that call themselves principles; or else the top headings, or the top list, of a section of principles. */
function findStarts(lines: Line[]): Line[] {
  const headings = lines.filter(({ kind }) => kind === "heading"),
    named = new Set(headings.filter(({ text }) => NAMED.test(plain(text))));
  const sections = headings.filter((line) => SECTION.test(line.text) && !named.has(line));
  const section = sections.find(({ depth }) => depth > 1) ?? sections[0];
  const end = section && headings.find(({ number, depth }) => number > section.number && depth <= section.depth);
  const inside = section ? lines.slice(section.number, end && end.number - 1) : [];
  const top = (kind: Line["kind"]) => {
    const found = inside.filter((line) => line.kind === kind), depth = Math.min(...found.map(({ depth }) => depth));
    return found.filter((line) => line.depth === depth);
  };
  // A heading that was added beside numbered ones is a principle too, and must not be skipped for lack of its number.
  const depths = [...new Set(named.values().map(({ depth }) => depth))];
  const siblings = new Set(top("heading").filter(({ depth }) => depths.every((other) => other === depth)));
  const found = headings.filter((line) => named.has(line) || siblings.has(line));
  return found.length > 0 ? found : top("item");
}

function numberAndTitle({ text }: Line): { number?: number; title: string } {
  const words = oneLine(plain(text)), named = NAMED.exec(words), numbered = NUMBERED.exec(words);
  const numeral = named?.[1] ?? named?.[2] ?? numbered?.[1], title = named?.[3] || numbered?.[2] || words;
  if (!numeral || /\d/.test(numeral)) return { number: numeral ? Number(numeral) : undefined, title };
  const values = [...numeral.toUpperCase()].map((letter) => ROMAN[letter]!);
  return {
    number: values.reduce((sum, value, at) => sum + (value < (values[at + 1] ?? 0) ? -value : value), 0),
    title,
  };
}

/** The principles as a prompt lists them, under the ids that answers must use. */
export function listPrinciples({ principles }: Constitution): string {
  return principles.map(({ id, title }) => `- ${id}: ${title}`).join("\n");
}
