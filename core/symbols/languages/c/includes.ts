import { type External, fileModule, type Module, type Project, type SourceFile } from "../../language.ts";
import { foldersAbove, joinPath } from "../../paths.ts";
import { STANDARD_HEADERS } from "./standard_headers.ts";

/** The specifier of what the linker sees. Only the changed files can differ between a side and its merge. */
export const LINKED = "";

/** Resolves `"name"` or `<name>`. The build's include folders are not known, so the usual ones are tried. */
export function findInclude(specifier: string, from: SourceFile, project: Project): Module | External | undefined {
  if (specifier === LINKED) {
    const sources = project.changed.filter((path) => /\.(c|cc|cpp|[sS])$/.test(path));
    return { kind: "module", name: "<linked>", filesFor: (name) => project.mentioning(sources, name) };
  }
  const name = specifier.slice(1, -1);
  const isQuoted = specifier.startsWith('"');
  const provides = STANDARD_HEADERS.get(name);
  if (provides && !(isQuoted && project.entry(joinPath(from.path, "..", name)))) {
    return { kind: "external", name, provides };
  }

  const usual = foldersAbove(from.path).flatMap((folder) =>
    ["", "include", "inc", "src"].map((inner) => joinPath(folder, inner, name))
  );
  const endsInName = (path: string) => `/${path}`.endsWith(`/${name}`);
  const changed = project.changed.filter(endsInName);
  const exists = (path: string) => path !== from.path && project.entry(path);
  // Where other files now spell a moved header with its folder, that folder is not on the include path.
  const isRespelled = () =>
    project.mentioning(project.changed.filter((path) => /\.[ch]$/.test(path)), `/${name}${specifier.at(-1)}`).length >
      0;
  const hasMoved = changed.some((path) => !exists(path));
  const path = usual.find(exists) ?? (hasMoved && isRespelled() ? undefined : changed.find(exists)) ??
    (isQuoted && !hasMoved
      ? onlyOne(project.remember(`include ${name}`, () => project.paths().filter(endsInName)))
      : undefined);
  if (path) return fileModule(path);
  return isQuoted || hasMoved ? undefined : { kind: "external", name };
}

function onlyOne(paths: string[]): string | undefined {
  return paths.length === 1 ? paths[0] : undefined;
}
