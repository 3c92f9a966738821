// 16 accepted ChangeSets through the queue at once, beside landing them one at a time, with a check of one second.
import { Worker } from "../work.ts";
import { printTable } from "./measure.ts";

function timeLanding(sandbox, { culprit, together }) {
  const label = `${culprit ? "bad" : "good"}-${together ? "batch" : "single"}`, repo = sandbox.repo(undefined, label);
  repo.fmg("checks set test -- true");
  const changesets = Array.from({ length: 16 }, (_, n) => {
    const file = n === culprit ? "broken" : `unit${n}.ts`;
    return new Worker(repo, `${label}${n}`, []).accepted({ [file]: `export function unit${n}() {}\n` });
  });
  repo.fmg("checks set test -- sh -c", "sleep 1; test ! -e broken");
  const started = performance.now();
  const reports = (together ? [""] : changesets).map((changeset) => repo.json(`land ${changeset}`).data);
  const total = (count) => reports.reduce((sum, report) => sum + count(report), 0);
  return {
    seconds: (performance.now() - started) / 1000,
    runs: total((r) => r.check_runs),
    landed: total((r) => r.landed.length),
  };
}

export function run(sandbox) {
  const rows = [null, 11].map((culprit) => {
    const [batch, single] = [true, false].map((together) => timeLanding(sandbox, { culprit, together }));
    return [
      culprit ? "one bad" : "all good",
      batch.landed,
      batch.runs,
      batch.seconds,
      single.runs,
      single.seconds,
      single.seconds / batch.seconds,
    ];
  });
  printTable(["16 ChangeSets", "landed", "runs", "s", "runs, one at a time", "s, one at a time", "ratio"], rows);
}
