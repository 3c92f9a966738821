import { entryPoints } from "../conflicts/code_rules/callers.ts";
import { introduced } from "../conflicts/code_rules/duplicate_definition.ts";
import { extendedTypes, usesDroppedFrom } from "../conflicts/code_rules/stranded_work.ts";
import { traceFootprint } from "../conflicts/new_uses.ts";
import { enclosingSymbols, ownerOf } from "../symbols/code_symbols.ts";
import type { SymbolDiff } from "../symbols/diff_symbols.ts";
import { type Definition, isType, TOP_LEVEL } from "../symbols/facts.ts";
import type { FactsSource } from "../symbols/facts_source.ts";
import { moduleName } from "../symbols/index/import_keys.ts";
import type { CodeSymbol } from "../symbols/language.ts";
import { languageOf } from "../symbols/languages/index.ts";
import { Resolver } from "../symbols/resolver.ts";
import { settleEach } from "../symbols/settle.ts";
import { analyseSide, type SideAnalysis } from "../symbols/side_analysis.ts";
import type { MergeSide, SourceTree } from "../symbols/source_tree.ts";
import { spelledPart } from "../symbols/spelled_part.ts";
import { TreeProject } from "../symbols/tree_project.ts";

/** Which of another side's changed files a side's work can clash with, in terms that need no parsing of them. */
export interface Reach {
  /** The files that it changed too, or that its new code depends on. */
  paths: Set<string>;
  /** The names that it removed or reshaped: a file that holds one may break. */
  atRisk: Set<string>;
  /** The names that it defines, extends or needs: a file matters if it gained or lost one. */
  contested: Set<string>;
  /** The names that it uses with no type in view: a file matters if it has lost one altogether. */
  unknown: Set<string>;
  /** False if it could also break a file that names nothing of this, as a new required member can. */
  isWhole: boolean;
}

/** Works out how far `side` reaches into `other`. */
export async function reachOf(side: SideAnalysis, base: SourceTree, other: MergeSide, facts: FactsSource) {
  const changed = [...new Set([...side.changed, ...other.changes.map(({ path }) => path)])];
  const project = new TreeProject(side.side.tree, facts, changed, side.untrusted);
  const footprint = await traceFootprint(side, project), abandoned = await abandonedBy(side);
  const paths = new Set([...side.changed, ...footprint.paths, ...abandoned.map(({ file }) => file.path)]);

  const nearby = { ...other, changes: other.changes.filter(({ path }) => paths.has(path)) };
  const lost = lostTo(side, await analyseSide(base, nearby, facts));
  // A file that is gone may have become any new one, under a new name.
  const hasLostFile = other.changes.some(({ path, after }) => !after && lost.some(({ file }) => file.path === path));
  for (const { path, before } of hasLostFile ? other.changes : []) if (!before) paths.add(path);

  const added = introduced(side);
  const breaking = side.breakingDiffs.filter((diff) => !followsAnother(diff, side));
  const contested = [
    ...[...abandoned, ...lost, ...added].map(({ definition }) => definition.name),
    ...(await extendedTypes(side)).flatMap(([type]) => entryPoints(type)),
  ];
  const atRisk = [
    ...breaking.flatMap(namesBehind),
    ...side.side.changes.flatMap(({ path, after }) => after || !languageOf(path) ? [] : [moduleName(path)]),
    // An import of a default export names only its module.
    ...breaking.map(({ before, after }) => moduleName((before ?? after)!.file.path)),
    // The other side may be adding to the original of a type that is new here.
    ...added.flatMap(({ definition }) => isType(definition) ? [definition.name] : []),
  ];
  const isWhole = !side.changesScopes && breaking.every(isFeltOnlyByName) && atRisk.every(spelledPart);
  const unknown = await unknownNames(side, project);
  return {
    paths,
    atRisk: wordsFor(atRisk),
    contested: wordsFor(contested),
    unknown: wordsFor(unknown),
    isWhole,
  } satisfies Reach;
}

function wordsFor(names: string[]): Set<string> {
  return new Set(names.flatMap((name) => [name, spelledPart(name) ?? name]));
}

/** Whether a change shows only through another: it is to a file's own import, or to a member of a type whose name is gone. */
function followsAnother({ before }: SymbolDiff, side: SideAnalysis): boolean {
  if (before && isOwnImport(before)) return true;
  const owner = before && ownerOf(before), change = side.diffOf(owner);
  if (!owner || !isType(owner.definition) || change?.before !== owner) return false;
  return change.after?.definition.name !== owner.definition.name;
}

/** What a side's new code may need, and the other side takes out of its file. It may have moved. */
function lostTo(side: SideAnalysis, other: SideAnalysis): CodeSymbol[] {
  const needed = new Set(side.newReferences.map(({ reference }) => reference.name));
  return other.diffs.flatMap(({ before, after }) =>
    before && !after && !isOwnImport(before) && needed.has(before.definition.name) ? [before] : []
  );
}

function isOwnImport({ definition: { kind, visibility } }: CodeSymbol): boolean {
  return kind === "import" && visibility === "file";
}

/** The new uses whose meaning is not in view. Any of them may be of something that the other side removes. */
async function unknownNames(side: SideAnalysis, project: TreeProject): Promise<string[]> {
  const resolver = new Resolver(project), uses = side.newReferences.filter(({ reference }) => reference.use === "name");
  const results = await settleEach(uses, ({ file, reference }) => resolver.resolve(file, reference.term));
  return uses.filter((_, at) => results[at]!.status === "unknown").map(({ reference }) => reference.name);
}

/** The top-level definitions that some file of a side no longer uses. The other side may be extending one. */
async function abandonedBy(side: SideAnalysis): Promise<CodeSymbol[]> {
  const dropped = [...side.files.values()].flatMap((versions) =>
    usesDroppedFrom(versions).map(({ term }) => ({ file: versions.before!, term }))
  );
  const resolver = new Resolver(side.baseProject);
  const targets = await settleEach(dropped, ({ file, term }) => resolver.resolve(file, term).targets);
  return targets.flat().filter(({ file, definition }) => !file.builtIn && definition.parent === TOP_LEVEL);
}

/** The names of which code says at least one in order to depend on a changed symbol. */
function namesBehind({ before, after }: SymbolDiff): string[] {
  const { file, index, definition: { kind, visibility } } = (before ?? after)!;
  const [symbol, owner] = enclosingSymbols(file, index).filter(({ definition }) => definition.name);
  const name = symbol?.definition.name ?? "";
  if (!owner) return [name];
  // A literal, a subclass or a value that must fit an interface names only the type.
  const isThroughType = kind === "constructor" || (visibility === "private" && file.language.typing === "nominal");
  return [...entryPoints(owner), ...isThroughType ? [] : [name]];
}

/** Whether only code that spells one of {@link namesBehind} can break. Subtypes and aliases carry a change further. */
function isFeltOnlyByName({ before, after, relocated }: SymbolDiff): boolean {
  const symbol = (before ?? after)!, { spellsEverything = false, overloads } = symbol.file.language;
  const bindsSubtypes = ({ kind, required }: Definition) =>
    required || kind === "variant" || kind === "extension" || (kind === "constructor" && !overloads);
  if ([before, after].some((version) => version && bindsSubtypes(version.definition))) return false;
  if (before && (!after || relocated)) return true;
  return spellsEverything && !isType(symbol.definition) && symbol.definition.kind !== "alias";
}
