import * as v from "valibot";
import { agents, getAgent, placementOf, registerAgent as register } from "../coordination/agents.ts";
import { inboxOf } from "../coordination/messages.ts";
import { sendMessage } from "../coordination/send_message.ts";
import { transact, type Workspace } from "../coordination/workspace.ts";
import { integer, list, name, text } from "../fields.ts";
import { Id } from "./inputs.ts";
import { defineOperation } from "./operation.ts";

const Limit = v.optional(integer(1, 1_000_000));

/** The operator's lists are complete; an agent's hold the newest entries. */
function limitFor(workspace: Workspace, limit: number | undefined): number {
  return limit ?? (workspace.caller === "agent" ? 40 : -1);
}

/** Registers an agent. */
export const registerAgent = defineOperation({
  name: "register_agent",
  description: "Get an agent id. Pass your worktree's path.",
  access: "anyone",
  effect: "write",
  input: {
    name: name(200),
    model: v.optional(name(200)),
    capabilities: v.optional(list(name(200), 100)),
    worktree: v.optional(name(4096)),
  },
  async run(workspace, input) {
    const placement = await placementOf(workspace, input.worktree);
    return transact(workspace, (tx) => register(tx, input, placement));
  },
});

/** Lists agents, oldest first. */
export const listAgents = defineOperation({
  name: "list_agents",
  description: "List the latest agents.",
  access: "anyone",
  effect: "read",
  input: { limit: Limit },
  run: (workspace, { limit }) =>
    transact(
      workspace,
      ({ db }) => agents.select(db, "ORDER BY seq DESC LIMIT ?", limitFor(workspace, limit)).reverse(),
    ),
});

/** Sends a message. */
export const coordinateWithAgent = defineOperation({
  name: "coordinate_with_agent",
  description: "Message another agent.",
  access: "anyone",
  effect: "write",
  input: {
    from_agent_id: Id,
    to_agent_id: Id,
    message: text(),
    conflict_id: v.optional(Id),
    changeset_id: v.optional(Id),
  },
  run: (workspace, input) => transact(workspace, (tx) => sendMessage(tx, input)),
});

/** Reads an agent's messages, oldest first. */
export const readInbox = defineOperation({
  name: "read_inbox",
  description: "Read your latest messages.",
  access: "anyone",
  effect: "read",
  input: { agent_id: Id, limit: Limit },
  run: (workspace, { agent_id, limit }) =>
    transact(workspace, (tx) => inboxOf(tx, getAgent(tx, agent_id).id, limitFor(workspace, limit))),
});
