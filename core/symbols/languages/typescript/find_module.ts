import { type External, fileModule, type Module, type Project, type SourceFile } from "../../language.ts";
import { fileNameOf, folderOf, foldersAbove, joinPath } from "../../paths.ts";
import { aliasTargets, matchPatterns, readManifest, workspaceFolder } from "./manifests.ts";

const EXTENSIONS = [".ts", ".tsx", ".d.ts", ".js", ".jsx", ".mjs", ".cjs", ".mts", ".cts"];
const CODE = /\.[cm]?[jt]sx?$/;

/** Resolves a specifier as TypeScript, Node and bundlers do. The specifier "" is the importing file itself. */
export function findModule(specifier: string, from: SourceFile, project: Project): Module | External | undefined {
  if (specifier === "") return fileModule(from.path);
  const external: External = {
    kind: "external",
    name: specifier,
    standard: /^(react|(node:)?events)$/.test(specifier),
  };
  const candidates = /^\.\.?(\/|$)/.test(specifier)
    ? { paths: [joinPath(folderOf(from.path), specifier.replace(/\?.*/, ""))], certain: true }
    : candidatesFor(specifier, from.path, project);
  for (const candidate of candidates.paths) {
    const path = fileAt(candidate, project);
    if (path) return CODE.test(path) ? fileModule(path) : { ...external, inProject: true };
  }
  return candidates.certain ? undefined : external;
}

/** Where a bare specifier may lead, and whether it is certain to mean a part of this project. */
function candidatesFor(specifier: string, from: string, project: Project): { paths: string[]; certain: boolean } {
  if (specifier.startsWith("node:")) return { paths: [], certain: false };
  const aliased = aliasTargets(specifier, from, project);
  if (aliased.certain) return aliased;
  const own = foldersAbove(from).find((folder) => project.list(folder).has("package.json"));
  const ownManifest = own === undefined ? undefined : readManifest(joinPath(own, "package.json"), project);
  if (own !== undefined && specifier.startsWith("#")) {
    const paths = matchPatterns(ownManifest?.imports, specifier).flatMap((target) => withSources(own, target));
    return { paths, certain: paths.length > 0 };
  }
  const [, name = "", subpath = ""] = /^((?:@[^/]+\/)?[^/]+)(.*)$/.exec(specifier) ?? [];
  const folder = ownManifest?.name === name ? own : workspaceFolder(name, from, project);
  if (folder === undefined) return aliased;
  return { paths: [...aliased.paths, ...packageTargets(folder, `.${subpath}`, project)], certain: true };
}

function packageTargets(folder: string, subpath: string, project: Project): string[] {
  const { exports, source, types, module, main } = readManifest(joinPath(folder, "package.json"), project) ?? {};
  const bySubpath = Object.keys(exports ?? {})[0]?.startsWith(".") ? exports : { ".": exports };
  const entries = subpath === "." ? [source, types, module, main, "src/index", "index"] : [subpath, `src/${subpath}`];
  const targets = exports ? matchPatterns(bySubpath, subpath) : entries.filter((entry) => typeof entry === "string");
  return targets.flatMap((target) => withSources(folder, target));
}

/** A manifest often names a built file, which is not in the repository, so its likely source comes too. */
function withSources(folder: string, target: string): string[] {
  const built = /^(?:\.\/)?(?:dist|build|lib|out)\/(?:(?:esm|cjs|types|src)\/)?(.*?)(?:\.d)?(?:\.[cm]?[jt]s)?$/.exec(
    target,
  );
  return [...built ? [joinPath(folder, "src", built[1]!)] : [], joinPath(folder, target)];
}

function fileAt(path: string, project: Project): string | undefined {
  const folder = folderOf(path);
  const name = fileNameOf(path);
  const entries = project.list(folder);
  // TypeScript imports name the file that will be emitted.
  const stem = name.replace(/\.[cm]?jsx?$/, "");
  const found = [name, ...EXTENSIONS.map((extension) => stem + extension)].find((candidate) =>
    entries.has(candidate) && entries.get(candidate)!.type !== "folder"
  );
  if (found) return joinPath(folder, found);
  if (path !== "" && !entries.has(name)) return undefined;
  const inside = project.list(path);
  const index = EXTENSIONS.map((extension) => `index${extension}`).find((candidate) => inside.has(candidate));
  if (index) return joinPath(path, index);
  const entryPoints = inside.has("package.json") ? packageTargets(path, ".", project) : [];
  return entryPoints.values().filter((entry) => entry.length > path.length).map((entry) => fileAt(entry, project)).find(
    Boolean,
  );
}
