import type { External, Module, Project, SourceFile } from "../../language.ts";
import { folderOf, foldersAbove, joinPath } from "../../paths.ts";
import { DESCRIBED_PACKAGES } from "./library.ts";

/** Resolves an import path through the go.mod and go.work files above the importer. */
export function findModule(specifier: string, from: SourceFile, project: Project): Module | External | undefined {
  const modules = project.remember(`go modules ${folderOf(from.path)}`, () => localModules(from.path, project));
  const owner = modules.find(({ name }) => `${specifier}/`.startsWith(`${name}/`));
  if (!owner) return { kind: "external", name: specifier, standard: DESCRIBED_PACKAGES.has(specifier) };
  const folder = joinPath(owner.folder, specifier.slice(owner.name.length));
  // A package's own external tests also see what its test files export.
  const paths = packageFiles(folder, folder === folderOf(from.path), project);
  const isImportable = (name = "") => name !== "main" && !name.endsWith("_test");
  return paths.length > 0 ? packageIn(folder, paths, isImportable, project) : undefined;
}

/** The package that a file is in. */
export function packageOf({ path, facts }: SourceFile, project: Project): Module {
  const paths = packageFiles(folderOf(path), path.endsWith("_test.go"), project);
  return packageIn(folderOf(path), paths, (name) => name === facts.namespace, project);
}

/** The Go files in a folder. */
export function packageFiles(folder: string, withTests: boolean, project: Project): string[] {
  const names = [...project.list(folder).keys()];
  return names.filter((name) => name.endsWith(".go") && (withTests || !name.endsWith("_test.go")))
    .map((name) => joinPath(folder, name));
}

function packageIn(folder: string, paths: string[], belongs: (name?: string) => boolean, project: Project): Module {
  const isMember = (path: string) => {
    const namespace = project.file(path)?.facts.namespace;
    return namespace === undefined || belongs(namespace);
  };
  return { kind: "module", name: folder, filesFor: (name) => project.mentioning(paths, name).filter(isMember) };
}

/** The modules in view, those with the longest names first. */
function localModules(from: string, project: Project): { name: string; folder: string }[] {
  const read = (folder: string, name: string) => project.text(joinPath(folder, name)) ?? "";
  const folders = foldersAbove(from).flatMap((folder) => {
    const mentioned = `${read(folder, "go.work")}\n${read(folder, "go.mod")}`.match(/(?<=\s)\.\.?\/\S*/g) ?? [];
    return [folder, ...mentioned.map((relative) => joinPath(folder, relative))];
  });
  return folders.flatMap((folder) => {
    const name = /^\s*module\s+"?([^\s"]+)/m.exec(read(folder, "go.mod"))?.[1];
    return name ? [{ name, folder }] : [];
  }).sort((a, b) => b.name.length - a.name.length);
}
