import * as specs from "../../core/operations/specs.ts";
import type { Problem } from "../../core/specs/quality/problem.ts";
import { command, type Flag } from "../command.ts";
import { count, fields, indent, type Lines, paragraphs } from "../layout.ts";
import { paint, type Style } from "../style.ts";

const SUBJECT: Flag = ["[feature]", "A feature, or the path of a spec (default: the open feature, or the newest)"];
const REPLACE: Flag = ["--replace", "Change a term that is there already"];
const STYLES: Record<string, Style> = {
  pass: "green",
  warn: "yellow",
  revise: "yellow",
  warning: "yellow",
  skipped: "dim",
};

function painted(word: string): string {
  return paint(STYLES[word] ?? "red", word);
}

function qualityView(
  report: { feature: string; verdict: string; blockers: number; findings: Problem[] },
  results: string[][],
): Lines {
  const { feature, verdict, blockers, findings } = report;
  return paragraphs(
    fields(Object.fromEntries(results.map(([name, result]) => [name, painted(result!)]))),
    findings.map(({ file, line, severity, message }) => `${file}:${line}: ${painted(severity)}: ${message}`),
    `${feature}: ${painted(verdict)}, with ${count(blockers, "blocker")} and ${
      count(findings.length - blockers, "warning")
    }.`,
  );
}

function termsView({ terms, file }: Awaited<ReturnType<typeof specs.listTerms.run>>): Lines {
  return terms.length === 0 ? `No such terms in ${file}.` : terms.map(({ term, definition, avoid }) => [
    paint("cyan", term),
    indent([definition, avoid.length > 0 && paint("dim", `Avoid: ${avoid.join(", ")}`)]),
  ]);
}

function storedView({ file, added, replaced, kept }: Awaited<ReturnType<typeof specs.addTerm.run>>): Lines {
  return [
    added.length > 0 && `Added to ${file}: ${added.join(", ")}`,
    replaced.length > 0 && `Replaced in ${file}: ${replaced.join(", ")}`,
    kept.length > 0 && `Kept with the meaning that they had (--replace changes them): ${kept.join(", ")}`,
    added.length + replaced.length + kept.length === 0 && `${file} says so already.`,
  ];
}

/** `fmg spec` and `fmg glossary`. */
export const commands = [
  command({
    name: "spec checklist",
    summary: "Grade a spec in eight areas: pass, revise or reject",
    examples: ["fmg spec checklist", "fmg spec checklist 001", "fmg spec checklist drafts/notes.md"],
    operation: specs.gradeSpec,
    flags: { feature: SUBJECT },
    render: (report) => qualityView(report, report.areas.map(({ area, result }) => [area, result])),
  }),
  command({
    name: "spec analyze",
    summary: "Cross-check a spec, its plan and its tasks with the constitution, the glossary and the code",
    examples: ["fmg spec analyze", "fmg spec analyze 001 --json"],
    operation: specs.analyzeSpec,
    flags: { feature: SUBJECT },
    render: (report) => qualityView(report, report.axes.map(({ axis, result }) => [axis, result])),
  }),
  command({
    name: "glossary add",
    summary: "Add a term to .sdd/glossary.md",
    examples: ['fmg glossary add Order "What a customer has paid for" --avoid purchase'],
    operation: specs.addTerm,
    flags: {
      term: ["<term>", "The word or phrase"],
      definition: ["<definition>", "What it means in this project"],
      avoid: ["--avoid <word>", "Another word for it, which artifacts should not use"],
      replace: REPLACE,
    },
    render: storedView,
  }),
  command({
    name: "glossary list",
    summary: "List the terms",
    examples: ["fmg glossary list"],
    operation: specs.listTerms,
    render: termsView,
  }),
  command({
    name: "glossary search",
    summary: "Find terms by the starts of their words, in any case and with or without accents",
    examples: ["fmg glossary search invoic"],
    operation: specs.listTerms,
    flags: { query: ["<query>", "Words to look for in the terms and their definitions"] },
    render: termsView,
  }),
  command({
    name: "glossary remove",
    summary: "Take a term out",
    examples: ["fmg glossary remove Order"],
    operation: specs.removeTerm,
    flags: { term: ["<term>", "The term"] },
    render: ({ file, removed }) => `Removed from ${file}: ${removed}`,
  }),
  command({
    name: "glossary import",
    summary: "Add the terms of a Markdown glossary, or of a spec's section for them",
    examples: ["fmg glossary import docs/terms.md", "fmg glossary import .sdd/dominio/glosario.md --replace"],
    operation: specs.importTerms,
    flags: { file: ["<file>", "The Markdown file"], replace: REPLACE },
    render: storedView,
  }),
];
