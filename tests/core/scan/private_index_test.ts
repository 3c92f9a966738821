import assert from "node:assert/strict";
import fs from "node:fs";
import { scenario } from "../../harness.ts";

scenario("the scan's copy of an index follows the real one, sees quick edits, and can be damaged", (sandbox) => {
  const repo = sandbox.repo({ "a.txt": "1" }),
    ana = repo.worktree("ana"),
    folder = `${repo.path}/.git/fmg/cache/indexes`;
  const isDirty = () => repo.fmg("scan").sides.find(({ name }) => name === "ana").uncommitted;
  for (const [text, expected] of [["1", false], ["2", true], ["1", false], ["3", true]]) {
    ana.write({ "a.txt": text });
    assert.equal(isDirty(), expected);
  }
  ana.commit();
  assert.deepEqual([isDirty(), fs.readdirSync(folder).length], [false, 4]);
  for (const name of fs.readdirSync(folder)) {
    const path = `${folder}/${name}`;
    fs.writeFileSync(path, fs.readFileSync(path, "latin1").replace("a.txt", "b.txt"), "latin1");
  }
  assert.equal(isDirty(), false);
});
