// Once any file has loaded a constant, every file sees it. So a constant is looked for by its namespace, whatever the
// using file requires, unless the project is plain enough to show that nothing loads it any more.
import { mayHide, membersOf, symbolsNamed } from "../../code_symbols.ts";
import { isType } from "../../facts.ts";
import type { CodeSymbol, External, Module, Project, SourceFile } from "../../language.ts";
import { foldersAbove, joinPath, stemOf } from "../../paths.ts";
import { declaringFiles, filesIn, type Layout } from "../shared/declaring_files.ts";
import { joinNamespace, namespaceOf, openedNamespaces } from "../shared/namespaces.ts";
import { STANDARD_LIBRARIES } from "./standard_library.ts";

const LAYOUT: Layout = {
  sources: /\.(rb|rake)$/,
  separator: "::",
  declaration: (name) => new RegExp(`\\b(class|module) +[\\w:]*\\b${name}\\b|\\b${name} *(\\|\\|)?=`),
  mappedFolders: autoloadFolders,
  limit: 3,
};

/** A project with more files than this is taken to load all of them. */
const MAX_PLAIN_FILES = 300;

/** Resolves a namespace, which starts with "::", or what a file requires, which starts with "./" if it is relative. */
export function findModule(specifier: string, from: SourceFile, project: Project): Module | External | undefined {
  if (specifier.startsWith("::")) return constantsOf(specifier.slice(2), from, project);
  const path = requiredPath(specifier, from, project);
  if (path) return { kind: "module", name: path, filesFor: () => [] };
  if (specifier.startsWith("./")) return undefined;
  return { kind: "external", name: specifier, provides: STANDARD_LIBRARIES.get(specifier) ?? new Set() };
}

/** The modules and classes that a file opens, and then the top-level methods of the files that it loads. */
export function enclosingModules(from: SourceFile, project: Project): Module[] {
  const definesMethod = (path: string, name: string) => {
    const file = project.file(path);
    return !!file &&
      (symbolsNamed(file, name).some(({ definition }) => definition.kind === "function") || !!file.facts.open);
  };
  const filesFor = (name: string) => {
    const changed = project.changed.filter((path) => LAYOUT.sources.test(path) && definesMethod(path, name));
    const direct = requiredBy(from, project).filter((path) => definesMethod(path, name));
    const loaded = changed.length > 0 ? loadedBy(from, project) : new Set();
    return [...new Set([...direct, ...changed.filter((path) => loaded.has(path))])];
  };
  const constants = openedNamespaces(from, "::").map((namespace) => constantsOf(namespace, from, project));
  return [...constants, { kind: "module", name: "top-level methods", filesFor }];
}

/** A constant of the standard library that the file does not require itself, unless nothing else can have. */
export function findLoadedElsewhere(name: string, _from: SourceFile, project: Project): External | undefined {
  if (!STANDARD_LIBRARIES.values().some((constants) => constants.has(name))) return undefined;
  const required = plainRequires(project);
  const mayGive = (library: string) => STANDARD_LIBRARIES.get(library)?.has(name) ?? true;
  return !required || required.libraries.some(mayGive) ? { kind: "external", name } : undefined;
}

/** The files that open a class or module again. */
export function reopeningFiles({ file, definition }: CodeSymbol, project: Project): string[] {
  const extendsIt = (path: string) => {
    const other = LAYOUT.sources.test(path) && project.file(path);
    return other &&
      symbolsNamed(other, definition.name).some(({ definition }) => definition.kind === "extension" && definition.open);
  };
  const namespace = namespaceOf(definition, file.facts);
  return [...declaringFiles(LAYOUT, namespace, definition.name, file, project), ...project.changed.filter(extendsIt)];
}

function constantsOf(namespace: string, from: SourceFile, project: Project): Module {
  const isLoaded = (path: string) =>
    path === from.path || project.changed.includes(path) || requiredBy(from, project).includes(path) ||
    (plainRequires(project)?.stems.has(stemOf(path)) ?? true);
  const opens = (path: string, name: string) => {
    const file = project.file(path)!;
    const full = ({ definition }: CodeSymbol) =>
      joinNamespace("::", namespaceOf(definition, file.facts), definition.name);
    return mayHide(file, name) ||
      symbolsNamed(file, name).some((one) =>
        isType(one.definition) && full(one) === joinNamespace("::", namespace, name)
      );
  };
  const filesFor = (name: string) => {
    if (!/^\p{Lu}/u.test(name)) return [];
    const usual = declaringFiles(LAYOUT, namespace, name, from, project).filter(isLoaded)
      .filter((path) => namespace || !mayOnlyPatch(project.file(path)!, name, project));
    if (usual.length > 0) return usual;
    const required = project.mentioning(requiredBy(from, project), name);
    return required.filter((path) => LAYOUT.declaration(name).test(project.text(path)!) && opens(path, name));
  };
  // Rails makes a module of a folder.
  const submodule = (name: string) => {
    const inner = joinNamespace("::", namespace, name);
    const isFolder = /^\p{Lu}/u.test(name) &&
      autoloadFolders(inner, from, project).some((folder) => project.entry(folder));
    return isFolder ? constantsOf(inner, from, project) : undefined;
  };
  return { kind: "module", name: `::${namespace}`, filesFor, submodule };
}

/** A file that opens a top-level class or module which its path does not name may only be adding to a gem's. */
function mayOnlyPatch(file: SourceFile, name: string, project: Project): boolean {
  const types = symbolsNamed(file, name).filter(({ definition }) => isType(definition));
  const isFounded = (type: CodeSymbol) =>
    /<|=/.test(type.definition.header) || membersOf(type).some(({ definition }) => definition.kind === "constructor");
  const folders = file.path.replace(/\.\w+$/, "").replace(/[_-]/g, "").toLowerCase().split("/");
  const isNamed = folders.includes(name.toLowerCase()) &&
    !/patch|(core)?ext(ension)?s?$|initializers/.test(folders.at(-2) ?? "");
  return types.length > 0 && !isNamed && !types.some(isFounded) && !plainRequires(project);
}

/** Rails makes each folder of `app` a root. */
function autoloadFolders(namespace: string, _from: SourceFile, project: Project): string[] {
  const path = namespace.replace(/([a-z\d])([A-Z])/g, "$1_$2").toLowerCase().replaceAll("::", "/");
  return [...project.list("app").keys()].map((root) => joinPath("app", root, path));
}

function requiredPath(specifier: string, from: SourceFile, project: Project): string | undefined {
  const name = specifier.endsWith(".rb") ? specifier : `${specifier}.rb`;
  const candidates = specifier.startsWith("./")
    ? [joinPath(from.path, "..", name)]
    : foldersAbove(from.path).flatMap((folder) => ["lib", "test", "spec"].map((root) => joinPath(folder, root, name)));
  return candidates.find((path) => project.entry(path));
}

function requiredBy(file: SourceFile, project: Project): string[] {
  return project.remember(
    `required by ${file.path}`,
    () =>
      file.facts.terms.flatMap((term) =>
        term.op === "module" && !term.name.startsWith("::") ? requiredPath(term.name, file, project) ?? [] : []
      ),
  );
}

function loadedBy(from: SourceFile, project: Project): Set<string> {
  return project.remember(`loaded by ${from.path}`, () => {
    const loaded = new Set([from.path]);
    for (const path of loaded) for (const next of requiredBy(project.file(path) ?? from, project)) loaded.add(next);
    return loaded;
  });
}

/** Everything that a project requires, if it has no gems and spells out every file that it loads. */
function plainRequires(project: Project): { stems: Set<string>; libraries: string[] } | undefined {
  return project.remember("ruby requires", () => {
    if (filesIn("", /^(Gemfile|gems\.rb|\.rspec)$|\.gemspec$/, project).length > 0) return [undefined];
    const all = project.paths();
    if (all.length > MAX_PLAIN_FILES) return [undefined];
    const sources = all.filter((path) => /\.(rb|rake|ru)$|(^|\/)(Rakefile|Gemfile|(bin|exe)\/[^.]+)$/.test(path));
    const text = project.mentioning(sources, "").map((path) => project.text(path)).join("\n");
    const lines = text.match(/^[^#\n]*\b(require|require_relative|load|autoload)[ (].*|\b(Zeitwerk|Rails)\b|^gem /gm) ??
      [];
    const loads = lines.map((line) => /^\s*require(_relative)?[ (]+['"]([^'"#]+)['"]/.exec(line));
    if (loads.includes(null)) return [undefined];
    const own = new Set(sources.map(stemOf));
    const libraries = loads.filter((load) => !load![1]).map((load) => load![2]!)
      .filter((name) => STANDARD_LIBRARIES.has(name) || !own.has(stemOf(name)));
    return [{ stems: new Set(loads.map((load) => stemOf(load![2]!))), libraries }];
  })[0];
}
