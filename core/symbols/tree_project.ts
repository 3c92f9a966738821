import { emptyFacts } from "./facts.ts";
import type { FactsSource } from "./facts_source.ts";
import type { Language, Project, SourceFile } from "./language.ts";
import { languageNamed, languageOf } from "./languages/index.ts";
import { memo } from "./memo.ts";
import { Loader } from "./settle.ts";
import type { SourceTree, TreeEntry } from "./source_tree.ts";

/** What has been read of one tree. Every project on that tree shares it. */
class LoadedTree {
  readonly entries = new Loader((path) => path.startsWith("../") ? Promise.resolve(undefined) : this.tree.entry(path));
  readonly folders = new Loader((folder) => this.tree.list(folder));
  readonly paths = new Loader(() => this.tree.paths());
  readonly libraries = new Loader((name) => this.source.library(languageNamed(name)));
  readonly contents = new Loader(async (path) => {
    const entry = await this.tree.entry(path);
    const bytes = entry?.type === "file" && await this.tree.read(entry.id);
    return bytes ? Buffer.from(bytes.buffer, bytes.byteOffset, bytes.length) : undefined;
  });
  readonly texts = new Map<Buffer, string>();
  readonly files = new Loader(async (path) => {
    const entry = await this.tree.entry(path);
    if (entry?.type === "symlink") return opaqueFile(path);
    return entry?.type === "file" ? await this.source.file(this.tree, path, entry.id) : undefined;
  });

  constructor(private readonly tree: SourceTree, private readonly source: FactsSource) {}
}

const loadedTrees = new WeakMap<SourceTree, LoadedTree>();

/** A `Project` on a source tree. Use it under `settle`. */
export class TreeProject implements Project {
  /** Every path that was asked about. A change anywhere else cannot change an answer. */
  readonly consulted = new Set<string>();
  private readonly loaded: LoadedTree;
  private readonly remembered = new Map<string, unknown>();

  /** Nothing is concluded from the `untrusted` files. */
  constructor(
    tree: SourceTree,
    source: FactsSource,
    readonly changed: string[] = [],
    private readonly untrusted: ReadonlySet<string> = new Set(),
  ) {
    this.loaded = memo(loadedTrees, tree, () => new LoadedTree(tree, source));
  }

  entry(path: string): TreeEntry | undefined {
    this.consulted.add(path);
    return this.loaded.entries.get(path);
  }

  list(folder: string): ReadonlyMap<string, TreeEntry> {
    this.consulted.add(folder);
    return this.loaded.folders.get(folder);
  }

  text(path: string): string | undefined {
    const bytes = this.entry(path) && this.loaded.contents.get(path);
    return bytes && memo(this.loaded.texts, bytes, () => new TextDecoder().decode(bytes));
  }

  file(path: string): SourceFile | undefined {
    this.consulted.add(path);
    return this.untrusted.has(path) ? opaqueFile(path) : this.loaded.files.get(path);
  }

  files(paths: string[]): SourceFile[] {
    this.loaded.files.getAll(paths.filter((path) => !this.untrusted.has(path)));
    return paths.flatMap((path) => this.file(path) ?? []);
  }

  mentioning(paths: string[], word: string): string[] {
    const contents = this.loaded.contents.getAll(paths);
    return paths.filter((path, at) => this.untrusted.has(path) || (contents[at]?.includes(word) ?? !!this.entry(path)));
  }

  paths(): string[] {
    return this.loaded.paths.get("");
  }

  remember<T>(key: string, compute: () => T): T {
    return memo(this.remembered, key, compute) as T;
  }

  /** A language's built-in library. */
  library(language: Language): SourceFile {
    return this.loaded.libraries.get(language.name);
  }
}

/** A file that might define anything. */
function opaqueFile(path: string): SourceFile | undefined {
  const language = languageOf(path)?.language;
  return language && { path, language, facts: { ...emptyFacts(), open: true } };
}
