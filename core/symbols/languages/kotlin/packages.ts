import type { External, Module, Project, SourceFile } from "../../language.ts";
import { declaringFiles, isProjectNamespace, type Layout } from "../shared/declaring_files.ts";
import { definedIn } from "../shared/namespaces.ts";

/** The specifier of the extensions that a file sees. */
export const EXTENSIONS = "its extensions";

/** The specifier of the top-level functions that a file sees. */
export const FUNCTIONS = "its functions";

const LAYOUT: Layout = {
  sources: /\.(kt|java)$/,
  separator: ".",
  declaration: (name) =>
    new RegExp(
      `\\b(class|interface|object|enum|record|typealias) ${name}\\b|^\\S*([a-z]+ )*\\b(fun|va[lr]) (.*[ .])?${name}\\b`,
      "m",
    ),
};

/** Resolves a package. One that ends in ".*" is imported whole, and a library's may then bring any name. */
export function findPackage(specifier: string, from: SourceFile, project: Project): Module | External {
  if (specifier === EXTENSIONS || specifier === FUNCTIONS) return seenBy(from, specifier, project);
  const name = specifier.replace(/\.\*$/, "");
  const vendorOf = (namespace = "") => namespace.split(".", /^(com|org|net|io)\./.test(namespace) ? 2 : 1).join();
  const isRelated = () =>
    vendorOf(name) === vendorOf(from.facts.namespace) || isProjectNamespace(LAYOUT, name, from, project);
  const isExternal = /^(kotlinx?|javax?|android)\./.test(name) || (name !== specifier && !isRelated());
  return isExternal ? { kind: "external", name } : packageModule(name, from, project);
}

/** The package that a file is in. */
export function ownPackage(file: SourceFile, project: Project): Module {
  return packageModule(file.facts.namespace ?? "", file, project);
}

function packageModule(name: string, from: SourceFile, project: Project): Module {
  const filesFor = (member: string) => {
    const paths = declaringFiles(LAYOUT, name, member, from, project);
    // A class that moved between the languages keeps its properties as accessors, which names do not show. Its path
    // in the other language stands for a file that cannot be read.
    const twinOf = (path: string) => path.replace(/\/(java|kotlin)\/|\.(java|kt)$/g, "");
    const isPorted = (path: string) =>
      path.endsWith(".java") &&
      project.changed.some((other) => other.endsWith(".kt") && twinOf(other) === twinOf(path));
    return paths.map((path) => isPorted(path) ? path.replace(/java$/, "kt") : path);
  };
  return { kind: "module", name, filesFor };
}

/** What is in the file's own package, in those that it imports whole, and what it imports by name. */
function seenBy(from: SourceFile, specifier: string, project: Project): Module {
  const { namespace = "", terms, wildcards, definitions } = from.facts;
  const packageAt = (id: number) => {
    const term = terms[id]!;
    return term.op === "module" ? [term.name.replace(/\.\*$/, "")] : [];
  };
  const filesFor = (used: string) => {
    const name = used.replace(/=$/, "");
    // A module never offers what is private to a file, so its other overloads would seem to be the only ones.
    const isOwn = definitions.some((one) => one.name === name && one.visibility === "file" && one.kind !== "import");
    if (isOwn && specifier === FUNCTIONS) return [];
    const imported = definitions.filter((one) => one.kind === "import" && one.name === name).map(({ value = 0 }) =>
      terms[value]!
    );
    const named = imported.flatMap((term) => term.op === "member" ? packageAt(term.of) : []);
    const packages = [namespace, ...named, ...wildcards.flatMap(({ from }) => packageAt(from))];
    const offers = (path: string) => {
      const defined = definedIn(project.file(path)!, packages, name).filter(({ definition }) =>
        definition.kind !== "import"
      );
      return defined.some(({ definition }) => definition.receiver || specifier === FUNCTIONS) ||
        !!project.file(path)!.facts.open;
    };
    return [...new Set(packages.flatMap((one) => declaringFiles(LAYOUT, one, name, from, project)))].filter(offers);
  };
  return { kind: "module", name: specifier, filesFor };
}
