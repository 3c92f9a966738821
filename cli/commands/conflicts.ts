import type { Conflict } from "../../core/conflicts/conflict.ts";
import { isOpen } from "../../core/coordination/conflicts.ts";
import {
  checkConflicts,
  listConflicts,
  listDetections,
  overrideConflict,
  resolveConflict,
} from "../../core/operations/conflicts.ts";
import { command } from "../command.ts";
import { FLAGS } from "../flags.ts";
import { count, paragraphs, relativeTime, table } from "../layout.ts";
import { paint } from "../style.ts";
import { conflictsView, conflictView, id, severity } from "../views.ts";

function urgency(conflict: Conflict): number {
  return isOpen(conflict) ? { HIGH: 3, MEDIUM: 2, LOW: 1 }[conflict.severity] : 0;
}

/** `fmg conflicts`. */
export const commands = [
  command({
    name: "conflicts check",
    summary: "Show an intent's open conflicts, or try a plan without storing it",
    examples: [
      "fmg conflicts check --intent-id int_1f3a",
      'fmg conflicts check --intent "Drop the legacy API" --scope api:/v1/payments=remove',
    ],
    operation: checkConflicts,
    flags: {
      intent_id: ["--intent-id <id>", "A published intent"],
      intent: ["--intent <text>", "Or a plan, in a sentence"],
      agent_id: ["--agent <id>", "The agent that asks"],
      scopes: FLAGS.declarations,
    },
    render: ({ conflicts, checked_intents, stopped_work }) =>
      paragraphs(
        conflictsView(conflicts, paint("green", `No conflicts with ${count(checked_intents, "live intent")}.`)),
        stopped_work && table(
          ["STRANDED WORK", "LAST SEEN", "SUMMARY"],
          stopped_work.map((work) => [id(work.intent_id), relativeTime(work.owner_stopped_since), work.summary]),
        ),
      ),
  }),
  command({
    name: "conflicts list",
    summary: "List conflicts: the open ones first, and of those the worst",
    examples: ["fmg conflicts list --status open"],
    operation: listConflicts,
    flags: { status: ["--status <status>", "open, coordinating, resolved, overridden or dismissed"] },
    render: (conflicts) => conflictsView(conflicts.toSorted((a, b) => urgency(b) - urgency(a)), "No conflicts."),
  }),
  command({
    name: "conflicts detections",
    summary: "List each time that a conflict was seen",
    examples: ["fmg conflicts detections cfl_9c2e"],
    operation: listDetections,
    flags: { conflict_id: ["<conflict>", "The conflict's id, or the start of it"] },
    render: (detections) =>
      table(
        ["SEEN", "SEVERITY", "EXPLANATION"],
        detections.map((each) => [relativeTime(each.detected_at), severity(each.severity), each.explanation]),
      ),
  }),
  command({
    name: "conflicts resolve",
    summary: "Settle a conflict, as the operator",
    examples: ['fmg conflicts resolve cfl_9c2e --resolution "PayPal waits for Stripe" --rationale "Agreed in review"'],
    operation: resolveConflict,
    flags: {
      conflict_id: ["<conflict>", "The conflict's id, or the start of it"],
      agent_id: ["--agent <id>", "The agent to record it under"],
      resolution: ["--resolution <text>", "What was decided"],
      rationale: FLAGS.rationale,
    },
    render: conflictView,
  }),
  command({
    name: "conflicts override",
    summary: "Let work be accepted despite a conflict, also one in the code",
    examples: ['fmg conflicts override cfl_9c2e --reason "The caller is generated, and is rebuilt on landing"'],
    operation: overrideConflict,
    flags: {
      conflict_id: ["<conflict>", "The conflict's id, or the start of it"],
      reason: ["--reason <text>", "Why, for the record"],
    },
    render: conflictView,
  }),
];
