import { nameOf, symbolsOf } from "./code_symbols.ts";
import { type DefinitionKind, isForwarding, OPERATOR, type Visibility } from "./facts.ts";
import type { CodeSymbol, SourceFile } from "./language.ts";

/** A definition as people see it in an outline. */
export interface ListedDefinition {
  name: string;
  /** Such as `Cart::total`. */
  qualifiedName: string;
  kind: DefinitionKind;
  file: string;
  line: number;
  endLine: number;
  /** The declaration up to its body, on one line. */
  header: string;
  visibility: Visibility;
}

const UNNAMED = new Set(["", ...Object.values(OPERATOR)]);

/** Whether a symbol is one that the file's author named and defined, and not an import or a bare block. */
export function isListed({ definition }: CodeSymbol): boolean {
  // A variant that no name leads to stands for a subtype, which is listed itself.
  if (definition.kind === "variant" && !definition.space) return false;
  return !UNNAMED.has(definition.name) && definition.kind !== "extension" && !isForwarding(definition);
}

/** A file's own definitions in source order. */
export function listDefinitions(file: SourceFile): ListedDefinition[] {
  return symbolsOf(file).filter(isListed).map((symbol) => {
    const { name, kind, line, endLine, header, visibility } = symbol.definition;
    return { name, qualifiedName: nameOf(symbol), kind, file: file.path, line, endLine, header, visibility };
  });
}
