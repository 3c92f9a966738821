// These languages do not tie a name to a file. A merge can only lose a name from a changed file, so those are always
// searched. The rest are needed only to follow types, and are looked for where convention puts them.
import { mayHide } from "../../code_symbols.ts";
import { TOP_LEVEL } from "../../facts.ts";
import type { Module, Project, SourceFile } from "../../language.ts";
import { memo } from "../../memo.ts";
import { fileNameOf, folderOf, foldersAbove, joinPath } from "../../paths.ts";
import { definedIn } from "./namespaces.ts";

/** How a language's projects are laid out. */
export interface Layout {
  /** Matches the paths of its source files. */
  sources: RegExp;
  /** What stands between the parts of a namespace. */
  separator: string;
  /** A pattern for text that may declare a name. It saves parsing the files that only use the name. */
  declaration(name: string): RegExp;
  /** Folders that a manifest assigns to a namespace. */
  mappedFolders?(namespace: string, from: SourceFile, project: Project): string[];
  /** How many unchanged files are read for one name, where a namespace is declared again by every file in it. */
  limit?: number;
}

/** Folders that hold code without adding to its namespace. */
const CONTAINER = /^(src|source|lib|app|main|tests?|spec|java|kotlin|\w+Main|classes|includes?|models|concerns)$/;

/** Folders whose subfolders are projects. */
const PROJECT_GROUP = /^(src|source|packages|modules|libs|libraries|gems|apps)$/i;

/** Of a folder with more files than this, only the one named after a symbol is read. */
const MAX_FILES_READ = 200;

/** The folders around a namespace's own are all read if they have only this many files between them. */
const FEW_FILES = 40;

/** A folder with more subfolders than this is not looked into. */
const MAX_FOLDERS = 50;

/** The module made of some namespaces. */
export function namespaceModule(layout: Layout, namespaces: string[], from: SourceFile, project: Project): Module {
  const filesFor = (name: string) => namespaces.flatMap((one) => declaringFiles(layout, one, name, from, project));
  return { kind: "module", name: namespaces[0]!, filesFor: (name) => [...new Set(filesFor(name))] };
}

/** The files that define a name in a namespace, or that cannot be read and so might. */
export function declaringFiles(layout: Layout, namespace: string, name: string, from: SourceFile, project: Project) {
  return project.remember(`declaring ${layout.sources} ${namespace} ${name} ${folderOf(from.path)}`, () => {
    const { near, read, byStem } = filesOf(layout, namespace, from, project);
    const changed = changedSources(layout, project);
    const named = byStem.get(plain(name)) ?? [];
    const declares = (path: string) => {
      const pattern = project.remember(
        `declaration ${layout.sources} ${name}`,
        () => layout.declaration(name.replace(/\W/g, "\\$&")),
      );
      return pattern.test(project.text(path) ?? "");
    };
    const defines = (path: string) => {
      const file = project.file(path);
      if (!file) return false;
      if (!file.facts.open && !file.facts.unreadable) {
        return definedIn(file, [namespace], name).length > 0 || (mayHide(file, name) && declares(path));
      }
      // A half-typed file of the namespace may be where the name is being moved to.
      const text = project.text(path) ?? "", opened = /\b(?:namespace|package) +([\w.\\]+)/.exec(text)?.[1];
      return near.has(folderOf(path)) || stemKey(path) === plain(name) || text.includes(name) || opened === namespace;
    };
    const mentioned = read.flatMap((paths) => filesByWord(paths, project).get(name) ?? []);
    const unchanged = new Set([...named, ...mentioned]);
    const found = unchanged.values().filter(declares).filter(defines).take(layout.limit ?? Infinity);
    const candidates = new Set([...changed.byName.get(name.toLowerCase()) ?? [], ...changed.unclear]);
    const isNamed = (path: string) => Number(stemKey(path) === plain(name));
    return [...found, ...candidates.values().filter(defines)].sort((a, b) => isNamed(b) - isNamed(a));
  });
}

/** Whether a folder is named after a namespace, or a changed file declares it. */
export function isProjectNamespace(layout: Layout, namespace: string, from: SourceFile, project: Project): boolean {
  return foldersOf(layout, namespace, from, project).homes.length > 0 ||
    changedSources(layout, project).paths.values().some((path) => project.file(path)?.facts.namespace === namespace);
}

/** The files directly in a folder whose names match. */
export function filesIn(folder: string, pattern: RegExp, project: Project): string[] {
  return [...project.list(folder)].filter(([name, { type }]) => type === "file" && pattern.test(name))
    .map(([name]) => joinPath(folder, name));
}

/** The folders directly in a folder. */
export function subfoldersOf(folder: string, project: Project): string[] {
  return [...project.list(folder)].filter(([name, { type }]) => type === "folder" && !name.startsWith("."))
    .map(([name]) => joinPath(folder, name));
}

/** The changed files, by the names at their top level, and those that may define names which their facts do not show. */
function changedSources({ sources }: Layout, project: Project) {
  return project.remember(`changed ${sources}`, () => {
    const paths = project.changed.filter((path) => sources.test(path));
    const files = paths.flatMap((path) => project.file(path) ?? []);
    const byName = new Map<string, string[]>();
    for (const { path, facts } of files) {
      for (const { name, parent } of facts.definitions) {
        if (parent === TOP_LEVEL) memo(byName, name.toLowerCase(), () => []).push(path);
      }
    }
    const unclear = files.filter(({ facts }) => facts.open || facts.unreadable || facts.errors.length > 0);
    return {
      paths: new Set(paths),
      folders: new Set(project.changed.flatMap(foldersAbove)),
      byName,
      unclear: unclear.map(({ path }) => path),
    };
  });
}

/** The files of one folder by the words in them. */
function filesByWord(paths: string[], project: Project): Map<string, string[]> {
  return project.remember(`words ${paths[0]} ${paths.length}`, () => {
    const byWord = new Map<string, string[]>();
    // Asking about all of them at once loads them together.
    const texts = project.mentioning(paths, "").map((path) => [path, project.text(path)] as const);
    for (const [path, text] of texts) {
      for (const word of new Set(text?.match(/[\w\u0080-\uffff]+/g))) memo(byWord, word, () => []).push(path);
    }
    return byWord;
  });
}

/** `OrderLine`, `order_line` and `order-line` are one name. */
function plain(name: string): string {
  return name.toLowerCase().replace(/[_-]/g, "");
}

/** The parts of a type are often in files such as `Order.Totals.cs`. */
function stemKey(path: string): string {
  return plain(fileNameOf(path).split(".")[0]!);
}

/** The files worth reading for any name of a namespace, and more that are worth it only for their own name. */
function filesOf(layout: Layout, namespace: string, from: SourceFile, project: Project) {
  return project.remember(`files ${layout.sources} ${namespace} ${folderOf(from.path)}`, () => {
    const { homes, passed } = foldersOf(layout, namespace, from, project);
    const near = new Set([...homes, folderOf(from.path)]);
    // Limits count only what no side changed, so that a side and its merge search the same places.
    const changed = changedSources(layout, project);
    const sourcesIn = (folder: string) =>
      filesIn(folder, layout.sources, project).filter((path) => !changed.paths.has(path));
    const inside = [...near, folderOf(folderOf(from.path))].map((folder) => subfoldersOf(folder, project))
      .filter((folders) => new Set(folders).difference(changed.folders).size <= MAX_FOLDERS).flat();
    const around = [...new Set([...passed, ...inside]).difference(near)].map(sourcesIn);
    const nearby = [...near].map(sourcesIn);
    const read = [...nearby, ...around.flat().length <= FEW_FILES ? around : []];
    return {
      near,
      read: read.filter(({ length }) => length > 0 && length <= MAX_FILES_READ),
      byStem: Map.groupBy([...nearby, ...around].flat(), stemKey),
    };
  });
}

/** Follows a namespace's parts down through folders of those names. A project may leave out any of the first ones. */
function foldersOf(layout: Layout, namespace: string, from: SourceFile, project: Project) {
  return project.remember(`folders ${layout.sources} ${namespace} ${folderOf(from.path)}`, () => {
    const parts = namespace ? namespace.split(layout.separator).map(plain) : [];
    const homes = new Set(layout.mappedFolders?.(namespace, from, project));
    const passed = new Set<string>();
    const visited = new Set<string>();
    const walk = (folder: string, matched: number): void => {
      if (visited.has(`${matched} ${folder}`)) return;
      visited.add(`${matched} ${folder}`);
      (matched === parts.length ? homes : passed).add(folder);
      for (const inner of subfoldersOf(folder, project)) {
        const name = fileNameOf(inner);
        if (CONTAINER.test(name)) walk(inner, matched);
        const spelled = name.split(".").map(plain);
        for (const start of matched > 0 ? [matched] : parts.keys()) {
          if (spelled.every((part, at) => part === parts[start + at])) walk(inner, start + spelled.length);
        }
      }
    };
    for (const folder of [...foldersAbove(from.path), ...parts.length > 0 ? projectFolders(project) : []]) {
      walk(folder, 0);
    }
    return { homes: [...homes], passed: [...passed] };
  });
}

/** The folders near the root that are projects of their own. */
function projectFolders(project: Project): string[] {
  return project.remember("project folders", () => {
    const top = subfoldersOf("", project);
    const grouped = top.filter((folder) => PROJECT_GROUP.test(folder)).flatMap((one) => subfoldersOf(one, project));
    const manifest = /\.(csproj|gemspec|gradle(\.kts)?)$|^(composer\.json|pom\.xml)$/;
    return [...top, ...grouped].filter((folder) => filesIn(folder, manifest, project).length > 0);
  });
}
