import { transact, type Workspace } from "../../coordination/workspace.ts";
import { FmgError } from "../../fmg_error.ts";
import { budgetOf } from "../../workers/spend.ts";
import { adviseOn } from "./spend_advice.ts";
import { forecastSpend } from "./spend_forecast.ts";
import { groupBy, readSlices, type Slice, totalOf } from "./spend_slices.ts";

/** The lengths of time that spend can be summed over. They are in UTC, and a week starts on Monday. */
export type Bucket = "hour" | "day" | "week" | "month";

const HOUR_MS = 3_600_000, MOST_BUCKETS = 5000;

/** What the calls to models have cost in the last `days`, by feature, role, model and time; with a forecast and advice. */
export async function reportSpend(workspace: Workspace, input: { feature?: string; days?: number; bucket: Bucket }) {
  const { feature, days, bucket } = input, now = Date.now(), start = days ? now - days * 24 * HOUR_MS : undefined;
  const since = start ? new Date(start).toISOString() : null;
  const slices = transact(workspace, (tx) => readSlices(tx, feature, since ?? ""));
  const forecast = await forecastSpend(workspace, feature, now);
  return {
    since,
    bucket,
    budget_usd: budgetOf(workspace),
    total: totalOf(slices),
    by_feature: groupBy(slices, "feature"),
    by_role: groupBy(slices, "role"),
    by_model: groupBy(slices, "model"),
    buckets: overTime(slices, bucket, start, now),
    forecast,
    advice: adviseOn(workspace.config, slices, forecast.features),
  };
}

/** Every bucket up to now, the empty ones too, so that a chart can draw them as they come. */
function overTime(slices: Slice[], bucket: Bucket, start: number | undefined, now: number) {
  const filled = Map.groupBy(slices, ({ hour }) => startOf(bucket, Date.parse(hour))), starts = [...filled.keys()];
  const first = starts.reduce((one, other) => Math.min(one, other), start ? startOf(bucket, start) : Infinity);
  const last = starts.reduce((one, other) => Math.max(one, other), now);
  const step = { hour: 1, day: 24, week: 7 * 24, month: 31 * 24 }[bucket] * HOUR_MS, buckets = [];
  if ((last - first) / step > MOST_BUCKETS) {
    throw new FmgError(
      "RESOURCE_LIMIT",
      `Cannot sum by the ${bucket}: that is over ${MOST_BUCKETS} buckets. Add --days, or choose a longer one.`,
    );
  }
  for (let at = first; at <= last; at = startOf(bucket, at + step)) {
    buckets.push({ start: new Date(at).toISOString(), ...totalOf(filled.get(at) ?? []) });
  }
  return buckets;
}

function startOf(bucket: Bucket, time: number): number {
  const date = new Date(time);
  date.setUTCMinutes(0, 0, 0);
  if (bucket !== "hour") date.setUTCHours(0);
  if (bucket === "week") date.setUTCDate(date.getUTCDate() - (date.getUTCDay() + 6) % 7);
  if (bucket === "month") date.setUTCDate(1);
  return date.getTime();
}
