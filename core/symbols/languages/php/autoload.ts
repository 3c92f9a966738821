import { parse } from "jsonc-parser";
import { isType } from "../../facts.ts";
import { fileModule, type Module, type Project, type SourceFile } from "../../language.ts";
import { foldersAbove, joinPath } from "../../paths.ts";
import { declaringFiles, type Layout, namespaceModule } from "../shared/declaring_files.ts";
import { definedIn, openedNamespaces } from "../shared/namespaces.ts";

const LAYOUT: Layout = {
  sources: /\.php$/,
  separator: "\\",
  declaration: (name) => new RegExp(`\\b(class|interface|trait|enum|function|const|define)[\\s&('"]+${name}\\b`, "i"),
  mappedFolders: psr4Folders,
};

/** Resolves a namespace, or a path from the file's own folder, which starts with "/". */
export function findModule(specifier: string, from: SourceFile, project: Project): Module | undefined {
  if (!specifier.startsWith("/")) return namespaceModule(LAYOUT, [specifier], from, project);
  const path = joinPath(from.path, "..", specifier);
  return project.entry(path) && fileModule(path);
}

/** A file's own namespaces, and then the global one, to which functions and constants fall back but classes do not. */
export function enclosingNamespaces(from: SourceFile, project: Project): Module[] {
  const declared = from.facts.definitions.some(({ overload }) => overload?.startsWith("|")) || !from.facts.namespace;
  const own = openedNamespaces(from, "\0").filter((namespace) => namespace || declared);
  const isFallback = (path: string, name: string) =>
    !definedIn(project.file(path)!, [""], name).some(({ definition }) => isType(definition));
  return [...own.map((namespace) => namespaceModule(LAYOUT, [namespace], from, project)), {
    kind: "module",
    name: "the global namespace",
    filesFor: (name) => declaringFiles(LAYOUT, "", name, from, project).filter((path) => isFallback(path, name)),
  }];
}

/** The folder of the Composer package that a file is in. */
export function packageOf({ path }: SourceFile, project: Project): string {
  return foldersAbove(path).find((folder) => project.entry(joinPath(folder, "composer.json"))) ?? "";
}

function psr4Folders(namespace: string, from: SourceFile, project: Project): string[] {
  const root = packageOf(from, project);
  const prefixes = project.remember(`psr-4 ${root}`, () => {
    const manifest = parse(project.text(joinPath(root, "composer.json")) ?? "");
    return Object.entries({ ...manifest?.autoload?.["psr-4"], ...manifest?.["autoload-dev"]?.["psr-4"] });
  });
  return prefixes.filter(([prefix]) => `${namespace}\\`.startsWith(prefix)).flatMap(([prefix, folders]) =>
    [folders].flat().map((folder) => joinPath(root, String(folder), ...namespace.slice(prefix.length).split("\\")))
  );
}
