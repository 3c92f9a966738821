import assert from "node:assert/strict";
import { chmodSync, readdirSync, readFileSync, statSync, symlinkSync, truncateSync } from "node:fs";
import { join } from "node:path";
import { withObjectStore } from "../../../core/git/object_store.ts";
import { snapshotWorktree } from "../../../core/git/snapshot_worktree.ts";
import { readWorktreeStatus } from "../../../core/git/worktree_status.ts";
import { testRepository } from "./test_repository.ts";

function withSnapshot(repo, inspect) {
  return withObjectStore(repo.repository(), async (store) => {
    const snapshot = await snapshotWorktree(store, repo.repository(), await readWorktreeStatus(repo.path));
    return await inspect(store.tree(snapshot.tree));
  });
}

async function assertSameAsGitAdd(repo) {
  const gitFolder = join(repo.path, ".git");
  const gitFiles = () =>
    readdirSync(gitFolder, { recursive: true }).map((name) => join(gitFolder, name)).sort()
      .filter((file) => statSync(file).isFile()).map((file) => [file, readFileSync(file, "hex")]);
  const before = gitFiles();
  const id = await withSnapshot(repo, (tree) => tree.id);
  assert.deepEqual(gitFiles(), before);
  repo.git("-c", "core.safecrlf=false", "add", "-A");
  assert.equal(id, repo.git("write-tree"));
}

for (const format of ["sha1", "sha256"]) {
  Deno.test(`a ${format} snapshot is what git add would record, and leaves the repository alone`, async () => {
    await using repo = testRepository(`--object-format=${format}`);
    const names = [
      "edited",
      "staged",
      "both",
      "gone",
      "untracked again",
      "run",
      "to folder",
      "to file/x",
      "empty/last",
    ];
    repo.commit({ ".gitignore": "*.log\n", ...Object.fromEntries(names.map((name) => [name, name])) });
    repo.write({ staged: "2", both: "2", "added then gone": "x", intended: "x" });
    repo.git("add", "staged", "both", "added then gone");
    repo.git("add", "-N", "intended");
    repo.git("rm", "-q", "--cached", "untracked again");
    repo.write({ edited: "2", both: "3", gone: null, "added then gone": null, "to folder": null, "to file": null });
    repo.write({ "to folder/x": "x", "to file": "x", "empty/last": null, "ignored.log": "x", "new/deep/file": "" });
    repo.write({ 'odd "name"\n\t*.ts': "a\r\n", "-n": "x", ":(top)é😀": "x" });
    // Deno cannot open a file whose name is not UTF-8, so this one is staged.
    repo.exec("/bin/sh", ["-c", `printf x > "$(printf 'caf\\351')"; git add caf*`]);
    symlinkSync("../outside", join(repo.path, "link"));
    chmodSync(join(repo.path, "run"), 0o755);
    repo.git("config", "status.showUntrackedFiles", "no");
    repo.git("config", "color.ui", "always");
    await assertSameAsGitAdd(repo);
  });
}

Deno.test("line endings and filters are converted as Git converts them", async () => {
  await using repo = testRepository();
  repo.commit({ "unix.ts": "a\nb\n", "dos.ts": "a\r\nb\r\n", "up/.gitattributes": "*.txt filter=upper\n" });
  repo.git("config", "core.autocrlf", "true");
  repo.git("config", "core.safecrlf", "true");
  repo.sandbox.allow("tr");
  repo.git("config", "filter.upper.clean", "tr a-z A-Z");
  repo.write({
    "unix.ts": "a\r\nb\r\nc\r\n",
    "dos.ts": "a\r\nb\r\nc\r\n",
    "mixed.ts": "a\r\nb\n",
    "up/x.txt": "low\n",
  });
  await assertSameAsGitAdd(repo);
});

Deno.test("a huge file is in the tree but is never read, and a nested worktree is left out", async () => {
  await using repo = testRepository();
  repo.commit({ "big.js": "x".repeat(3_000_000) });
  repo.git("worktree", "add", "-q", "nested");
  repo.write({ "huge.ts": "", "word.ts": "needle", "part.ts": "needles" });
  truncateSync(join(repo.path, "huge.ts"), 2 ** 33);
  await withSnapshot(repo, async (tree) => {
    assert.deepEqual(await tree.paths(), ["big.js", "huge.ts", "part.ts", "word.ts"]);
    for (const path of ["big.js", "huge.ts"]) assert.equal(await tree.read((await tree.entry(path)).id), null);
    assert.deepEqual(await tree.search("needle"), ["word.ts"]);
  });
});
