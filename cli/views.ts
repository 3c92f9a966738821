import type { Conflict, Severity } from "../core/conflicts/conflict.ts";
import { type DeclaredScope, formatScope } from "../core/conflicts/scope.ts";
import type { ChangeSet } from "../core/coordination/changesets.ts";
import type { Claim } from "../core/coordination/claims.ts";
import type { CodeConflict } from "../core/coordination/code_gate.ts";
import { type IntentConflict, isAboutCode, isOpen } from "../core/coordination/conflicts.ts";
import type { Intent } from "../core/coordination/intents.ts";
import { displayName, type Origin } from "../core/coordination/origin.ts";
import type { PublishOutcome } from "../core/coordination/publish_intent.ts";
import type { CheckRun } from "../core/coordination/validate_changeset.ts";
import { namePaths } from "../core/git/name_paths.ts";
import type { Event } from "../core/ledger/events.ts";
import { shortId } from "../core/ledger/ids.ts";
import type { Reminders } from "../core/memory/recall.ts";
import { commandLine, count, fields, indent, type Lines, paragraphs, relativeTime, table } from "./layout.ts";
import { paint } from "./style.ts";

const OUTPUT_LINES = 30;

/** An id, short and coloured. */
export function id(whole: string): string {
  return paint("cyan", shortId(whole));
}

/** A severity, coloured by how much it matters. */
export function severity(level: Severity): string {
  return paint(({ HIGH: "red", MEDIUM: "yellow", LOW: "dim" } as const)[level], level);
}

/** Which clone a record came from, and when; nothing for this clone's own. */
export function originView(origin: Origin | undefined): string {
  return origin ? `clone ${origin.name} (${id(origin.id)}), received ${relativeTime(origin.seen_at)}` : "";
}

/** What to do now. */
export function next(step: string): string {
  return `${paint("bold", "Next:")} ${step}`;
}

/** Scopes as they are typed. */
export function declarations(scopes: DeclaredScope[]): string {
  return scopes.map((scope) => `${formatScope(scope)}=${scope.operation}${scope.inferred ? " (guessed)" : ""}`).join(
    ", ",
  );
}

/** One conflict: who clashes with whom, the advice, and for an open HIGH the step that ends it. */
export function conflictView(
  conflict: Conflict & Pick<IntentConflict, "proposal" | "resolution"> & { next?: string },
): Lines {
  const isWaiting = isOpen(conflict), isStored = conflict.id.startsWith("cfl_");
  const heading = [severity(conflict.severity), isStored && id(conflict.id), paint("dim", conflict.evidence.rule)];
  return [
    [...heading, conflict.status !== "OPEN" && conflict.status].filter(Boolean).join("  "),
    indent([
      conflict.explanation,
      isWaiting && conflict.suggestion,
      conflict.proposal && `Proposed by ${id(conflict.proposal.agent_id)}: ${conflict.proposal.resolution}`,
      conflict.resolution && `Agreed: ${conflict.resolution}`,
      conflict.next ?? (isWaiting && isStored && conflict.severity === "HIGH" && next(
        isAboutCode(conflict)
          ? "it blocks acceptance until the code changes."
          : 'neither side can be accepted until one runs "fmg intent amend", or you agree and run\n' +
            `        fmg conflicts resolve ${shortId(conflict.id)} --resolution "WHAT" --rationale "WHY"`,
      )),
    ]),
  ];
}

/** A list of conflicts, or the word that there are none. */
export function conflictsView(conflicts: Conflict[], none: Lines = paint("green", "No conflicts.")): Lines {
  return conflicts.length === 0 ? none : paragraphs(...conflicts.map(conflictView));
}

/** An intent under a heading that starts with `verb`. */
export function intentView(verb: string, intent: Intent, more: Record<string, string | false> = {}): Lines {
  return [
    `${verb} ${id(intent.id)}: ${intent.summary}`,
    fields({
      status: intent.status,
      ...more,
      from: originView(intent.origin),
      branch: intent.branch,
      task: intent.task !== intent.summary && intent.task,
      scopes: declarations(intent.scopes),
      "depends on": intent.depends_on.map(id).join(", "),
      rationale: intent.rationale,
    }),
  ];
}

/** What publishing or amending found. */
export function outcomeView(verb: string, outcome: PublishOutcome & Reminders, more?: Record<string, string>): Lines {
  const related = outcome.related_work?.map((work) => [
    id(work.intent_id),
    displayName({ name: work.agent, origin: work.origin }),
    work.owner_stopped_since ? `${work.status}, stranded` : work.status,
    work.summary,
  ]);
  return paragraphs(
    intentView(verb, outcome.intent, more),
    conflictsView(outcome.conflicts),
    related && table(["RELATED WORK", "AGENT", "STATUS", "SUMMARY"], related),
    outcome.decisions && [
      table(["DECISION", "TO HEED"], outcome.decisions.map((decision) => [id(decision.id), decision.title])),
      !!outcome.more_decisions && `And ${outcome.more_decisions} more: try "fmg decisions search".`,
    ],
  );
}

/** Claims, one per row. */
export function claimsView(claims: Claim[]): Lines {
  const ends = (claim: Claim) => claim.status === "ACTIVE" ? relativeTime(claim.lease_expires_at) : "";
  return table(
    ["CLAIM", "STATUS", "ENDS", "SCOPE"],
    claims.map((claim) => [id(claim.id), claim.status, ends(claim), formatScope(claim.scope)]),
  );
}

/** A ChangeSet under a heading that starts with `verb`. */
export function changesetView(verb: string, changeset: ChangeSet & { code_conflicts?: CodeConflict[] }): Lines {
  const { git, agent } = changeset.provenance, isAccepted = changeset.status === "ACCEPTED";
  return [
    `${verb} ${id(changeset.id)}: ${changeset.summary}`,
    fields({
      status: changeset.status + (changeset.acceptance_verification ? `, ${changeset.acceptance_verification}` : ""),
      reason: changeset.acceptance_reason,
      intent: `${id(changeset.intent_id)} by ${agent.name}`,
      commit: `${changeset.git_ref?.slice(0, 12) ?? "none yet"}${git.dirty ? ", with uncommitted changes" : ""}`,
      from: originView(changeset.origin),
      ref: isAccepted && !changeset.origin && `refs/foremerge/accepted/${changeset.id}`,
      files: namePaths(changeset.files, 8),
      symbols: namePaths(changeset.symbols, 8),
      supersedes: changeset.supersedes_changeset_id && id(changeset.supersedes_changeset_id),
    }),
    changeset.returned &&
    [
      `${paint("red", "Returned:")} ${changeset.returned.message}`,
      changeset.returned.check && checkRunView(changeset.returned.check),
    ],
    changeset.drift?.map(({ scope, declared, observed }) =>
      `${paint("yellow", "Drift:")} ${formatScope(scope)} was ${
        declared ? `declared as ${declared}` : "not declared"
      }, but the code does ${observed} it.`
    ),
    changeset.code_conflicts?.map((conflict) => ["", conflictView(conflict)]),
  ];
}

/** One run of a check, with the end of its output if it failed. */
export function checkRunView(run: Omit<CheckRun, "id" | "run_at">): Lines {
  const verdict = run.passed ? paint("green", "pass") : paint("red", "FAIL");
  const ending = run.passed ? "" : run.exit_code === null ? ", no exit code" : `, exit code ${run.exit_code}`;
  const output = [run.stdout, run.stderr].flatMap((text) => text.trim() ? text.trimEnd().split("\n") : []);
  return [
    `${verdict}  ${run.name ? `${run.name}: ` : ""}${commandLine(run.command)} (${run.duration_ms} ms${ending})`,
    !run.passed && [
      output.length > OUTPUT_LINES && `  | (${count(output.length - OUTPUT_LINES, "earlier line")} with --json)`,
      output.slice(-OUTPUT_LINES).map((line) => `  | ${line}`),
    ],
  ];
}

/** An event's number, time, type and subject. */
export function eventRow({ seq, created_at, event_type, entity_id, payload }: Event): string[] {
  const { from, to, summary, name } = payload as Record<string, string | undefined>;
  const detail = from && to ? `${from} -> ${to}` : summary ?? name ?? "";
  return [`${seq}`, created_at.slice(0, 19).replace("T", " "), event_type, `${id(entity_id)} ${detail}`.trim()];
}
