import { nameOf, ownerOf } from "../../symbols/code_symbols.ts";
import type { FileVersions } from "../../symbols/diff_symbols.ts";
import { isCallable, isType, qualifiedName, type Reference } from "../../symbols/facts.ts";
import { instanceOf, layersOf, typeOwning } from "../../symbols/hierarchy.ts";
import type { CodeSymbol, SourceFile } from "../../symbols/language.ts";
import { memo } from "../../symbols/memo.ts";
import { isTestPath } from "../../symbols/paths.ts";
import { Resolver } from "../../symbols/resolver.ts";
import { settle, settleEach } from "../../symbols/settle.ts";
import type { PlacedReference, SideAnalysis } from "../../symbols/side_analysis.ts";
import { entryPoints, mayHaveCallers, usesIn } from "./callers.ts";
import type { Break, Pair, PairCheck } from "./code_rule.ts";
import { quoted, scopeOf, spotOf, useSpot } from "./sites.ts";

const extendedBySide = new WeakMap<SideAnalysis, Promise<[CodeSymbol, CodeSymbol[]][]>>();
const droppedByFile = new WeakMap<object, Reference[]>(), namesByFile = new WeakMap<object, Set<string>>();

/** One side moves every caller off a type, while the other adds members to it that nothing will reach. */
export const strandedWork: PairCheck = async (pair) => {
  const { left, right } = pair;
  // A half-typed file may be about to call it.
  if ([...left.gaps, ...right.gaps].some(({ reason }) => reason === "syntax error")) return [];
  return [...await stranded(pair, left, right), ...await stranded(pair, right, left)];
};

async function stranded(pair: Pair, builder: SideAnalysis, mover: SideAnalysis): Promise<Break[]> {
  const breaks: Break[] = [];
  for (const [type, added] of await extendedTypes(builder)) {
    const successor = await successorOf(type, builder, mover);
    if (!successor) continue;
    const { tree, resolver } = await pair.merged();
    if (await mayHaveCallers(type, tree, resolver)) continue;

    const members = added.map(({ definition }) => `\`${definition.name}\``).join(", ");
    const newName = successor.reference.name;
    breaks.push({
      severity: "HIGH",
      scope: scopeOf(type),
      spots: [spotOf(builder, added[0]!), useSpot(mover, successor)],
      explanation: `${mover.name} moves every caller of ${quoted(type)} to \`${newName}\`, while ${builder.name} ` +
        `adds ${members} to ${quoted(type)}, where nothing would reach that work.`,
      suggestion: `${builder.name} should add ${members} to \`${newName}\` instead, ` +
        `or agree with ${mover.name} that ${quoted(type)} stays.`,
      newName,
    });
  }
  return breaks;
}

/** The types of the base that a side adds methods to, each with those methods. */
export function extendedTypes(side: SideAnalysis): Promise<[CodeSymbol, CodeSymbol[]][]> {
  return memo(extendedBySide, side, async () => {
    const methods = side.addedSymbols.filter((symbol) =>
      isCallable(symbol.definition) && ownerOf(symbol) && symbol.definition.visibility !== "private"
    );
    const resolver = new Resolver(side.project);
    const owners = await settleEach(methods, (method) => typeOwning(resolver, method));
    const isEstablished = (type: CodeSymbol) =>
      isType(type.definition) && type.definition.name && !isTestPath(type.file.path) && !side.hasAdded(type);
    return [...Map.groupBy(methods, (_, at) => owners[at])]
      .filter((entry): entry is [CodeSymbol, CodeSymbol[]] => !!entry[0] && !!isEstablished(entry[0]));
  });
}

/** The uses of a name in the base that a side's version of the same file no longer has at all. */
function droppedUses(side: SideAnalysis, name: string): PlacedReference[] {
  return [...side.files.values()].flatMap((versions) => {
    const { path, before, after } = versions;
    // Only a file that holds the name is worth decoding the references of.
    if (!before || !after || !namesIn(before).has(name) || isTestPath(path)) return [];
    return usesDroppedFrom(versions).filter((use) => use.name === name).map((reference) => ({
      file: before,
      reference,
    }));
  });
}

/** The uses in a file's old version whose names its new version does not use at all. */
export function usesDroppedFrom(versions: FileVersions): Reference[] {
  return memo(droppedByFile, versions, () => {
    const { before, after } = versions;
    if (!before || !after) return [];
    const kept = new Set(usesIn(after).map(({ name }) => name));
    return usesIn(before).filter(({ name }) => !kept.has(name));
  });
}

/** Every name that a reference in the file could have. */
function namesIn({ facts }: SourceFile): Set<string> {
  return memo(
    namesByFile,
    facts,
    () => new Set([...facts.definitions, ...facts.terms].map((named) => "name" in named ? named.name : "")),
  );
}

/** What `mover` put in the place of a type in one of its callers, if it took one off it. */
async function successorOf(
  type: CodeSymbol,
  builder: SideAnalysis,
  mover: SideAnalysis,
): Promise<PlacedReference | undefined> {
  const candidates = entryPoints(type).flatMap((name) => droppedUses(mover, name));
  if (candidates.length === 0) return undefined;
  const [inBase, onMover, onBuilder] = [mover.baseProject, mover.project, builder.project].map((project) =>
    new Resolver(project)
  );
  return await settle(() => {
    const old = candidates.find(({ file, reference }) =>
      file.path !== type.file.path &&
      inBase!.resolve(file, reference.term).targets.some((one) => one.file.path === type.file.path)
    );
    const successor = old && replacementFor(old, mover, onMover!);
    // A caller that now asks for the type's interface may well be given the same type.
    const isSupertype = layersOf(onBuilder!, instanceOf(type), []).some(({ symbol }) =>
      nameOf(symbol) === successor?.reference.name
    );
    return isSupertype ? undefined : successor;
  });
}

/** The nearest use of something that the file did not use before: a definition of the project, or a library's type. */
function replacementFor(old: PlacedReference, mover: SideAnalysis, resolver: Resolver): PlacedReference | undefined {
  const file = mover.files.get(old.file.path)!.after!;
  const known = new Set(old.file.facts.references.map(({ name }) => name));
  const distance = ({ line }: { line: number }) => Math.abs(line - old.reference.line);
  const fresh = usesIn(file).filter(({ name }) => !known.has(name)).sort((a, b) => distance(a) - distance(b));
  const reference = fresh.find(({ name, term, scope }) => {
    const { targets: [target], symbols: [binding], value } = resolver.resolve(file, term);
    if (target) return !target.file.builtIn && !ownerOf(target);
    return binding && value.kind === "external" && !value.standard && /^[A-Z]/.test(name) &&
      qualifiedName(file.facts, scope) === qualifiedName(old.file.facts, old.reference.scope);
  });
  return reference && { file, reference };
}
