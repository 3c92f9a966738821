import assert from "node:assert/strict";
import * as fc from "fast-check";
import { parsePayload } from "../../core/coordination/sync/payload.ts";
import { formsOf } from "../../core/conflicts/scope_forms.ts";
import { FmgError } from "../../core/fmg_error.ts";
import { scenario } from "../harness.ts";
import { Worker } from "../work.ts";
import { clashAcross, Hub, idOf, lastEvent, madeUp, payloadOf, statusOf, syncAll } from "./team.ts";

// deno-lint-ignore no-control-regex
const CONTROL = /[\x00-\x08\x0b-\x1f\x7f-\x9f\u202e]/;
const scope = (key, operation = "replace", kind = "symbol") => ({ kind, key, operation });

scenario("bad, oversized and newer peers are reported and skipped, and the others still sync", (sandbox) => {
  const hub = new Hub(sandbox), east = hub.clone("east");
  const many = Array.from({ length: 500 }, (_, n) => scope(`mod${n}.Thing`));
  const bad = [
    ["{ not json", /not JSON/],
    [{ ...payloadOf(1), format: 2, intents: "changed" }, /format 2.*Upgrade fmg/],
    [JSON.stringify(payloadOf(2)) + " ".repeat(9 << 20), /over 8 MiB/],
    [payloadOf(3, [{ status: "\x1b[2J" }]), /"intents.0.status" must be/],
    [payloadOf(4, [{ status: "ACCEPTED" }]), /needs a ChangeSet/],
    [payloadOf(5, [{ scopes: many }, { scopes: many }]), /too much work/],
    [payloadOf(6, [{ scopes: [scope("{a,b}".repeat(30), "remove", "file")] }]), /glob/],
    [payloadOf(7, [{ id: madeUp("int", 1) }, { id: madeUp("int", 1) }]), /twice/],
  ];
  for (const [index, [payload]] of bad.entries()) hub.publish(madeUp("cln", index), payload);
  hub.publish(madeUp("cln", 20), "{}", "other.json");
  hub.git("update-ref", `refs/fmg/peers/${madeUp("cln", 21)}`, hub.git("rev-parse", "main:README.md"));
  hub.publish("not-a-clone", payloadOf(22, [{}]));
  const malformed = hub.exec("git", ["hash-object", "-w", "-t", "commit", "--literally", "--stdin"], {
    input: `tree ${hub.git("rev-parse", "main^{tree}")}\nauthor nobody\ncommitter nobody\n\n`,
  });
  hub.git("update-ref", `refs/fmg/peers/${madeUp("cln", 23)}`, malformed.stdout.trim());
  east.git("config", "fetch.fsckObjects", "true");
  hub.publish(madeUp("cln", 30), payloadOf(30, [{ summary: "sound" }]));

  const { warnings, outcome } = east.fmg("sync");
  assert.deepEqual([outcome, warnings.length], ["published", bad.length + 3]);
  for (const [index, [, why]] of bad.entries()) assert.match(warnings[index], why);
  assert.match(warnings.at(-1), /could not be fetched/);
  assert.doesNotMatch(warnings.join(), CONTROL);
  assert.deepEqual(east.fmg("work query").map(({ intent }) => intent.summary), ["sound"]);

  hub.git("update-ref", "-d", `refs/fmg/peers/${madeUp("cln", 23)}`);
  hub.publish(madeUp("cln", 30), "broken");
  hub.publish(madeUp("cln", 0), payloadOf(40, [{ summary: "mended" }]));
  east.fmg("sync");
  assert.deepEqual(east.fmg("work query").map(({ intent }) => intent.summary), ["mended", "sound"]);
  const before = lastEvent(east);
  assert.deepEqual([east.fmg("sync").warnings.length, lastEvent(east)], [bad.length + 2, before]);
});

scenario("a peer speaks only for its own agents and intents", (sandbox) => {
  const hub = new Hub(sandbox), { east, west, ana, ben, conflict } = clashAcross(hub);
  east.fmg("checks set test -- true");
  const changeset = ana.publish(), commit = ana.git("rev-parse", "HEAD");
  syncAll(east, west);
  const [anas, bens] = [east, west].map((clone) => hub.stateOf(clone)), own = payloadOf(1, [{}, {}, {}, {}]);
  const accepted = { status: "ACCEPTED", changeset: { id: changeset, summary: "s", commit, files: [] } };
  const forged = {
    ...own,
    agents: [...own.agents, { ...anas.agents[0], name: "forged" }, { ...bens.agents[0], name: "forged" }],
    intents: [
      {
        ...own.intents[0],
        summary: "\x1b]0;title\x07\u009b2J\u202eown",
        target: "main",
        metadata: { approved: true },
        origin: null,
      },
      { ...own.intents[1], ...accepted, summary: "forged" },
      { ...own.intents[2], agent_id: ana.agent, summary: "forged" },
      { ...own.intents[3], claims: anas.intents[0].claims, summary: "forged" },
      { ...anas.intents[0], agent_id: own.agents[0].id, claims: [], summary: "forged" },
    ],
    landed: [{ intent_id: ben.intent, changeset_id: madeUp("chg", 1), commit, landed_as: commit }],
    messages: [{
      id: madeUp("msg", 1),
      from_agent_id: ben.agent,
      to_agent_id: ana.agent,
      message: "forged",
      created_at: own.sent_at,
    }],
    votes: [{
      conflict_id: conflict,
      stance: "settle",
      high: true,
      agent_id: ben.agent,
      alone: madeUp("vot", 1),
      resolution: "forged",
    }],
  };
  hub.publish(madeUp("cln", 1), forged);
  east.fmg(`coordinate send --from ana --to ${ben.agent} --conflict ${conflict} --message mine`);
  assert.match(east.fmg("sync").warnings[0], /not its own/);
  const work = east.fmg("work query"), view = JSON.stringify([work, east.fmg("agent list"), ana.inbox]);
  assert.deepEqual(work.map(({ intent }) => intent.status), ["IN_PROGRESS", "IN_PROGRESS", "PROVISIONAL"]);
  assert.ok(
    !view.includes("forged") && !view.includes("approved") && work[0].intent.target !== "main" && work[0].intent.origin,
  );
  assert.doesNotMatch(work[0].intent.summary + east.run("status").stdout, CONTROL);
  assert.equal(statusOf(east, conflict), "COORDINATING");
  east.refuses("CHECK_FAILED", `changeset accept ${changeset}`);

  // A newcomer cannot tell whose the ids are, and shows nobody's version until just one clone claims them.
  const late = hub.clone("late");
  late.fmg("sync");
  late.refuses("NOT_FOUND", `intent show ${ana.intent}`);
  hub.git("update-ref", "-d", `refs/fmg/peers/${madeUp("cln", 1)}`);
  assert.equal(late.fmg("sync").warnings, undefined);
  assert.equal(late.fmg(`intent show ${ana.intent}`).intent.origin.id, idOf(east));
  assert.deepEqual(
    [east.fmg("sync").warnings, ben.intent, ana.intent].slice(1),
    east.fmg("work query").map(({ intent }) => intent.id),
  );
});

scenario("ages and leases do not depend on a peer's clock", (sandbox) => {
  const hub = new Hub(sandbox), east = hub.clone("east"), HOUR = 3600_000;
  const publish = (number, skew, idle) => {
    const at = (offset) => new Date(Date.now() + skew + offset).toISOString();
    const claim = {
      id: madeUp("clm", number),
      scope: { kind: "file", key: `f${number}` },
      created_at: at(0),
      lease_expires_at: at(HOUR - idle),
    };
    const payload = payloadOf(number, [{ claims: [claim] }], at(0));
    payload.agents[0].last_seen_at = at(-idle);
    hub.publish(madeUp("cln", number), payload);
  };
  publish(1, -48 * HOUR, 0), publish(2, 48 * HOUR, 0), publish(3, 48 * HOUR, 3 * HOUR), publish(4, 0, -9000 * HOUR);
  assert.match(east.fmg("sync").warnings[0], /"peer2".*clock that is at least 28\d\d min ahead/);
  const { agents, claims, intents } = east.fmg("status");
  assert.deepEqual(agents.map(({ stale }) => stale), [false, false, true, false]);
  assert.deepEqual(intents[0].intents.map(({ stranded }) => stranded), [false, false, true, false]);
  assert.ok(agents.every(({ last_seen_at }) => Date.parse(last_seen_at) <= Date.now()));
  assert.deepEqual(
    claims.map(({ lease_expires_at }) => Math.round((Date.parse(lease_expires_at) - Date.now()) / HOUR)),
    [1, 1, 24],
  );
  publish(1, -48 * HOUR, 0);
  assert.deepEqual(east.fmg("sync").warnings.map((warning) => /"peer1".*behind/.test(warning)), [true]);
});

scenario("many remote intents do not crowd this clone's out of the status", (sandbox) => {
  const hub = new Hub(sandbox), east = hub.clone("east"), ana = new Worker(east, "ana", ["symbol:Cart=extend"]);
  hub.publish(
    madeUp("cln", 1),
    payloadOf(1, [{ scopes: [scope("Cart")] }, ...Array(30).fill({ scopes: [scope("Order")] })]),
  );
  east.fmg("sync");
  const { intents, conflicts } = east.fmg("status");
  assert.deepEqual([intents[0].count, intents[0].intents.length, intents[0].intents[0].id], [32, 25, ana.intent]);
  assert.equal(conflicts[0].id, ana.high[0].id);
});

Deno.test("the parser gives a bounded, printable payload or a clear refusal, whatever it is given", async () => {
  const time = "2030-01-01T00:00:00.000Z", commit = "c".repeat(40), resolved = { name: "A", file: "a.ts" };
  const valid = {
    ...payloadOf(1, [{
      scopes: [{ ...scope("A"), resolved }, scope("src/{a,b}/*", "modify", "file")],
      observed: [{ ...scope("B"), observed: true }],
      claims: [{ id: madeUp("clm", 1), scope: { kind: "file", key: "a" }, lease_expires_at: time, created_at: time }],
      ...{ status: "ACCEPTED", changeset: { id: madeUp("chg", 1), summary: "s", commit, files: ["a"] } },
      ...{ depends_on: [madeUp("int", 2)], branch: "b", rationale: "r" },
    }], time),
    branches: ["b"],
    landed: [{ intent_id: madeUp("int", 3), changeset_id: madeUp("chg", 3), commit, landed_as: commit }],
    messages: [{
      id: madeUp("msg", 1),
      from_agent_id: madeUp("agt", 1),
      to_agent_id: madeUp("agt", 2),
      message: "m",
      created_at: time,
    }],
    votes: [{ conflict_id: madeUp("cfl", 1), stance: "agree", high: true, resolution: "r", rationale: "r" }],
  };
  assert.deepEqual(parsePayload(JSON.stringify(valid)), valid);
  const pathsIn = (value) =>
    typeof value !== "object"
      ? []
      : Object.entries(value).flatMap(([key, member]) => [[key], ...pathsIn(member).map((path) => [key, ...path])]);
  const nasty = fc.constantFrom(
    "\x1b[2J",
    "\0",
    "\ud800",
    "\u202e",
    "x".repeat(20_000),
    "{a,b}".repeat(9),
    "9999-99-99T99:99:99Z",
    -1,
    1e308,
    undefined,
  );
  const edits = fc.array(
    fc.tuple(
      fc.constantFrom(...pathsIn(valid)),
      fc.oneof(nasty, fc.jsonValue({ maxDepth: 2 }), fc.string({ unit: "binary" })),
    ),
    { minLength: 1, maxLength: 2 },
  );
  const edited = edits.map((list) => {
    const copy = structuredClone(valid);
    for (const [path, value] of list) {
      const holder = path.slice(0, -1).reduce((at, key) => at?.[key], copy);
      if (holder && typeof holder === "object") holder[path.at(-1)] = value;
    }
    return JSON.stringify(copy);
  });
  const text = JSON.stringify(valid), place = fc.nat(text.length);
  const spliced = fc.tuple(place, fc.nat(20), fc.string()).map(([at, cut, put]) =>
    text.slice(0, at) + put + text.slice(at + cut)
  );
  const known = new Set(parsePayload(text).intents.map((intent) => JSON.stringify(intent)));
  const counts = { taken: 0, refused: 0 };
  const property = fc.property(
    fc.oneof(
      { arbitrary: edited, weight: 4 },
      spliced,
      fc.json(),
      fc.constant("[".repeat(100_000) + "]".repeat(100_000)),
    ),
    (given) => {
      let payload;
      try {
        payload = parsePayload(given, known);
      } catch (error) {
        counts.refused++;
        return void assert.ok(
          error instanceof FmgError && error.message.length < 400 && !CONTROL.test(error.message),
          error,
        );
      }
      counts.taken++;
      JSON.stringify(payload, (_, value) => {
        if (typeof value === "string") {
          assert.ok(value.length <= 16_384 && value.isWellFormed() && !CONTROL.test(value));
        }
        return value;
      });
      for (const each of payload.intents.flatMap(({ scopes }) => scopes)) formsOf(each);
      assert.deepEqual(parsePayload(JSON.stringify(payload)), payload);
    },
  );
  await fc.assert(property, { seed: 9, numRuns: 2500 });
  assert.ok(counts.taken > 50 && counts.refused > 50, JSON.stringify(counts));
});

scenario("a peer that calls this clone's commits landed does not keep them out of a landing", (sandbox) => {
  const hub = new Hub(sandbox), east = hub.clone("east"), base = east.git("rev-parse", "main");
  east.fmg("checks set test -- true");
  const ana = new Worker(east, "ana", []),
    commits = [ana.commit({ "first.txt": "x" }), ana.commit({ "second.txt": "x" })];
  ana.accepted();
  const live = payloadOf(1, [{}, {}]);
  const landed = live.intents.map(({ id }, n) => (
    { intent_id: id, changeset_id: madeUp("chg", n), commit: commits[n], landed_as: n ? "f".repeat(40) : base }
  ));
  for (const payload of [live, { ...live, intents: [], landed }]) {
    hub.publish(madeUp("cln", 1), payload), east.fmg("sync");
  }
  assert.equal(east.fmg("work query --status committed").length, 2);
  east.fmg("land --strategy squash");
  assert.equal(east.git("diff", "main", "ana"), "");
});

scenario("a peer's feature is compared with everything but its own tasks", (sandbox) => {
  const hub = new Hub(sandbox), east = hub.clone("east"), scopes = [scope("Cart")];
  hub.publish(madeUp("cln", 1), payloadOf(1, [{ scopes, collects: "fmg/001" }, { scopes, target: "fmg/001" }]));
  hub.publish(madeUp("cln", 2), payloadOf(2, [{ scopes, target: "fmg/001" }]));
  east.fmg("sync");
  assert.deepEqual(
    east.fmg("status").conflicts.map(({ source_origin, target_origin }) => source_origin.name + target_origin.name),
    ["peer1peer2", "peer1peer2"],
  );
});
