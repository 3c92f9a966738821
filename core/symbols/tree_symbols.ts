import { nameOf } from "./code_symbols.ts";
import { qualifiedName } from "./facts.ts";
import type { FactsSource } from "./facts_source.ts";
import { Resolver } from "./resolver.ts";
import { settle, settleEach } from "./settle.ts";
import type { SourceTree } from "./source_tree.ts";
import { TreeProject } from "./tree_project.ts";

/** A use of a name, and the definition in the project that it means, if that could be worked out. */
export interface ResolvedReference {
  name: string;
  line: number;
  /** The qualified name of the definition around it, or "" at the top level. */
  within: string;
  /** A whole module has the qualified name "". */
  target?: { file: string; qualifiedName: string; line: number };
}

/** Resolves the names used in the files of one tree. Keep one for many files: it remembers what it has resolved. */
export class TreeSymbols {
  private readonly resolver: Resolver;

  /** `nearby` files are also searched for members that are defined away from their type. */
  constructor(tree: SourceTree, facts: FactsSource, nearby: string[] = []) {
    this.resolver = new Resolver(new TreeProject(tree, facts, nearby));
  }

  /** The names that a file uses. With `only`, just the uses of that name and of the file's imports of it. */
  async references(path: string, only?: string): Promise<ResolvedReference[]> {
    const file = await settle(() => this.resolver.project.file(path));
    if (!file) return [];
    const { definitions, references, terms } = file.facts;
    const spellings = new Set([only]);
    for (const { kind, name, value = 0 } of definitions) {
      const imported = terms[value]!;
      if (kind === "import" && "name" in imported && imported.name === only) spellings.add(name);
    }
    const wanted = references.filter(({ use, name }) => use === "name" && (!only || spellings.has(name)));
    return settleEach(wanted, ({ name, line, scope, term }) => {
      const { targets: [symbol], value } = this.resolver.resolve(file, term);
      const reference: ResolvedReference = { name, line, within: qualifiedName(file.facts, scope) };
      if (symbol && !symbol.file.builtIn) {
        reference.target = { file: symbol.file.path, qualifiedName: nameOf(symbol), line: symbol.definition.line };
      } else if (value.kind === "module") reference.target = { file: value.name, qualifiedName: "", line: 1 };
      return reference;
    });
  }
}
