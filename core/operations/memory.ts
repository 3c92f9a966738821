import * as v from "valibot";
import { transact, type Workspace } from "../coordination/workspace.ts";
import { clamped, list, name, text, word } from "../fields.ts";
import { FmgError } from "../fmg_error.ts";
import { readAdrFiles } from "../memory/adr/read_adr_files.ts";
import { DECISION_STATUSES, decisionsWhere, getDecision } from "../memory/decisions.ts";
import { noteRole, SHARED } from "../memory/notes/note.ts";
import { Id } from "./inputs.ts";
import { defineOperation } from "./operation.ts";

/** It names a file under the markdown backend. */
const Role = v.pipe(
  name(64),
  v.transform(noteRole),
  v.regex(/^(?!readme$)[A-Za-z0-9][\w-]*$/, 'must be a role\'s name, such as "backend", or "shared"'),
);

/** Takes in what the ADR files say. A list has no place for warnings, so they go the way of progress. */
async function catchUp(workspace: Workspace): Promise<void> {
  for (const problem of await readAdrFiles(workspace)) workspace.progress?.(`warning: ${problem}`);
}

/** A note for a misspelt role would reach nobody. */
async function requireRole({ config }: Workspace, role: string): Promise<void> {
  if (role === SHARED) return;
  const names = (await import("../pipeline/team.ts")).teamOf(config).map(({ name }) => name);
  if (names.includes(role)) return;
  throw new FmgError("NOT_FOUND", `There is no role "${role}". Use ${SHARED}, or one of ${names.join(", ")}.`);
}

/** Finds decisions, the best first. */
export const searchDecisions = defineOperation({
  name: "search_decisions",
  description: "Search past decisions.",
  access: "anyone",
  effect: "read",
  input: { query: text(1000), limit: v.optional(clamped(1, 500)) },
  operatorFields: ["limit"],
  async run(workspace, { query, limit = workspace.config.get("memory.recall") }) {
    await catchUp(workspace);
    const { searchDecisions } = await import("../memory/search_decisions.ts");
    return transact(workspace, ({ db }) => searchDecisions(db, query, limit));
  },
});

/** Lists decisions, newest first. */
export const listDecisions = defineOperation({
  name: "list_decisions",
  description: "List decisions, newest first.",
  access: "operator",
  effect: "read",
  input: { status: v.optional(word(DECISION_STATUSES)), limit: v.optional(clamped(1, 1_000_000)) },
  async run(workspace, { status = null, limit = -1 }) {
    await catchUp(workspace);
    const condition = "(?1 IS NULL OR body ->> 'status' = ?1) ORDER BY seq DESC LIMIT ?2";
    return transact(workspace, ({ db }) => decisionsWhere(db, condition, status, limit));
  },
});

/** Reads one decision. */
export const showDecision = defineOperation({
  name: "get_decision",
  description: "Read a decision.",
  access: "operator",
  effect: "read",
  input: { id: Id },
  async run(workspace, { id }) {
    await catchUp(workspace);
    return transact(workspace, (tx) => getDecision(tx, id));
  },
});

/** Records a decision. */
export const addDecision = defineOperation({
  name: "add_decision",
  description: "Record a choice. Scopes: KIND:KEY.",
  access: "anyone",
  effect: "write",
  input: {
    text: text(),
    rationale: v.optional(text()),
    scopes: v.optional(list(name(), 500)),
    context: v.optional(text()),
    alternatives: v.optional(list(text(), 100)),
    tags: v.optional(list(v.pipe(name(200), v.trim()), 100)),
    status: v.optional(word(["accepted", "proposed", "rejected"])),
  },
  operatorFields: ["context", "alternatives", "tags", "status"],
  async run(workspace, input) {
    const { addDecision } = await import("../memory/add_decision.ts");
    return transact(workspace, (tx) => addDecision(tx, input));
  },
});

/** Retires a decision in favour of another. */
export const supersedeDecision = defineOperation({
  name: "supersede_decision",
  description: "Replace a decision with another, or with new text.",
  access: "operator",
  effect: "write",
  input: { id: Id, by: text(), rationale: v.optional(text()) },
  async run(workspace, input) {
    await catchUp(workspace);
    const { supersedeDecision } = await import("../memory/add_decision.ts");
    return transact(workspace, (tx) => supersedeDecision(tx, input));
  },
});

/** Writes decisions as ADR files. */
export const exportDecisions = defineOperation({
  name: "export_decisions",
  description: "Write decisions as ADR files.",
  access: "operator",
  effect: "write",
  input: { ids: v.optional(list(Id, 1000)) },
  run: async (workspace, { ids }) =>
    (await import("../memory/adr/export_decisions.ts")).exportDecisions(workspace, ids),
});

/** Reads every ADR file, and every `ADR:` comment in the checkout. */
export const scanDecisions = defineOperation({
  name: "scan_decisions",
  description: "Capture the ADR comments of the whole checkout.",
  access: "operator",
  effect: "write",
  input: {},
  async run(workspace) {
    const problems = await readAdrFiles(workspace, { thoroughly: true });
    const scan = await (await import("../memory/adr/capture_comments.ts")).scanComments(workspace);
    return { ...scan, warnings: [...problems, ...scan.warnings] };
  },
});

/** Keeps a note. */
export const addNote = defineOperation({
  name: "add_note",
  description: "Keep a lesson.",
  access: "anyone",
  effect: "write",
  input: { text: text(), role: v.optional(Role, SHARED) },
  async run(workspace, input) {
    await requireRole(workspace, input.role);
    const { addNote } = await import("../memory/notes/add_note.ts");
    return transact(workspace, (tx) => addNote(tx, input));
  },
});

/** Lists notes, newest first: all of them, or those that one role is given. */
export const listNotes = defineOperation({
  name: "list_notes",
  description: "Read notes.",
  access: "anyone",
  effect: "read",
  input: { role: v.optional(Role), containing: v.optional(text(1000)), limit: v.optional(clamped(1, 1_000_000)) },
  operatorFields: ["containing", "limit"],
  async run(workspace, { role, containing = "", limit }) {
    const { readNotes } = await import("../memory/notes/note_store.ts");
    const { indexedWords } = await import("../memory/words.ts"), wanted = indexedWords(containing).split(" ");
    return transact(workspace, (tx) => readNotes(tx, role ? [role, SHARED] : undefined)).reverse()
      .filter(({ text }) => !containing || wanted.every((word) => ` ${indexedWords(text)}`.includes(` ${word}`)))
      .slice(0, limit);
  },
});

/** Compacts notes. */
export const compactNotes = defineOperation({
  name: "compact_notes",
  description: "Take away repeated and outdated notes, with a backup.",
  access: "operator",
  effect: "write",
  input: { role: v.optional(Role), dry_run: v.optional(v.boolean()) },
  async run(workspace, input) {
    const { compactNotes } = await import("../memory/notes/compact_notes.ts");
    return transact(workspace, (tx) => compactNotes(tx, input));
  },
});
