import assert from "node:assert/strict";
import * as fc from "fast-check";
import { FMG, Sandbox } from "../harness.ts";
import { Hub, syncAll } from "./team.ts";

const index = fc.nat(11), operation = fc.constantFrom("replace", "extend", "remove");
const scope = fc.tuple(fc.constantFrom("Cart", "Cart", "Order"), operation).map(([key, how]) => `symbol:${key}=${how}`);
const step = (weight, does, fields = {}) => ({
  weight,
  arbitrary: fc.record({ does: fc.constant(does), clone: fc.nat(2), which: index, other: index, ...fields }),
});
const STEP = fc.oneof(
  step(3, "begin", { scope }),
  step(3, "amend", { scope }),
  step(1, "depend"),
  step(1, "release"),
  step(1, "discard"),
  step(5, "resolve"),
  step(2, "write"),
  step(9, "sync"),
  step(1, "leave"),
  step(1, "refused"),
  step(2, "killed", { afterMs: fc.integer({ min: 15, max: 120 }) }),
);

/** All that should be the same in every clone. */
function viewOf(clone) {
  const sorted = (items) => items.map((item) => JSON.stringify(item)).sort();
  const work = clone.fmg("work query --limit 500").filter(({ intent }) => intent.status !== "DISCARDED");
  const conflicts = clone.fmg("conflicts list");
  return {
    work: sorted(work.map(({ intent: { id, status, scopes, depends_on }, agent, claims }) => [
      ...[id, status, scopes, depends_on, agent.id],
      claims.filter(({ status }) => status === "ACTIVE").map(({ id }) => id),
    ])),
    open: sorted(
      conflicts.filter(({ status }) => /OPEN|COORDINATING/.test(status))
        .map(({ id, kind, severity, status, proposal }) => [id, kind, severity, status, proposal]),
    ),
  };
}

async function play(sandbox, steps) {
  const hub = new Hub(sandbox), clones = ["east", "west", "north"].map((name) => hub.clone(name));
  const agents = clones.map((clone) => clone.fmg("agent register --name own").id), live = [[], [], []], letters = [];
  const pick = (items, number) => items[number % items.length];
  const opening = clones.map((_, clone) => ({
    does: "begin",
    clone,
    scope: `symbol:Cart=${clone ? "extend" : "replace"}`,
  }));
  for (const [turn, { does, clone: at, which, other, scope, afterMs }] of [...opening, ...steps].entries()) {
    const clone = clones[at], intent = pick(live[at], which), own = `${intent} --agent own`;
    if (does === "begin") {
      live[at].push(clone.fmg(`work begin --agent own --summary w${turn}x --scope ${scope}`).intent.id);
    } else if (does === "sync") clone.fmg("sync");
    else if (does === "leave") clone.fmg("sync --leave");
    else if (does === "refused") hub.hook("pre-receive", "exit 1"), clone.run("sync"), hub.hook("pre-receive", null);
    else if (does === "killed") {
      const { child, done } = clone.start("sync"), timer = setTimeout(() => child.kill("SIGKILL"), afterMs);
      await done.then(() => clearTimeout(timer));
    } else if (!intent) continue;
    else if (does === "amend") clone.fmg(`intent amend ${own} --scope ${scope}`);
    else if (does === "depend") clone.run(`intent amend ${own} --depends-on ${pick(live.flat(), other)}`);
    else if (does === "release") clone.fmg(`work release --intent ${own}`);
    else if (does === "discard") {
      clone.fmg(`work discard ${own} --reason no`), live[at].splice(live[at].indexOf(intent), 1);
    } else {
      const conflict = pick(clone.fmg(`conflicts check --intent-id ${intent}`).conflicts, other >> 2)?.id;
      const to = other % 3, text = `turn${turn}`;
      if (!conflict) continue;
      // Half are an agent's word, which a HIGH needs from both sides, and half the operator's.
      const line = ["conflicts", "resolve", conflict, "--agent", "own", "--resolution", text, "--rationale", "r"];
      if (does === "resolve") assert.equal(clone.exec(FMG, line, { env: turn % 2 ? { FMG_WORKER: "1" } : {} }).code, 0);
      else if (
        clone.json(`coordinate send --from own --to ${agents[to]} --conflict ${conflict} --message ${text}`).ok
      ) {
        letters.push({ to, text });
      }
    }
  }

  syncAll(...clones, ...clones, ...clones);
  const newcomer = hub.clone("newcomer");
  newcomer.fmg("sync");
  const expected = viewOf(newcomer);
  assert.deepEqual(expected.work.map((row) => JSON.parse(row)[0]), live.flat().sort());
  for (const clone of clones) assert.deepEqual(viewOf(clone), expected);
  for (const { to, text } of letters) {
    assert.equal(clones[to].fmg("coordinate inbox own").filter(({ message }) => message === text).length, 1);
  }
  // One round takes in the newcomer, and after that there is nothing left to say.
  for (const clone of clones) {
    const { outcome, changes } = clone.fmg("sync");
    assert.deepEqual([outcome, changes.map(({ name }) => name)], ["unchanged", ["newcomer"]]);
  }
}

Deno.test({
  name: "any order of syncs, repeats and interruptions ends in the same view everywhere",
  sanitizeOps: false,
  sanitizeResources: false,
}, async () => {
  const property = fc.property(fc.array(STEP, { minLength: 30, maxLength: 40 }), async (steps) => {
    const sandbox = new Sandbox();
    await play(sandbox, steps).finally(() => sandbox.remove());
  });
  const { FMG_TEST_SEED = 9, FMG_TEST_RUNS = 3 } = process.env;
  await fc.assert(property, { seed: Number(FMG_TEST_SEED), numRuns: Number(FMG_TEST_RUNS), endOnFailure: true });
});
