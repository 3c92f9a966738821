import type { External, Module, Project, SourceFile } from "../../language.ts";
import { fileNameOf, folderOf, joinPath, stemOf } from "../../paths.ts";

const BUILD_FILES = ["pom.xml", "build.gradle", "build.gradle.kts"];

/** Finds a package in the importer's own build module, among the changed files, or in the other build modules. */
export function findPackage(name: string, from: SourceFile, project: Project): Module | External {
  const external: External = { kind: "external", name, standard: name.startsWith("java.") };
  if (external.standard) return external;
  const near = nearbyFolders(name, from, project);
  const isRelated = name.split(".")[0] === from.facts.namespace?.split(".")[0];
  const far = () =>
    isRelated ? foldersUnder(project.remember("java roots", () => rootsIn("", project)), name, project) : [];
  return near.length > 0 || far().length > 0 ? packageIn(name, near, far, project) : external;
}

/** The package that a file is in. */
export function ownPackage(file: SourceFile, project: Project): Module {
  const name = file.facts.namespace ?? "";
  return packageIn(name, [folderOf(file.path), ...name ? nearbyFolders(name, file, project) : []], () => [], project);
}

function packageIn(name: string, near: string[], far: () => string[], project: Project): Module {
  const filesFor = (type: string) => {
    const holds = (folder: string) => project.list(folder).has(`${type}.java`);
    const home = near.find(holds) ?? far().find(holds);
    if (home !== undefined) return [joinPath(home, `${type}.java`)];
    const byFolder = project.remember("changed by folder", () => Map.groupBy(project.changed, folderOf));
    const byStem = project.remember("changed by stem", () => Map.groupBy(project.changed, stemOf));
    // The class may have been rewritten in another language of the JVM.
    const ported = byStem.get(type)?.filter((path) => /\.(kt|scala|groovy)$/.test(path)) ?? [];
    // A class that is not public may be in a file of another name.
    const changed = [...new Set(near)].flatMap((folder) => byFolder.get(folder) ?? []);
    return project.mentioning([...ported, ...changed.filter((path) => path.endsWith(".java"))], type);
  };
  return { kind: "module", name, filesFor };
}

function nearbyFolders(name: string, { path, facts }: SourceFile, project: Project): string[] {
  const root = joinPath(folderOf(path), "../".repeat(facts.namespace?.split(".").length ?? 0));
  return project.remember(`java package ${name} ${root}`, () => {
    const suffix = `/${name.replaceAll(".", "/")}`;
    const sourceSets = fileNameOf(root) === "java" ? sourceRoots(joinPath(root, "../.."), project) : [];
    const changed = project.changed.map(folderOf).filter((folder) => `/${folder}`.endsWith(suffix));
    return [...new Set([...foldersUnder([root, ...sourceSets], name, project), ...changed])];
  });
}

function foldersUnder(roots: string[], name: string, project: Project): string[] {
  return roots.map((root) => joinPath(root, name.replaceAll(".", "/"))).filter((folder) => project.entry(folder));
}

/** `src/main/java`, `src/test/java` and the like. */
function sourceRoots(src: string, project: Project): string[] {
  return [...project.list(src)].filter(([, { type }]) => type === "folder").map(([set]) => joinPath(src, set, "java"));
}

/** The source roots of the build modules in a folder. Only a build module, or a folder of them, is looked into. */
function rootsIn(folder: string, project: Project, isBelowModule = true): string[] {
  const entries = project.list(folder);
  const isModule = folder === "" || BUILD_FILES.some((name) => entries.has(name));
  const roots = entries.has("src") ? sourceRoots(joinPath(folder, "src"), project) : [];
  if (!isModule && !isBelowModule) return roots;
  const inner = [...entries].filter(([name, { type }]) => type === "folder" && name !== "src" && !name.startsWith("."));
  return [...roots, ...inner.flatMap(([name]) => rootsIn(joinPath(folder, name), project, isModule))];
}
