import { parse, TomlError } from "smol-toml";
import { type External, fileModule, type Module, type Project, type SourceFile } from "../../language.ts";
import { fileNameOf, folderOf, foldersAbove, joinPath } from "../../paths.ts";

/** The parts of a Cargo.toml that decide what names mean. */
interface Cargo {
  package?: { name?: unknown };
  lib?: { name?: unknown; path?: unknown };
  workspace?: Cargo;
  dependencies?: Dependencies;
  "dev-dependencies"?: Dependencies;
}

type Dependencies = Record<string, { path?: unknown; workspace?: unknown } | undefined>;

/** Files that Cargo builds as crates of their own. */
const OWN_CRATE = /(^|\/)(tests|examples|benches|src\/bin)\/[^/]+\.rs$|(^|\/)build\.rs$/;

/** Resolves `crate`, `self`, one `super` for each level up, `mod a/b`, `path a.rs`, `extern name` or `macros`. */
export function findModule(specifier: string, from: SourceFile, project: Project): Module | External | undefined {
  const [kind, argument = ""] = specifier.split(/ (.*)/);
  if (kind === "extern") return findCrate(argument, from, project) ?? { kind: "external", name: argument };
  if (kind === "macros") {
    // A changed manifest is unreadable as code, which leaves open that a new dependency brings the macro.
    const manifests = project.changed.filter((path) => fileNameOf(path) === "Cargo.toml");
    const sources = project.changed.filter((path) => path.endsWith(".rs"));
    return {
      kind: "module",
      name: "<macros>",
      filesFor: (name) =>
        project.remember(`macro ${name}`, () => [...project.mentioning(sources, `macro_rules! ${name}`), ...manifests]),
    };
  }
  let path: string | undefined = from.path;
  if (kind === "crate") path = crateRoot(from.path, project);
  else if (kind === "mod") path = moduleFile(joinPath(moduleFolder(from.path), argument), project);
  else if (kind === "path") path = [joinPath(folderOf(from.path), argument)].find((one) => project.entry(one));
  else if (kind === "super") { for (const _ of specifier.split(" ")) path &&= parentFile(path, project); }
  return path ? fileModule(path) : undefined;
}

/** The crate that a name means in a file: the standard library, the file's own library, or a dependency. */
export function findCrate(name: string, from: SourceFile, project: Project): Module | External | undefined {
  if (name === "std" || name === "core" || name === "alloc") return { kind: "external", name: "std", standard: true };
  const folders = foldersAbove(from.path).filter((folder) => project.list(folder).has("Cargo.toml"));
  const [own] = folders;
  if (own === undefined) return undefined;
  const cargo = readCargo(own, project);
  if (crateName(cargo.lib?.name ?? cargo.package?.name) === name) return libraryIn(own, project);
  const declared = dependency({ ...cargo["dev-dependencies"], ...cargo.dependencies }, name);
  if (!declared) return undefined;
  const home = declared.workspace ? folders.find((folder) => readCargo(folder, project).workspace) ?? own : own;
  const path = declared.workspace
    ? dependency(readCargo(home, project).workspace?.dependencies, name)?.path
    : declared.path;
  return typeof path === "string" && libraryIn(joinPath(home, path), project) ||
    { kind: "external", name, standard: name === "anyhow" };
}

/** The root file of the crate that a file is in. */
export function crateRoot(path: string, project: Project): string | undefined {
  return project.remember(`crate ${path}`, () => {
    if (isRoot(path)) return path;
    const parent = parentFile(path, project);
    return parent && crateRoot(parent, project);
  });
}

/** The folder that holds the files of a module's submodules. */
export function moduleFolder(path: string): string {
  return isRoot(path) || fileNameOf(path) === "mod.rs" ? folderOf(path) : path.replace(/\.rs$/, "");
}

function isRoot(path: string): boolean {
  return /(^|\/)(lib|main)\.rs$/.test(path) || (OWN_CRATE.test(path) && !/(^|\/)src\/(?!bin\/)|\/mod\.rs$/.test(path));
}

function moduleFile(folder: string, project: Project): string | undefined {
  return [`${folder}.rs`, joinPath(folder, "mod.rs")].find((path) => project.entry(path));
}

function parentFile(path: string, project: Project): string | undefined {
  const own = moduleFolder(path);
  const folder = folderOf(own);
  if (isRoot(path) || own === "") return undefined;
  const roots = ["lib.rs", "main.rs"].filter((name) => project.list(folder).has(name)).map((name) =>
    joinPath(folder, name)
  );
  const declares = (root: string) =>
    project.file(root)?.facts.definitions.some(({ name, header }) =>
      name === fileNameOf(own) && header.includes("mod ")
    );
  return (roots.length > 1 ? roots.find(declares) : undefined) ?? roots[0] ?? moduleFile(folder, project);
}

function libraryIn(folder: string, project: Project): Module | undefined {
  const declared = readCargo(folder, project).lib?.path;
  const path = joinPath(folder, typeof declared === "string" ? declared : "src/lib.rs");
  return project.entry(path) && fileModule(path);
}

function crateName(name: unknown): string {
  return String(name).replaceAll("-", "_");
}

function dependency(table: Dependencies | undefined, name: string) {
  return Object.entries(table ?? {}).find(([key]) => crateName(key) === name)?.[1];
}

function readCargo(folder: string, project: Project): Cargo {
  return project.remember(`cargo ${folder}`, () => {
    try {
      return parse(project.text(joinPath(folder, "Cargo.toml")) ?? "") as Cargo;
    } catch (thrown) {
      // A half-typed manifest names no crates, which leaves their uses unresolved.
      if (thrown instanceof TomlError) return {};
      throw thrown;
    }
  });
}
