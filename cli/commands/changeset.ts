import { FmgError } from "../../core/fmg_error.ts";
import { shortId } from "../../core/ledger/ids.ts";
import * as changesets from "../../core/operations/changesets.ts";
import { command, type Typed } from "../command.ts";
import { FLAGS, jsonFlag } from "../flags.ts";
import { indent, paragraphs, relativeTime } from "../layout.ts";
import { changesetView, checkRunView, id, next } from "../views.ts";

/** `fmg changeset`. */
export const commands = [
  command({
    name: "changeset publish",
    summary: "Publish the exact state of an intent's worktree",
    examples: ['fmg changeset publish --agent ana --intent int_1f3a --summary "Stripe behind PaymentProvider"'],
    operation: changesets.publishChangeset,
    findsWork: true,
    flags: {
      agent_id: FLAGS.ownAgent,
      intent_id: FLAGS.ownIntent,
      summary: ["--summary <text>", "What the code does"],
      files: ["--file <path>", "A changed file"],
      symbols: ["--symbol <name>", "A changed symbol"],
      contracts: ["--contract <name>", "A contract that it affects"],
      dependencies: ["--dependency <intent>", "An intent that must be accepted first"],
      tests: ["--reported-test <command=status>", "A test that the agent ran; it is recorded, and proves nothing"],
      decision: ["--decision <text>", "A decision that it embodies"],
      decisionRationale: ["--decision-rationale <text>", "The reason for that decision"],
      provenance: ["--provenance-json <json>", "A JSON object to keep with it"],
      git_ref: ["--git-ref <ref>", "The candidate commit (default: HEAD)"],
      base_ref: ["--base-ref <ref>", "What it is measured against (default: its parent)"],
      worktree: FLAGS.worktree,
    },
    adapt: adaptPublish,
    render: (changeset) =>
      paragraphs(changesetView("Published", changeset), next(`fmg changeset validate ${shortId(changeset.id)}`)),
  }),
  command({
    name: "changeset validate",
    summary: "Run every registered check on a ChangeSet",
    examples: ["fmg changeset validate chg_5d10", "fmg changeset validate chg_5d10 -- npm test"],
    operation: changesets.runVerification,
    flags: {
      changeset_id: FLAGS.changesetArgument,
      command: ["[command...]", "After --, a command to run instead. It counts only if no check is registered"],
      check: ["--check <name>", "Run only this check"],
      worktree: ["--worktree <folder>", "The checkout (default: the one that it was published from)"],
      timeout_seconds: ["--timeout-seconds <n>", "Each command's limit, up to 3600 (default: the check's, or 300)"],
    },
    render: ({ checks, passed, pending_checks, changeset_id }) =>
      paragraphs(
        checks.map(checkRunView),
        next(
          !passed
            ? "fix it, commit, and publish a new ChangeSet."
            : `fmg changeset ${pending_checks ? "validate" : "accept"} ${shortId(changeset_id)}` +
              (pending_checks ? ` (still to pass: ${pending_checks.join(", ")})` : ""),
        ),
      ),
  }),
  command({
    name: "changeset accept",
    summary: "Pin a verified ChangeSet's commit under refs/foremerge/accepted/",
    examples: [
      "fmg changeset accept chg_5d10",
      'fmg changeset accept chg_5d10 --allow-high-conflicts --override-reason "Hotfix; the other side will rebase"',
    ],
    operation: changesets.acceptChangeset,
    flags: {
      changeset_id: FLAGS.changesetArgument,
      git_ref: ["--git-ref <ref>", "The commit, which must be the worktree's HEAD"],
      allow_high_conflicts: ["--allow-high-conflicts", "Override open HIGH conflicts"],
      allow_unverified: ["--allow-unverified", "Override failed or missing checks"],
      override_reason: ["--override-reason <text>", "Why; required with an override"],
    },
    render: (changeset) =>
      paragraphs(
        changesetView("Accepted", changeset),
        next("fmg land"),
      ),
  }),
  command({
    name: "changeset commit",
    summary: "Record that accepted work has landed, by merge, squash or rebase",
    examples: ["fmg changeset commit chg_5d10 --git-ref main"],
    operation: changesets.recordCommit,
    flags: { changeset_id: FLAGS.changesetArgument, git_ref: ["--git-ref <ref>", "Where it landed"] },
    render: (changeset) => changesetView("Landed", changeset),
  }),
  command({
    name: "changeset show",
    summary: "Show a ChangeSet",
    examples: ["fmg changeset show chg_5d10"],
    operation: changesets.getChangeset,
    flags: { id: FLAGS.changesetArgument },
    render: (changeset) => changesetView("ChangeSet", changeset),
  }),
  command({
    name: "changeset attempts",
    summary: "List every run of a check on a ChangeSet, newest first",
    examples: ["fmg changeset attempts chg_5d10"],
    operation: changesets.listAttempts,
    flags: { changeset_id: FLAGS.changesetArgument },
    render: (attempts) =>
      attempts.length === 0 ? "No results." : paragraphs(...attempts.map((attempt) => [
        `${id(attempt.id)}, ${relativeTime(attempt.run_at)}`,
        indent([
          checkRunView({ ...attempt, name: attempt.check }),
          attempt.stale_reason && `Not counted: ${attempt.stale_reason}`,
        ]),
      ])),
  }),
];

function adaptPublish(typed: Typed): Typed {
  if (typed.decisionRationale !== undefined && typed.decision === undefined) {
    throw new FmgError("INVALID_INPUT", '"--decision-rationale" needs the "--decision" that it explains.');
  }
  const tests = (typed.tests as string[] | undefined)?.map((test) => {
    const [command, ...status] = test.split("=");
    return { command, status: status.join("=") || "REPORTED", summary: "Reported by the agent; not verified." };
  });
  const decisions = typed.decision === undefined ? [] : [{ title: typed.decision, rationale: typed.decisionRationale }];
  return { ...typed, tests, decisions, provenance: jsonFlag("--provenance-json", typed.provenance) };
}
