import { parse } from "jsonc-parser";
import type { Project } from "../../language.ts";
import { fileNameOf, folderOf, foldersAbove, joinPath } from "../../paths.ts";

/** A JSON object from the repository, so any field may hold anything. */
type Manifest = Record<string, unknown>;

/** The import aliases that a tsconfig sets, with their folders relative to the repository's root. */
interface Aliases {
  baseUrl?: string;
  paths?: unknown;
  pathsFolder?: string;
}

/** One tsconfig. It is not complete if it leaves options to a package or to other projects. */
interface Config {
  folder: string;
  options: Manifest;
  isComplete: boolean;
}

/** Reads a JSON file that may have comments. */
export function readManifest(path: string, project: Project): Manifest | undefined {
  return project.remember(`manifest ${path}`, () => {
    const text = project.text(path);
    return text === undefined ? undefined : asObject(parse(text));
  });
}

/** The targets that a table such as `paths` or `exports` gives a specifier, with `*` filled in. */
export function matchPatterns(table: unknown, specifier: string): string[] {
  const patterns = asObject(table);
  if (Object.hasOwn(patterns, specifier)) return stringsIn(patterns[specifier]);
  const longestFirst = Object.keys(patterns).sort((a, b) => b.indexOf("*") - a.indexOf("*"));
  for (const pattern of longestFirst) {
    const [prefix = "", suffix] = pattern.split("*");
    if (!specifier.startsWith(prefix)) continue;
    if (suffix !== undefined && specifier.endsWith(suffix)) {
      const matched = specifier.slice(prefix.length, specifier.length - suffix.length);
      return stringsIn(patterns[pattern]).map((target) => target.replaceAll("*", () => matched));
    }
    if (pattern.endsWith("/")) {
      return stringsIn(patterns[pattern]).map((target) => target + specifier.slice(prefix.length));
    }
  }
  return [];
}

/** Where the nearest tsconfig, jsconfig or Deno import map sends a bare specifier. */
export function aliasTargets(specifier: string, from: string, project: Project): { paths: string[]; certain: boolean } {
  const { baseUrl, paths, pathsFolder = "" } = project.remember(
    `aliases ${folderOf(from)}`,
    () => nearestAliases(from, project),
  );
  const targets = matchPatterns(paths, specifier).filter((target) => !/^\w+:|node_modules/.test(target));
  const mapped = targets.map((target) => joinPath(baseUrl ?? pathsFolder, target));
  // The pattern "*" also catches installed packages.
  const certain = mapped.length > 0 && !Object.hasOwn(asObject(paths), "*");
  return { paths: baseUrl === undefined ? mapped : [...mapped, joinPath(baseUrl, specifier)], certain };
}

/** Whether the nearest tsconfig turns on `strictNullChecks`. Options that are out of view are taken to. */
export function checksNulls(from: string, project: Project): boolean {
  const path = foldersAbove(from).map((folder) => joinPath(folder, "tsconfig.json")).find((one) => project.entry(one));
  if (!path) return true;
  const chain = configChain(path, project);
  const { strict, strictNullChecks } = Object.assign({}, ...chain.map(({ options }) => options)) as Manifest;
  return !!(strictNullChecks ?? strict ?? chain.some(({ isComplete }) => !isComplete));
}

/** The folder of the workspace package with that name. */
export function workspaceFolder(name: string, from: string, project: Project): string | undefined {
  for (const root of foldersAbove(from)) {
    const folders = project.remember(`workspaces ${root}`, () => workspaceFolders(root, project));
    const isNamed = (folder: string) => readManifest(joinPath(folder, "package.json"), project)?.name === name;
    const found = folders.filter((folder) => fileNameOf(folder) === fileNameOf(name)).find(isNamed) ??
      folders.find(isNamed);
    if (found !== undefined) return found;
  }
}

function nearestAliases(from: string, project: Project): Aliases {
  for (const folder of foldersAbove(from)) {
    const entries = project.list(folder);
    const configs = ["tsconfig.json", "jsconfig.json", "tsconfig.app.json", "deno.json", "deno.jsonc"];
    for (const name of configs.filter((config) => entries.has(config))) {
      const path = joinPath(folder, name);
      const aliases = name.startsWith("deno")
        ? { paths: readManifest(path, project)?.imports, pathsFolder: folder }
        : readAliases(path, project);
      if (aliases.paths || aliases.baseUrl !== undefined) return aliases;
    }
  }
  return {};
}

function readAliases(path: string, project: Project): Aliases {
  const aliases: Aliases = {};
  for (const { folder, options: { baseUrl, paths } } of configChain(path, project)) {
    if (typeof baseUrl === "string") aliases.baseUrl = joinPath(folder, baseUrl);
    if (paths) Object.assign(aliases, { paths, pathsFolder: folder });
  }
  return aliases;
}

/** A tsconfig, after those of the repository that it extends. */
function configChain(path: string, project: Project, extending: string[] = []): Config[] {
  const config = extending.includes(path) ? undefined : readManifest(path, project);
  const folder = folderOf(path), parents = stringsIn(config?.extends);
  const inherited = parents.filter((name) => name.startsWith(".")).flatMap((name) =>
    configChain(joinPath(folder, name.endsWith(".json") ? name : `${name}.json`), project, [...extending, path])
  );
  const isComplete = !config?.references && parents.every((name) => name.startsWith("."));
  return [...inherited, { folder, options: asObject(config?.compilerOptions), isComplete }];
}

function workspaceFolders(root: string, project: Project): string[] {
  const entries = project.list(root);
  const listed = entries.has("package.json") && readManifest(joinPath(root, "package.json"), project)?.workspaces;
  const pnpm = entries.has("pnpm-workspace.yaml") && project.text(joinPath(root, "pnpm-workspace.yaml")) || "";
  const patterns = [...stringsIn(listed), ...pnpm.matchAll(/^\s*-\s*["']?([^"'\s#]+)/gm).map((match) => match[1]!)];
  const subfolders = (folder: string) =>
    [...project.list(folder)].filter(([, { type }]) => type === "folder").map(([name]) => joinPath(folder, name));
  return patterns.flatMap((pattern) =>
    pattern.split("/").reduce((folders, part) => {
      if (!part.includes("*")) return folders.map((folder) => joinPath(folder, part));
      const children = folders.flatMap(subfolders);
      return part === "**" ? [...children, ...children.flatMap(subfolders)] : children;
    }, [root])
  );
}

function asObject(value: unknown): Manifest {
  return typeof value === "object" && value !== null ? value as Manifest : {};
}

/** Every string in a value, at any depth. Of a package's conditional targets, any may be the one in the repository. */
function stringsIn(value: unknown): string[] {
  return typeof value === "string" ? [value] : Object.values(asObject(value)).flatMap(stringsIn);
}
