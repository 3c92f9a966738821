import type { Entry, LandReport } from "../../core/coordination/landing/land.ts";
import { land } from "../../core/operations/landing.ts";
import { command } from "../command.ts";
import { count, indent, type Lines, paragraphs } from "../layout.ts";
import { paint } from "../style.ts";
import { checkRunView, id, next } from "../views.ts";

/** `fmg land`. */
export const commands = [
  command({
    name: "land",
    summary: "Merge accepted work into the branch, if every check passes on the result",
    examples: [
      "fmg land --dry-run",
      "fmg land",
      "fmg land --push",
      "fmg land 001-notes-api",
      "fmg land chg_5d10 --into develop --strategy squash",
    ],
    operation: land,
    flags: {
      changeset_ids: ["[work...]", "A feature, or ChangeSets with what they build on (default: all accepted work)"],
      into: ["--into <branch>", "The branch (default: landing.branch, or the default branch)"],
      strategy: ["--strategy <how>", "merge, squash or rebase (default: landing.strategy, or merge)"],
      push: ["--push", "Land on the remote's branch too, by a fast-forward push"],
      remote: ["--remote <name>", "The remote for --push (default: the one that the branch tracks, or origin)"],
      dry_run: ["--dry-run", "Only show the order, and why"],
    },
    render: landView,
  }),
];

function landView(report: LandReport): Lines {
  const { target, order, landed, returned, waiting, already_landed, target_failure, check_runs, remote } = report;
  const heading = (verdict: string, entry: Entry) =>
    `${verdict}  ${id(entry.changeset_id || entry.intent_id)}  ${entry.agent}: ${entry.summary}`;
  const isIdle = [order ?? [], landed, returned, waiting].every((entries) => entries.length === 0);
  return paragraphs(
    [
      already_landed.map((entry) => heading(paint("dim", `already on ${target}`), entry)),
      order?.map((entry, index) => [heading(`${index + 1}.`, entry), indent(indent(entry.why))]),
      landed.map((entry) => heading(paint("green", "landed  "), entry)),
      returned.map((
        entry,
      ) => [
        heading(paint("red", "returned"), entry),
        indent([entry.message, entry.check && checkRunView(entry.check)]),
      ]),
      waiting.map((entry) => [heading(paint("yellow", "waiting "), entry), indent(entry.why)]),
    ],
    target_failure && [
      `${target} fails by itself in the landing worktree:`,
      checkRunView(target_failure),
      next(`mend ${target}. If the check only lacks installed dependencies, set worktrees.setup or worktrees.copy.`),
    ],
    isIdle
      ? "Nothing is waiting to land."
      : report.dry_run
      ? `Nothing was changed, and no check was run.`
      : `${target} ${landed.length > 0 ? "is now" : "stays"} at ${report.to.slice(0, 12)}, after ${
        count(check_runs, "run")
      } of the checks.`,
    remote &&
      (remote.is_behind
        ? `${target} was not pushed to ${remote.name}, because it fails a check.`
        : `${target} on ${remote.name} is at ${remote.commit!.slice(0, 12)}, as it is here.`),
  );
}
