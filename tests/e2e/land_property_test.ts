import assert from "node:assert/strict";
import fs from "node:fs";
import * as fc from "fast-check";
import { locate, Sandbox } from "../harness.ts";
import { Worker } from "../work.ts";

/** Fails where a "hates" file names a file that exists, and otherwise notes the tree as passed. */
const CHECK = `for rule in *.hates; do test -e "$rule" && test -e "$(cat "$rule")" && exit 1; done
git rev-parse HEAD^{tree} >> "$HOME/passed"`;

/**
 * Stands in for Git, and kills the lander and the process that called it just before or after the chosen call. Moving
 * the branch takes three calls in a row, so each of those can be aimed at by name.
 */
const killingGit = (git, home) =>
  `#!/bin/sh
test -s ${home}/fuse || exec ${git} "$@"
read -r word left when < ${home}/fuse
case "$*" in *$word*) ;; *) exec ${git} "$@";; esac
test "$left" -gt 0 && { echo "$word $((left - 1)) $when" > ${home}/fuse; exec ${git} "$@"; }
: > ${home}/fuse
test "$when" = after && ${git} "$@"
kill -9 "$(cat ${home}/lander)" $PPID`;

const work = fc.record({
  /** What it does besides adding its own file: nothing, break with another, or conflict with others. */
  trait: fc.constantFrom("plain", "plain", "hates", "shared"),
  other: fc.nat(4),
  isStacked: fc.boolean(),
});
const kill = fc.oneof(
  fc.tuple(
    fc.constantFrom("land", "update-index", "read-tree", "checkout", "withdrawn", "worktree"),
    fc.nat(1),
    fc.constantFrom("before", "after"),
  ),
  fc.tuple(fc.constant("-"), fc.nat(60), fc.constantFrom("before", "after")),
);

async function play(sandbox, strategy, queue, kills) {
  const repo = sandbox.repo({ "check.sh": CHECK, "mine.txt": "committed" }),
    home = sandbox.folder("home"),
    workers = [];
  repo.fmg("checks set test -- sh check.sh");
  for (const [n, { trait, other, isStacked }] of queue.entries()) {
    const worker = new Worker(repo, `w${n}`, []);
    if (isStacked && n > 0) worker.git("merge", "-q", `w${other % n}`);
    const extra = { hates: { [`w${n}.hates`]: `w${other}.txt` }, shared: { "shared.txt": `${n}` } }[trait];
    worker.head = worker.commit({ [`w${n}.txt`]: "", ...extra });
    worker.json(`work finish ${worker.intent} --agent w${n}`);
    workers.push(worker);
  }
  repo.write({ "mine.txt": "edited", "notes.txt": "untracked" });
  home.write({ passed: "" });
  fs.rmSync(`${sandbox.env.PATH}/git`);
  fs.writeFileSync(`${sandbox.env.PATH}/git`, killingGit(locate("git"), home.path), { mode: 0o755 });

  let killed = 0;
  for (const fuse of kills) {
    const lander = repo.start(`land --strategy ${strategy}`);
    home.write({ lander: `${lander.child.pid}`, fuse: `${fuse.join(" ")}\n` });
    if ((await lander.done).signal) killed++;
  }
  home.write({ fuse: "" });
  const last = repo.json(`land --strategy ${strategy}`);
  assert.ok(last.ok, JSON.stringify(last));

  const passed = home.read("passed").split("\n"),
    [, ...moves] = repo.git("reflog", "--format=%T", "main").split("\n").reverse();
  const first = repo.git("rev-parse", `${repo.git("rev-list", "--max-parents=0", "main")}^{tree}`);
  assert.deepEqual(
    moves.filter((tree) => tree !== first && !passed.includes(tree)),
    [],
    "the branch was at a tree that never passed",
  );
  assert.deepEqual([repo.git("status", "--porcelain"), repo.read("mine.txt")], ["M mine.txt\n?? notes.txt", "edited"]);
  for (const worker of workers) {
    assert.equal(worker.git("rev-parse", "HEAD"), worker.head);
    const status = worker.status, isOnBranch = fs.existsSync(`${repo.path}/${worker.name}.txt`);
    assert.equal(status === "COMMITTED", isOnBranch, `${worker.name} is ${status}`);
    assert.equal(status === "ACCEPTED", last.data.waiting.some(({ agent }) => agent === worker.name));
  }
  assert.equal(repo.fmg("events audit").valid, true);
  return killed;
}

Deno.test({
  name: "whatever the queue, failures and kills, the branch only holds trees that passed, and nothing is lost",
  sanitizeOps: false,
  sanitizeResources: false,
}, async () => {
  let killed = 0;
  const queues = fc.array(work, { minLength: 2, maxLength: 5 }), kills = fc.array(kill, { minLength: 2, maxLength: 4 });
  const property = fc.property(fc.constantFrom("merge", "squash", "rebase"), queues, kills, async (...inputs) => {
    const sandbox = new Sandbox();
    try {
      killed += await play(sandbox, ...inputs);
    } finally {
      await sandbox.remove();
    }
  });
  await fc.assert(property, {
    seed: Number(process.env.SEED ?? 5),
    numRuns: Number(process.env.RUNS ?? 8),
    endOnFailure: true,
  });
  assert.ok(killed >= 5, `only ${killed} landers were killed`);
});
