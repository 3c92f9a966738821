/** What a new worktree gets by default. Other ecosystems keep dependencies outside the checkout, or cannot copy them. */
export const USUAL_DEPENDENCY_FOLDERS = ["node_modules", "{packages,apps}/*/node_modules"];

/** Whether a path or glob names only installed packages, and so none of the user's own ignored files, such as .env. */
export function isDependencyFolder(path: string): boolean {
  return /(^|\/)(node_modules|vendor)\/?$/.test(path);
}
