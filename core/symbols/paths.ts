// Paths inside a tree: "/" separates, and the root is "".

/** The folder that holds a path. */
export function folderOf(path: string): string {
  return path.slice(0, Math.max(0, path.lastIndexOf("/")));
}

/** The last part of a path. */
export function fileNameOf(path: string): string {
  return path.slice(path.lastIndexOf("/") + 1);
}

/** A file's name without its folder and extension. */
export function stemOf(path: string): string {
  return fileNameOf(path).replace(/\.[^.]*$/, "");
}

/** Joins paths and resolves "." and "..". A path above the root keeps its "..", and so names nothing. */
export function joinPath(...paths: string[]): string {
  const parts: string[] = [];
  for (const part of paths.join("/").split("/")) {
    if (part === ".." && parts.length > 0 && parts.at(-1) !== "..") parts.pop();
    else if (part && part !== ".") parts.push(part);
  }
  return parts.join("/");
}

/** The folders around a path, from its own to the root. */
export function foldersAbove(path: string): string[] {
  const folders = [folderOf(path)];
  while (folders.at(-1)) folders.push(folderOf(folders.at(-1)!));
  return folders;
}

/** Whether a path is, by common convention, that of a test. */
export function isTestPath(path: string): boolean {
  return /(^|\/)(tests?|__tests__|specs?)\/|(^|\/)test_[^/]*$|([._-](test|spec)|Tests?)\.[^/.]+$/.test(path);
}
