import * as specs from "../../core/operations/specs.ts";
import { percent, usd } from "../../core/specs/reports/figures.ts";
import type { Total } from "../../core/specs/reports/spend_slices.ts";
import { command, type Flag } from "../command.ts";
import { commandLine, count, indent, type Lines, paragraphs, table } from "../layout.ts";
import { paint } from "../style.ts";
import { next } from "../views.ts";

const PERIOD = {
  feature: ["[feature]", "Only this feature"],
  days: ["--days <n>", "Only the last n days"],
} satisfies Record<string, Flag>;

const SHOWN_ROWS = 14;

function spendTable(title: string, rows: (Total & { name: string })[]): Lines {
  return table(
    [title, "COST", "CALLS", "INPUT", "CACHED", "OUTPUT"],
    rows.map((
      { name, cost_usd, calls, input_tokens, cache_share, output_tokens },
    ) => [name, usd(cost_usd), `${calls}`, `${input_tokens}`, percent(cache_share), `${output_tokens}`]),
  );
}

/** `fmg defects`, `fmg spend`, `fmg release` and `fmg snapshot`. */
export const commands = [
  command({
    name: "defects",
    summary: "Show each role's and agent's defects, escape rate and rework",
    examples: ["fmg defects", "fmg defects --days 30"],
    operation: specs.reportDefects,
    flags: PERIOD,
    render: ({ total, authors, defects }) =>
      total.work === 0 ? "No work has been published." : paragraphs(
        table(
          ["WHO", "WORK", "LANDED", "CAUGHT", "ESCAPED", "ESCAPE RATE", "REWORKED", "REVISIONS"],
          [...authors, { who: paint("bold", "all"), ...total }].map((row) => [
            row.who,
            ...[row.work, row.landed, row.caught, row.escaped].map(String),
            ...[percent(row.escape_rate), percent(row.rework_rate), `${row.revisions}`],
          ]),
        ),
        defects.length > 0 && table(
          ["DAY", "WHO", "FOUND BY", "WHAT"],
          defects.slice(0, SHOWN_ROWS).map((
            it,
          ) => [it.at.slice(0, 10), it.who, it.found_by, `${it.work}: ${it.detail}`]),
        ),
      ),
  }),
  command({
    name: "spend",
    summary: "Show what the models have cost, with a forecast and advice",
    examples: ["fmg spend", "fmg spend 001", "fmg spend --days 2 --bucket hour --json"],
    operation: specs.reportSpend,
    flags: { ...PERIOD, bucket: ["--bucket <length>", "Sum by the hour, day, week or month (default: day)"] },
    render: ({ total, by_feature, by_role, by_model, bucket, buckets, forecast, advice }) =>
      total.calls === 0 ? "No call to a model is on record." : paragraphs(
        spendTable("FEATURE", [...by_feature, { name: paint("bold", "all"), ...total }]),
        spendTable("ROLE", by_role),
        spendTable("MODEL", by_model),
        spendTable(
          `${bucket.toUpperCase()} (UTC)`,
          buckets.filter(({ calls }) => calls > 0).slice(-SHOWN_ROWS)
            .map((row) => ({ ...row, name: row.start.slice(0, bucket === "hour" ? 16 : 10).replace("T", " ") })),
        ),
        [
          `At the last week's rate, the next 30 days cost ${usd(forecast.next_30_days_usd)}.`,
          forecast.features.map(({ feature, tasks_left, expected_usd, budget_usd }) =>
            !!tasks_left && expected_usd !== null &&
            `${feature} has ${count(tasks_left, "task")} left, and should end near ${usd(expected_usd)} of ${
              usd(budget_usd)
            }.`
          ),
        ],
        advice.map(({ message, command }) => [`${paint("yellow", "Advice:")} ${message}`, indent(command)]),
      ),
  }),
  command({
    name: "release",
    summary: "Propose the next version and its notes, from what has landed. It never tags or pushes",
    examples: ["fmg release", "fmg release --write", "fmg release 1.0.0 --since v0.9.0"],
    operation: specs.proposeRelease,
    flags: {
      version: ["[version]", "The version, instead of the proposed one"],
      since: ["--since <ref>", "Where the last release was (default: the highest version's tag)"],
      write: ["--write", "Add the notes to CHANGELOG.md"],
    },
    render: ({ branch, since, bump, version, tag, notes, written }) =>
      !version ? `${branch} has nothing to release since ${since ?? "its start"}.` : paragraphs(
        notes,
        `The changes on ${branch} since ${since ?? "its start"} call for ${
          bump === "none" ? "no" : `a ${bump}`
        } release.`,
        written
          ? [`Written to ${written}. Once that is committed:`, indent(commandLine(["git", "tag", tag!]))]
          : next(commandLine(["fmg", "release", version, "--write"])),
      ),
  }),
  command({
    name: "snapshot",
    summary: "Sum up what the product does, from the specs that have landed",
    examples: ["fmg snapshot", "fmg snapshot --write"],
    operation: specs.takeSnapshot,
    flags: { write: ["--write", "Save it as .sdd/SNAPSHOT.md"] },
    render: ({ product, features, in_progress, written }) =>
      paragraphs(
        `${product} has ${count(features.length, "landed feature")}.`,
        ...features.map(({ feature, title, goal, criteria }) => [
          `${paint("cyan", feature)}: ${title}`,
          indent([goal || null, criteria.map(({ id, text }) => `${paint("dim", id)}  ${text}`)]),
        ]),
        in_progress.length > 0 && `In progress: ${in_progress.join(", ")}`,
        written && `Written to ${written}.`,
      ),
  }),
];
