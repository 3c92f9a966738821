import assert from "node:assert/strict";
import fs from "node:fs";
import * as fc from "fast-check";
import { eventually, scenario } from "../harness.ts";
import { Worker } from "../work.ts";
import { serve } from "./served.ts";

scenario("a stream that is cut and resumed at any moments gives each event once, in order", async (sandbox) => {
  const repo = sandbox.repo(), agent = (repo.fmg("init"), await repo.mcp()), received = [];
  let server = await serve(repo), stream = await server.stream(), lastId = stream.messages[0].id;
  const moves = fc.constantFrom("write", "write", "write", "burst", "cut", "cut", "restart");
  for (const move of await fc.sample(moves, { seed: 8, numRuns: 30 })) {
    const writes = Array.from(
      { length: move === "burst" ? 60 : 1 },
      () => agent.call("register_agent", { name: move }),
    );
    if (move === "cut" || move === "restart") {
      if (move === "restart") server.child.kill("SIGKILL");
      await stream.close();
      received.push(...stream.events());
      lastId = stream.messages.findLast(({ id }) => id).id;
      await agent.call("register_agent", { name: "meanwhile" });
      if (move === "restart") server = await serve(repo);
      stream = await server.stream("?after_seq=0", { "Last-Event-ID": lastId });
    }
    await Promise.all(writes);
  }
  const all = repo.fmg("events list --limit 1000");
  await eventually(() => received.length + stream.events().length >= all.length);
  assert.deepEqual([...received, ...stream.events()], all);
  const replay = await server.stream("?after_seq=0");
  await eventually(() => replay.events().length === all.length);
  await Promise.all([stream.close(), replay.close()]);
});

scenario("changes that have no event are announced too, and reading announces nothing", async (sandbox) => {
  const repo = sandbox.repo(),
    ana = new Worker(repo, "ana", ["symbol:A=add"]),
    server = await serve(repo),
    stream = await server.stream();
  async function announces(change) {
    // Whatever the last change still had to say comes before this event.
    const { seq } = (repo.fmg("agent register --name marker"), repo.fmg("events list").at(-1));
    await eventually(() => stream.events().at(-1)?.seq === seq);
    const before = stream.changes();
    change();
    await eventually(() => stream.changes() > before, String(change));
  }
  await announces(() => repo.write({ ".sdd/specs/001-a/spec.md": "# A" }));
  await announces(() => repo.write({ ".sdd/specs/002-b/spec.md": "# B" }));
  await announces(() => fs.appendFileSync(`${repo.path}/.sdd/specs/002-b/spec.md`, "More"));
  await announces(() => repo.fmg("checks set test -- true"));
  await announces(() => ana.commit({ "a.txt": "a" }));
  await announces(() => ana.expireLeases());

  const quiet = await server.stream();
  for (const line of ["status", "scan", "logs"]) repo.fmg(line);
  await server.call("GET /v1/worktrees");
  repo.fmg("agent register --name last");
  await eventually(() => quiet.events().length === 1);
  assert.equal(quiet.changes(), 0);
  await Promise.all([stream.close(), quiet.close()]);
});
