import { type External, fileModule, type Module, type Project, type SourceFile } from "../../language.ts";
import { folderOf, foldersAbove, joinPath } from "../../paths.ts";

const DESCRIBED_MODULES = /^(typing|typing_extensions|collections(\.abc)?|dataclasses|copy|contextlib|asyncio)$/;

/** The specifier of the nearest conftest.py that mentions a name. */
export const CONFTEST = "<conftest>";

/** Resolves a dotted name, with its leading dots if it is relative. */
export function findModule(specifier: string, from: SourceFile, project: Project): Module | External | undefined {
  if (specifier === CONFTEST) {
    const paths = foldersAbove(from.path).map((folder) => joinPath(folder, "conftest.py")).filter((path) =>
      project.entry(path)
    );
    return { kind: "module", name: CONFTEST, filesFor: (name) => fixtureFiles(name, paths, project) };
  }
  const dots = /^\.*/.exec(specifier)![0].length;
  const names = specifier.slice(dots).split(".").filter(Boolean);
  let module: Module | External | undefined;
  if (dots > 0) module = packageAt(joinPath(folderOf(from.path), "../".repeat(dots - 1)), project);
  else {
    module = topLevelModule(names.shift() ?? "", from.path, project);
    if (!module) return { kind: "external", name: specifier, standard: DESCRIBED_MODULES.test(specifier) };
  }
  for (const name of names) if (module?.kind === "module") module = module.submodule?.(name);
  return module;
}

/** A fixture that left its conftest.py may be in a plugin now, or be offered under that name by another function. */
function fixtureFiles(name: string, conftests: string[], project: Project): string[] {
  const nearest = project.mentioning(conftests, `def ${name}(`).slice(0, 1);
  if (nearest.length > 0) return nearest;
  const changed = project.changed.filter((path) => path.endsWith(".py"));
  const offers = new RegExp(`fixture.*\\s+(async )?def ${name}\\(|name=["']${name}["']`);
  // A path that cannot be read leaves the name's fate unknown.
  return project.mentioning(changed, name).some((path) => offers.test(project.text(path)!)) ? [CONFTEST] : [];
}

/** Any folder above the file that is not itself a package may be on the import path, and so may its `src`. */
function topLevelModule(name: string, from: string, project: Project): Module | External | undefined {
  return project.remember(`module ${name} ${from}`, () => {
    const isRoot = (folder: string) => folder === "" || !project.list(folder).has("__init__.py");
    const roots = foldersAbove(from).filter(isRoot).flatMap((folder) => [
      folder,
      ...["src", "lib"].filter((inner) => project.list(folder).has(inner)).map((inner) => joinPath(folder, inner)),
    ]);
    const isDistribution = (folder: string) =>
      ["pyproject.toml", "setup.py"].some((file) => project.list(folder).has(file));
    // Another package of the same repository matters only if the work changed it.
    const elsewhere = project.changed.filter((path) => path.includes(`/${name}/`))
      .map((path) => path.slice(0, path.indexOf(`/${name}/`)))
      .filter((root) => isDistribution(root.replace(/\/?\bsrc$/, "")) && !isRoot(joinPath(root, name)));
    const found = [...roots, ...elsewhere].values().map((root) => moduleIn(root, name, project));
    // A script never means itself by its own name.
    return found.find((module) => module && (module.name !== from || from.endsWith("__init__.py")));
  });
}

function moduleIn(folder: string, name: string, project: Project): Module | External | undefined {
  const entries = project.list(folder);
  const path = joinPath(folder, name);
  const inside = entries.get(name)?.type === "folder" ? project.list(path) : undefined;
  if (entries.has(`${name}.py`) && !inside?.has("__init__.py")) return fileModule(`${path}.py`);
  if (inside?.entries().some(([child, { type }]) => type === "folder" || child.endsWith(".py"))) {
    return packageAt(path, project);
  }
  const isOutOfView = [`${name}.pyx`, `${name}.pyi`].some((other) => entries.has(other)) ||
    entries.get(name)?.type === "symlink" || entries.get(name)?.type === "submodule";
  return isOutOfView ? { kind: "external", name: path, inProject: true } : undefined;
}

function packageAt(folder: string, project: Project): Module {
  const initial = project.list(folder).has("__init__.py") ? [joinPath(folder, "__init__.py")] : [];
  return {
    kind: "module",
    name: initial[0] ?? folder,
    filesFor: () => initial,
    // A package may register a module that has no file.
    submodule: (name) =>
      moduleIn(folder, name, project) ??
        (initial.some((path) => project.text(path)?.includes("sys.modules["))
          ? { kind: "external", name, inProject: true }
          : undefined),
  };
}
