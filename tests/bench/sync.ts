// A sync with one change among 50 peers and 5,000 live intents, beside Git alone carrying the same change.
import { FMG, locate } from "../harness.ts";
import { Hub, madeUp, payloadOf } from "../sync/team.ts";
import { planner } from "./coordination.ts";
import { connect, printTable, runProcess } from "./measure.ts";

const PEERS = 50, INTENTS_EACH = 100, ROUNDS = 15;

function peerState(number, plan) {
  const now = new Date().toISOString(), lease_expires_at = new Date(Date.now() + 3600_000).toISOString();
  return payloadOf(
    number,
    Array.from({ length: INTENTS_EACH }, (_, index) => {
      const { summary, scopes } = plan();
      const claims = scopes.map(({ kind, key }, nth) => (
        { id: madeUp("clm", number * 1000 + index * 2 + nth), scope: { kind, key }, lease_expires_at, created_at: now }
      ));
      return { task: summary, summary, scopes, claims };
    }),
  );
}

function time(action) {
  const started = performance.now();
  action();
  return performance.now() - started;
}

export async function run(sandbox) {
  const hub = await new Hub(sandbox).serve(), plan = planner(), git = locate("git");
  const states = Array.from({ length: PEERS }, (_, n) => peerState(n + 1, plan));
  for (const [n, state] of states.entries()) hub.publish(madeUp("cln", n + 1), state);
  const [ours, bare] = [hub.clone("ours"), hub.clone("bare")];
  ours.fmg("init");
  const server = await connect(ours, FMG), agent_id = (await server.call("register_agent", { name: "ana" })).id;
  const begin = async () => (await server.call("begin_work", { agent_id, ...plan() })).intent.id;
  for (let n = 1; n < INTENTS_EACH; n++) await begin();
  const intent_id = await begin(), sync = () => runProcess(ours, FMG, ["sync"]);
  console.log(`The first sync took ${(time(sync) / 1000).toFixed(1)} s.`);

  // The yardstick's commit is made beforehand, and goes under a ref that the clone under test does not read.
  let commit, serial = 0;
  function commitForBare() {
    const feed = (input, ...args) => bare.exec("git", args, { input }).stdout.trim();
    const blob = feed(JSON.stringify({ ...states[0], name: `bare${serial++}` }), "hash-object", "-w", "--stdin");
    commit = bare.git("commit-tree", "-m", "state", feed(`100644 blob ${blob}\tstate.json\n`, "mktree"));
  }
  function fetchAndPush() {
    runProcess(bare, git, ["fetch", "-q", "origin", "+refs/fmg/peers/*:refs/fmg/peers/*"]);
    runProcess(bare, git, ["push", "-q", "origin", `+${commit}:refs/bare/state`]);
  }
  const changes = {
    async "Ours"() {
      await server.call("amend_intent", { agent_id, intent_id, ...plan() });
      commitForBare();
    },
    "One peer's"() {
      Object.assign(states[7].intents[3], plan());
      hub.publish(madeUp("cln", 8), states[7]);
    },
    "None"() {},
  };
  const rows = [];
  for (const [transport, url] of [["git daemon", hub.url], ["A path", hub.path]]) {
    for (const clone of [ours, bare]) clone.git("remote", "set-url", "origin", url);
    for (const [change, make] of Object.entries(changes)) {
      const times = { fmg: [], git: [] };
      for (let round = 0; round < ROUNDS; round++) {
        await make();
        // Git goes first, so that it fetches only what the sync will have to fetch too.
        times.git.push(time(fetchAndPush));
        times.fmg.push(time(sync));
        bare.git("fetch", "-q", "origin", "+refs/fmg/peers/*:refs/fmg/peers/*");
      }
      const [fmg, yardstick] = Object.values(times).map((list) => list.sort((a, b) => a - b)[ROUNDS >> 1]);
      rows.push([transport, change, fmg, yardstick, fmg / yardstick]);
    }
  }
  printTable(["Remote", "Change", "fmg sync, ms", "git fetch and push, ms", "Ratio"], rows);
}
