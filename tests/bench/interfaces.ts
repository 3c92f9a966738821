// A feature is `[command, [MCP tool, input], "METHOD /route", body]`. It leaves out the interfaces that do not offer it.
import { FMG } from "../harness.ts";
import { connect, daemonOf, medians, peakOf, runProcess } from "./measure.ts";

/** For each interface, a function that turns a feature into an action, or into nothing if it is not offered there. */
export async function interfacesOf(repo) {
  const mcp = await connect(repo, FMG), http = await daemonOf(repo, FMG);
  const argsOf = (command) => ["--json", ...Array.isArray(command) ? command : command.split(" ")];
  const through = {
    CLI: ([command]) => () => JSON.parse(runProcess(repo, FMG, argsOf(command))).data,
    MCP: ([, tool]) => tool && (() => mcp.call(tool[0], tool[1] ?? {})),
    HTTP: ([, tool, route, body = tool?.[1] ?? {}]) =>
      route && (() => http(route.split(" ")[1], route.startsWith("POST") && body)),
  };
  return { through, peak: ([command]) => peakOf(repo, FMG, argsOf(command)), servers: [mcp.pid, http.pid] };
}

/** Rows of a feature's name, its times by interface, and the command's peak memory. */
export async function timeFeatures({ through, peak }, features, rounds, before = () => {}) {
  const rows = [];
  for (const [name, feature] of Object.entries(features)) {
    const actions = mapValues(through, (toAction) => toAction(feature));
    const ms = await medians(rounds, mapValues(actions, (action) => action && (() => (before(), action()))), 1);
    rows.push([name, ms.CLI, ms.MCP, ms.HTTP, peak(feature)]);
  }
  return rows;
}

export function mapValues(object, change) {
  return Object.fromEntries(Object.entries(object).map(([key, value]) => [key, change(value)]));
}
