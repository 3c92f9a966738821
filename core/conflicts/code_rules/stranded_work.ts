import { enclosingSymbols, nameOf, ownerOf, symbolsNamed } from "../../symbols/code_symbols.ts";
import { isCallable, isForwarding, isType, qualifiedName, type Reference } from "../../symbols/facts.ts";
import { typeOwning } from "../../symbols/hierarchy.ts";
import type { CodeSymbol, SourceFile } from "../../symbols/language.ts";
import { memo } from "../../symbols/memo.ts";
import { isTestPath } from "../../symbols/paths.ts";
import { Resolver } from "../../symbols/resolver.ts";
import { settle, settleEach } from "../../symbols/settle.ts";
import type { PlacedReference, SideAnalysis } from "../../symbols/side_analysis.ts";
import type { Break, Pair, PairRule } from "./code_rule.ts";
import { quoted, scopeOf, spotOf } from "./sites.ts";

/** One side moves every caller off a type, while the other adds members to it that nothing will reach. */
export const strandedWork: PairRule = {
  id: "FM-S011",
  kind: "stranded_work",
  async check(pair) {
    return [...await stranded(pair, pair.left, pair.right), ...await stranded(pair, pair.right, pair.left)];
  },
};

async function stranded(pair: Pair, builder: SideAnalysis, mover: SideAnalysis): Promise<Break[]> {
  // A half-typed file may be about to call it.
  if ([...builder.gaps, ...mover.gaps].some(({ reason }) => reason === "syntax error")) return [];
  const breaks: Break[] = [];
  for (const members of (await extendedTypes(builder))) {
    const { type, added } = members;
    const names = entryPoints(type);
    const candidates = names.flatMap((name) => droppedUses(mover).get(name) ?? []);
    if (candidates.length === 0) continue;
    const base = new Resolver(mover.baseProject);
    const dropped = await settle(() => candidates.find((use) => leadsInto(base, use, type)));
    const successor = dropped && await settle(() => successorOf(dropped, mover));
    if (!successor || await hasCallers(pair, type, names)) continue;

    const listed = added.map(({ definition }) => `\`${definition.name}\``).join(", ");
    const { file, reference } = successor;
    breaks.push({
      severity: "HIGH",
      scope: scopeOf(type),
      spots: [spotOf(builder, added[0]!), {
        side: mover,
        project: mover.project,
        path: file.path,
        line: reference.line,
      }],
      explanation:
        `${mover.name} moves every caller of ${quoted(type)} to \`${reference.name}\`, while ${builder.name} ` +
        `adds ${listed} to ${quoted(type)}, where nothing would reach that work.`,
      suggestion:
        `${builder.name} should add ${listed} to \`${reference.name}\` instead, or agree with ${mover.name} ` +
        `that ${quoted(type)} stays.`,
      newName: reference.name,
    });
  }
  return breaks;
}

const extended = new WeakMap<SideAnalysis, Promise<{ type: CodeSymbol; added: CodeSymbol[] }[]>>();

/** The types of the base that a side adds methods to. */
function extendedTypes(side: SideAnalysis) {
  return memo(extended, side, async () => {
    const created = new Set(
      side.diffs.filter(({ before, relocated }) => !before || relocated).map(({ after }) => after!),
    );
    const methods = side.diffs.flatMap(({ before, after }) =>
      !before && after && isCallable(after.definition) && ownerOf(after) && after.definition.visibility !== "private"
        ? [after]
        : []
    );
    const resolver = new Resolver(side.project);
    const owners = await settleEach(methods, (method) => typeOwning(resolver, method));
    const isNew = (type: CodeSymbol) =>
      created.values().some((one) => one.file.path === type.file.path && one.index === type.index);
    return [...Map.groupBy(methods, (_, at) => owners[at])].flatMap(([type, added]) =>
      type && isType(type.definition) && type.definition.name && !isTestPath(type.file.path) && !isNew(type)
        ? [{ type, added }]
        : []
    );
  });
}

const dropped = new WeakMap<SideAnalysis, Map<string, PlacedReference[]>>();

/** By name, the uses in the base that a side's version of the same file no longer has at all. */
function droppedUses(side: SideAnalysis): Map<string, PlacedReference[]> {
  return memo(dropped, side, () => {
    const uses = [...side.files.values()].flatMap(({ path, before, after }) => {
      if (!before || !after || isTestPath(path)) return [];
      const kept = new Set(usesIn(after).map(({ name }) => name));
      return usesIn(before).filter(({ name }) => !kept.has(name)).map((reference) => ({ file: before, reference }));
    });
    return Map.groupBy(uses, ({ reference }) => reference.name);
  });
}

/** A file's uses of names, without its imports and re-exports. */
function usesIn({ facts }: SourceFile): Reference[] {
  const forwarding = facts.definitions.filter(isForwarding);
  const lines = new Set(forwarding.map(({ line }) => line));
  return facts.references.filter(({ use, line }) => use === "name" && !lines.has(line));
}

/** The names by which other files get at a type: its own, and those of the factories and instances beside it. */
function entryPoints(type: CodeSymbol): string[] {
  const { name } = type.definition;
  const users = usesIn(type.file).filter((reference) => reference.name === name);
  return [
    ...new Set([name, ...users.map(({ scope }) => enclosingSymbols(type.file, scope).at(-1)?.definition.name ?? name)]),
  ];
}

function leadsInto(resolver: Resolver, { file, reference }: PlacedReference, type: CodeSymbol): boolean {
  return file.path !== type.file.path &&
    resolver.resolve(file, reference.term).targets.some((target) => target.file.path === type.file.path);
}

/** What a caller uses now, in the definition where it used the type, that its file did not use before. */
function successorOf(
  { file: before, reference: old }: PlacedReference,
  mover: SideAnalysis,
): PlacedReference | undefined {
  const known = new Set(before.facts.references.map(({ name }) => name));
  const resolver = new Resolver(mover.project);
  const fresh = mover.newReferences.filter(({ file, reference }) =>
    file.path === before.path && !known.has(reference.name) && usesIn(file).includes(reference)
  );
  const isReplacement = ({ file, reference }: PlacedReference) => {
    const { targets: [target], symbols: [binding], value } = resolver.resolve(file, reference.term);
    return target
      ? !target.file.builtIn && !ownerOf(target)
      : !!binding && value.kind === "external" && !value.standard &&
        qualifiedName(file.facts, reference.scope) === qualifiedName(before.facts, old.scope) &&
        /^[A-Z]/.test(reference.name);
  };
  return fresh.toSorted((a, b) => Math.abs(a.reference.line - old.line) - Math.abs(b.reference.line - old.line)).find(
    isReplacement,
  );
}

async function hasCallers(pair: Pair, type: CodeSymbol, names: string[]): Promise<boolean> {
  const { tree, resolver } = await pair.merged();
  const own = await settle(() => resolver.project.file(type.file.path));
  const survivor = own && symbolsNamed(own, type.definition.name).find((symbol) => nameOf(symbol) === nameOf(type));
  // A program's entry point, or a statement at the top of the file, is a caller that nothing names.
  const isRunDirectly = own && usesIn(own).some(({ name, scope }) => name === type.definition.name && scope < 0);
  if (!survivor || isRunDirectly || names.includes("main")) return true;
  const paths = new Set((await Promise.all(names.map((name) => tree.search(name)))).flat());
  const others = [...paths].filter((path) => path !== type.file.path && !isTestPath(path));
  const verdicts = await settleEach(others, (path) => {
    const file = resolver.project.file(path);
    if (!file || file.language !== type.file.language) return false;
    if (file.facts.open || file.facts.unreadable) return true;
    const aliases = file.facts.definitions.filter(({ kind }) => kind === "import").map(({ name }) => name);
    return usesIn(file).some((reference) => {
      const isInside = enclosingSymbols(file, reference.scope).at(-1)?.definition.name === type.definition.name;
      if (isInside || (!names.includes(reference.name) && !aliases.includes(reference.name))) return false;
      const { status, targets } = resolver.resolve(file, reference.term);
      return status === "found"
        ? targets.some((target) => target.file.path === type.file.path && names.includes(target.definition.name))
        : names.includes(reference.name);
    });
  });
  return verdicts.includes(true);
}
