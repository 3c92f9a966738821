import { ACTIONS, VERDICTS } from "../../core/coordination/assessments.ts";
import {
  amendIntent,
  getIntent,
  listAssessments,
  publishIntent,
  recordAssessment,
} from "../../core/operations/intents.ts";
import { command } from "../command.ts";
import { either, FLAGS, jsonFlag } from "../flags.ts";
import { table } from "../layout.ts";
import { id, intentView, outcomeView } from "../views.ts";

/** `fmg intent` and `fmg assess`. */
export const commands = [
  command({
    name: "intent publish",
    summary: "Declare what an agent will change, and hear of clashes",
    examples: [
      'fmg intent publish --agent ana --task PAY-12 --summary "Move to Stripe" --scope symbol:PaymentService=replace',
      `fmg intent publish --agent ben --task PAY-13 --summary "Tidy billing" --scope 'file:src/billing/**=modify'`,
    ],
    operation: publishIntent,
    flags: {
      agent_id: FLAGS.agent,
      task: ["--task <text>", "The task that it serves"],
      summary: FLAGS.summary,
      rationale: FLAGS.rationale,
      scopes: FLAGS.declarations,
      depends_on: FLAGS.dependsOn,
      metadata: ["--metadata-json <json>", "A JSON object to keep with it"],
    },
    adapt: (typed) => ({ ...typed, metadata: jsonFlag("--metadata-json", typed.metadata) }),
    render: (outcome) => outcomeView("Published", outcome),
  }),
  command({
    name: "intent amend",
    summary: "Replace an intent's scopes, dependencies or summary, and judge its conflicts again",
    examples: [
      "fmg intent amend int_1f3a --agent ben --scope symbol:PayPalProvider=add",
      "fmg intent amend int_1f3a --agent ben --depends-on int_77b0",
    ],
    operation: amendIntent,
    findsWork: true,
    flags: {
      intent_id: FLAGS.ownIntentArgument,
      agent_id: FLAGS.ownAgent,
      scopes: FLAGS.declarations,
      depends_on: FLAGS.dependsOn,
      independent: ["--no-depends-on", "Drop every dependency"],
      summary: FLAGS.summary,
    },
    adapt: (typed) => typed.independent ? { ...typed, depends_on: [] } : typed,
    render: (outcome) => outcomeView("Amended", outcome),
  }),
  command({
    name: "intent show",
    summary: "Show an intent",
    examples: ["fmg intent show int_1f3a"],
    operation: getIntent,
    flags: { id: FLAGS.intentArgument },
    render: ({ intent, agent, open_conflicts }) =>
      intentView("Intent", intent, {
        agent: `${agent.name} (${id(agent.id)})`,
        conflicts: open_conflicts.ids.map(id).join(", "),
      }),
  }),
  command({
    name: "assess record",
    summary: "Record how another intent bears on an agent's own",
    examples: [
      "fmg assess record --agent ben --intent int_1f3a --related-intent-id int_77b0 --verdict depends_on " +
      '--action waiting --rationale "Needs the new interface"',
    ],
    operation: recordAssessment,
    flags: {
      agent: FLAGS.agent,
      agentId: ["--agent-id <id>", "The same as --agent"],
      intent: ["--intent <id>", "Its own intent"],
      intentId: ["--intent-id <id>", "The same as --intent"],
      related_intent_id: ["--related-intent-id <id>", "The other intent"],
      verdict: ["--verdict <verdict>", VERDICTS.join(", ")],
      rationale: FLAGS.rationale,
      action: ["--action <action>", ACTIONS.join(", ")],
    },
    adapt: (typed) => ({
      ...typed,
      agent_id: either("agent", typed.agent, typed.agentId),
      intent_id: either("intent", typed.intent, typed.intentId),
    }),
    render: (assessment) => `Recorded ${id(assessment.id)}: ${assessment.verdict}, ${assessment.action}.`,
  }),
  command({
    name: "assess list",
    summary: "List an intent's assessments, oldest first",
    examples: ["fmg assess list --intent int_1f3a"],
    operation: listAssessments,
    flags: { intent: FLAGS.intent, intentId: ["--intent-id <id>", "The same as --intent"] },
    adapt: (typed) => ({ intent_id: either("intent", typed.intent, typed.intentId) }),
    render: (assessments) =>
      table(
        ["OF", "VERDICT", "ACTION", "RATIONALE"],
        assessments.map((each) => [id(each.related_intent_id), each.verdict, each.action, each.rationale]),
      ),
  }),
];
