import { symbolsOf } from "../../symbols/code_symbols.ts";
import type { CodeSymbol, SourceFile } from "../../symbols/language.ts";
import { settleEach } from "../../symbols/settle.ts";
import type { Break, PairCheck } from "./code_rule.ts";
import { quoted, scopeOf, spotOf } from "./sites.ts";

/** Each side removes some uses of an import and together they remove all, in a language where that is an error. */
export const unusedImport: PairCheck = async (pair) => {
  const { left, right } = pair;
  const shared = left.sharedWith(right).filter(([{ language }]) => language.refusesUnusedImports);
  if (shared.length === 0) return [];
  const { resolver } = await pair.merged();
  const breaks = await settleEach(shared, (versions) => {
    const merged = resolver.project.file(versions[0].path);
    return (merged ? imports(merged) : []).filter((symbol) => !isUsed(symbol)).flatMap((symbol): Break[] => {
      const [one, other] = versions.map((file) =>
        imports(file).find(({ definition }) => definition.name === symbol.definition.name)
      );
      if (!one || !other || !isUsed(one) || !isUsed(other)) return [];
      return [{
        severity: "HIGH",
        scope: scopeOf(symbol),
        spots: [spotOf(right, other), spotOf(left, one)],
        explanation: `${left.name} and ${right.name} together remove every use of the import ${quoted(symbol)} ` +
          `in ${symbol.file.path}, and an unused import is an error.`,
        suggestion: `${right.name} should drop the import once the two are merged.`,
      }];
    });
  });
  return breaks.flat();
};

function imports(file: SourceFile): CodeSymbol[] {
  return symbolsOf(file).filter(({ definition }) => definition.kind === "import");
}

function isUsed({ file, definition }: CodeSymbol): boolean {
  return file.facts.terms.some((term) => term.op === "name" && term.name === definition.name);
}
