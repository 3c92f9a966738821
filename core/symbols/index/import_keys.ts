// A guess, without resolving anything, at which file an import means: a file and its importers share a key.
import { languageOf } from "../languages/index.ts";
import { fileNameOf, folderOf, joinPath } from "../paths.ts";

/** What a file's imports may name: the path of a relative one, and each word of any other. */
export function keysOfImports(path: string, specifiers: readonly string[]): string[] {
  return specifiers.flatMap((specifier) =>
    /^\.\.?(\/|$)/.test(specifier)
      ? `/${modulePath(joinPath(folderOf(path), specifier))}`
      : specifier.match(/[^./\\:]+/g) ?? []
  );
}

/** The keys by which a file is imported. */
export function keysOfModule(path: string): string[] {
  return [`/${modulePath(path)}`, moduleName(path)];
}

/** The last word of an import of a file. */
export function moduleName(path: string): string {
  return fileNameOf(modulePath(path)).split(".").at(-1)!;
}

/** Without its extension; an `index.ts` and its kin stand for their folder. */
function modulePath(path: string): string {
  const bare = languageOf(path) ? path.replace(/(\.d)?\.\w+$/, "") : path;
  return bare.replace(/(^|\/)(index|__init__|mod)$/, "");
}
