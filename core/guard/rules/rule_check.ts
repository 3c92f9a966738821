import { join } from "node:path";
import type { Denial } from "../denial.ts";
import type { Effect } from "../effect.ts";
import { isWithin, locate, matchesGlob, matchesOnDisk, type Target } from "../paths.ts";
import type { Surroundings } from "../surroundings.ts";

/** Looks at one effect for one rule. */
export type RuleCheck = (effect: Effect, surroundings: Surroundings) => Denial | undefined;

/** An effect on a file. */
export type FileEffect = Extract<Effect, { path: string }>;

const targets = new WeakMap<FileEffect, Target | undefined>();
const files = new WeakMap<FileEffect, string[]>();

/** Where an effect lands. Several rules ask, and the disk is asked once. */
export function targetOf(effect: FileEffect, { disk }: Surroundings): Target | undefined {
  if (!targets.has(effect)) targets.set(effect, locate(effect.path, disk, { followsLink: effect.kind !== "delete" }));
  return targets.get(effect);
}

/** The real paths that an effect lands on: one, or what its pattern matches now. */
export function filesOf(effect: FileEffect, surroundings: Surroundings): string[] {
  const target = targetOf(effect, surroundings);
  if (!files.has(effect)) files.set(effect, target ? matchesOnDisk(target, surroundings.disk) : []);
  return files.get(effect)!;
}

/** A target as one path or pattern. */
export function pathOf({ base, rest }: Target): string {
  return join(base, rest.join("/"));
}

/** The temp folder that `path` is or lies in, unless it is part of the project or of a HOME that lies there. */
export function tempFolderOf(path: string, { tempFolders, home, project }: Surroundings): string | undefined {
  return tempFolders.find((temp) =>
    isWithin(path, temp) && ![home, project].some((kept) => kept && isWithin(path, kept) && isWithin(kept, temp))
  );
}

/** Whether a glob of the config matches, as in .gitignore: by name, or with a slash from the top of the checkout. */
export function isListed(path: string, globs: string[], { repository, cwd, home }: Surroundings): boolean {
  return globs.some((glob) => {
    const bare = glob.replace(/\/$/, ""), root = repository?.root ?? cwd;
    if (!isWithin(path, bare.startsWith("~/") ? home : root) && bare.includes("/")) return false;
    const inner = path.slice((bare.startsWith("~/") ? home : isWithin(path, root) ? root : "").length + 1);
    const pattern = bare.includes("/") ? bare.replace(/^[~.]?\//, "") : `**/${bare}`;
    return matchesGlob(pattern, inner, true) || matchesGlob(`${pattern}/**`, inner, true);
  });
}
