// One file can open several namespaces, but a module's names are at the top level of its files. So the definitions of
// such languages all stand at the top level, and each carries its namespace at the start of `overload`.
import { childrenNamed, enclosingSymbols, ownerOf } from "../../code_symbols.ts";
import { type Definition, type FileFacts, isCallable, SPACE, TOP_LEVEL } from "../../facts.ts";
import type { CodeSymbol, Place, SourceFile } from "../../language.ts";

/** The `overload` of a definition in a namespace. */
export function inNamespace(namespace: string, overload = ""): string {
  return `${namespace}|${overload}`;
}

/** The namespace of a top-level definition. */
export function namespaceOf({ overload = "", kind }: Definition, facts: FileFacts): string {
  if (overload.includes("|")) return overload.slice(0, overload.indexOf("|"));
  return kind === "macro" ? "" : facts.namespace ?? "";
}

/** A file's top-level definitions of a name in any of some namespaces. */
export function definedIn(file: SourceFile, namespaces: string[], name: string): CodeSymbol[] {
  return childrenNamed(file, TOP_LEVEL, name, SPACE.any)
    .filter(({ definition }) => namespaces.includes(namespaceOf(definition, file.facts)));
}

/** A namespace and those around it, from the innermost to the global one. */
export function namespacesAround(namespace: string, separator: string): string[] {
  const parts = namespace ? namespace.split(separator) : [];
  return [...parts.map((_, at) => parts.slice(0, parts.length - at).join(separator)), ""];
}

/** Every namespace that a file has code in, and those around them, the deepest first. */
export function openedNamespaces({ facts }: SourceFile, separator: string): string[] {
  const own = facts.definitions.filter(({ parent }) => parent === TOP_LEVEL).map((one) => namespaceOf(one, facts));
  const all = [...new Set([facts.namespace ?? "", ...own])].flatMap((one) => namespacesAround(one, separator));
  return [...new Set(all)].sort((a, b) => b.length - a.length);
}

/** Joins the parts of a namespace, leaving out the global one. */
export function joinNamespace(separator: string, ...parts: string[]): string {
  return parts.filter(Boolean).join(separator);
}

/** Where one file gives a name to different types or values, a lookup cannot tell which is meant. */
export function markNamesakes({ definitions }: FileFacts): void {
  const named = definitions.filter((one) => one.parent === TOP_LEVEL && one.space && !isCallable(one));
  for (const namesakes of Map.groupBy(named, ({ name, space }) => `${name} ${space}`).values()) {
    if (namesakes.every(({ overload }) => overload === namesakes[0]!.overload)) continue;
    for (const one of namesakes) one.conditional = true;
  }
}

/** Whether a place is in a member's own type. Types are compared by name, as one can be written in several parts. */
export function isInsideOwner(member: CodeSymbol, { file, scope }: Place): boolean {
  const name = ownerOf(member)?.definition.name;
  return enclosingSymbols(file, scope).some(({ definition }) => definition.name === name);
}
