/** The folder of installed packages beside each kind of manifest. Other ecosystems keep theirs elsewhere, or cannot copy them. */
export const DEPENDENCY_FOLDERS: Record<string, string> = { "package.json": "node_modules", "composer.json": "vendor" };

/** Whether a path or glob names only installed packages, and so none of the user's own ignored files, such as .env. */
export function isDependencyFolder(path: string): boolean {
  return Object.values(DEPENDENCY_FOLDERS).includes(path.replace(/\/$/, "").split("/").at(-1)!);
}
