import { coordinateWithAgent, listAgents, readInbox, registerAgent } from "../../core/operations/agents.ts";
import { command } from "../command.ts";
import { either, FLAGS } from "../flags.ts";
import { fields, indent, paragraphs, relativeTime, table } from "../layout.ts";
import { id, originView } from "../views.ts";

/** `fmg agent` and `fmg coordinate`. */
export const commands = [
  command({
    name: "agent register",
    summary: "Register an agent and get its id",
    examples: ["fmg agent register --name ana --model claude-sonnet"],
    operation: registerAgent,
    flags: {
      name: ["--name <name>", "What others will call it"],
      model: FLAGS.model,
      capabilities: ["--capability <skill>", "Something that it is good at"],
      worktree: ["--worktree <folder>", "Its checkout (default: this one)"],
      none: ["--no-worktree", "Register it without a checkout"],
    },
    adapt: (typed) => ({ ...typed, worktree: typed.none ? undefined : typed.worktree ?? "." }),
    render: (agent) => [
      `Registered ${agent.name} as ${id(agent.id)}`,
      fields({ worktree: agent.worktree, branch: agent.git_branch, model: agent.model }),
    ],
  }),
  command({
    name: "agent list",
    summary: "List agents, oldest first",
    examples: ["fmg agent list"],
    operation: listAgents,
    flags: { limit: ["--limit <n>", "Only the newest n"] },
    render: (agents) =>
      table(
        ["AGENT", "NAME", "MODEL", "SEEN", "WORKTREE"],
        agents.map((
          agent,
        ) => [
          id(agent.id),
          agent.name,
          agent.model ?? "",
          relativeTime(agent.last_seen_at),
          agent.worktree ?? originView(agent.origin),
        ]),
      ),
  }),
  command({
    name: "coordinate send",
    summary: "Send a message to an agent",
    examples: [
      'fmg coordinate send --from ben --to ana --conflict cfl_9c2e --message "Shall I build on your interface?"',
    ],
    operation: coordinateWithAgent,
    flags: {
      from_agent_id: ["--from <agent>", "The sender"],
      to_agent_id: ["--to <agent>", "The recipient"],
      message: ["--message <text>", "What to say"],
      conflict_id: ["--conflict <id>", "The conflict that it is about"],
      changeset_id: ["--changeset <id>", "The ChangeSet that it is about"],
    },
    render: (message) =>
      `Sent ${id(message.id)} to ${id(message.to_agent_id)}.${
        message.to_clone ? ' It leaves with the next "fmg sync".' : ""
      }`,
  }),
  command({
    name: "coordinate inbox",
    summary: "Read an agent's messages, oldest first",
    examples: ["fmg coordinate inbox ana"],
    operation: readInbox,
    flags: {
      agent_id: ["[agent]", "The agent's id, the start of it, or its name"],
      flagged: ["--agent <id>", "The same, as a flag"],
      limit: ["--limit <n>", "Only the newest n"],
    },
    adapt: (typed) => ({ ...typed, agent_id: either("agent", typed.agent_id, typed.flagged) }),
    render: (messages) =>
      messages.length === 0 ? "No results." : paragraphs(...messages.map((message) => [
        `From ${message.from_agent_id ? id(message.from_agent_id) : "the operator"}, ${
          relativeTime(message.created_at)
        }` +
        [message.conflict_id, message.changeset_id].map((about) => about ? `, about ${id(about)}` : "").join(""),
        indent(message.message),
      ])),
  }),
];
