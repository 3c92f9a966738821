import { entryPoints } from "../conflicts/code_rules/callers.ts";
import { introduced, scopedName } from "../conflicts/code_rules/duplicate_definition.ts";
import { extendedTypes, usesDroppedFrom } from "../conflicts/code_rules/stranded_work.ts";
import { changedNames, footprintOf, touchesFootprint } from "../conflicts/new_uses.ts";
import { nameOf, ownerOf } from "../symbols/code_symbols.ts";
import { isType } from "../symbols/facts.ts";
import type { FactsSource } from "../symbols/facts_source.ts";
import { languageOf } from "../symbols/languages/index.ts";
import { memo } from "../symbols/memo.ts";
import { analyseSide, type CoverageGap, type SideAnalysis } from "../symbols/side_analysis.ts";
import type { Merge, MergeSide, SourceTree } from "../symbols/source_tree.ts";

/** Gives what `compute` gave before for the same inputs, in this run or an earlier one. */
export type Recall = <T>(inputs: unknown[], compute: () => Promise<T>) => Promise<T>;

/** A larger side is seldom apart from anything, and its notes would not be small. */
const MOST_CHANGES = 200;

/**
 * Small notes on sides, which are kept between runs. After an edit in one worktree, they show that most of the others
 * have nothing to do with it, and the facts of those are never loaded.
 */
export class SideNotes {
  readonly #notes = new Map<string, Promise<unknown>>();

  constructor(readonly facts: FactsSource, private readonly recall: Recall) {}

  /** Whether anything that a side did could break new code in files that it did not touch. */
  async canBreakOthers(base: SourceTree, side: MergeSide): Promise<boolean> {
    return (await this.#note(base, side, "summary", summarise)).canBreakOthers;
  }

  /** The sides' gaps, if it is plain that no rule can find anything between them. */
  async gapsIfApart({ base, left, right }: Merge): Promise<CoverageGap[] | undefined> {
    const isLarge = [left, right].some(({ bystanders, changes }) => bystanders || changes.length > MOST_CHANGES);
    if (isLarge || overlap(sourcePaths(left), sourcePaths(right))) return undefined;
    const [ofLeft, ofRight] = await Promise.all([
      this.#note(base, left, "summary", summarise),
      this.#note(base, right, "summary", summarise),
    ]);
    if (overlap(ofLeft.claimedNames, ofRight.claimedNames)) return undefined;
    for (const [user, other, ofOther] of [[left, right, ofRight], [right, left, ofLeft]] as const) {
      if (ofOther.canBreakOthers) {
        const footprint = await this.#note(base, user, "footprint", footprintOf);
        if (touchesFootprint(footprint, other.changes, ofOther.changedNames)) return undefined;
      }
      const mayStrand = ofOther.extendedNames.length > 0 &&
        overlap(ofOther.extendedNames, await this.#note(base, user, "dropped", droppedNames));
      if (mayStrand) return undefined;
    }
    return [...ofLeft.gaps, ...ofRight.gaps];
  }

  async #note<T>(base: SourceTree, side: MergeSide, topic: string, write: (side: SideAnalysis) => T | Promise<T>) {
    const unread = side.bystanders && [side.bystanders.isCertain, ...side.bystanders.paths];
    const inputs = [topic, side.name, (await side.tree.entry(""))?.id, side.changes, unread];
    const note = () => this.recall(inputs, async () => await write(await analyseSide(base, side, this.facts)));
    return await memo(this.#notes, JSON.stringify(inputs), note) as T;
  }
}

async function summarise(side: SideAnalysis) {
  // A type that one side adds may be a stand-in for one that the other adds members to.
  const types = side.addedSymbols.flatMap((symbol) =>
    [isType(symbol.definition) ? symbol : [], ownerOf(symbol) ?? []].flat()
  );
  return {
    gaps: side.gaps,
    canBreakOthers: side.canBreakOthers,
    changedNames: changedNames(side),
    claimedNames: [...new Set([...introduced(side).map(scopedName), ...types.map(nameOf)])],
    extendedNames: (await extendedTypes(side)).flatMap(([type]) => entryPoints(type)),
  };
}

function droppedNames(side: SideAnalysis): string[] {
  return [...new Set([...side.files.values()].flatMap(usesDroppedFrom).map(({ name }) => name))];
}

function sourcePaths({ changes }: MergeSide): string[] {
  return changes.map(({ path }) => path).filter((path) => languageOf(path));
}

function overlap(one: string[], other: string[]): boolean {
  return !new Set(one).isDisjointFrom(new Set(other));
}
