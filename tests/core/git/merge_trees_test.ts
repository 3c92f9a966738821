import assert from "node:assert/strict";
import { readdirSync, rmSync } from "node:fs";
import { join } from "node:path";
import * as fc from "fast-check";
import { mergeTrees } from "../../../core/git/merge_trees.ts";
import { withObjectStore } from "../../../core/git/object_store.ts";
import { testRepository } from "./test_repository.ts";

const text = (name) => Array.from({ length: 12 }, (_, line) => `${name} line ${line}\n`).join("");
const BASE = Object.fromEntries(
  ["top", "a/one", "a/two", "a/in/three", "b/four", "a.x"].map((path) => [path, text(path)]),
);

const edit = fc.record({
  action: fc.constantFrom("edit", "edit", "add", "add", "delete", "rename", "move folder", "make folder"),
  file: fc.nat(20),
  line: fc.constantFrom(0, 11),
  place: fc.constantFrom("a/new", "a/in/new", "b/new", "c/new", "c", "é"),
});

function applyEdits(edits, side) {
  const files = new Map(Object.entries(BASE));
  const put = (path, content) => {
    for (const other of files.keys()) {
      if (other.startsWith(`${path}/`) || path.startsWith(`${other}/`)) files.delete(other);
    }
    files.set(path, content);
  };
  const move = (from, to) => {
    const content = files.get(from);
    files.delete(from);
    if (content) put(to, content);
  };
  for (const { action, file, line, place } of edits) {
    const path = [...files.keys()][file % files.size];
    if (action === "edit") put(path, files.get(path).replace(`line ${line}\n`, `${side}\n`));
    else if (action === "add") put(place, text(side + place));
    else if (action === "delete") files.delete(path);
    else if (action === "rename") move(path, place);
    else if (action === "make folder") move(path, `${path}/inner`);
    else {for (const old of [...files.keys()]) {
        if (old.startsWith(`${path[0]}/`)) move(old, `moved-${side}${old.slice(1)}`);
      }}
  }
  return Object.fromEntries(files);
}

function commitAll(repo, start, files) {
  repo.git("checkout", "-q", "-f", "--detach", start);
  for (const name of readdirSync(repo.path)) if (name !== ".git") rmSync(join(repo.path, name), { recursive: true });
  return repo.commit(files);
}

const mergeCommits = (repo, ...commits) =>
  withObjectStore(repo.repository(), async (store) => {
    return await mergeTrees(store, ...await Promise.all(commits.map((commit) => store.treeOf(commit))));
  });

Deno.test("a merged tree is the one that git merge makes, and conflicts when it does", async () => {
  await using repo = testRepository();
  const base = repo.commit(BASE);
  const edits = fc.array(edit, { minLength: 1, maxLength: 3 });
  await fc.assert(
    fc.asyncProperty(edits, edits, async (ours, theirs) => {
      const right = commitAll(repo, base, applyEdits(theirs, "right"));
      const left = commitAll(repo, base, applyEdits(ours, "left"));
      const merged = await mergeCommits(repo, base, left, right);
      let expected = "conflict";
      try {
        repo.git("merge", "-q", "-m", "merge", right);
        expected = repo.git("rev-parse", "HEAD^{tree}");
      } catch {
        repo.git("reset", "-q", "--hard");
      }
      assert.equal(merged.conflicts.length ? "conflict" : merged.tree, expected);
    }),
    { seed: 3, numRuns: 60 },
  );
});

Deno.test("merges that are asked for together each get their own answer", async () => {
  await using repo = testRepository("--object-format=sha256");
  const base = repo.commit(BASE);
  const change = (line, word) =>
    commitAll(repo, base, { ...BASE, top: BASE.top.replace(`line ${line}\n`, `${word}\n`) });
  const [first, clashing, last] = [change(0, "x"), change(0, "y"), change(11, "z")];
  await withObjectStore(repo.repository(), async (store) => {
    const pairs = [[first, last], [first, clashing], [clashing, last], [clashing, first], [last, first]];
    const trees = await Promise.all(
      pairs.map((pair) => Promise.all([base, ...pair].map((commit) => store.treeOf(commit)))),
    );
    const merges = await Promise.all(trees.map((three) => mergeTrees(store, ...three)));
    const conflict = [{ type: "contents", paths: ["top"] }];
    assert.deepEqual(merges.map((merge) => merge.conflicts), [[], conflict, [], conflict, []]);
    const merged = await store.blob((await store.tree(merges[2].tree).entry("top")).id);
    assert.equal(merged.toString(), BASE.top.replace("line 0\n", "y\n").replace("line 11\n", "z\n"));
  });
});

Deno.test("the user's merge settings and drivers change nothing, but merge=union counts", async () => {
  await using repo = testRepository();
  const files = { ...BASE, ".gitattributes": "top merge=mine\nlog merge=union\n", log: "start\n" };
  const base = repo.commit(files);
  const { "b/four": four, ...rest } = files;
  const left = commitAll(repo, base, { ...rest, "b/renamed": four, top: `left\n${BASE.top}`, log: "start\nleft\n" });
  const right = commitAll(repo, base, {
    ...files,
    "b/four": `${four}more\n`,
    top: `${BASE.top}right\n`,
    log: "start\nright\n",
  });
  repo.git("config", "merge.renames", "false");
  repo.git("config", "merge.mine.driver", "false");
  assert.deepEqual((await mergeCommits(repo, base, left, right)).conflicts, []);
});
