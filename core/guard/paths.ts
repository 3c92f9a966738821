import { basename, dirname, join, resolve } from "node:path";
import picomatch from "picomatch";
import { memo } from "../symbols/memo.ts";
import type { Disk } from "./disk.ts";
import { ANY_UNKNOWN } from "./unknown_text.ts";

/** A path split where it stops being certain. */
export interface Target {
  /** The segments before the first wildcard or unknown text, with links resolved. */
  base: string;
  rest: string[];
}

const WILDCARD = /[*?]|\[[!^]|^[!@+]\(/;
const LONGEST_PATH = 4096, MOST_MATCHES = 500, MOST_STARS = 6;

const matchers = new Map<string, (text: string) => boolean>();

/** Where `path` is from `cwd`. One that starts with unknown text could be anywhere, and stays as it is. */
export function pathFrom(cwd: string, path: string): string {
  return path.startsWith("/") || ANY_UNKNOWN.test(path.charAt(0)) ? path : `${cwd}/${path}`;
}

/** Whether `path` is `folder` or lies below it. */
export function isWithin(path: string, folder: string): boolean {
  return path === folder || path.startsWith(folder === "/" ? "/" : `${folder}/`);
}

/** Whether a name is a pattern. Plain brackets are not, because web frameworks put them in real file names. */
export function hasWildcard(name: string): boolean {
  return WILDCARD.test(name);
}

/** Whether a glob matches. As in the shell, a wildcard matches a leading dot only with `dot`. */
export function matchesGlob(glob: string, text: string, dot = false): boolean {
  if (!hasWildcard(glob)) return glob === text;
  // Each further star multiplies the time that a failing match takes.
  if (glob.length > LONGEST_PATH || glob.split(/\*+/).length > MOST_STARS + 1) return false;
  return memo(matchers, `${dot} ${glob}`, () => picomatch(glob, { dot, posix: true, nonegate: true }))(text);
}

/** Resolves an effect's path, if its start is known. Deleting a link does not follow it, unless a slash comes after. */
export function locate(path: string, disk: Disk, { followsLink }: { followsLink: boolean }): Target | undefined {
  if (!path.startsWith("/")) return undefined;
  const normal = resolve(path), segments = normal.split("/");
  if (normal.length > LONGEST_PATH) return undefined;
  const vague = segments.findIndex((name) => hasWildcard(name) || ANY_UNKNOWN.test(name));
  if (vague >= 0) {
    return { base: disk.realPath(segments.slice(0, vague).join("/") || "/"), rest: segments.slice(vague) };
  }
  if (followsLink || /\/\.{0,2}$/.test(path)) return { base: disk.realPath(normal), rest: [] };
  return { base: join(disk.realPath(dirname(normal)), basename(normal)), rest: [] };
}

/** Whether the target is `path` or a folder above it, whether or not they exist. */
export function covers({ base, rest }: Target, path: string): boolean {
  if (!isWithin(path, base)) return false;
  const names = path.slice(base.length).split("/").filter(Boolean);
  return rest.filter((glob, index) => glob !== "**" || index === rest.length - 1)
    .every((glob, index) => index < names.length && matchesGlob(glob, names[index]!));
}

/** Whether the target is all of its base: the folder itself, or everything in it. */
export function isWhole({ rest }: Target): boolean {
  return rest.every((name) => /^(\*+|!\(.*\))$/.test(name));
}

/** The paths that a target stands for now. "**" is followed one folder down. */
export function matchesOnDisk({ base, rest }: Target, disk: Disk): string[] {
  let paths = [base];
  for (const glob of rest) {
    const below = paths.flatMap((folder) =>
      disk.list(folder).filter((name) => matchesGlob(glob, name)).map((name) => join(folder, name))
    );
    paths = (glob === "**" ? [...paths, ...below] : below).slice(0, MOST_MATCHES);
  }
  return paths;
}
