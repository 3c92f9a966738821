import { formatScope } from "../../core/conflicts/scope.ts";
import { type Decision, stands } from "../../core/memory/decisions.ts";
import type { Note } from "../../core/memory/notes/note.ts";
import * as memory from "../../core/operations/memory.ts";
import { command, type Flag, type Typed } from "../command.ts";
import { either, FLAGS } from "../flags.ts";
import { count, fields, indent, type Lines, paragraphs, table } from "../layout.ts";
import { paint } from "../style.ts";
import { id, next } from "../views.ts";

const DECISION: Flag = ["<decision>", "The decision's id, or the start of it"];
const LIMIT: Flag = ["--limit <n>", "Only the newest n"];

/** Lets the words of a field be typed without quotes around them. */
function joining(field: string): (typed: Typed) => Typed {
  return (typed) => ({ ...typed, [field]: (typed.words as string[]).join(" ") });
}

/** `fmg decisions` and `fmg notes`. */
export const commands = [
  command({
    name: "decisions add",
    summary: "Record a decision",
    examples: [
      'fmg decisions add "Use PostgreSQL for orders"',
      'fmg decisions add "Keep payments stateless" --rationale "It runs in many regions" --scope file:src/payments',
    ],
    operation: memory.addDecision,
    flags: {
      words: ["<text...>", "What was decided"],
      rationale: FLAGS.rationale,
      scopes: ["--scope <kind:key>", "What it is about. Work on that is told of it"],
      context: ["--context <text>", "The situation that called for it"],
      alternatives: ["--alternative <text>", "An option that was passed over"],
      tags: ["--tag <word>", "A word to find it by"],
      status: ["--status <status>", "accepted, proposed or rejected (default: accepted)"],
    },
    adapt: joining("text"),
    render: (decision) => decisionView("Recorded", decision),
  }),
  command({
    name: "decisions list",
    summary: "List decisions, newest first",
    examples: ["fmg decisions list", "fmg decisions list --status accepted --limit 20"],
    operation: memory.listDecisions,
    flags: {
      status: ["--status <status>", "accepted, proposed, superseded, deprecated, rejected or withdrawn"],
      limit: LIMIT,
    },
    showsProgress: true,
    render: decisionsView,
  }),
  command({
    name: "decisions search",
    summary: "Find decisions by their words, the best first",
    examples: ["fmg decisions search postgres", 'fmg decisions search "why do we queue emails?" --limit 3'],
    operation: memory.searchDecisions,
    flags: {
      words: ["<query...>", "Any text. A word also finds those that start with it"],
      limit: ["--limit <n>", "The most to show, up to 500 (default: memory.recall, or 10)"],
    },
    adapt: joining("query"),
    showsProgress: true,
    render: decisionsView,
  }),
  command({
    name: "decisions show",
    summary: "Show one decision in full",
    examples: ["fmg decisions show dec_1f3a"],
    operation: memory.showDecision,
    flags: { id: DECISION },
    render: (decision) => decisionView("Decision", decision),
  }),
  command({
    name: "decisions supersede",
    summary: "Replace a decision with another, or with new text",
    examples: [
      'fmg decisions supersede dec_1f3a "Use SQLite for orders"',
      "fmg decisions supersede dec_1f3a --by dec_77c0",
    ],
    operation: memory.supersedeDecision,
    flags: {
      id: DECISION,
      by: ["[replacement]", "The text of a new decision, or the id of one that exists"],
      named: ["--by <replacement>", "The same, as a flag"],
      rationale: FLAGS.rationale,
    },
    adapt: (typed) => ({ ...typed, by: either("replacement", typed.by, typed.named) }),
    render: ({ superseded, replacement }) =>
      paragraphs(
        `Superseded ${id(superseded.id)}: ${superseded.title}`,
        decisionView("By", replacement),
        superseded.file && next(`"fmg decisions export" writes that into ${superseded.file}.`),
      ),
  }),
  command({
    name: "decisions export",
    summary: "Write decisions into the repository, as ADR files",
    examples: ["fmg decisions export", "fmg decisions export dec_1f3a"],
    operation: memory.exportDecisions,
    flags: { ids: ["[decisions...]", "Their ids (default: all but the withdrawn)"] },
    render: ({ written, updated }) =>
      written.length + updated.length === 0
        ? "Nothing to write: no decision lacks a file."
        : [written.map((path) => `Wrote ${path}`), updated.map((path) => `Changed the status in ${path}`)],
  }),
  command({
    name: "decisions scan",
    summary: 'Capture the "ADR:" comments of the whole checkout',
    examples: ["fmg decisions scan"],
    operation: memory.scanDecisions,
    render: ({ comments, captured, withdrawn }) =>
      paragraphs(
        `Found ${count(comments, "decision")} in comments: ${captured.length} new, and ${withdrawn.length} gone.`,
        captured.length + withdrawn.length > 0 && decisionsView([...captured, ...withdrawn]),
      ),
  }),
  command({
    name: "notes add",
    summary: "Leave a note for one role, or for all",
    examples: [
      'fmg notes add "Money is in cents"',
      'fmg notes add --role tester "The clock is faked in tests/time.ts"',
    ],
    operation: memory.addNote,
    flags: { words: ["<text...>", "The note"], role: ["--role <role>", "Who it is for (default: shared)"] },
    adapt: joining("text"),
    render: (note) => `Noted ${id(note.id)} for ${note.role}${note.kept_in ? `, in ${note.kept_in}` : ""}.`,
  }),
  command({
    name: "notes list",
    summary: "List notes, newest first",
    examples: ["fmg notes list", "fmg notes list --role backend --containing orders"],
    operation: memory.listNotes,
    flags: {
      role: ["--role <role>", "Only what this role is given: its own notes and the shared ones"],
      containing: ["--containing <words>", "Only notes with all of these words"],
      limit: LIMIT,
    },
    render: (notes) => table(["DATE", "ROLE", "NOTE"], notes.map((note) => [dateOf(note), note.role, note.text])),
  }),
  command({
    name: "notes compact",
    summary: "Take away repeated and outdated notes, after backing them up",
    examples: ["fmg notes compact --dry-run", "fmg notes compact --role backend"],
    operation: memory.compactNotes,
    flags: { role: ["--role <role>", "Only this role's notes"], dry_run: ["--dry-run", "Only show what would go"] },
    render: ({ applied, kept, removed, backup }) =>
      paragraphs(
        removed.length > 0 && table(["WHY", "ROLE", "NOTE"], removed.map(({ why, role, text }) => [why, role, text])),
        [
          `${applied ? "Removed" : "Would remove"} ${count(removed.length, "note")}, leaving ${kept}.`,
          backup && `They are all in ${backup}.`,
        ],
      ),
  }),
];

function dateOf({ created_at }: Decision | Note): string {
  return created_at?.slice(0, 10) ?? "";
}

function statusOf(decision: Decision): string {
  const { status, superseded_by } = decision;
  return superseded_by
    ? `${paint("dim", "superseded by")} ${id(superseded_by)}`
    : stands(decision)
    ? status
    : paint("dim", status);
}

function decisionsView(decisions: Decision[]): Lines {
  return table(
    ["DECISION", "DATE", "STATUS", "TITLE"],
    decisions.map((decision) => [id(decision.id), dateOf(decision), statusOf(decision), decision.title]),
  );
}

function decisionView(verb: string, decision: Decision): Lines {
  const { title, scopes, tags, file, context, rationale, alternatives, details } = decision;
  // Line ends have been escaped with the other control characters. Indented, these lines can pass for nothing else.
  const prose = (heading: string, text?: string) => !!text && [paint("dim", heading), indent(text.split("\\n"))];
  return paragraphs(
    [
      `${verb} ${id(decision.id)}: ${title}`,
      fields({ status: statusOf(decision), scopes: scopes.map(formatScope).join(", "), tags: tags.join(", "), file }),
    ],
    prose("Context", context),
    prose("Why", rationale),
    prose("Passed over", alternatives.join("\\n")),
    prose("More", details),
  );
}
