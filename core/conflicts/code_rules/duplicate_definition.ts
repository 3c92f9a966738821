import { enclosingSymbols, nameOf, ownerOf, symbolsNamed, symbolsOf } from "../../symbols/code_symbols.ts";
import { isCallable, isType } from "../../symbols/facts.ts";
import { extendedType, typeOwning } from "../../symbols/hierarchy.ts";
import type { CodeSymbol, Project } from "../../symbols/language.ts";
import type { Resolver } from "../../symbols/resolver.ts";
import { settleEach } from "../../symbols/settle.ts";
import type { SideAnalysis } from "../../symbols/side_analysis.ts";
import type { Break, Pair, PairCheck } from "./code_rule.ts";
import { quoted, scopeOf, spotOf } from "./sites.ts";

/** The left side's definition of a name, and the right side's. */
type Rivals = [CodeSymbol, CodeSymbol];

/** Both sides define one name in one scope. */
export const duplicateDefinition: PairCheck = async (pair) => {
  const candidates = rivalsIn(pair).filter(mayClash);
  if (candidates.length === 0) return [];
  const { resolver } = await pair.merged();
  const verdicts = await settleEach(candidates, (rivals) => clashInMerge(rivals, pair, resolver));
  return candidates.filter((_, at) => verdicts[at]).map((rivals) => toBreak(rivals, pair));
};

/** Every two symbols that the sides introduce under one name, wherever they are. */
export function rivalsIn({ left, right }: Pair): Rivals[] {
  const byName = Map.groupBy(introduced(right), scopedName);
  return introduced(left).flatMap((one) => byName.get(scopedName(one))?.map((other): Rivals => [one, other]) ?? []);
}

/** The names that a side brings into a scope. The members of a new type are left to that type. */
export function introduced(side: SideAnalysis): CodeSymbol[] {
  return side.diffs.flatMap(({ before, after, relocated }) => {
    if (!after || (before && !relocated && before.definition.overload === after.definition.overload)) return [];
    const owner = after.definition.unscoped ? undefined : ownerOf(after);
    const isInNewType = owner && isType(owner.definition) && owner.definition.redefinition && side.hasAdded(owner);
    return isInNewType ? [] : [after];
  });
}

/** A symbol's name as the scope that holds it sees it. */
export function scopedName(symbol: CodeSymbol): string {
  return symbol.definition.unscoped ? symbol.definition.name : nameOf(symbol);
}

function mayClash([one, other]: Rivals): boolean {
  if (!excludes(one, other)) return false;
  if (one.file.path !== other.file.path) {
    return one.file.language === other.file.language && !!one.file.language.sharedScope;
  }
  // Replacing a definition with its copy changes nothing.
  return one.definition.redefinition === "fails" || one.definition.hash !== other.definition.hash;
}

/** Whether two definitions of one name cannot stand in one scope. */
function excludes({ definition: one }: CodeSymbol, { definition: other }: CodeSymbol): boolean {
  // Constructors and extensions are in no space, since no name leads to them.
  const sharesSpace = (one.space & other.space) !== 0 || (one.space === other.space && one.kind === other.kind);
  return !!one.redefinition && !!other.redefinition && sharesSpace && one.overload === other.overload &&
    (one.kind === "export") === (other.kind === "export");
}

function clashInMerge(rivals: Rivals, pair: Pair, resolver: Resolver): boolean {
  const paths = [...new Set(rivals.map(({ file }) => file.path))];
  const [one, other] = rivals.map(({ file }) => definitionsLike(rivals[0], file.path, resolver.project)[0]);
  if (!one || !other || (paths.length > 1 && !shareScope([one, other], pair, resolver))) return false;
  const isTwice = (version: Project) => {
    const definitions = paths.flatMap((path) => definitionsLike(rivals[0], path, version));
    return Map.groupBy(definitions, unnamedOwner).values().some(({ length }) => length > 1);
  };
  return isTwice(resolver.project) && !isTwice(pair.left.project) && !isTwice(pair.right.project);
}

function definitionsLike(like: CodeSymbol, path: string, project: Project): CodeSymbol[] {
  const file = project.file(path);
  const named = file ? symbolsNamed(file, like.definition.name) : [];
  return named.filter((symbol) => excludes(symbol, like) && scopedName(symbol) === scopedName(like));
}

/** Types without names, such as those of a union, give their members the same qualified names but share no scope. */
function unnamedOwner({ file, definition }: CodeSymbol): CodeSymbol | undefined {
  if (definition.unscoped) return undefined;
  return enclosingSymbols(file, definition.parent).find(({ definition }) => !definition.name || isCallable(definition));
}

/** Whether definitions in two files are in one scope. */
function shareScope([one, other]: Rivals, { left, right }: Pair, resolver: Resolver): boolean {
  const scope = (symbol: CodeSymbol) => symbol.file.language.sharedScope?.(symbol, resolver.project);
  // Two types in different modules may share a name.
  const type = (symbol: CodeSymbol) =>
    (symbol.definition.kind === "extension" ? extendedType : typeOwning)(resolver, symbol);
  // The parts of a partial type are different symbols, and only their scope shows them to be one type.
  const isOneType = type(one) === type(other) || (type(one)?.definition.partial && type(other)?.definition.partial);
  if (!scope(one) || scope(one) !== scope(other) || !isOneType) return false;

  // Files that already share a function, or that each have their own entry point, are never built together.
  const isGlobal = ({ definition: { kind, visibility, redefinition } }: CodeSymbol) =>
    kind === "function" && visibility === "public" && redefinition;
  const isOld = (symbol: CodeSymbol) => !left.hasAdded(symbol) && !right.hasAdded(symbol);
  return !symbolsOf(one.file).filter(isGlobal).some((symbol) =>
    symbolsNamed(other.file, symbol.definition.name).filter(isGlobal)
      .some((twin) => (twin !== other && isOld(symbol) && isOld(twin)) || !scope(symbol))
  );
}

function toBreak([one, other]: Rivals, { left, right }: Pair): Break {
  const paths = [...new Set([one.file.path, other.file.path])];
  const isError = one.definition.redefinition === "fails" || paths.length > 1;
  const verb = one.definition.kind === "import" ? "import" : "define";
  return {
    severity: "HIGH",
    scope: scopeOf(one),
    spots: [spotOf(right, other), spotOf(left, one)],
    explanation: `${left.name} and ${right.name} both ${verb} ${quoted(one)} in ${paths.join(" and ")}, ` +
      (isError ? "which is an error." : "so that one replaces the other."),
    suggestion: `${right.name} should use the ${quoted(one)} of ${left.name}, or give its own another name.`,
  };
}
