// 24 tasks of uneven length, some of which depend on or clash with others, built by a scripted model that takes its time.
import assert from "node:assert/strict";
import { approved, reach, SHELL_PROJECT, SMALL_FEATURE, task, team, writes } from "../pipeline/team.ts";
import { printTable } from "./measure.ts";

const JOBS = 8;

/** Each task's seconds. A real model takes longer, and fmg's own cost does not grow with that, so they are also scaled. */
const SECONDS = [6, 20, 9, 3, 14, 7, 4, 17, 11, 5, 8, 22, 3, 12, 6, 16, 4, 10, 19, 7, 5, 13, 9, 10];
const AFTER = { 9: 0, 10: 3, 16: 10, 17: 6, 20: 2 };
const SHARED_FILES = [[4, 12, 14], [5, 8, 19]];

const idOf = (index) => `T${String(index + 1).padStart(3, "0")}`;

async function build(sandbox, jobs, scale) {
  const repo = sandbox.repo(SHELL_PROJECT, `jobs-${jobs}-${scale}`), script = { ...SMALL_FEATURE, "tasks.md": "" };
  for (const [index, seconds] of SECONDS.entries()) {
    const id = idOf(index), group = SHARED_FILES.findIndex((members) => members.includes(index));
    const file = group < 0 ? `${id}.txt` : `shared-${group}.txt`, answer = script[id] ?? writes({ [file]: `${id}\n` });
    script["tasks.md"] += task(id, {
      after: index in AFTER ? idOf(AFTER[index]) : "none",
      scopes: `file:${file}=modify`,
      criteria: index === 0 ? "AC-001" : "none",
      size: seconds < 7 ? "S" : seconds < 14 ? "M" : "L",
    });
    script[id] = () => new Promise((resolve) => setTimeout(resolve, seconds * scale * 1000, answer));
  }
  await team(repo, script);
  await approved(repo);
  const started = performance.now();
  await reach("done", repo, `resume --jobs ${jobs}`);
  const seconds = (performance.now() - started) / 1000;

  const running = new Set();
  for (const { event_type, payload } of repo.sql("SELECT * FROM events WHERE event_type LIKE 'task.%'")) {
    running[event_type === "task.started" ? "add" : "delete"](JSON.parse(payload).task);
    assert.ok(
      running.size <= jobs &&
        SHARED_FILES.every((group) => group.filter((index) => running.has(idOf(index))).length < 2),
    );
  }
  return seconds;
}

export async function run(sandbox) {
  const work = SECONDS.reduce((sum, seconds) => sum + seconds), rows = [];
  for (const [jobs, scale] of [[JOBS, 1], [JOBS, 0.25]]) {
    // No schedule can beat the work spread evenly, so this is at most the best one.
    const bound = work * scale / jobs, seconds = await build(sandbox, jobs, scale);
    rows.push([
      jobs,
      `${Math.min(...SECONDS) * scale} to ${Math.max(...SECONDS) * scale}`,
      seconds,
      bound,
      seconds / bound,
    ]);
  }
  printTable(["jobs", "a task's seconds", "seconds", "lower bound", "ratio"], rows);
}
