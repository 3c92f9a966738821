import * as v from "valibot";
import { readActivity } from "../clients/activity.ts";
import { CLIENTS, clientsNamed } from "../clients/index.ts";
import type { ClientReport, SetupOptions } from "../clients/setup/set_up_clients.ts";
import { agents, getAgent } from "../coordination/agents.ts";
import { initialise, tokenPath } from "../coordination/initialise.ts";
import { transact } from "../coordination/workspace.ts";
import { integer, word } from "../fields.ts";
import { requireRepository } from "../git/repository.ts";
import { fs } from "../platform/fs.ts";
import { ClientChoice } from "./client_choice.ts";
import { Id } from "./inputs.ts";
import { defineOperation } from "./operation.ts";

const Switch = v.optional(v.boolean(), false);

/** Plugs fmg into agent clients, or takes it out again. */
export const setup = defineOperation({
  name: "setup",
  description: "Install the MCP entry, the skill, the hooks, the commands and the subagents.",
  access: "operator",
  effect: "write",
  input: { client: v.optional(ClientChoice), force: Switch, skip_mcp: Switch, dry_run: Switch, remove: Switch },
  async run(workspace, { client, ...options }) {
    const repository = requireRepository(workspace.cwd, "set up a client");
    const { surveySite } = await import("../clients/setup/site.ts");
    const { setUpClients } = await import("../clients/setup/set_up_clients.ts");
    const site = await surveySite(repository);
    const { clientsInUse } = await import("../clients/setup/clients_in_use.ts");
    const chosen = client || options.remove ? clientsNamed(client ?? "all") : clientsInUse(site);
    if (!options.dry_run && !options.remove) initialise(workspace);
    const clients = setUpClients(site, chosen, options, workspace.config), next_step = nextStep(clients, options);
    const places = { database: workspace.ledger.place.path, token_file: tokenPath(workspace) };
    return { repository: site.checkout ?? repository.root, ...places, dry_run: options.dry_run, clients, next_step };
  },
  failed: ({ clients }) => clients.some(({ error }) => error),
});

function nextStep(reports: ClientReport[], { dry_run, remove }: SetupOptions): string {
  if (reports.some(({ error }) => error)) return "Deal with each error, then run this again.";
  if (dry_run) return "Nothing was changed. Run this again without --dry-run.";
  if (remove) return "Restart the clients that are running. The ledger was kept.";
  const names = reports.length === CLIENTS.length ? ["all"] : reports.map(({ client }) => client);
  return names.map((name) => `fmg doctor --client ${name}`).join(" && ");
}

/** Lists the tool calls and file changes that the hooks recorded, oldest first. */
export const listActivity = defineOperation({
  name: "list_activity",
  description: "List the agents' latest tool calls and file changes.",
  access: "operator",
  effect: "read",
  input: {
    agent_id: v.optional(Id),
    kind: v.optional(word(["call", "denied", "change"])),
    limit: v.optional(integer(1, 100_000), 50),
  },
  run(workspace, { agent_id, kind, limit }) {
    const id = agent_id && transact(workspace, (tx) => getAgent(tx, agent_id).id);
    const entries = readActivity(
      workspace.stateFolder,
      limit,
      (entry) => (!id || entry.agent_id === id) && (!kind || entry.kind === kind),
    );
    const ids = [...new Set(entries.flatMap((entry) => entry.agent_id ?? []))];
    const names = ids.length > 0 && fs.existsSync(workspace.ledger.place.path)
      ? transact(workspace, ({ db }) => new Map(ids.map((id) => [id, agents.find(db, id)?.name])))
      : undefined;
    return entries.map((entry) => ({ ...entry, agent_name: names?.get(entry.agent_id!) ?? null }));
  },
});
