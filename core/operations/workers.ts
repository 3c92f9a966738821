import { requireOperator } from "../pipeline/choose_feature.ts";
import { readBreakers, resetBreakers } from "../workers/breaker.ts";
import { defineOperation } from "./operation.ts";

/** `fmg breaker show`. */
export const showBreakers = defineOperation({
  name: "show_breakers",
  description: "List the providers whose last call failed.",
  access: "operator",
  effect: "read",
  input: {},
  run: (workspace) => ({ breakers: readBreakers(workspace) }),
});

/** `fmg breaker reset`. */
export const closeBreakers = defineOperation({
  name: "reset_breakers",
  description: "Close every provider's breaker.",
  access: "operator",
  effect: "write",
  input: {},
  run(workspace) {
    requireOperator(workspace, "reset the breakers");
    return { closed: resetBreakers(workspace).map(({ provider }) => provider) };
  },
});

/** `fmg worker check`. */
export const checkWorker = defineOperation({
  name: "check_worker",
  description: "Try the model provider with one short call.",
  access: "operator",
  effect: "read",
  input: {},
  run: async (workspace) => (await (await import("../workers/examine_provider.ts")).examineProvider(workspace, true))!,
  failed: ({ ready }) => !ready,
});

/** `fmg worker servers`. */
export const checkServers = defineOperation({
  name: "check_servers",
  description: "Connect to the config's outside MCP servers, and list their tools.",
  access: "operator",
  effect: "read",
  input: {},
  run: async (workspace) => (await import("../workers/servers/examine_servers.ts")).examineServers(workspace),
  failed: (servers) => servers.some(({ problem }) => problem),
});
