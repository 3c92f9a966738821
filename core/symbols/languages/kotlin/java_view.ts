import type { FileFacts } from "../../facts.ts";

/** The names under which Java code may see a file's members, so that their absence from it proves nothing. */
export function namesForJava({ definitions }: FileFacts, source: string): string[] {
  const functions = new Set(definitions.filter(({ kind }) => kind === "method").map(({ name }) => name));
  const accessors = definitions.filter(({ kind }) => kind === "field").flatMap(({ name }) => {
    const capitalised = name.replace(/^is(?=[A-Z])/, "").replace(/^./, (first) => first.toUpperCase());
    return [`get${capitalised}`, `set${capitalised}`];
  });
  const renamed = source.matchAll(/JvmName\("(\w+)"/g).map(([, name]) => name!);
  return [...accessors.filter((name) => !functions.has(name)), ...renamed];
}
