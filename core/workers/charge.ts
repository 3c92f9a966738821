import type { Database } from "../../wasm/sqlite/database.ts";
import { transact, type Workspace } from "../coordination/workspace.ts";
import { announceUse, ledgerUsers } from "../ledger/users.ts";
import { pause } from "./pause.ts";
import { NO_TOKENS } from "./prices.ts";
import type { Connection } from "./provider.ts";
import { budgetOf, type UsageRecord } from "./spend.ts";
import { BudgetExhausted, type Job, type Usage } from "./worker.ts";

/** What a call may cost, in US dollars. */
export interface Bid {
  /** With less than this, the call is not worth making. */
  least: number;
  /** What it counts as if its process dies before it knows better. */
  likely: number;
  most: number;
}

const POLL_MS = 100;

/** A call's row in the ledger, and the part of the budget that it holds until it is settled. */
export class Charge {
  readonly #started = performance.now();

  private constructor(
    readonly workspace: Workspace,
    readonly job: Job,
    readonly seq: number,
    readonly record: UsageRecord,
    /** What the call may spend. */
    readonly held: number,
    /** What no call had spent or held when this one began. */
    readonly available: number,
  ) {}

  /**
   * Holds the most that a call may cost, before it is sent. If other calls hold what it needs, it waits for them; if
   * it is alone, it takes what is left, and must keep within that.
   */
  static async open({ workspace, name }: Connection, job: Job, model: string, bid: Bid): Promise<Charge> {
    const budget = budgetOf(workspace);
    for (let polls = 0;; polls++) {
      job.signal?.throwIfAborted();
      const charge = transact(workspace, ({ db, now }) => {
        announceUse(workspace.ledger.place.path);
        const { spent, held } = standing(workspace, db, job.feature), available = budget - spent - held;
        if (bid.most > 0 && budget - spent < bid.least) throw exhausted(workspace, job, spent, bid.least);
        if (bid.most > 0 && held > 0 && available < bid.most) return undefined;
        const granted = Math.max(0, Math.min(bid.most, available));
        const record: UsageRecord = {
          at: now,
          feature: job.feature,
          task: job.task ?? null,
          role: job.role.name,
          provider: name,
          model,
          ...NO_TOKENS,
          cost_usd: Math.min(bid.likely, granted),
          estimated: true,
          status: "started",
          duration_ms: null,
          pid: process.pid,
        };
        const insert = "INSERT INTO model_calls (feature, cost, held, body) VALUES (?, ?, ?, ?)";
        db.run(insert, job.feature, record.cost_usd, granted, JSON.stringify(record));
        return new Charge(workspace, job, db.value<number>("SELECT last_insert_rowid()")!, record, granted, available);
      });
      if (charge) return charge;
      if (polls === 0) job.progress?.("waiting for the calls in flight, which hold the rest of the budget");
      await pause(POLL_MS, job.signal);
    }
  }

  /**
   * Stores what the call has cost so far, which is what counts if this process dies, and holds `ahead` dollars beyond
   * that. False if the budget does not have them.
   */
  note(usage: Usage & { model?: string }, ahead = 0): boolean {
    return transact(this.workspace, ({ db }) => {
      this.#store(db, usage, Math.max(this.held, usage.cost_usd + ahead));
      if (usage.cost_usd + ahead <= this.held) return true;
      const { spent, held } = standing(this.workspace, db, this.job.feature);
      return spent + held <= budgetOf(this.workspace);
    });
  }

  /** Stores how the call ended, and frees what it held. */
  settle(outcome: Usage & Pick<UsageRecord, "status" | "estimated"> & { model?: string }): void {
    const { workspace, job } = this, warnAt = workspace.config.get("budget.warn_usd");
    const { spent } = transact(workspace, ({ db }) => {
      this.#store(db, { ...outcome, duration_ms: Math.round(performance.now() - this.#started) }, null);
      return standing(workspace, db, job.feature);
    });
    if (spent >= warnAt && spent - outcome.cost_usd < warnAt) {
      job.progress?.(`${dollars(spent)} of the budget of ${dollars(budgetOf(workspace))} is spent`);
    }
  }

  /** The error for a call that had to be stopped because the budget ran out. */
  overdrawn(): BudgetExhausted {
    const { spent } = transact(this.workspace, ({ db }) => standing(this.workspace, db, this.job.feature));
    return exhausted(this.workspace, this.job, spent);
  }

  #store(db: Database, change: Partial<UsageRecord>, held: number | null): void {
    const record = Object.assign(this.record, change);
    const update = "UPDATE model_calls SET cost = ?, held = ?, body = ? WHERE seq = ?";
    db.run(update, record.cost_usd, held, JSON.stringify(record), this.seq);
  }
}

/** Calls that began before this were another process's, even if it had the same id, as it will in a container. */
const PROCESS_START = new Date(performance.timeOrigin).toISOString();

/** What a feature's ended calls cost, and what its running ones hold. A dead process's calls have ended. */
function standing(workspace: Workspace, db: Database, feature: string): { spent: number; held: number } {
  let living: number[] | undefined;
  const running = "SELECT seq, body FROM model_calls WHERE feature = ? AND held IS NOT NULL";
  for (const [seq, body] of db.rows<[number, string]>(running, feature)) {
    const { pid, at }: UsageRecord = JSON.parse(body);
    const isAlive = pid === process.pid
      ? at >= PROCESS_START
      : (living ??= ledgerUsers(workspace.ledger.place.path)).includes(pid);
    if (!isAlive) db.run("UPDATE model_calls SET held = NULL WHERE seq = ?", seq);
  }
  const totals = "SELECT total(iif(held IS NULL, cost, 0)), total(held) FROM model_calls WHERE feature = ?";
  const [spent, held] = db.rows<[number, number]>(totals, feature)[0]!;
  return { spent, held };
}

function exhausted(workspace: Workspace, job: Job, spent: number, needed?: number): BudgetExhausted {
  const raise = process.env.FORGE_BUDGET_USD?.trim() ? "in FORGE_BUDGET_USD" : 'with "fmg config set budget.max_usd N"';
  return new BudgetExhausted(
    `Cannot call the model for "${job.feature}": ${dollars(spent)} of its budget of ${dollars(budgetOf(workspace))} ` +
      `is spent, and the next call needs ${needed ? `up to ${dollars(needed)}` : "more than is left"}. ` +
      `Raise the budget ${raise}, then run "fmg resume".`,
  );
}

function dollars(usd: number): string {
  return `$${usd.toFixed(usd > 0 && usd < 0.01 ? 4 : 2)}`;
}
