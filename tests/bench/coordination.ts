// Publish, check and query at three sizes, by CLI, MCP and HTTP, beside `node -e 0` and Foremerge.
import { FMG, locate } from "../harness.ts";
import { connect, daemonOf, medians, peakOf, printTable, runProcess, serverPeak } from "./measure.ts";

/** Plans whose words follow Zipf's law, as real ones do, and of which about one in ten shares a scope with another. */
export function planner() {
  let seed = 1, serial = 0;
  const random = () => (seed = seed * 48_271 % 2_147_483_647) / 2_147_483_647;
  const word = () => `w${Math.floor(5000 ** random()).toString(36)}x`;
  const kind = () => ["Service", "Controller", "Store", "View"][Math.floor(random() * 4)];
  return () => {
    const n = random() < 0.1 ? Math.floor(random() * serial) : serial++;
    return {
      summary: Array.from({ length: 5 + Math.floor(random() * 6) }, word).join(" "),
      scopes: [
        { kind: "symbol", key: `Unit${n}${kind()}`, operation: random() < 0.2 ? "replace" : "extend" },
        { kind: "file", key: `src/area${n % 40}/unit${n}.ts`, operation: "modify" },
      ],
    };
  };
}

async function fleet(sandbox, program, size, name) {
  const repo = sandbox.repo(undefined, `fleet-${name}`), plan = planner();
  runProcess(repo, program, ["init"]);
  const server = await connect(repo, program), agents = [];
  for (let n = 0; n < 20; n++) agents.push((await server.call("register_agent", { name: `agent${n}` })).id);
  const http = name !== "baseline" && await daemonOf(repo, program);
  let turn = 0;
  const agent = () => agents[turn++ % agents.length];
  const flags = ({ scopes }) =>
    scopes.flatMap(({ kind, key, operation }) => ["--scope", `${kind}:${key}=${operation}`]);
  const cli = (...args) => runProcess(repo, program, ["--json", ...args]);
  const actions = {
    "MCP check": (next = plan()) => server.call("check_conflicts", { intent: next.summary, scopes: next.scopes }),
    "MCP query": () => server.call("query_work", { scope: { kind: "file", key: "src/area7/unit47.ts" } }),
    "MCP status": () => server.call("status", {}),
    "HTTP check": (next = plan()) => http("/v1/conflicts/check", { intent: next.summary, scopes: next.scopes }),
    "HTTP query": () => http("/v1/work?scope=file:src/area7/unit47.ts"),
    "HTTP status": () => http("/v1/status"),
    "CLI check": (next = plan()) => cli("conflicts", "check", "--intent", next.summary, ...flags(next)),
    "CLI query": () => cli("work", "query", "--scope", "file:src/area7/unit47.ts"),
    "CLI status": () => cli("status"),
    "MCP publish": () => server.call("publish_intent", { agent_id: agent(), task: `task ${turn}`, ...plan() }),
    "HTTP publish": () => http("/v1/intents", { agent_id: agent(), task: `task ${turn}`, ...plan() }),
    "CLI publish": (next = plan()) =>
      cli("intent", "publish", "--agent", agent(), "--task", "t", "--summary", next.summary, ...flags(next)),
  };
  for (let n = 0; n < size; n++) await actions["MCP publish"]();
  for (const name in actions) if (!http && name.startsWith("HTTP")) delete actions[name];
  return { repo, server, actions, program };
}

export async function run(sandbox, { foremerge, baseline }) {
  const fleets = {};
  for (const size of [100, 1000, 10_000]) fleets[size] = await fleet(sandbox, FMG, size, size);
  if (foremerge) fleets.peer = await fleet(sandbox, foremerge, 1000, "peer");
  if (baseline) fleets.baseline = await fleet(sandbox, baseline, 1000, "baseline");
  const node = locate("node"), rows = [];
  for (const name of Object.keys(fleets[100].actions)) {
    const actions = Object.fromEntries(Object.entries(fleets).map(([size, { actions }]) => [size, actions[name]]));
    if (node && name.startsWith("CLI")) actions.node = () => runProcess(fleets[100].repo, node, ["-e", "0"]);
    const ms = await medians(name.includes("publish") ? 31 : 51, actions);
    rows.push([
      name,
      ms[100],
      ms[1000],
      ms[10_000],
      ms[10_000] / ms[100],
      ms.peer,
      ms.peer && ms.peer / ms[1000],
      ms.node && ms[1000] / ms.node,
      ms.baseline,
    ]);
  }
  printTable(
    ["ms", "100", "1,000", "10,000", "10,000 / 100", "Foremerge 1,000", "Foremerge / fmg", "fmg / node", "baseline"],
    rows,
  );

  const toolBytes = async ({ server }) => JSON.stringify(await server.request("tools/list", {})).length;
  const servers = await Promise.all(
    Object.entries(fleets).map(async ([size, each]) => [
      size,
      serverPeak(each.server.pid),
      peakOf(each.repo, each.program, ["--json", "status"]),
      `${await toolBytes(each)}`,
    ]),
  );
  printTable(["Fleet", "MCP server's peak MB", "CLI's peak MB", "tool list bytes"], servers);
}
