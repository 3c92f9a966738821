import assert from "node:assert/strict";
import { withObjectStore } from "../../../core/git/object_store.ts";
import { Lineup, mergeDirectly } from "../../../core/scan/lineup.ts";
import { refSides } from "../../../core/scan/side.ts";
import { toMerge } from "../../../core/scan/to_merge.ts";
import { testRepository } from "../git/test_repository.ts";

const lines = (edits = {}) => Array.from({ length: 20 }, (_, line) => `${edits[line] ?? `line ${line}`}\n`).join("");

/** Each side's own changed paths and the conflicted ones, or null if there is nothing to compare. */
function compare(repo, left, right, how = left === "main" ? "target" : "pair") {
  return withObjectStore(repo.repository(), async (store) => {
    const [target, ...sides] = await refSides(store, ["main", left, right]);
    const lineup = await Lineup.of(store, target, sides);
    const trees = how === "direct"
      ? await mergeDirectly(store, ...sides)
      : await (how === "target" ? lineup.withTarget(sides[1]) : lineup.between(...sides));
    const merge = (await toMerge(store, trees, [left, right]))?.merge;
    const paths = (side) => side.changes.map((change) => change.path);
    return merge
      ? [paths(merge.left), paths(merge.right), trees.conflicts.flatMap((conflict) => conflict.paths)]
      : null;
  });
}

function branch(repo, name, start, ...commits) {
  repo.git("checkout", "-q", "-B", name, start);
  for (const files of commits) repo.commit(files, name);
  repo.git("checkout", "-q", "main");
}

/** main, a two-commit `parent`, and a `child` on top of it that rewrites the parent's line. */
function stack() {
  const repo = testRepository();
  repo.commit({ a: lines() });
  branch(repo, "parent", "main", { a: lines({ 1: "parent" }) }, { p: "p" });
  branch(repo, "child", "parent", { a: lines({ 1: "child" }), c: "c" });
  return repo;
}

Deno.test("a stale side's conflict with the target is not a fresh side's", async () => {
  await using repo = testRepository();
  repo.commit({ a: lines() });
  branch(repo, "stale", "main", { a: lines({ 1: "stale" }), s: "s" });
  repo.commit({ a: lines({ 1: "main" }), m: "m" });
  branch(repo, "fresh", "main", { a: lines({ 1: "fresh" }) });
  assert.deepEqual(await compare(repo, "main", "stale"), [["a", "m"], ["a", "s"], ["a"]]);
  assert.deepEqual(await compare(repo, "stale", "fresh"), [["s"], ["a"], []]);
  assert.equal(await compare(repo, "main", "fresh"), null);
});

Deno.test("a stacked branch is compared with its parent only by what each added since", async () => {
  await using repo = stack();
  assert.equal(await compare(repo, "parent", "child"), null);
  branch(repo, "parent", "parent", { later: "x" });
  repo.commit({ a: lines({ 18: "main" }) });
  assert.deepEqual(await compare(repo, "parent", "child"), [["later"], ["a", "c"], []]);
});

Deno.test("a parent that was rebased is still its child's parent", async () => {
  await using repo = stack();
  repo.commit({ a: lines({ 18: "main" }) });
  repo.git("rebase", "-q", "main", "parent");
  repo.git("checkout", "-q", "main");
  assert.equal(await compare(repo, "parent", "child"), null);
  assert.equal(await compare(repo, "child", "parent"), null);
});

const LANDINGS = {
  squashed: (repo) => [repo.git("merge", "--squash", "parent"), repo.commit()],
  "cherry-picked": (repo) => repo.git("cherry-pick", "main..parent"),
};
for (const [how, land] of Object.entries(LANDINGS)) {
  Deno.test(`a parent that was ${how} onto a moving target is no longer its child's work`, async () => {
    await using repo = stack();
    repo.commit({ a: lines({ 18: "before" }) });
    land(repo);
    repo.commit({ p: "changed after it landed" });
    branch(repo, "fresh", "main", { f: "f" });
    assert.equal(await compare(repo, "main", "parent"), null);
    assert.deepEqual(await compare(repo, "main", "child"), [["a", "p"], ["a", "c"], []]);
    assert.deepEqual(await compare(repo, "child", "fresh"), [["a", "c"], ["f"], []]);
    assert.deepEqual(await compare(repo, "child", "main", "direct"), [["a", "c"], ["a", "p"], []]);
  });
}

Deno.test("a squash that was reverted has not landed", async () => {
  await using repo = testRepository();
  repo.commit({ a: lines() });
  branch(repo, "work", "main", { a: lines({ 1: "work" }) });
  for (const edits of [{ 1: "work" }, {}, { 18: "main" }]) repo.commit({ a: lines(edits) });
  assert.deepEqual(await compare(repo, "main", "work"), [["a"], ["a"], []]);
});

Deno.test("criss-cross merges get the base that Git would use", async () => {
  await using repo = testRepository();
  repo.commit({ a: lines() });
  branch(repo, "x", "main", { a: lines({ 1: "x" }) });
  branch(repo, "y", "main", { a: lines({ 18: "y" }) });
  const tips = { left: ["x", "y", { 1: "left", 18: "y" }], right: ["y", "x", { 1: "x", 18: "right" }] };
  for (const [name, [start, other, edits]] of Object.entries(tips)) {
    repo.git("checkout", "-q", "-b", name, start);
    repo.git("merge", "-q", "-m", "merge", other);
    repo.commit({ a: lines(edits) });
  }
  for (const how of ["direct", "pair"]) assert.deepEqual(await compare(repo, "left", "right", how), [["a"], ["a"], []]);
});
