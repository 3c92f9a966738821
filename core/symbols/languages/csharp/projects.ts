import type { Project } from "../../language.ts";
import { foldersAbove } from "../../paths.ts";
import { filesIn, subfoldersOf } from "../shared/declaring_files.ts";

const IMPLICIT_USINGS = ["", ".Collections.Generic", ".IO", ".Linq", ".Net.Http", ".Threading", ".Threading.Tasks"];

/** The folder of the project that a file is compiled in. */
export function projectFolderOf(path: string, project: Project): string {
  return foldersAbove(path).find((folder) => filesIn(folder, /\.csproj$/, project).length > 0) ?? "";
}

/** Whether a file's project takes all the files of its folder, and not a list of them for each platform. */
export function compilesEveryFile(path: string, project: Project): boolean {
  return !/<Compile\s|<EnableDefault\w*Items>|<DefaultItemExcludes/.test(
    settingsOf(projectFolderOf(path, project), project),
  );
}

/** Whether a file's project may be built on the source of others. One that is not takes them as released packages. */
export function usesOtherProjects(path: string, project: Project): boolean {
  const folder = projectFolderOf(path, project);
  return project.remember(`uses other projects ${folder}`, () =>
    filesIn(folder, /\.csproj$/, project).length === 0 ||
    /<ProjectReference\s|<Compile\s+Include|\.projitems/.test(settingsOf(folder, project)));
}

/** The namespaces that every file of a project uses: by `global using`, `<Using>` or `<ImplicitUsings>`. */
export function globalUsings(path: string, project: Project): string[] {
  const folder = projectFolderOf(path, project);
  return project.remember(`global usings ${folder}`, () => {
    const settings = settingsOf(folder, project);
    const sources = project.mentioning(projectWideSources(folder, project), "global using");
    // Reading a file as code tells which file dropped one.
    for (const source of sources) project.file(source);
    const text = [settings, ...sources.map((source) => project.text(source))].join("\n");
    const named = text.matchAll(/^\W?\s*global\s+using\s+(?:global::)?([\w.]+)\s*;|<Using\s+Include="([\w.]+)"/gm);
    const isImplicit = /<ImplicitUsings>\s*(enable|true)|<Import\s/i.test(settings);
    const implicit = isImplicit ? IMPLICIT_USINGS.map((name) => `System${name}`) : [];
    return [...implicit, ...named.map(([, inCode, inSettings]) => (inCode ?? inSettings)!)];
  });
}

/** Whether code at `from` may use what is internal to the project of `path`. */
export function sharesInternals(path: string, from: string, project: Project): boolean {
  const folder = projectFolderOf(path, project);
  if (folder === projectFolderOf(from, project)) return true;
  // The using project may also compile the file as its own.
  const settings = settingsOf(folder, project) + settingsOf(projectFolderOf(from, project), project);
  return /InternalsVisibleTo|<Compile\s+Include|<Import\s/.test(settings) ||
    project.mentioning(projectWideSources(folder, project), "InternalsVisibleTo").length > 0;
}

function settingsOf(folder: string, project: Project): string {
  const paths = foldersAbove(`${folder}/project`).flatMap((one) => filesIn(one, /\.(csproj|props|targets)$/, project));
  return paths.map((path) => project.text(path)).join("\n");
}

/** The files in which a project is likely to say something about all of its code. */
function projectWideSources(folder: string, project: Project): string[] {
  const around = [...subfoldersOf(folder, project), ...folder ? foldersAbove(folder) : []];
  return [
    ...filesIn(folder, /\.cs$/, project),
    ...around.flatMap((one) => filesIn(one, /(using|import|global|assembly|program).*\.cs$/i, project)),
    ...project.changed.filter((path) => path.endsWith(".cs") && (!folder || path.startsWith(`${folder}/`))),
  ];
}
