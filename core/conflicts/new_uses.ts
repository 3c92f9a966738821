import { overloadsOf } from "../symbols/calls.ts";
import { qualifiedName, type Reference } from "../symbols/facts.ts";
import { layersOf } from "../symbols/hierarchy.ts";
import type { SourceFile } from "../symbols/language.ts";
import { memo } from "../symbols/memo.ts";
import { foldersAbove } from "../symbols/paths.ts";
import { Resolver } from "../symbols/resolver.ts";
import { settleEach } from "../symbols/settle.ts";
import { lineAbove, referenceKey } from "../symbols/diff_references.ts";
import type { PlacedReference, SideAnalysis } from "../symbols/side_analysis.ts";
import type { FileChange } from "../symbols/source_tree.ts";
import { termHash } from "../symbols/term_hashes.ts";
import type { TreeProject } from "../symbols/tree_project.ts";
import type { Value } from "../symbols/values.ts";
import type { Site } from "./code_rules/code_rule.ts";
import { flowsAt, resolve, termOf } from "./code_rules/sites.ts";

/** What a side's new references depend on: the paths that were read for them, and the names that did not resolve. */
export interface Footprint {
  paths: string[];
  unresolved: string[];
}

const footprints = new WeakMap<SideAnalysis, Promise<Footprint>>();
const referencesByKey = new WeakMap<SourceFile, Map<string, Reference[]>>();

/** Whether `other` changed anything that the new references of `user` depend on. It never forms the merge. */
export async function mayBeAffected(user: SideAnalysis, other: SideAnalysis): Promise<boolean> {
  const isShared = other.files.keys().some((path) => user.files.has(path));
  if (isShared && other.canBreakNeighbours) return true;
  return other.canBreakOthers && touchesFootprint(await footprintOf(user), other.side.changes, changedNames(other));
}

/** A side's footprint in its own tree. */
export function footprintOf(side: SideAnalysis): Promise<Footprint> {
  return memo(footprints, side, () => traceFootprint(side, side.project));
}

/** The names of the base's definitions that a side changed. */
export function changedNames({ diffs }: SideAnalysis): string[] {
  return diffs.flatMap(({ before }) => before?.definition.name ?? []);
}

/** Whether changes to some files, and to the definitions with some `names`, lie within a footprint. */
export function touchesFootprint(footprint: Footprint, changes: FileChange[], names: string[]): boolean {
  const paths = new Set(footprint.paths);
  const touchesPath = changes.some(({ path, before, after }) =>
    paths.has(path) || (!(before && after) && foldersAbove(path).some((folder) => paths.has(folder)))
  );
  // Some definitions are found only by looking in the files that the other side changed.
  return touchesPath || !new Set(footprint.unresolved).isDisjointFrom(new Set(names));
}

/** The same reference in the merge, unless it is not there or the other side has it too. */
export function counterpart(
  { file, reference }: PlacedReference,
  other: SideAnalysis,
  resolver: Resolver,
): Site | undefined {
  const path = other.newPathOf(file.path) ?? file.path;
  const merged = resolver.project.file(path);
  if (!merged) return undefined;
  const othersVersion = other.files.get(path)?.after;
  if (merged.facts === file.facts) {
    return othersVersion?.facts === file.facts ? undefined : { resolver, file: merged, reference };
  }

  const alike = (version: SourceFile | undefined) =>
    version &&
      memo(referencesByKey, version, () => Map.groupBy(version.facts.references, referenceKey)).get(
        referenceKey(reference),
      ) || [];
  let candidates = alike(merged);
  if (candidates.length === 0) return undefined;
  // The same line may stand in several places, so what is around it decides, as far as the other side left that alone.
  const traits = [
    ({ facts }: SourceFile, one: Reference) => qualifiedName(facts, one.scope),
    ({ facts }: SourceFile, one: Reference) => termHash(facts, one.term),
    lineAbove,
  ];
  let theirs = alike(othersVersion);
  for (const trait of traits) {
    const sharing = (version: SourceFile, all: Reference[]) =>
      all.filter((one) => trait(version, one) === trait(file, reference));
    if (sharing(merged, candidates).length === 0) continue;
    candidates = sharing(merged, candidates);
    theirs = othersVersion ? sharing(othersVersion, theirs) : [];
  }
  return candidates.length > theirs.length ? { resolver, file: merged, reference: candidates.at(-1)! } : undefined;
}

/** Reads from `project` all that the rules will read for a side's new references. */
export async function traceFootprint(side: SideAnalysis, project: TreeProject): Promise<Footprint> {
  if (side.newReferences.length === 0) return { paths: [], unresolved: [] };
  const resolver = new Resolver(project);
  const unresolved = new Set<string>();
  const readType = (value: Value): void => {
    if (value.kind === "union") value.items.forEach(readType);
    if ("symbol" in value) layersOf(resolver, { kind: "instance", symbol: value.symbol, arguments: [] }, []).toArray();
  };
  await settleEach(side.newReferences, (placed) => {
    const site = { ...placed, resolver };
    const term = termOf(site);
    const { status, value } = resolve(site);
    if (placed.reference.use === "name") {
      return status === "found" && value.kind !== "external" || unresolved.add(placed.reference.name);
    }
    if (term.op === "call") overloadsOf(resolver, resolve(site, term.of).value);
    else readType(value);
    for (const { actual, expected } of flowsAt(site)) [actual, ...expected].forEach(readType);
  });
  return { paths: [...project.consulted.union(side.changed)], unresolved: [...unresolved] };
}
