import { checkServers, checkWorker, closeBreakers, showBreakers } from "../../core/operations/workers.ts";
import { command } from "../command.ts";
import { readInput } from "../hook.ts";
import { indent } from "../layout.ts";
import { print } from "../output.ts";
import { providerLine } from "../provider_line.ts";

/** `fmg breaker` and `fmg worker`. */
export const commands = [
  command({
    name: "breaker show",
    summary: "Show which providers are failing, and until when they are left alone",
    examples: ["fmg breaker show"],
    operation: showBreakers,
    render: ({ breakers }) =>
      breakers.length === 0 ? "Every breaker is closed." : breakers.map((breaker) => {
        const { provider, state, retry_at, failures, last_error } = breaker;
        return `${provider}: ${state === "open" ? `open until ${retry_at}` : state}, ${failures} failed: ${last_error}`;
      }),
  }),
  command({
    name: "breaker reset",
    summary: "Close every breaker, so that calls are made again at once",
    examples: ["fmg breaker reset"],
    operation: closeBreakers,
    render: ({ closed }) => closed.length === 0 ? "Every breaker was closed already." : `Reset: ${closed.join(", ")}`,
  }),
  command({
    name: "worker check",
    summary: "Try the model provider with one short call",
    examples: ["fmg worker check", "FORGE_LLM_PROVIDER=ollama fmg worker check"],
    operation: checkWorker,
    render: (report) => [providerLine(report), report.warning],
  }),
  command({
    name: "worker servers",
    summary: "Connect to the config's outside MCP servers, and list their tools",
    examples: ["fmg worker servers"],
    operation: checkServers,
    render: (servers) =>
      servers.length === 0
        ? "The config names no server under mcp_servers."
        : servers.map(({ name, roles, tools, problem }) =>
          problem ?? [`${name}, for ${roles.join(", ")}:`, indent(tools)]
        ),
  }),
  command({
    name: "worker relay",
    summary: "Lead the MCP calls of an agent client that fmg itself has started back to the run",
    examples: ["fmg worker relay /tmp/fmg-1a2b3c/relay"],
    flags: { socket: ["<socket>", "Where the run listens"] },
    run({ socket: path }) {
      const socket = process.getBuiltinModule("node:net").connect({ path: `${path}` });
      process.stdin.pipe(socket).pipe(process.stdout);
      return new Promise((resolve, reject) => socket.on("close", () => resolve(0)).on("error", reject));
    },
  }),
  command({
    name: "worker hook",
    summary: "Guard a tool call of an agent client that fmg itself has started",
    examples: ["fmg worker hook < event.json"],
    async run(_typed, { session }) {
      const { answerWorkerHook } = await import("../../core/workers/clients/worker_hook.ts");
      const answer = await answerWorkerHook(() => session.workspace(), readInput);
      if (answer) print(`${JSON.stringify(answer)}\n`);
      return 0;
    },
  }),
];
