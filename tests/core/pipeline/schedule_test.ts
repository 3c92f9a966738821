import assert from "node:assert/strict";
import * as fc from "fast-check";
import { parseDeclaration } from "../../../core/conflicts/scope.ts";
import { clash, planSchedule, startable } from "../../../core/pipeline/build/schedule.ts";

function task(id, scopes, depends_on = [], size = "M") {
  return { id, title: id, size, depends_on, scopes: scopes.map(parseDeclaration) };
}

Deno.test("tasks clash over a shared file or a HIGH, and over nothing less", () => {
  const clashes = (one, other) => clash(task("a", one), task("b", other));
  assert.ok(clashes(["file:src/a.ts=extend"], ["file:./src/a.ts=extend"]));
  assert.ok(clashes(["file:src/=add"], ["file:src/a.ts=add"]));
  assert.ok(clashes(["file:src/*.ts=modify"], ["file:src/a.*=modify"]));
  assert.ok(clashes(["symbol:Store=replace"], ["symbol:Store=extend"]));
  assert.ok(clashes([], ["file:a=add"]));
  assert.ok(!clashes(["api:GET /notes=extend"], ["api:GET /notes=extend"]));
  assert.ok(!clashes(["file:src/a.ts=add"], ["file:src/a.test.ts=add"]));
  const inStore = (name) => ({
    ...task(name, []),
    scopes: [{ kind: "symbol", key: name, operation: "modify", resolved: { name, file: "store.ts" } }],
  });
  assert.ok(clash(inStore("load"), inStore("save")));
});

Deno.test("the task that holds up the most goes first", () => {
  const own = (id, ...rest) => task(id, [`file:${id}=add`], ...rest);
  const { order } = planSchedule([
    own("short", [], "S"),
    own("long", [], "L"),
    own("first", [], "S"),
    own("then", ["first"], "L"),
  ]);
  assert.deepEqual(order.map(({ id }) => id), ["first", "long", "then", "short"]);
});

Deno.test("in any order of endings, no rule is broken, no slot idles without cause, and all that can land does", async () => {
  const entry = fc.record({
    after: fc.array(fc.nat(), { maxLength: 2 }),
    file: fc.nat(7),
    fails: fc.nat(7),
    ends: fc.nat(),
  });
  await fc.assert(
    fc.property(fc.array(entry, { minLength: 1, maxLength: 14 }), fc.integer({ min: 1, max: 5 }), (entries, jobs) => {
      const tasks = entries.map(({ after, file }, index) =>
        task(`${index}`, [`file:f${file}=modify`], index ? after.map((other) => `${other % index}`) : [])
      );
      const schedule = planSchedule(tasks), [landed, running, begun, failed] = [1, 2, 3, 4].map(() => new Set());
      const isFree = (id) => ![...running, ...failed].some((other) => entries[other].file === entries[id].file);
      const isReady = ({ id, depends_on }) =>
        !begun.has(id) && depends_on.every((other) => landed.has(other)) && isFree(id);
      for (let turn = 0;; turn++) {
        for (const id of startable(schedule, { landed, running, begun, failed }, jobs)) {
          assert.ok(isReady(tasks[id]) && running.size < jobs);
          running.add(id), begun.add(id);
        }
        assert.ok(running.size === jobs || !tasks.some(isReady));
        if (running.size === 0) return;
        const id = [...running][entries[turn].ends % running.size];
        running.delete(id), (entries[id].fails === 7 ? failed : landed).add(id);
      }
    }),
    { seed: 1, numRuns: 300 },
  );
});
