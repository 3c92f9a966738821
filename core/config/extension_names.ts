import { dirname, join } from "node:path";
import { refuseSymlink } from "../platform/files.ts";
import { fs } from "../platform/fs.ts";
import { withoutAccents } from "../without_accents.ts";
import { roleInEnglish } from "./spanish_aliases.ts";

/** The folders beside the config file in which a project keeps its own additions. */
export type ExtensionKind = "roles" | "commands" | "skills";

/** A name as it is compared: in lower case, without accents, and with hyphens between its words. */
export function plainName(name: string): string {
  return withoutAccents(name).toLowerCase().trim().replace(/[\s_]+/g, "-");
}

/** A role's name as fmg spells it, from FORGE's name for it or from that of its subagent too. */
export function roleName(given: string): string {
  return roleInEnglish(plainName(given).replace(/^.*:|^fmg-/, ""));
}

/** The folder of one kind of addition. */
export function extensionFolder(configPath: string, kind: ExtensionKind): string {
  return join(dirname(configPath), kind);
}

/** The files of one kind, each with the name that its place gives it. None of them is read. */
export function listExtensions(configPath: string, kind: ExtensionKind): { name: string; path: string }[] {
  const folder = extensionFolder(configPath, kind);
  return namesIn(folder).filter((name) => !/^([._#~]|readme\.)/i.test(name)).flatMap((name) => {
    const path = join(folder, name);
    if (kind !== "skills") return /\.md$/i.test(name) ? { name: name.slice(0, -3), path } : [];
    return namesIn(path).filter((file) => /^skill\.md$/i.test(file)).map((file) => ({ name, path: join(path, file) }));
  });
}

/** Through a link, a cloned repository could have any file sent to a model. */
function namesIn(folder: string): string[] {
  if (!fs.existsSync(folder) || !fs.statSync(folder).isDirectory()) return [];
  [dirname(folder), folder].forEach(refuseSymlink);
  return fs.readdirSync(folder).sort();
}
