import assert from "node:assert/strict";
import * as fc from "fast-check";
import { eventually, scenario } from "../harness.ts";
import {
  approved,
  ask,
  edit,
  events,
  reach,
  SHELL_PROJECT,
  SMALL_FEATURE,
  stubbed,
  task,
  team,
  writes,
} from "./team.ts";

const SEED = Number(process.env.FMG_TEST_SEED ?? 1);

function lastEvent(repo) {
  return repo.sql("SELECT max(seq) AS seq FROM events")[0].seq;
}

/** Starts a command and kills it a few events later, again and again, until it gets to its end. */
async function survive(repo, moments, line) {
  for (const [index, [more, delay]] of moments.entries()) {
    const from = lastEvent(repo), { child, done } = repo.start(`--json ${line}`);
    let ended = false;
    done.then(() => ended = true);
    await eventually(() => ended || lastEvent(repo) >= from + more);
    await new Promise((resolve) => setTimeout(resolve, delay));
    child.kill("SIGKILL");
    const { code, stdout } = await done;
    if (code !== null) return assert.equal(code, 0, `seed ${SEED}, start ${index}: ${stdout}`);
  }
}

scenario(
  "killed at any point, a feature goes on to land, and no task that has landed is built again",
  async (sandbox) => {
    const repo = stubbed(sandbox, SEED % 2 ? null : undefined), moment = (most) => fc.tuple(fc.nat(most), fc.nat(40));
    const moments = async (most, numRuns) => await fc.sample(fc.noBias(moment(most)), { seed: SEED, numRuns });
    repo.fmg("init");
    await survive(repo, await moments(2, 3), "run Notes");
    await approved(repo);
    await survive(repo, await moments(9, 16), "resume");
    const feature = await reach("done", repo, "resume");
    const built = repo.git("log", "--format=%s", feature.branch).split("\n").filter((line) =>
      line.startsWith("Record")
    );
    assert.deepEqual(built.sort(), ["Record AC-001", "Record AC-002", "Record AC-003"]);
    const calls = repo.fmg("logs usage --last 1000");
    for (const { id, intent_id } of feature.tasks) {
      const [{ at }] = repo.sql(
        `SELECT min(body ->> 'created_at') AS at FROM changesets WHERE intent_id = '${intent_id}'`,
      );
      assert.deepEqual(calls.filter((call) => call.task === id && call.at > at), []);
    }
    await survive(repo, await moments(6, 5), `land ${feature.id}`);
    await reach("done", repo, `land ${feature.id}`);
    assert.deepEqual([repo.git("status", "--porcelain"), repo.fmg("status").features[0].state], ["", "landed"]);
    assert.doesNotMatch(repo.git("worktree", "list"), /features/);
    assert.ok(repo.fmg("events audit").valid);
  },
);

scenario("two runners never do one task twice", async (sandbox) => {
  const repo = stubbed(sandbox);
  const [one, other] = await Promise.all([0, 1].map(() => reach("spec", repo, "run Notes")));
  assert.equal(one.id, other.id);
  repo.fmg("approve spec");
  await Promise.all([reach("done", repo, "resume"), reach("done", repo, "run")]);
  assert.deepEqual(events(repo, "task.started").map(({ task }) => task).sort(), ["T001", "T002", "T003"]);
  assert.equal(events(repo, "artifact.written").length, 6);
});

/** A feature whose tasks each wait until the test lets them end. */
async function held(sandbox, tasks) {
  const repo = sandbox.repo(SHELL_PROJECT), gates = {}, script = { ...SMALL_FEATURE, "tasks.md": tasks.join("") };
  for (const id of script["tasks.md"].match(/(?<=## )T\d+/g)) {
    const answer = script[id] ?? writes({ [`${id}.txt`]: `${id}\n` });
    script[id] = () => (gates[id] = Promise.withResolvers()).promise.then(() => answer);
  }
  await team(repo, script);
  const feature = await approved(repo),
    inState = (state) => repo.fmg("status").tasks.filter((task) => task.state === state).map(({ id }) => id);
  return { repo, feature, gates, inState, started: (id) => eventually(() => gates[id]) };
}

scenario("a task starts as soon as there is room, but never beside one that it clashes with", async (sandbox) => {
  const { repo, gates, inState, started } = await held(sandbox, [
    task("T001", { criteria: "AC-001", scopes: "file:T001.txt=add, api:GET /notes=replace", size: "L" }),
    task("T002", { scopes: "api:GET /notes=extend" }),
    task("T003"),
    task("T004", { after: "T003" }),
    task("T005", { size: "S" }),
  ]);
  const run = reach("done", repo, "resume --jobs 2");
  await Promise.all([started("T001"), started("T003")]);
  assert.deepEqual(inState("running"), ["T001", "T003"]);
  gates.T003.resolve();
  (await started("T004")).resolve();
  (await started("T005")).resolve();
  await eventually(() => inState("done").length === 3);
  assert.deepEqual([inState("running"), gates.T002], [["T001"], undefined]);
  gates.T001.resolve();
  (await started("T002")).resolve();
  await run;
});

scenario("a pause or an edit lets the running task end, and a cancel stops it", async (sandbox) => {
  const { repo, feature, gates, inState, started } = await held(sandbox, [
    task("T001", { criteria: "AC-001" }),
    task("T002", { after: "T001" }),
    task("T003", { after: "T002" }),
  ]);
  let run = reach("code", repo, "resume");
  await started("T001");
  assert.equal(repo.fmg("status").features[0].state, "running");
  repo.fmg("pause");
  gates.T001.resolve();
  assert.deepEqual([(await run).state, inState("done"), gates.T002], ["paused", ["T001"], undefined]);

  run = reach("spec", repo, "resume");
  await started("T002");
  edit(repo, feature, "spec.md", (text) => `${text}\nMore.\n`);
  gates.T002.resolve();
  assert.deepEqual([(await run).state, gates.T003], ["waiting", undefined]);

  repo.fmg("approve spec");
  run = ask(repo, "resume");
  await started("T003");
  assert.equal((await ask(repo, "cancel")).data.state, "cancelled");
  assert.deepEqual([(await run).exit, (await run).data.state], [1, "cancelled"]);
  assert.deepEqual(repo.fmg("status").intents.map(({ status }) => status), ["COMMITTED", "DISCARDED"]);
  assert.doesNotMatch(repo.git("worktree", "list"), /features/);
  assert.match(repo.git("ls-tree", "--name-only", `fmg/${feature.id}`), /T002/);
  for (const line of ["resume", "approve spec", `land ${feature.id}`]) repo.refuses("INVALID_TRANSITION", line);
});
