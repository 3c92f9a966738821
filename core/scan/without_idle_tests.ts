import { folderOf, stemOf } from "../symbols/paths.ts";
import type { FileChange, Merge, MergeSide } from "../symbols/source_tree.ts";
import type { SideNotes } from "./side_notes.ts";

/** Modules that a test runner loads, and other code does not. */
const TEST_MODULE = /\.(test|spec)\.[cm]?[jt]sx?$|_test\.go$/;
const TEST_IMPORT = /\/([^/"'`\n]{1,255}\.(?:test|spec))\b/g;

/**
 * The merge without the changed test modules that can take no part in a break: the other side neither touches nor
 * names them, and does nothing that could break their code. Tests are often most of the bytes that a scan would parse.
 */
export async function withoutIdleTests(merge: Merge, notes: SideNotes): Promise<Merge> {
  const [left, right] = await Promise.all([
    withoutLeaves(merge.left, merge.right),
    withoutLeaves(merge.right, merge.left),
  ]);
  if (left === merge.left && right === merge.right) return merge;
  const [leftCanBreak, rightCanBreak] = await Promise.all(
    [left, right].map((side) => notes.canBreakOthers(merge.base, side)),
  );
  return { ...merge, left: rightCanBreak ? merge.left : left, right: leftCanBreak ? merge.right : right };
}

async function withoutLeaves(side: MergeSide, other: MergeSide): Promise<MergeSide> {
  // A test that is removed, or added in the place of one, may be a move that carries the other side's edits along.
  const isMoving = side.changes.some(({ path, after }) => !after && TEST_MODULE.test(path));
  const tests = isMoving ? [] : side.changes.filter(({ path }) => TEST_MODULE.test(path));
  if (!tests.length) return side;
  const touched = new Set(other.changes.map(({ path }) => scopeOf(path)));
  const named = await namedTestModules(other);
  const leaves = new Set<FileChange>(
    tests.filter(({ path }) => !touched.has(scopeOf(path)) && !named.has(stemOf(path))),
  );
  return leaves.size ? { ...side, changes: side.changes.filter((change) => !leaves.has(change)) } : side;
}

/** The files of a Go package share their names, so a change to one of them touches all. */
function scopeOf(path: string): string {
  return path.endsWith(".go") ? folderOf(path) : path;
}

/** The stems, such as "cart.test", of the test modules that a side's changed files might import. */
async function namedTestModules({ tree, changes }: MergeSide): Promise<Set<string>> {
  const stems = new Set<string>();
  await Promise.all(changes.map(async ({ path, after }) => {
    const bytes = after && /\.[cm]?[jt]sx?$/.test(path) ? await tree.read(after) : null;
    for (const [, stem] of new TextDecoder().decode(bytes ?? undefined).matchAll(TEST_IMPORT)) stems.add(stem!);
  }));
  return stems;
}
