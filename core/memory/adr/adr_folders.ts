import { join } from "node:path";
import { mainCheckout } from "../../config/locations.ts";
import type { Workspace } from "../../coordination/workspace.ts";
import { readTextFile } from "../../platform/files.ts";
import { fs } from "../../platform/fs.ts";

const HOLDS_ADRS = /^(adrs?|decisions|decision[-_]records|architecture[-_]decisions?([-_]records)?|arquitectura)$/i;
const LEADS_TO_ADRS = /^(docs?|documentation|architecture|design|\.sdd)$/i;

/** The checkouts whose ADR files count, the main one first. */
export function adrCheckouts({ repository }: Workspace): string[] {
  return repository ? [...new Set([mainCheckout(repository), repository.root])] : [];
}

/** The folder that the config or adr-tools' `.adr-dir` names, if it lies in the checkout. It need not exist. */
export function namedAdrFolder({ config }: Workspace, root: string): string | undefined {
  const named = config.isValid && config.get("memory.adr_folder") || readTextFile(join(root, ".adr-dir"))?.trim();
  const segments = named?.split(/[\\/]/).filter((segment) => segment !== "" && segment !== ".") ?? [];
  const leaves = named?.startsWith("/") || segments.some((segment) => /^(\.\.|\.git)$/i.test(segment));
  return segments.length > 0 && !leaves ? segments.join("/") : undefined;
}

/** The folders of a checkout that hold ADRs, from its top. None is reached through a link, which could lead anywhere. */
export function adrFolders(workspace: Workspace, root: string): string[] {
  const named = namedAdrFolder(workspace, root), path = named && join(root, named);
  const isThere = path && fs.existsSync(path) && fs.realpathSync(path) === path && fs.statSync(path).isDirectory();
  return [...new Set([...isThere ? [named] : [], ...usualFolders(root, "", 2)])];
}

function usualFolders(root: string, above: string, depth: number): string[] {
  const names = fs.readdirSync(join(root, above)).filter((name) => HOLDS_ADRS.test(name) || LEADS_TO_ADRS.test(name));
  // A folder of docs comes before one at the top, where "decisions" may be code.
  return names.sort().sort((one, other) => Number(HOLDS_ADRS.test(one)) - Number(HOLDS_ADRS.test(other)))
    .filter((name) => fs.lstatSync(join(root, above, name)).isDirectory())
    .flatMap((name) =>
      HOLDS_ADRS.test(name) ? above + name : depth > 0 ? usualFolders(root, `${above}${name}/`, depth - 1) : []
    );
}
