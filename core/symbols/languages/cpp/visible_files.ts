import { mayHide, symbolsNamed } from "../../code_symbols.ts";
import { TOP_LEVEL } from "../../facts.ts";
import type { External, Module, Project, SourceFile } from "../../language.ts";
import { findInclude } from "../c/includes.ts";
import { type Layout, namespaceModule } from "../shared/declaring_files.ts";
import { definedIn, joinNamespace, namespaceOf, namespacesAround, openedNamespaces } from "../shared/namespaces.ts";
import { standardNames } from "./library.ts";

/** In place of a qualifier, this means every function that a bare call may reach. */
export const CALLABLE = "()";

/** In place of a qualifier, this means the classes of a namespace, whatever includes them. */
export const DEFINED_ELSEWHERE = "*";

const HEADERS: Layout = {
  sources: /\.h(h|pp|xx)?$/,
  separator: "::",
  declaration: (name) => new RegExp(`\\b(class|struct) (\\w+ )?${name}\\b\\s*[^;\\s]`),
  limit: 1,
};

/** The specifier of the macros that a file sees. */
export const MACROS = "#";

/** What a file sees once its includes are expanded. */
interface Unit {
  files: SourceFile[];
  namespaces: Set<string>;
  /** Each `using namespace`: the namespace that it is in, and one that it may mean. */
  directives: { scope: string; used: string }[];
}

/** Resolves an include, or `scope|qualifier`: a namespace as it is written inside the namespace `scope`. */
export function findModule(specifier: string, from: SourceFile, project: Project): Module | External | undefined {
  if (/^["<]/.test(specifier)) return findHeader(specifier, from, project);
  const [scope = "", qualifier = ""] = specifier.split("|");
  if (/^std\b/.test(qualifier)) return { kind: "external", name: qualifier };
  if (qualifier === DEFINED_ELSEWHERE) return namespaceModule(HEADERS, [scope], from, project);
  const unit = unitOf(from, project);
  if (specifier === MACROS) return macrosOf(unit);
  const around = [...namespacesAround(scope, "::"), ...usedIn(unit)];
  if (qualifier === CALLABLE) return moduleOf(specifier, unit, around, true);
  const meant = around.map((outer) => joinNamespace("::", outer, qualifier)).find((one) => unit.namespaces.has(one));
  // What is no namespace may be a class that is out of view.
  const mayBeClass = /(^|:)[A-Z]\w*$/.test(qualifier) || unit.files.some((file) => mayHide(file, qualifier, true));
  if (meant === undefined && mayBeClass) return { kind: "external", name: qualifier };
  // A namespace offers the names of those that it uses.
  const inner = unit.directives.filter(({ scope }) => scope === meant).map(({ used }) => used);
  return moduleOf(meant ?? qualifier, unit, meant === undefined ? [] : [meant, ...inner]);
}

/** The namespaces that a file opens, those that it uses, and then the functions that their arguments lead to. */
export function enclosingNamespaces(from: SourceFile, project: Project): Module[] {
  const unit = unitOf(from, project);
  const own = openedNamespaces(from, "::").map((namespace) => moduleOf(namespace, unit, [namespace]));
  return [...own, moduleOf("the used namespaces", unit, usedIn(unit), true)];
}

/** A header's names are found by their namespaces. Following it here only tells what it includes from elsewhere. */
function findHeader(specifier: string, from: SourceFile, project: Project): Module | External | undefined {
  const name = specifier.slice(1, -1);
  const provides = specifier.startsWith("<") ? standardNames(name) : undefined;
  if (provides) return { kind: "external", name, provides };
  const header = findInclude(specifier, from, project);
  if (header?.kind !== "module") return header;
  const file = project.file(header.name);
  const declares = (word: string) =>
    file && symbolsNamed(file, word).some(({ definition }) => definition.parent === TOP_LEVEL);
  return { ...header, filesFor: (word) => declares(word) ? [] : [header.name] };
}

function unitOf(from: SourceFile, project: Project): Unit {
  return project.remember(`unit ${from.path}`, () => {
    const files = new Map([[from.path, from]]);
    for (const file of files.values()) {
      for (const path of includesOf(file, project)) {
        const header = files.has(path) ? undefined : project.file(path);
        if (header) files.set(path, header);
      }
    }
    const all = [...files.values()];
    const directives = all.flatMap(specifiersOf).filter((specifier) => specifier.includes("|")).flatMap((specifier) => {
      const [scope = "", qualifier = ""] = specifier.split("|");
      return namespacesAround(scope, "::").map((outer) => ({ scope, used: joinNamespace("::", outer, qualifier) }));
    });
    const namespaces = new Set([
      ...all.flatMap((file) => openedNamespaces(file, "::")),
      ...directives.map(({ scope }) => scope),
    ]);
    return { files: all, namespaces, directives: directives.filter(({ used }) => namespaces.has(used)) };
  });
}

function macrosOf({ files }: Unit): Module {
  const defines = (file: SourceFile, name: string) =>
    symbolsNamed(file, name).some(({ definition }) => definition.kind === "macro");
  return {
    kind: "module",
    name: MACROS,
    filesFor: (name) => files.filter((file) => defines(file, name)).map(({ path }) => path),
  };
}

function usedIn({ directives }: Unit): string[] {
  return directives.map(({ used }) => used);
}

function specifiersOf({ facts: { wildcards, terms } }: SourceFile): string[] {
  return wildcards.map(({ from }) => terms[from]!).flatMap((term) => term.op === "module" ? term.name : []);
}

function includesOf(file: SourceFile, project: Project): string[] {
  return project.remember(
    `includes ${file.path}`,
    () =>
      specifiersOf(file).filter((specifier) => /^["<]/.test(specifier)).flatMap((specifier) => {
        const header = findHeader(specifier, file, project);
        return header?.kind === "module" ? header.name : [];
      }),
  );
}

/** With `byArguments`, it also has the functions of any namespace that take a type which the project may define. */
function moduleOf(name: string, { files }: Unit, namespaces: string[], byArguments = false): Module {
  const takesOwnType = (file: SourceFile, word: string) =>
    symbolsNamed(file, word).some(({ definition }) =>
      definition.kind === "function" && namespaceOf(definition, file.facts) &&
      definition.parameters?.some(({ typeText = "" }) =>
        /\b[A-Z]|_t\b|^(const )?(?!std::|int|double|float|bool|char|long|unsigned|const)/.test(typeText)
      )
    );
  const offers = (file: SourceFile, word: string) =>
    definedIn(file, namespaces, word).length > 0 || file.facts.open || mayHide(file, word, file === files[0]) ||
    (byArguments && takesOwnType(file, word));
  return {
    kind: "module",
    name,
    filesFor: (word) => files.filter((file) => offers(file, word)).map(({ path }) => path),
  };
}
