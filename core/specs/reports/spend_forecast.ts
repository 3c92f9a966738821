import { transact, type Workspace } from "../../coordination/workspace.ts";
import { hasLanded } from "../../pipeline/build/task_records.ts";
import { openFeatures } from "../../pipeline/features.ts";
import { surveyFeature } from "../../pipeline/survey.ts";
import { readSpend } from "../../workers/spend.ts";
import { rounded } from "./figures.ts";
import { readSlices, totalOf } from "./spend_slices.ts";

/** What an open feature will have cost when it is built. That is null while there is nothing to go by. */
export interface FeatureForecast {
  feature: string;
  spent_usd: number;
  budget_usd: number;
  tasks_left: number | null;
  expected_usd: number | null;
}

const WEEK_MS = 7 * 86_400_000;

/** The next 30 days at the last week's rate, and each open feature at the mean cost of a task that has landed. */
export async function forecastSpend(workspace: Workspace, only: string | undefined, now: number) {
  const { open, lastWeek, tasks } = transact(workspace, (tx) => ({
    open: openFeatures(tx).filter(({ name }) => (only ?? name) === name),
    lastWeek: totalOf(readSlices(tx, only, new Date(now - WEEK_MS).toISOString())).cost_usd,
    // A stub's tasks are free, and say nothing of a model's.
    tasks: tx.db.rows<[string, number, number]>(
      `SELECT feature, total(cost), feature || '/' || (body ->> 'task') IN
         (SELECT body ->> 'task' FROM intents WHERE origin IS NULL AND status = 'COMMITTED')
       FROM model_calls WHERE body ->> 'provider' != 'stub' AND body ->> 'task' NOTNULL GROUP BY feature, body ->> 'task'`,
    ),
  }));
  const features: FeatureForecast[] = [];
  for (const feature of open) {
    const survey = await surveyFeature(workspace, feature),
      { spent_usd, budget_usd } = readSpend(workspace, feature.name);
    const left = survey.tasks.length > 0 ? survey.tasks.filter((task) => !hasLanded(task)).length : null;
    const landed = tasks.filter(([, , isLanded]) => isLanded), own = landed.filter(([name]) => name === feature.name);
    const sample = own.length > 0 ? own : landed,
      mean = sample.reduce((sum, [, cost]) => sum + cost, 0) / sample.length;
    // What a task under way has cost is in the spend already.
    const paid = tasks.filter(([name, , isLanded]) => name === feature.name && !isLanded)
      .reduce((sum, [, cost]) => sum + Math.min(cost, mean), 0);
    const expected = left === 0
      ? spent_usd
      : left && sample.length > 0
      ? rounded(spent_usd + Math.max(0, left * mean - paid))
      : null;
    features.push({ feature: feature.name, spent_usd, budget_usd, tasks_left: left, expected_usd: expected });
  }
  return { next_30_days_usd: rounded(lastWeek / 7 * 30), features };
}
