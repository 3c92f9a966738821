import type { Part } from "../../core/clients/client.ts";
import { CLIENTS, findClient } from "../../core/clients/index.ts";
import type { ClientReport } from "../../core/clients/setup/set_up_clients.ts";
import { shortId } from "../../core/ledger/ids.ts";
import { perform } from "../../core/operations/operation.ts";
import { listActivity, setup } from "../../core/operations/setup.ts";
import { command } from "../command.ts";
import { FLAGS } from "../flags.ts";
import { fields, indent, type Lines, paragraphs, table } from "../layout.ts";
import { envelope, print } from "../output.ts";
import { paint } from "../style.ts";
import { next } from "../views.ts";

/** `fmg setup` and `fmg activity`. */
export const commands = [
  command({
    name: "setup",
    summary: "Plug fmg into agent clients: MCP entry, hooks, commands and subagents",
    examples: ["fmg setup", "fmg setup claude", "fmg setup all --dry-run", "fmg setup codex --remove"],
    operation: setup,
    flags: {
      client: ["[client]", `${CLIENTS.map(({ name }) => name).join(", ")} or all (default: those that you have)`],
      dry_run: ["--dry-run", "Show what would change, and change nothing"],
      remove: ["--remove", "Undo the setup of this repository"],
      force: ["--force", "Also replace or remove entries that were edited"],
      skip_mcp: ["--skip-mcp", "Leave the MCP entry alone"],
    },
    async run(typed, invocation) {
      if (!invocation.json) return await invocation.perform(typed);
      // Scripts get the first failure as the error, and still every client's result.
      const { data } = await perform(setup, await invocation.session.workspace(), typed);
      const message = data.clients.find(({ error }) => error)?.error;
      const failure = message && { ok: false, error: { code: message.split(":")[0], message }, data };
      print(failure ? `${JSON.stringify(failure)}\n` : envelope(data));
      return failure ? 1 : 0;
    },
    render: ({ clients, dry_run, next_step }) =>
      paragraphs(...clients.map((report) => clientView(report, dry_run)), next(next_step)),
  }),
  command({
    name: "activity",
    summary: "List the agents' tool calls and file changes",
    examples: ["fmg activity", "fmg activity --agent ana --kind change"],
    operation: listActivity,
    flags: {
      agent_id: [FLAGS.agent[0], "Only this agent's: its id, the start of it, or its name"],
      kind: ["--kind <kind>", "Only call, denied or change"],
      limit: ["--limit <n>", "Only the newest n (default: 50)"],
    },
    render: (entries) =>
      table(
        ["TIME (UTC)", "AGENT", "WHAT", "SUBJECT"],
        entries.map(({ at, agent_id, agent_name, client, kind, tool, detail, subject }) => [
          at.slice(0, 19).replace("T", " "),
          agent_name ?? (agent_id ? shortId(agent_id) : client),
          kind === "denied" ? paint("red", `${tool} denied (${detail})`) : (kind === "call" ? tool : detail) ?? "",
          subject,
        ]),
      ),
  }),
];

function clientView(report: ClientReport, isDryRun: boolean): Lines {
  const part = (name: Part) => {
    const { status, path, files } = report[name] ?? {};
    const said = (status: string) =>
      `${isDryRun && /^(created|updated|removed)$/.test(status) ? "would be " : ""}${status}`;
    const counts = [...Map.groupBy(Object.values(files ?? {}), said)].map(([what, { length }]) => `${length} ${what}`);
    return [name, status && `${counts.join(", ") || said(status)}: ${path}`];
  };
  return [
    paint("bold", findClient(report.client)!.title),
    fields(Object.fromEntries((["mcp", "hooks", "skill", "commands", "subagents", "skills"] as const).map(part))),
    indent([
      report.error && `${paint("red", "Failed:")} ${report.error}`,
      report.warning && `${paint("yellow", "Warning:")} ${report.warning}`,
      report.next_step,
    ]),
  ];
}
