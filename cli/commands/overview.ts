import { formatScope } from "../../core/conflicts/scope.ts";
import { displayName, type Origin } from "../../core/coordination/origin.ts";
import type { readStatus } from "../../core/coordination/status.ts";
import { auditEvents, graph, listEvents, status } from "../../core/operations/overview.ts";
import { fs } from "../../core/platform/fs.ts";
import { command } from "../command.ts";
import { pipelineView } from "../feature_view.ts";
import { count, type Lines, paragraphs, relativeTime, table } from "../layout.ts";
import { paint } from "../style.ts";
import { eventRow, id, next, originView, severity } from "../views.ts";

/** `fmg status`, `fmg events` and `fmg graph`. */
export const commands = [
  command({
    name: "status",
    summary: "Show who is doing what, and what clashes",
    examples: ["fmg status"],
    operation: status,
    flags: { limit: ["--limit <n>", "Entries per list (default: 25)"] },
    render: (status) =>
      status.features
        ? paragraphs(pipelineView(status), status.totals.agents > 0 && statusView(status))
        : statusView(status),
  }),
  command({
    name: "events list",
    summary: "List events, oldest first",
    examples: ["fmg events list --after-seq 100"],
    operation: listEvents,
    flags: {
      after_seq: ["--after-seq <n>", "Start after this event (default: 0)"],
      limit: ["--limit <n>", "At most n, up to 1000 (default: 100)"],
    },
    render: (events) => table(["SEQ", "TIME (UTC)", "EVENT", "SUBJECT"], events.map(eventRow)),
  }),
  command({
    name: "events audit",
    summary: "Check that the event log is unaltered",
    examples: ["fmg events audit"],
    operation: auditEvents,
    flags: { page_size: ["--page-size <n>", "Events read per transaction, up to 10000 (default: 1000)"] },
    render: ({ valid, events_verified, last_seq, head_hash }) =>
      valid
        ? `${paint("green", "The chain is whole:")} ${count(events_verified, "event")}${
          head_hash ? `, ending in ${head_hash}` : ""
        }.`
        : [
          `${paint("red", "The chain breaks")} after event ${last_seq ?? 0}.`,
          next('restore a backup with "fmg ledger reset --from BACKUP".'),
        ],
  }),
  command({
    name: "graph",
    summary: "Export the ledger as nodes and edges",
    examples: ["fmg --json graph"],
    operation: graph,
    render({ nodes, edges }) {
      const labels = new Map(nodes.map((node) => [node.id, `${node.kind} ${node.label.slice(0, 40)}`]));
      return table(
        ["FROM", "EDGE", "TO"],
        edges.map(({ from, kind, to }) => [labels.get(from)!, kind, labels.get(to)!]),
      );
    },
  }),
];

function statusView(status: ReturnType<typeof readStatus>): Lines {
  const { agents, intents, claims, conflicts, changesets, totals } = status;
  if (totals.agents === 0) {
    return ["Nobody is at work yet.", next('fmg work begin --name NAME --summary "PLAN" --scope KIND:KEY=OP')];
  }
  const section = (total: number, header: string[], rows: string[][]): Lines =>
    total > 0 &&
    [rows.length > 0 && table(header, rows), total > rows.length && paint("dim", `and ${total - rows.length} more`)];
  const named = (name: string, origin?: Origin) => displayName({ name, origin });
  const isFinished = (group: { status: string }) => group.status === "COMMITTED" || group.status === "DISCARDED";
  const live = intents.filter((group) => !isFinished(group));
  const changesetOf = new Map(
    changesets.flatMap(({ ids, intent_ids }) => ids.map((each, at) => [intent_ids[at], id(each)])),
  );
  const accepted = live.find((group) => group.status === "ACCEPTED")?.intents.filter(({ origin }) => !origin) ?? [];
  // The pipeline leaves an agent behind for every task, and a pruned worktree its owner.
  const owners = new Set(live.flatMap((group) => group.intents.map(({ agent_id }) => agent_id)));
  const present = agents.filter(({ id, worktree }) => !worktree || owners.has(id) || fs.existsSync(worktree));
  return paragraphs(
    section(
      totals.conflicts,
      ["CONFLICT", "SEVERITY", "STATUS", "BETWEEN", "SCOPE"],
      conflicts.map((conflict) => [
        id(conflict.id),
        severity(conflict.severity),
        conflict.status,
        `${named(conflict.source_agent_name, conflict.source_origin)} and ${
          named(conflict.target_agent_name, conflict.target_origin)
        }`,
        conflict.scope ? formatScope(conflict.scope) : conflict.kind,
      ]),
    ),
    section(
      live.reduce((total, group) => total + group.count, 0),
      ["INTENT", "AGENT", "STATUS", ...changesetOf.size > 0 ? ["CHANGESET"] : [], "SUMMARY"],
      live.flatMap((group) =>
        group.intents.map((intent) => [
          id(intent.id),
          named(intent.agent_name, intent.origin),
          group.status + (intent.stranded ? paint("yellow", " stranded") : ""),
          ...changesetOf.size > 0 ? [changesetOf.get(intent.id) ?? ""] : [],
          intent.summary,
        ])
      ),
    ),
    section(
      totals.claims,
      ["CLAIM FOR", "AGENT", "ENDS", "SCOPE"],
      claims.map((claim) => [
        id(claim.intent_id),
        named(claim.agent_name, claim.origin),
        relativeTime(claim.lease_expires_at),
        formatScope(claim.scope),
      ]),
    ),
    section(
      totals.agents - agents.length + present.length,
      ["AGENT", "NAME", "SEEN", "WORKTREE"],
      present.map((agent) => [
        id(agent.id),
        agent.name,
        relativeTime(agent.last_seen_at) + (agent.stale ? paint("yellow", " stale") : ""),
        agent.worktree ?? originView(agent.origin),
      ]),
    ),
    intents.filter(isFinished).map((group) => `${count(group.count, "intent")} ${group.status.toLowerCase()}.`),
    [
      conflicts.length > 0 && next('"fmg conflicts list" explains each conflict and how to end it.'),
      accepted.length > 0 && next('"fmg land" merges the accepted work.'),
    ],
  );
}
