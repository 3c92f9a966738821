import { nameOf, ownerOf } from "./code_symbols.ts";
import { referencesNotIn } from "./diff_references.ts";
import { diffSymbols, type FileVersions, shapeOf, type SymbolDiff } from "./diff_symbols.ts";
import { type Reference, TOP_LEVEL } from "./facts.ts";
import { facesOutward } from "./faces_outward.ts";
import type { FactsSource } from "./facts_source.ts";
import type { CodeSymbol, SourceFile } from "./language.ts";
import { LANGUAGES } from "./languages/index.ts";
import { memo } from "./memo.ts";
import { PAST_BUDGET, pastBudget } from "./past_budget.ts";
import { fileNameOf } from "./paths.ts";
import type { FileChange, MergeSide, SourceTree } from "./source_tree.ts";
import { termHash } from "./term_hashes.ts";
import { TreeProject } from "./tree_project.ts";

/** Something that could not be analysed, so that no finding is no all-clear there. */
export interface CoverageGap {
  path: string;
  reason: "unsupported language" | "syntax error" | "too large" | "binary" | "too complex" | "unresolved";
  /** The side whose file it is. */
  side: string;
  detail?: string;
}

/** A reference in a file. */
export interface PlacedReference {
  file: SourceFile;
  reference: Reference;
}

/** What one side changed in the code, worked out once however many sides it is compared with. */
export class SideAnalysis {
  readonly gaps: CoverageGap[] = [];
  /** Changed files that nothing can be concluded from, such as half-typed ones. */
  readonly untrusted = new Set<string>();
  /** The changed source files that can be read. */
  readonly files = new Map<string, FileVersions>();
  readonly changed: ReadonlySet<string>;
  readonly diffs: SymbolDiff[];
  /** The symbols that are new, and not merely renamed or moved. */
  readonly addedSymbols: CodeSymbol[];
  /** The side's tree and the base, for reading source text. */
  readonly project: TreeProject;
  readonly baseProject: TreeProject;
  private readonly diffsByOrigin: Map<string, SymbolDiff[]>;
  private addedOrigins?: Set<string>;
  private breaking?: boolean;
  private readonly newPaths = new Map<string, string | undefined>();
  private added?: PlacedReference[];

  constructor(readonly side: MergeSide, base: SourceTree, facts: FactsSource, files: FileVersions[], unread: string[]) {
    this.changed = new Set(side.changes.map(({ path }) => path));
    for (const path of unread) {
      this.gaps.push({ path, reason: "too large", detail: PAST_BUDGET, side: side.name });
      this.untrusted.add(path);
    }
    for (const file of files) {
      const gap = gapIn(file);
      if (gap) this.gaps.push({ ...gap, path: file.path, side: side.name });
      if (gap && gap.reason !== "unsupported language") this.untrusted.add(file.path);
      if (!gap) this.files.set(file.path, file);
    }
    this.diffs = diffSymbols([...this.files.values()]);
    this.addedSymbols = this.diffs.flatMap(({ before, after }) => before ? [] : [after!]);
    this.diffsByOrigin = Map.groupBy(this.diffs, ({ before }) => before ? origin(before) : "");
    this.project = new TreeProject(side.tree, facts, [...this.changed], this.untrusted);
    this.baseProject = new TreeProject(base, facts, [...this.changed]);
  }

  get name(): string {
    return this.side.name;
  }

  /** What this side did to a symbol of the base, or of a side that left the symbol where it was. */
  diffOf(symbol: CodeSymbol | undefined): SymbolDiff | undefined {
    const diffs = symbol && this.diffsByOrigin.get(origin(symbol));
    return diffs?.find(({ before }) => shapeOf(before!) === shapeOf(symbol!)) ?? diffs?.[0];
  }

  /** Whether this side created a symbol, in any version of its file. */
  hasAdded(symbol: CodeSymbol): boolean {
    this.addedOrigins ??= new Set(this.addedSymbols.map(origin));
    return this.addedOrigins.has(origin(symbol));
  }

  /** The two versions of each file that this side and another both edited. */
  sharedWith(other: SideAnalysis): [SourceFile, SourceFile][] {
    return [...this.files.values()].flatMap(({ path, after }) => {
      const theirs = other.files.get(path)?.after;
      return after && theirs ? [[after, theirs]] : [];
    });
  }

  /** The references that this side wrote or altered. */
  get newReferences(): PlacedReference[] {
    return this.added ??= [...this.files.values()].flatMap(({ before, after }) =>
      after ? referencesNotIn(before, after).map((reference) => ({ file: after, reference })) : []
    );
  }

  /** Whether this side changed a file that decides how imports resolve. */
  get changesManifest(): boolean {
    return this.side.changes.some(({ path }) => LANGUAGES.some(({ manifests }) => manifests?.test(fileNameOf(path))));
  }

  /** Whether it changed what names mean, other than by changing definitions: through a manifest, say, or a wildcard. */
  get changesScopes(): boolean {
    return this.changesManifest ||
      this.files.values().some(({ before, after }) => before && after && visibleNames(before) !== visibleNames(after));
  }

  /** The changes that could break new code in other files. New functions and new bodies cannot. */
  get breakingDiffs(): SymbolDiff[] {
    return this.diffs.filter((diff) => isBreaking(diff) && facesOutward(diff.before ?? diff.after!));
  }

  /** Whether anything it did could break new code in files that it did not touch. */
  get canBreakOthers(): boolean {
    return this.breaking ??= this.side.changes.some(({ after }) => !after) || this.changesScopes ||
      this.breakingDiffs.length > 0;
  }

  /** Whether anything it did could break new code in the files that it changed. */
  get canBreakNeighbours(): boolean {
    return this.canBreakOthers || this.diffs.some(isBreaking);
  }

  /** Where this side moved a file that it removed. */
  newPathOf(path: string): string | undefined {
    return memo(this.newPaths, path, () => this.findNewPath(path));
  }

  private findNewPath(path: string): string | undefined {
    const { changes } = this.side;
    const removal = changes.find((change) => change.path === path && !change.after);
    if (!removal) return undefined;
    const created = changes.filter(({ before }) => !before);
    const moves = this.diffs.filter(({ before, relocated }) =>
      relocated && before!.file.path === path && before!.definition.parent === TOP_LEVEL
    );
    // Of several files that are alike, the one whose path ends most like the old one is meant.
    const closest = (candidates: FileChange[]) =>
      candidates.map((change) => change.path).sort((a, b) => sharedEnding(b, path) - sharedEnding(a, path))[0];
    return closest(created.filter(({ after }) => after === removal.before)) ?? moves[0]?.after?.file.path ??
      closest(created.filter((change) => fileNameOf(change.path) === fileNameOf(path)));
  }
}

const analyses = new WeakMap<SourceTree, Map<string, Promise<SideAnalysis>>>();

/** Analyses a side, or gives the analysis that an earlier pair made of the same changes. */
export async function analyseSide(base: SourceTree, side: MergeSide, facts: FactsSource): Promise<SideAnalysis> {
  const unread = await pastBudget(side), { bystanders } = side;
  const read = side.changes.filter((change) =>
    !unread.has(change) && !(bystanders?.isCertain && bystanders.paths.has(change.path))
  );
  const key = JSON.stringify([side.name, side.changes, read.map(({ path }) => path)]);
  return await memo(memo(analyses, side.tree, () => new Map()), key, async () => {
    const files = await Promise.all(read.map(async ({ path, before, after }) => {
      const version = async (tree: SourceTree, id: string | null) => {
        const file = id ? await facts.file(tree, path, id) : undefined;
        // A link's blob holds its target's path, which is not code.
        return file && (await tree.entry(path))?.type === "file" ? file : undefined;
      };
      const [old, current] = await Promise.all([version(base, before), version(side.tree, after)]);
      return { path, before: old, after: current };
    }));
    return new SideAnalysis(side, base, facts, files, [...unread].map(({ path }) => path));
  });
}

function gapIn({ before, after }: FileVersions): Pick<CoverageGap, "reason" | "detail"> | undefined {
  if (!before && !after) return { reason: "unsupported language" };
  const unreadable = after?.facts.unreadable ?? before?.facts.unreadable;
  if (unreadable) return { reason: unreadable };
  // Errors that the base has too are valid code which the grammar cannot read, and the rest of the file still counts.
  const errors = after?.facts.errors ?? [];
  if (errors.length > (before?.facts.errors.length ?? 0)) {
    return { reason: "syntax error", detail: `line ${errors[0]}` };
  }
}

function sharedEnding(one: string, other: string): number {
  let length = 0;
  while (length < one.length && one.at(-1 - length) === other.at(-1 - length)) length++;
  return length;
}

function origin(symbol: CodeSymbol): string {
  return `${symbol.file.path}\0${nameOf(symbol)}`;
}

function isBreaking({ before, after, relocated }: SymbolDiff): boolean {
  if (before) return !after || !!relocated || shapeOf(before) !== shapeOf(after);
  const { definition } = after!;
  if (!ownerOf(after!)) return false;
  return !!definition.required || definition.kind === "constructor" || definition.kind === "variant" ||
    (definition.kind === "field" && after!.file.language.typing !== "structural");
}

/** What, besides its definitions, decides the names that a file sees and offers. */
function visibleNames({ facts }: SourceFile): string {
  const wildcards = facts.wildcards.map(({ from }) => termHash(facts, from));
  return String([facts.namespace, facts.listedExports, !facts.main, wildcards]);
}
