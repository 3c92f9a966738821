import assert from "node:assert/strict";
import { join } from "node:path";
import { Place, scenario } from "../../../harness.ts";
import { ClientSession, SHOP, SPEAKERS } from "../speakers.ts";

const flags = ["--if-set-up"], RESET = "git reset --hard";

scenario("the installed hook gives its verdict when it starts in a deleted folder", (sandbox) => {
  const repo = sandbox.repo(SHOP);
  repo.fmg("setup claude");
  const [{ command }] = JSON.parse(repo.read(".claude/settings.local.json")).hooks.PreToolUse[0].hooks;
  function answerIn(place, removal, asked) {
    const input = JSON.stringify(new ClientSession("claude", place).event("pre-tool", SPEAKERS.claude.shell(asked)));
    const { code, stdout } = place.exec("sh", ["-c", `${removal}; exec sh -c "$0"`, command], { input });
    assert.equal(code, 0);
    return stdout;
  }
  assert.match(answerIn(sandbox.folder("repo/build"), "rm -r ../build", RESET), /discard-work/);
  assert.match(answerIn(repo.worktree("ana"), "git worktree remove .", RESET), /discard-work/);
  assert.equal(answerIn(repo.worktree("ben"), "git worktree remove .", "ls"), "");
  sandbox.repo(SHOP, "other");
  assert.equal(answerIn(sandbox.folder("other/build"), "rm -r ../build", RESET), "");
});

scenario("an agent keeps its guard in a submodule, and has none in a repository that merely lies inside", (sandbox) => {
  const repo = sandbox.repo(SHOP), library = sandbox.folder("repo/library");
  repo.fmg("setup codex");
  sandbox.folder("repo/.git/modules");
  library.git("init", "-q", "--separate-git-dir", join(repo.path, ".git/modules/library"));
  const answerIn = (place) =>
    new ClientSession("codex", place, { flags }).answer("pre-tool", SPEAKERS.codex.shell(RESET));
  assert.match(SPEAKERS.codex.denial(answerIn(new Place(sandbox, library.path))), /discard-work/);
  assert.equal(answerIn(sandbox.repo(SHOP, "repo/clone")), undefined);
});
