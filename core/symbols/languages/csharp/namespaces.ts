import { enclosingSymbols, symbolsNamed } from "../../code_symbols.ts";
import type { CodeSymbol, External, Module, Project, SourceFile } from "../../language.ts";
import { declaringFiles, type Layout, namespaceModule } from "../shared/declaring_files.ts";
import { definedIn, joinNamespace, namespaceOf, openedNamespaces } from "../shared/namespaces.ts";
import { LINQ_METHODS, STANDARD_NAMESPACES } from "./library.ts";
import { globalUsings, projectFolderOf, usesOtherProjects } from "./projects.ts";

/** The specifier of the extension methods that a file sees. */
export const EXTENSIONS = "its extensions";

const LAYOUT: Layout = {
  sources: /\.cs$/,
  separator: ".",
  declaration: (name) =>
    new RegExp(
      `\\b(class|struct|interface|enum|record|using|delegate .*)\\s+${name}\\b|\\b${name}(<.*>)?\\(\\s*(\\[.*\\] )?this\\b`,
    ),
};

/** Resolves a namespace, which may be written from any namespace around the file's. */
export function findNamespace(specifier: string, from: SourceFile, project: Project): Module | External {
  if (specifier === EXTENSIONS) return extensionsSeenBy(from, project);
  if (isStandard(specifier)) return { kind: "external", name: specifier, provides: namesIn(specifier) };
  const isFull = specifier.split(".")[0] === from.facts.namespace?.split(".")[0];
  const outer = isFull ? [] : openedNamespaces(from, ".").filter(Boolean);
  return visibleIn([specifier, ...outer.map((one) => joinNamespace(".", one, specifier))], from, project);
}

/** The namespaces around a file's code, and then those that its project uses everywhere. */
export function enclosingNamespaces(from: SourceFile, project: Project): Module[] {
  const global = globalUsings(from.path, project).filter((namespace) => !isStandard(namespace));
  return [...openedNamespaces(from, "."), ...global].map((namespace) => visibleIn([namespace], from, project));
}

/** A standard name that the file sees with no `using` of its own. */
export function findImplicit(name: string, from: SourceFile, project: Project): External | undefined {
  const seen = [...globalUsings(from.path, project), ...openedNamespaces(from, ".")];
  const namespace = seen.find((one) => namesIn(one).has(name));
  return namespace ? { kind: "external", name: `${namespace}.${name}` } : undefined;
}

/** The files with the other parts of a partial type. */
export function partFiles({ file, index, definition }: CodeSymbol, project: Project): string[] {
  // The answer is kept by file and name, so it must also serve a generic namesake.
  if (!symbolsNamed(file, definition.name).some((one) => one.definition.partial)) return [];
  const outermost = enclosingSymbols(file, index).at(-1)!.definition;
  return declaringFiles(LAYOUT, namespaceOf(outermost, file.facts), outermost.name, file, project);
}

function isStandard(namespace: string): boolean {
  return /^System(\.|$)/.test(namespace);
}

const LINQ_NAMES = new Set([
  ...STANDARD_NAMESPACES.get("System.Linq")!,
  ...LINQ_METHODS.values().map((name) => `.${name}`),
]);

function namesIn(namespace: string): ReadonlySet<string> {
  return namespace === "System.Linq" ? LINQ_NAMES : STANDARD_NAMESPACES.get(namespace) ?? new Set();
}

/** Two projects can each have a type of one name, and then a file means that of its own. */
function visibleIn(namespaces: string[], from: SourceFile, project: Project): Module {
  const module = namespaceModule(LAYOUT, namespaces, from, project);
  const isOwn = (path: string) => projectFolderOf(path, project) === projectFolderOf(from.path, project);
  const filesFor = (name: string) => {
    const all = module.filesFor(name).filter((path) => isOwn(path) || usesOtherProjects(from.path, project));
    return all.length > 1 && all.some(isOwn) ? all.toSorted((a, b) => Number(isOwn(b)) - Number(isOwn(a))) : all;
  };
  return { ...module, filesFor };
}

function extensionsSeenBy(from: SourceFile, project: Project): Module {
  const { wildcards, terms } = from.facts;
  const used = wildcards.flatMap(({ from }) => {
    const term = terms[from]!;
    const outer = term.op === "member" ? terms[term.of]! : term;
    return outer.op === "module" ? [outer.name] : [];
  });
  const namespaces = [...new Set([...openedNamespaces(from, "."), ...used, ...globalUsings(from.path, project)])];
  const hasExtension = (path: string, name: string) =>
    definedIn(project.file(path)!, namespaces, name).every(({ definition }) => definition.kind === "export");
  const { filesFor } = visibleIn(namespaces, from, project);
  return {
    kind: "module",
    name: EXTENSIONS,
    filesFor: (name) => filesFor(name).filter((path) => hasExtension(path, name)),
  };
}
