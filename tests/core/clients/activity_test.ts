import assert from "node:assert/strict";
import fs from "node:fs";
import { join } from "node:path";
import { readActivity, recordActivity } from "../../../core/clients/activity.ts";
import { scenario } from "../../harness.ts";
import { ClientSession, SHOP, SPEAKERS } from "./speakers.ts";

const entry = (subject) => ({
  at: "now",
  agent_id: null,
  client: "c",
  worktree: "/w",
  kind: "call",
  tool: "t",
  subject,
});
const subjects = (folder, limit = 1e6) => readActivity(folder, limit, () => true).map(({ subject }) => subject);

scenario("calls and changes are listed by agent, without secrets or contents", (sandbox) => {
  const repo = sandbox.repo({ ...SHOP, "old.txt": "old\n" }), token = `ghp_${"a1B2".repeat(9)}`;
  repo.fmg("init");
  const [ana, ben] = ["ana", "ben"].map((branch) => new ClientSession("claude", repo.worktree(branch)));
  ana.place.write({ "earlier.txt": "not hers\n" });
  for (const session of [ana, ben]) session.start();
  ana.answer("pre-tool", SPEAKERS.claude.shell(`curl -H "Authorization: token ${token}" example.invalid`));
  ana.edit("new.txt", "private words\n");
  ana.ran("make", { "old.txt": null, "new.txt": "more\n" });
  ana.place.commit({ "direct.txt": "never dirty\n" });
  ana.ran("make && git commit -a");
  ben.answer("pre-tool", SPEAKERS.claude.shell("git reset --hard\u001b[2J"));

  assert.deepEqual(
    repo.fmg(`activity --agent ${ana.agent}`).map(({ tool, detail, subject }) => [tool, detail, subject]),
    [
      ["Bash", undefined, 'curl -H "Authorization: token [redacted]" example.invalid'],
      ["Write", undefined, join(ana.place.path, "new.txt")],
      ["Write", "add", "new.txt"],
      ["Bash", "modify", "new.txt"],
      ["Bash", "remove", "old.txt"],
      ["Bash", "add", "direct.txt"],
    ],
  );
  assert.doesNotMatch(repo.read(".git/fmg/activity/spool.jsonl"), /ghp_|private words/);
  assert.match(repo.run("activity --limit 1").stdout, /claude-\w{4} +Bash.* git reset --hard\\u001b\[2J\n$/);
});

scenario("a torn line costs only itself, and a credential at the cut leaves no part behind", ({ path }) => {
  recordActivity(path, [entry("one")]);
  fs.appendFileSync(join(path, "activity/spool.jsonl"), 'null\n[1]\n{"at":"now","subj');
  recordActivity(path, [entry("two"), entry(`${"x".repeat(979)} ghp_${"a1B2".repeat(9)} ${"y".repeat(50)}`)]);
  assert.deepEqual(subjects(path), ["one", "two", `${"x".repeat(979)} [redacted] ${"y".repeat(9)}…`]);
});

scenario("the spool keeps its newest entries, in order, within 16 MiB", ({ path }) => {
  const padding = " ".repeat(900), BATCH = 200, BATCHES = 120;
  for (let batch = 0; batch < BATCHES; batch++) {
    recordActivity(path, Array.from({ length: BATCH }, (_, index) => entry(`${batch * BATCH + index}${padding}`)));
  }
  const folder = join(path, "activity"), kept = subjects(path).map(Number);
  assert.ok(fs.readdirSync(folder).reduce((sum, name) => sum + fs.statSync(join(folder, name)).size, 0) < 17 << 20);
  assert.ok(kept.length > 12_000);
  assert.deepEqual(kept, Array.from(kept, (_, index) => BATCH * BATCHES - kept.length + index));
  assert.deepEqual(subjects(path, 2).map(Number), kept.slice(-2));
});
