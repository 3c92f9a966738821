import { nameOf, symbolsOf } from "../code_symbols.ts";
import { isListed } from "../is_listed.ts";
import type { SourceFile } from "../language.ts";
import type { FileSummary } from "./file_summary.ts";

/** Reduces a file's facts to its summary. */
export function summarize(file: SourceFile): FileSummary {
  const { terms, definitions, namespace, errors, unreadable } = file.facts;
  const uses = terms.flatMap((term) => term.op === "name" || term.op === "member" ? term.name : []);
  const imports = terms.flatMap((term) => term.op === "module" ? term.name : []);
  const renames = definitions.flatMap(({ kind, name, value = 0 }): FileSummary["renames"] => {
    const term = terms[value]!;
    const original = term.op === "definition" ? definitions[term.index]!.name : "name" in term ? term.name : name;
    return kind === "export" && original !== name ? [[original, name]] : [];
  });
  return {
    definitions: symbolsOf(file).filter(isListed).map((symbol) => {
      const { kind, line, endLine, header, visibility } = symbol.definition;
      return [nameOf(symbol), kind, line, endLine, header, visibility];
    }),
    uses: [...new Set(uses)],
    imports: [...new Set(imports)],
    renames,
    namespace,
    gap: unreadable ? `it is ${unreadable}` : errors.length ? `line ${errors[0]} could not be parsed` : undefined,
  };
}
