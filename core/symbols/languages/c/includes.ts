import { type External, fileModule, type Module, type Project, type SourceFile } from "../../language.ts";
import { fileNameOf, foldersAbove, joinPath } from "../../paths.ts";
import { STANDARD_HEADERS } from "./standard_headers.ts";

/** The specifier of what the linker sees. Only the changed files can differ between a side and its merge. */
export const LINKED = "";

/** Resolves `"name"` or `<name>`. The build's include folders are not known, so the usual ones are tried. */
export function findInclude(specifier: string, from: SourceFile, project: Project): Module | External | undefined {
  if (specifier === LINKED) return project.remember("linked", () => linkedModule(project));
  const name = specifier.slice(1, -1);
  const isQuoted = specifier.startsWith('"');
  const provides = STANDARD_HEADERS.get(name);
  if (provides && !(isQuoted && project.entry(joinPath(from.path, "..", name)))) {
    return { kind: "external", name, provides };
  }

  const usual = foldersAbove(from.path).flatMap((folder) =>
    ["", "include", "inc", "src"].map((inner) => joinPath(folder, inner, name))
  );
  const endingInName = (byFileName: Map<string, string[]>) =>
    byFileName.get(fileNameOf(name))?.filter((path) => `/${path}`.endsWith(`/${name}`)) ?? [];
  const changed = endingInName(project.remember("changed by name", () => Map.groupBy(project.changed, fileNameOf)));
  const exists = (path: string) => path !== from.path && project.entry(path);
  // Where other files now spell a moved header with its folder, that folder is not on the include path.
  const isRespelled = () =>
    project.mentioning(
      project.changed.filter((path) => /\.[ch](c|h|pp|xx)?$/.test(path)),
      `/${name}${specifier.at(-1)}`,
    ).length >
      0;
  const hasMoved = changed.some((path) => !exists(path));
  const path = usual.find(exists) ?? (hasMoved && isRespelled() ? undefined : changed.find(exists)) ??
    (isQuoted && !hasMoved
      ? onlyOne(endingInName(project.remember("paths by name", () => Map.groupBy(project.paths(), fileNameOf))))
      : undefined);
  if (path) return fileModule(path);
  return isQuoted || hasMoved ? undefined : { kind: "external", name };
}

function linkedModule(project: Project): Module {
  const sources = project.files(project.changed.filter((path) => path.endsWith(".c")));
  const isRead = ({ facts }: SourceFile) => !facts.open && !facts.unreadable;
  const definers = Map.groupBy(
    sources.filter(isRead).flatMap(({ path, facts }) => {
      const names = new Set([...facts.definitions.map(({ name }) => name), ...facts.opaqueWords]);
      return [...names].map((name) => ({ name, path }));
    }),
    ({ name }) => name,
  );
  const unread = [
    ...sources.filter((file) => !isRead(file)).map(({ path }) => path),
    ...project.changed.filter((path) => /\.(cc|cpp|[sS])$/.test(path)),
  ];
  const filesFor = (
    name: string,
  ) => [...definers.get(name)?.map(({ path }) => path) ?? [], ...project.mentioning(unread, name)];
  return { kind: "module", name: "<linked>", filesFor };
}

function onlyOne(paths: string[]): string | undefined {
  return paths.length === 1 ? paths[0] : undefined;
}
