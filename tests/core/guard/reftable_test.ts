import assert from "node:assert/strict";
import { spawnSync } from "node:child_process";
import { FMG, locate, scenario } from "../../harness.ts";

/** Git has had reftables since 2.45. */
const usage = spawnSync("/usr/bin/env", ["-i", locate("git"), "init", "-h"], { encoding: "utf8" });
const hasReftables = `${usage.stdout}${usage.stderr}`.includes("ref-format");

scenario("each worktree's branch is known where refs are kept in a reftable", (sandbox) => {
  const repo = sandbox.folder("repo");
  repo.git("init", "-q", "-b", "main", "--ref-format=reftable");
  repo.commit({ "README.md": "shop\n" });
  const topic = repo.worktree("topic");
  const verdict = (place, command) =>
    JSON.parse(place.exec(FMG, ["--json", "guard", "explain", command]).stdout).data.denial?.rule ?? "pass";
  assert.equal(verdict(repo, "git push -f"), "protected-branch");
  assert.equal(verdict(repo, "git switch -c mine && git push -f"), "pass");
  assert.equal(verdict(topic, "git push -f"), "pass");
  assert.equal(verdict(topic, `git -C ${repo.path} push -f origin HEAD`), "protected-branch");
  topic.git("switch", "-q", "-c", "release/2");
  assert.equal(verdict(topic, "git push -f"), "protected-branch");
  repo.git("switch", "-q", "--detach");
  assert.equal(verdict(repo, "git push -f"), "pass");
}, { ignore: !hasReftables });
