// deno task soak [--minutes N] [--seed N]: 32 clients of every interface work on one repository, while any of fmg's
// processes may be killed. The seed fixes each client's choices; the order of events is the machine's.
import assert from "node:assert/strict";
import fs from "node:fs";
import { join } from "node:path";
import { parseArgs } from "node:util";
import { ClientSession } from "../core/clients/speakers.ts";
import { locate, Sandbox } from "../harness.ts";
import { checkedRepo } from "../work.ts";
import { cliClient, daemonOf, followEvents, httpClient, launch, mcpClient, pause, running } from "./soak_clients.ts";

const { values: flags } = parseArgs({
  options: { minutes: { type: "string", default: "10" }, seed: { type: "string", default: "1" } },
});
const duration = Number(flags.minutes) * 60_000, GIT = locate("git");

/** Refusals that the kills explain: the work has moved on, though the reply that said so never came. */
const EXPECTED = /^(INVALID_TRANSITION|STATE_RACE)$/;

const sandbox = new Sandbox(), repo = checkedRepo(sandbox), stop = new AbortController();
const acknowledged = new Set(), accepted = new Map(), agents = [], faults = [], memory = new Map();
const counts = {
  calls: 0,
  hooks: 0,
  kills: 0,
  unanswered: 0,
  refusals: 0,
  busy: 0,
  slowest_ms: 0,
  most_temporary: 0,
  most_processes: 0,
};
const inProgress = () => !stop.signal.aborted;

/** Whole numbers below a bound, from the seed and a client's number. */
function randomOf(number) {
  let state = (Number(flags.seed) * 1009 + number * 7919) % 2147483646 + 1;
  return (bound) => Math.floor((state = state * 48271 % 2147483647) / 2147483647 * bound);
}

async function git(place, ...args) {
  const { code, stderr } = await launch(place, args, { program: GIT }).done;
  if (code !== 0) faults.push(`git ${args.join(" ")}: ${stderr}`);
}

/** One agent that goes through piece after piece of work. */
async function work(name, place, send, random) {
  async function call(operation, input = {}) {
    const started = Date.now(), reply = await send(operation, input);
    counts.slowest_ms = Math.max(counts.slowest_ms, Date.now() - started);
    // On an overloaded machine the ledger can stay locked past a client's patience. That changes nothing, and says so.
    if (reply?.error?.code === "LEDGER_IN_USE") return counts.busy++, null;
    counts[reply ? "calls" : "unanswered"]++;
    if (reply?.ok === false && EXPECTED.test(reply.error.code)) counts.refusals++;
    else if (reply?.ok === false) faults.push(`${name} ${operation}: ${reply.error.message}`);
    for (const [id] of JSON.stringify(reply?.data ?? "").matchAll(/\b(agt|int|clm|msg|dec|chg)_[0-9a-f]{32}\b/g)) {
      acknowledged.add(id);
    }
    await pause(random(1500));
    return reply && reply.data;
  }
  let agent_id;
  while (!agent_id) agent_id = (await call("register_agent", { name, worktree: place.path }))?.id;
  agents.push(agent_id);
  for (let round = 0; inProgress(); round++) {
    const file = `${name}/${round % 5}.ts`, scopes = [`file:${file}=modify`, `symbol:Shared${random(40)}=extend`];
    const intent_id = (await call("begin_work", { agent_id, summary: `${name}_${round}`, scopes }))?.intent.id;
    if (!intent_id) continue;
    await call("claim_work", { agent_id, intent_id, scopes: [`config:key${random(100)}`] });
    const to_agent_id = agents[random(agents.length)];
    await call("coordinate_with_agent", { from_agent_id: agent_id, to_agent_id, message: `Round ${round}` });
    if (random(3) === 0) await call("add_decision", { text: `Use ${name}_${round} for storage` });
    if (random(3) === 0) await call("status");
    if (random(2) === 0) {
      await call("discard_work", { agent_id, intent_id, reason: "Not needed" });
      continue;
    }
    place.write({ [file]: `export function step${round % 5}() {\n  return ${round};\n}\n` });
    await git(place, "add", "-A");
    await git(place, "commit", "-q", "-m", `${name} ${round}`);
    let finish;
    do finish = await call("finish_work", { agent_id, intent_id }); while (finish === null);
    if (finish?.accepted) accepted.set(finish.changeset.id, finish.changeset.accepted_commit);
    else faults.push(`${name} could not finish: ${JSON.stringify(finish)}`);
    if (random(4) === 0) await call("land");
  }
}

/** One session of an agent client, which only its hooks tell of. */
async function edit(name, place, random) {
  const session = new ClientSession("claude", place);
  async function hook(phase, call) {
    const input = JSON.stringify(session.event(phase, call));
    const { code, signal, stdout, stderr } = await launch(place, ["hook", phase, "--client", "claude"], { input }).done;
    counts.hooks++;
    // A hook waits for a busy ledger only briefly, and says so.
    const isClean = code === 0 && !stdout.includes('"deny"') &&
      /^(fmg skipped its notices: Another process holds.*\n)?$/.test(stderr);
    if (!isClean && signal !== "SIGKILL") faults.push(`${name} ${phase}: ${code} ${signal} ${stdout}${stderr}`);
    for (const [id] of stdout.matchAll(/agt_[0-9a-f]{32}/g)) acknowledged.add(id);
    await pause(random(2000));
  }
  for (let round = 0; inProgress(); round++) {
    if (round % 10 === 0) await hook("session-start");
    const file = `${name}/${random(5)}.ts`, text = `export const value = ${round};\n`;
    const call = session.speaker.write(join(place.path, file), text);
    await hook("pre-tool", call);
    place.write({ [file]: text });
    await hook("post-tool", call);
    await hook("pre-tool", session.speaker.shell("git status"));
    if (round % 10 === 9) await hook("stop");
  }
}

async function killAtRandom(random) {
  while (inProgress()) {
    await pause(random(1000));
    // Servers outnumber the commands that are running at any moment, and would else take nearly every blow.
    const kind = ["command", "command", "command", "command", "command", "mcp", "mcp", "daemon"][random(8)];
    const targets = [...running].filter((entry) => entry.kind === kind && !entry.isSpared);
    if (targets[random(targets.length)]?.child.kill("SIGKILL")) counts.kills++;
  }
}

/** The processes that were started in the sandbox, by whomever. */
function sandboxProcesses() {
  return fs.readdirSync("/proc").filter((pid) => {
    try {
      return fs.readlinkSync(`/proc/${pid}/cwd`).startsWith(sandbox.path);
    } catch {
      return false;
    }
  });
}

async function observe() {
  for (; inProgress(); await pause(Math.min(5000, duration / 40))) {
    for (const { child: { pid }, kind } of [...running].filter(({ isSpared }) => isSpared)) {
      const megabytes = /VmRSS:\s*(\d+)/.exec(fs.readFileSync(`/proc/${pid}/status`, "utf8"))[1] / 1024;
      const files = fs.readdirSync(`/proc/${pid}/fd`).length, name = `${kind} ${pid}`;
      memory.set(name, [...memory.get(name) ?? [], { megabytes, files }]);
    }
    counts.most_temporary = Math.max(counts.most_temporary, fs.readdirSync(sandbox.env.TMPDIR).length);
    counts.most_processes = Math.max(counts.most_processes, sandboxProcesses().length);
  }
}

/** The median of each quarter of a run. */
function byQuarter(samples, field) {
  return [0, 1, 2, 3].map((quarter) => {
    const part = samples.slice(samples.length * quarter / 4, samples.length * (quarter + 1) / 4);
    return Math.round(part.map((sample) => sample[field]).sort((a, b) => a - b)[part.length >> 1]);
  });
}

async function verify(streams) {
  const landing = repo.fmg("land");
  assert.deepEqual([landing.returned, landing.waiting], [[], []]);
  const tables = ["agents", "intents", "claims", "messages", "decisions", "changesets"];
  const stored = new Set(
    tables.flatMap((table) => repo.sql(`SELECT body ->> 'id' AS id FROM ${table}`)).map((r) => r.id),
  );
  assert.deepEqual([...acknowledged].filter((id) => !stored.has(id)), [], "acknowledged, and lost");
  const landed = new Set(repo.git("rev-list", "main").split("\n"));
  assert.deepEqual([...accepted].filter(([, commit]) => !landed.has(commit)), [], "accepted, and not on main");
  assert.equal(repo.git("status", "--porcelain"), "");
  repo.git("fsck", "--no-dangling");
  assert.equal(repo.fmg("events audit").valid, true);
  assert.equal(repo.sql("PRAGMA integrity_check")[0].integrity_check, "ok");
  for (const seen of streams) {
    assert.ok(seen.length > 0 && seen.every((seq, at) => seq === at + 1), "a stream has a gap");
  }
  // An abandoned folder goes when the next is made, once it is ten seconds old.
  await pause(11_000);
  repo.json("scan");
  assert.deepEqual(fs.readdirSync(sandbox.env.TMPDIR), []);
  const state = fs.readdirSync(join(repo.path, ".git"), { recursive: true });
  assert.deepEqual(state.filter((path) => /^fmg\/(?!cache).*\.tmp$|^(?!fmg).*\.lock$/.test(path)), []);
  assert.deepEqual(sandboxProcesses(), []);
}

try {
  repo.fmg("config set landing.agents_may_land true");
  repo.commit();
  repo.fmg("trust");
  const daemons = [daemonOf(repo, true), daemonOf(repo, false)], streams = [[], [], [], []];
  const clients = Array.from({ length: 32 }, (_, number) => {
    const kind = ["cli", "mcp", "http", "hook"][number % 4], name = `${kind}${number}`;
    const place = repo.worktree(name), random = randomOf(number);
    if (kind === "hook") return () => edit(name, place, random);
    const connect = {
      cli: cliClient,
      mcp: () => mcpClient(place, number < 8),
      http: () => httpClient(daemons[number >> 2 & 1]),
    };
    return () => work(name, place, connect[kind](place), random);
  });
  setTimeout(() => stop.abort(), duration);
  const following = streams.map((seen, index) =>
    followEvents(daemons[index % 2], stop.signal, (seq) => seen.push(seq))
  );
  await Promise.all([
    ...clients.map((client) => client()),
    killAtRandom(randomOf(32)),
    observe(),
  ]);
  await Promise.all([...running].map(({ child, done }) => (child.kill("SIGKILL"), done)));
  await Promise.all(following);

  const events = repo.fmg("status").as_of_event;
  console.log({ ...counts, acknowledged: acknowledged.size, accepted: accepted.size, events });
  for (const [name, samples] of memory) {
    const [megabytes, files] = [byQuarter(samples, "megabytes"), byQuarter(samples, "files")];
    console.log(`${name}, by quarter: ${megabytes.join(", ")} MB; ${files.join(", ")} open files`);
    // A short run ends while the caches are still filling.
    if (duration >= 300_000 && megabytes[3] > Math.max(megabytes[0], megabytes[1]) * 1.25) faults.push(`${name} grows`);
  }
  for (const fault of new Set(faults)) console.log(fault);
  await verify(streams);
  assert.equal(faults.length, 0, "faults");
  console.log("Nothing was lost.");
} finally {
  stop.abort();
  for (const { child } of running) child.kill("SIGKILL");
  await sandbox.remove();
}
