import { displayName } from "../../core/coordination/origin.ts";
import { FmgError } from "../../core/fmg_error.ts";
import { listEvents } from "../../core/ledger/events.ts";
import { shortId } from "../../core/ledger/ids.ts";
import { announceUse } from "../../core/ledger/users.ts";
import * as work from "../../core/operations/work.ts";
import { command, type Invocation, type Typed } from "../command.ts";
import { either, FLAGS } from "../flags.ts";
import { paragraphs, table } from "../layout.ts";
import { envelope, print } from "../output.ts";
import { harmlessCopy } from "../style.ts";
import {
  changesetView,
  checkRunView,
  claimsView,
  conflictsView,
  eventRow,
  id,
  intentView,
  next,
  outcomeView,
} from "../views.ts";

const EVENTS_PER_POLL = 100;

/** `fmg work`. */
export const commands = [
  command({
    name: "work begin",
    summary: "Register, publish an intent, claim its scopes and start, in one step",
    examples: ['fmg work begin --name ana --summary "Add PayPal" --scope symbol:PaymentService=extend'],
    operation: work.beginWork,
    flags: {
      agent_id: ["--agent <id>", "An agent that is already registered"],
      name: ["--name <name>", "Or the name to register one under"],
      model: FLAGS.model,
      worktree: ["--worktree <folder>", "A new agent's checkout (default: this one)"],
      task: ["--task <text>", "The task that it serves (default: the summary)"],
      summary: FLAGS.summary,
      rationale: FLAGS.rationale,
      scopes: FLAGS.declarations,
      depends_on: FLAGS.dependsOn,
      lease_seconds: FLAGS.lease,
    },
    render: (begun) =>
      paragraphs(
        outcomeView("Began", begun, { agent: `${begun.agent.name} (${id(begun.agent.id)})` }),
        next(`commit the work, then run "fmg work finish ${shortId(begun.intent.id)}" in its worktree.`),
      ),
  }),
  command({
    name: "work finish",
    summary: "Publish the committed work, run every check and accept it, in one step",
    examples: ["fmg work finish", "fmg work finish int_1f3a --agent ana"],
    operation: work.finishWork,
    findsWork: true,
    flags: {
      intent_id: FLAGS.ownIntentArgument,
      flagged: ["--intent <id>", "The same, as a flag"],
      agent_id: FLAGS.ownAgent,
      summary: ["--summary <text>", "What the code does (default: the intent's summary)"],
      worktree: FLAGS.worktree,
    },
    adapt: (typed) => ({ ...typed, intent_id: either("intent", typed.intent_id, typed.flagged) }),
    render: ({ accepted, checks, changeset }) =>
      paragraphs(
        checks.map(checkRunView),
        changesetView(accepted ? "Accepted" : "Not accepted", changeset),
        next(
          accepted ? "fmg land" : "fix it, commit, and run this again.",
        ),
      ),
  }),
  command({
    name: "work claim",
    summary: "Lease scopes to an intent, or renew its leases",
    examples: ["fmg work claim --agent ana --intent int_1f3a --scope symbol:PaymentService --scope file:src/billing/"],
    operation: work.claimWork,
    findsWork: true,
    flags: {
      agent_id: FLAGS.ownAgent,
      intent_id: FLAGS.ownIntent,
      scopes: ["--scope <kind:key>", "What to claim"],
      reason: ["--reason <text>", "Why"],
      lease_seconds: FLAGS.lease,
    },
    render: ({ claims, warnings }) => paragraphs(claimsView(claims), conflictsView(warnings, null)),
  }),
  command({
    name: "work release",
    summary: "Release some or all of an intent's claims",
    examples: ["fmg work release --agent ana --intent int_1f3a --scope symbol:PaymentService"],
    operation: work.releaseClaims,
    findsWork: true,
    flags: {
      agent_id: FLAGS.ownAgent,
      intent_id: FLAGS.ownIntent,
      scopes: ["--scope <kind:key>", "What to release; without it, everything"],
    },
    render: ({ claims }) => claimsView(claims),
  }),
  command({
    name: "work query",
    summary: "Find work, newest first",
    examples: ["fmg work query --scope file:src/billing/", "fmg work query --agent ana --status in_progress"],
    operation: work.queryWork,
    flags: {
      agent_id: ["--agent <id>", "Only this agent's"],
      status: ["--status <status>", "Only in this status"],
      scope: ["--scope <kind:key>", "Only work that declared or claimed this"],
      limit: ["--limit <n>", "At most n, up to 500 (default: 50)"],
    },
    render: (items) =>
      table(
        ["INTENT", "AGENT", "STATUS", "CONFLICTS", "SUMMARY"],
        items.map((
          { intent, agent, open_conflicts },
        ) => [id(intent.id), displayName(agent), intent.status, `${open_conflicts}`, intent.summary]),
      ),
  }),
  command({
    name: "work start",
    summary: "Mark claimed work as under way",
    examples: ["fmg work start int_1f3a --agent ana"],
    operation: work.startWork,
    flags: { intent_id: FLAGS.intentArgument, agent_id: FLAGS.agent },
    render: (intent) => intentView("Started", intent, { conflicts: intent.open_conflicts.ids.map(id).join(", ") }),
  }),
  command({
    name: "work adopt",
    summary: "Take over an intent whose owner is stale and holds no claim",
    examples: ['fmg work adopt int_1f3a --agent ben --reason "Its session ended"'],
    operation: work.adoptWork,
    flags: { intent_id: FLAGS.intentArgument, agent_id: FLAGS.agent, reason: ["--reason <text>", "Why"] },
    render: (intent) => intentView("Adopted", intent),
  }),
  command({
    name: "work discard",
    summary: "Give an intent up for good",
    examples: ['fmg work discard int_1f3a --agent ana --reason "No longer needed"'],
    operation: work.discardWork,
    findsWork: true,
    flags: {
      intent_id: FLAGS.ownIntentArgument,
      agent_id: FLAGS.ownAgent,
      reason: ["--reason <text>", "Why"],
      landed_ref: ["--landed <ref>", "The work reached this ref without acceptance; refuse unless Git agrees"],
    },
    render: (intent) => intentView("Discarded", intent),
  }),
  command({
    name: "work watch",
    summary: "Print events as they happen",
    examples: ["fmg work watch", "fmg --json work watch --after-seq 120 --once"],
    flags: {
      after: ["--after-seq <n>", "Start after this event (default: 0)"],
      interval: ["--interval-ms <n>", "How often to look, from 100 to 10000 (default: 500)"],
      once: ["--once", "Print what there is, and stop"],
    },
    run: watch,
  }),
];

async function watch(typed: Typed, { session, json }: Invocation): Promise<number> {
  let seq = Number(typed.after ?? 0);
  const interval = Math.min(10_000, Math.max(100, Number(typed.interval ?? 500)));
  if (!Number.isInteger(seq) || !Number.isInteger(interval)) {
    throw new FmgError("INVALID_INPUT", '"--after-seq" and "--interval-ms" must be whole numbers.');
  }
  const { ledger } = await session.workspace();
  while (true) {
    const events = ledger.transaction((db) => listEvents(db, seq, EVENTS_PER_POLL));
    for (const event of events) print(json ? envelope(event) : `${eventRow(harmlessCopy(event)).join("  ")}\n`);
    seq = events.at(-1)?.seq ?? seq;
    if (events.length === EVENTS_PER_POLL) continue;
    if (typed.once) return 0;
    announceUse(ledger.place.path);
    await new Promise((resolve) => setTimeout(resolve, interval));
  }
}
