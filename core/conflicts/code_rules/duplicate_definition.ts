import { enclosingSymbols, nameOf, symbolsNamed, symbolsOf } from "../../symbols/code_symbols.ts";
import { type Definition, isCallable } from "../../symbols/facts.ts";
import { extendedType, typeOwning } from "../../symbols/hierarchy.ts";
import type { CodeSymbol, Project } from "../../symbols/language.ts";
import type { Resolver } from "../../symbols/resolver.ts";
import { settleEach } from "../../symbols/settle.ts";
import type { SideAnalysis } from "../../symbols/side_analysis.ts";
import type { Break, Pair, PairRule } from "./code_rule.ts";
import { quoted, scopeOf, spotOf } from "./sites.ts";

/** Both sides define one name in one scope. */
export const duplicateDefinition: PairRule = {
  id: "FM-S009",
  kind: "duplicate_definition",
  async check(pair) {
    const { left, right } = pair;
    const rivals = Map.groupBy(introduced(right), scopedName);
    const candidates = introduced(left).flatMap((one) =>
      (rivals.get(scopedName(one)) ?? []).filter((other) => clash(one, other) && mayShareScope(one, other)).map((
        other,
      ) => [one, other] as const)
    );
    if (candidates.length === 0) return [];
    const { resolver } = await pair.merged();
    const { project } = resolver;
    const breaks = await settleEach(candidates, ([one, other]): Break[] => {
      const paths = [...new Set([one.file.path, other.file.path])];
      const scopes = [one, other].map((symbol) => symbol.file.language.sharedScope?.(symbol, project));
      if (paths.length > 1 && (!scopes[0] || scopes[0] !== scopes[1])) return [];
      const [first, second] = [one, other].map((symbol) => definitionsIn(project, symbol.file.path, symbol)[0]);
      if (!first || !second || (paths.length > 1 && extendedBy(resolver, first) !== extendedBy(resolver, second))) {
        return [];
      }
      if (paths.length > 1 && areAlternatives(first, second, pair, project)) return [];
      const count = (version: Project) => {
        const definitions = paths.flatMap((path) => definitionsIn(version, path, one));
        return Math.max(0, ...Map.groupBy(definitions, unnamedOwner).values().map(({ length }) => length));
      };
      if (count(project) < 2 || count(left.project) > 1 || count(right.project) > 1) return [];
      const effect = one.definition.redefinition === "fails" || paths.length > 1
        ? "which is an error"
        : "so that one replaces the other";
      const verb = one.definition.kind === "import" ? "import" : "define";
      return [{
        severity: "HIGH",
        scope: scopeOf(one),
        spots: [spotOf(right, other), spotOf(left, one)],
        explanation: `${left.name} and ${right.name} both ${verb} ${quoted(one)} in ${paths.join(" and ")}, ${effect}.`,
        suggestion: `${right.name} should use the ${quoted(one)} of ${left.name}, or give its own another name.`,
      }];
    });
    return breaks.flat();
  },
};

/** The type that a symbol is a member or an extension of. Two types in different modules may share a name. */
function extendedBy(resolver: Resolver, symbol: CodeSymbol): CodeSymbol | undefined {
  return symbol.definition.kind === "extension" ? extendedType(resolver, symbol) : typeOwning(resolver, symbol);
}

/** Types without names, such as those of a union, give their members the same qualified names but share no scope. */
function unnamedOwner({ file, definition }: CodeSymbol): CodeSymbol | undefined {
  return definition.unscoped
    ? undefined
    : enclosingSymbols(file, definition.parent).find(({ definition }) => !definition.name || isCallable(definition));
}

/** Two files that could not be built together anyway, since they share another name, are never built together. */
function areAlternatives(one: CodeSymbol, other: CodeSymbol, { left, right }: Pair, project: Project): boolean {
  const isGlobal = ({ definition }: CodeSymbol) =>
    definition.kind === "function" && definition.visibility === "public" && !!definition.redefinition;
  const isOld = (symbol: CodeSymbol) => !left.hasAdded(symbol) && !right.hasAdded(symbol);
  return symbolsOf(one.file).filter(isGlobal).some((symbol) =>
    symbolsNamed(other.file, symbol.definition.name).filter(isGlobal).some((twin) =>
      (isOld(symbol) && isOld(twin) && twin !== other) || !symbol.file.language.sharedScope?.(symbol, project)
    )
  );
}

function scopedName(symbol: CodeSymbol): string {
  return symbol.definition.unscoped ? symbol.definition.name : nameOf(symbol);
}

function introduced(side: SideAnalysis): CodeSymbol[] {
  return side.diffs.flatMap(({ before, after, relocated }) =>
    after && (!before || relocated || before.definition.overload !== after.definition.overload) ? [after] : []
  );
}

function mayShareScope(one: CodeSymbol, other: CodeSymbol): boolean {
  const { language } = one.file;
  return one.file.path === other.file.path || (language === other.file.language && !!language.sharedScope);
}

function clash({ definition: one, file }: CodeSymbol, { definition: other, file: otherFile }: CodeSymbol): boolean {
  const isHarmlessCopy = one.redefinition === "replaces" && one.hash === other.hash && file.path === otherFile.path;
  return !!one.redefinition && !!other.redefinition && !isHarmlessCopy &&
    sharesSpace(one, other) && one.overload === other.overload &&
    (one.kind === "export") === (other.kind === "export");
}

/** Constructors and extensions are in no space, since no name leads to them. */
function sharesSpace(one: Definition, other: Definition): boolean {
  return (one.space & other.space) !== 0 || (one.space === other.space && one.kind === other.kind);
}

function definitionsIn(project: Project, path: string, like: CodeSymbol): CodeSymbol[] {
  const file = project.file(path);
  const { name, overload, kind } = like.definition;
  return (file ? symbolsNamed(file, name) : []).filter((symbol) => {
    const { definition } = symbol;
    return definition.redefinition && definition.overload === overload && sharesSpace(definition, like.definition) &&
      (definition.kind === "export") === (kind === "export") && scopedName(symbol) === scopedName(like);
  });
}
