import * as v from "valibot";
import { transact, type Workspace } from "../coordination/workspace.ts";
import { integer, list, name, text, word } from "../fields.ts";
import { FmgError } from "../fmg_error.ts";
import { getFeature } from "../pipeline/features.ts";
import { defineOperation, type Operation, perform } from "./operation.ts";

const Feature = v.optional(name(4096)), Days = v.optional(integer(1, 3650)), Switch = v.optional(v.boolean());

const glossary = () => import("../specs/glossary/glossary.ts");

function nameOf(workspace: Workspace, given: string | undefined): string | undefined {
  return given && transact(workspace, (tx) => getFeature(tx, given)).name;
}

/** `fmg spec checklist`. */
export const gradeSpec = defineOperation({
  name: "grade_spec",
  description: "Grade a spec in eight areas.",
  access: "operator",
  effect: "read",
  input: { feature: Feature },
  run: async (workspace, { feature }) => (await import("../specs/quality/checklist.ts")).checkSpec(workspace, feature),
  failed: ({ verdict }) => verdict !== "pass",
});

/** `fmg spec analyze`. */
export const analyzeSpec = defineOperation({
  name: "analyze_spec",
  description: "Cross-check a feature's spec, plan and tasks.",
  access: "operator",
  effect: "read",
  input: { feature: Feature },
  run: async (workspace, { feature }) => (await import("../specs/quality/analysis.ts")).analyzeSpec(workspace, feature),
  failed: ({ blockers }) => blockers > 0,
});

/** `fmg glossary list` and `search`. */
export const listTerms = defineOperation({
  name: "list_terms",
  description: "List the glossary's terms, or those that match.",
  access: "operator",
  effect: "read",
  input: { query: v.optional(text(1024)) },
  run: async (workspace, { query }) => (await glossary()).listTerms(workspace, query),
});

/** `fmg glossary add`. */
export const addTerm = defineOperation({
  name: "add_term",
  description: "Add a term to the glossary.",
  access: "operator",
  effect: "write",
  input: { term: name(120), definition: text(2000), avoid: v.optional(list(name(120), 50), []), replace: Switch },
  run: async (workspace, { replace, ...term }) => (await glossary()).addTerm(workspace, term, replace),
});

/** `fmg glossary remove`. */
export const removeTerm = defineOperation({
  name: "remove_term",
  description: "Take a term out of the glossary.",
  access: "operator",
  effect: "write",
  input: { term: name(120) },
  run: async (workspace, { term }) => (await glossary()).removeTerm(workspace, term),
});

/** `fmg glossary import`. */
export const importTerms = defineOperation({
  name: "import_terms",
  description: "Add the terms of a Markdown file to the glossary.",
  access: "operator",
  effect: "write",
  input: { file: name(4096), replace: Switch },
  run: async (workspace, { file, replace }) => (await glossary()).importTerms(workspace, file, replace),
});

/** `fmg defects`. */
export const reportDefects = defineOperation({
  name: "report_defects",
  description: "Count the defects and the rework of each role and agent.",
  access: "operator",
  effect: "read",
  input: { feature: Feature, days: Days },
  run: async (workspace, { feature, days }) =>
    (await import("../specs/reports/defects.ts")).reportDefects(workspace, {
      days,
      feature: nameOf(workspace, feature),
    }),
});

/** `fmg spend`. */
export const reportSpend = defineOperation({
  name: "report_spend",
  description: "Sum the spend by feature, role, model and time, with a forecast and advice.",
  access: "operator",
  effect: "read",
  input: { feature: Feature, days: Days, bucket: v.optional(word(["hour", "day", "week", "month"]), "day") },
  run: async (workspace, input) =>
    (await import("../specs/reports/spend.ts")).reportSpend(workspace, {
      ...input,
      feature: nameOf(workspace, input.feature),
    }),
});

/** `fmg release`. */
export const proposeRelease = defineOperation({
  name: "propose_release",
  description: "Propose the next version and its notes.",
  access: "operator",
  effect: "write",
  input: { version: v.optional(name(100)), since: v.optional(name()), write: Switch },
  run: async (workspace, input) => (await import("../specs/reports/release.ts")).proposeRelease(workspace, input),
});

/** `fmg snapshot`. */
export const takeSnapshot = defineOperation({
  name: "take_snapshot",
  description: "Sum up the product from its landed specs.",
  access: "operator",
  effect: "write",
  input: { write: Switch },
  run: async (workspace, { write }) => (await import("../specs/reports/snapshot.ts")).takeSnapshot(workspace, write),
});

/** The reports above as one tool, since every tool's bytes are in every agent's context. It offers no field that writes. */
export const specReport = defineOperation({
  name: "spec_report",
  description:
    "Grade a spec (checklist), cross-check it with its plan and tasks (analyze), look up terms (glossary), or report.",
  access: "anyone",
  effect: "read",
  input: {
    report: word(["checklist", "analyze", "glossary", "defects", "spend", "release", "snapshot"]),
    feature: Feature,
    query: v.optional(text(1024)),
  },
  async run(workspace, { report, ...input }) {
    const operation: Operation = {
      checklist: gradeSpec,
      analyze: analyzeSpec,
      glossary: listTerms,
      defects: reportDefects,
      spend: reportSpend,
      release: proposeRelease,
      snapshot: takeSnapshot,
    }[report];
    const odd = Object.keys(input).find((field) => !(field in operation.input));
    if (odd) throw new FmgError("INVALID_INPUT", `The report "${report}" takes no "${odd}". Leave it out.`);
    // The caller's messages go out with the outer reply.
    const inner = { ...workspace, actor: undefined };
    return (await perform({ ...operation, access: "anyone" }, inner, input)).data;
  },
});
