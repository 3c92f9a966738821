import { transact, type Workspace } from "../coordination/workspace.ts";
import { FmgError } from "../fmg_error.ts";
import type { Usage } from "./worker.ts";

/** One call to a model, or one run of an agent client. */
export interface UsageRecord extends Usage {
  at: string;
  feature: string;
  task: string | null;
  role: string;
  provider: string;
  model: string;
  /** A call whose process was killed stays "started". */
  status: "started" | "ok" | "failed";
  /** Whether the cost is fmg's guess, because the provider gave no count or the model has no known price. */
  estimated: boolean;
  duration_ms: number | null;
  pid: number;
}

/** What a feature has cost, calls in flight included, and what it may cost. */
export interface Spend {
  spent_usd: number;
  budget_usd: number;
  calls: number;
}

/** What one feature may cost: FORGE_BUDGET_USD, or else the config's `budget.max_usd`. */
export function budgetOf({ config }: Workspace): number {
  const given = process.env.FORGE_BUDGET_USD?.trim();
  if (!given) return config.get("budget.max_usd");
  if (/^(\d+\.?\d*|\.\d+)$/.test(given)) return Number(given);
  throw new FmgError(
    "INVALID_INPUT",
    `Cannot use FORGE_BUDGET_USD "${given}": give US dollars as a number, like 2.50.`,
  );
}

/** The spend of one feature, or of all together. */
export function readSpend(workspace: Workspace, feature?: string): Spend {
  const [where, values] = ofFeature(feature), sql = `SELECT total(cost), count(*) FROM model_calls ${where}`;
  const [spent, calls] = transact(workspace, ({ db }) => db.rows<[number, number]>(sql, ...values)[0]!);
  return { spent_usd: Number(spent.toFixed(8)), budget_usd: budgetOf(workspace), calls };
}

/** The newest `limit` calls of one feature or of all, oldest first. */
export function readUsage(workspace: Workspace, limit: number, feature?: string): UsageRecord[] {
  const [where, values] = ofFeature(feature), sql = `SELECT body FROM model_calls ${where} ORDER BY seq DESC LIMIT ?`;
  const bodies = transact(workspace, ({ db }) => db.column<string>(sql, ...values, limit));
  return bodies.reverse().map((body) => JSON.parse(body));
}

function ofFeature(feature: string | undefined): [where: string, values: string[]] {
  return feature === undefined ? ["", []] : ["WHERE feature = ?", [feature]];
}
