import { join } from "node:path";
import * as v from "valibot";
import { readStateFile, updateStateFile } from "../config/state_file.ts";
import { list, name } from "../fields.ts";
import type { Exclusions } from "../git/fingerprint.ts";
import { requireRepository } from "../git/repository.ts";
import { sha256 } from "../platform/sha256.ts";
import type { Workspace } from "./workspace.ts";

function isPlainPath(path: string): boolean {
  const segments = path.replace(/\/$/, "").split("/");
  return !/[*?\\]/.test(path) && segments.every((segment) => !/^(|\.|\.\.|\.git)$/i.test(segment));
}

/** Exact paths and folders from the top of the worktree, sorted and without repeats. */
export const ExcludedPaths = v.pipe(
  list(
    v.pipe(name(), v.check(isPlainPath, "must be a plain path from the worktree's top: no glob, ., .. or .git")),
    256,
  ),
  v.transform((paths) => [...new Set(paths)].sort()),
);

const ExclusionsFile = v.strictObject({ version: v.optional(v.literal(1), 1), paths: v.optional(ExcludedPaths, []) });

/** Where the exclusions are kept. */
export function exclusionsPath(workspace: Workspace): string {
  if (!workspace.repository) requireRepository(workspace.cwd, "use validation exclusions");
  return join(workspace.stateFolder, "validation-exclusions.json");
}

/** The untracked paths that checks may write without making their own result stale. */
export function readExclusions(workspace: Workspace): Exclusions {
  const file = readStateFile(exclusionsPath(workspace), ExclusionsFile);
  return { paths: file.paths, digest: `sha256:${sha256(JSON.stringify(file))}` };
}

/** Replaces every exclusion. */
export function writeExclusions(workspace: Workspace, paths: string[]): void {
  updateStateFile(exclusionsPath(workspace), ExclusionsFile, (file) => ({ ...file, paths }));
}
