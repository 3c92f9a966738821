import { secondsFromNow, transact, type Transaction, type Workspace } from "../coordination/workspace.ts";
import { BreakerOpen } from "./worker.ts";

/** A provider's breaker. While it is open no call is made; while it is half-open, one failure opens it again. */
export interface Breaker {
  provider: string;
  state: "closed" | "open" | "half-open";
  /** The calls in a row that failed through every retry. */
  failures: number;
  last_error: string;
  retry_at: string | null;
}

type Stored = Omit<Breaker, "state">;

const KEY = "breaker:";

/** The breakers of the providers whose last call failed. All others are closed. */
export function readBreakers(workspace: Workspace): Breaker[] {
  return transact(workspace, breakersIn);
}

/** Closes every breaker, and gives them as they were. */
export function resetBreakers(workspace: Workspace): Breaker[] {
  return transact(workspace, (tx) => {
    const breakers = breakersIn(tx);
    tx.db.run("DELETE FROM meta WHERE key GLOB ?", `${KEY}*`);
    return breakers;
  });
}

/** Fails if the provider's breaker is open, and otherwise gives its state. */
export function passBreaker(workspace: Workspace, provider: string): Breaker["state"] {
  const breaker = readBreakers(workspace).find((each) => each.provider === provider);
  if (breaker?.state !== "open") return breaker?.state ?? "closed";
  throw new BreakerOpen(
    `Cannot call ${provider} until ${breaker.retry_at}: ${breaker.failures} calls in a row failed, the last with ` +
      `"${breaker.last_error}". Wait, or run "fmg breaker reset".`,
    breaker.retry_at!,
  );
}

/** Notes that the provider answered. */
export function closeBreaker(workspace: Workspace, provider: string): void {
  transact(workspace, ({ db }) => db.run("DELETE FROM meta WHERE key = ?", KEY + provider));
}

/** Notes a call that failed through every retry. */
export function countFailure(workspace: Workspace, provider: string, last_error: string): void {
  const { config } = workspace;
  transact(workspace, (tx) => {
    const failures = (breakersIn(tx).find((each) => each.provider === provider)?.failures ?? 0) + 1;
    const opens = failures >= config.get("breaker.failures");
    const retry_at = opens ? secondsFromNow(tx, config.get("breaker.open_seconds")) : null;
    const stored: Stored = { provider, failures, last_error, retry_at };
    tx.db.run("INSERT OR REPLACE INTO meta VALUES (?, ?)", KEY + provider, JSON.stringify(stored));
  });
}

/** The same, within a transaction. */
export function breakersIn({ db, now }: Transaction): Breaker[] {
  return db.column<string>("SELECT value FROM meta WHERE key GLOB ?", `${KEY}*`).map((value) => {
    const stored: Stored = JSON.parse(value);
    return { ...stored, state: !stored.retry_at ? "closed" : stored.retry_at > now ? "open" : "half-open" };
  });
}
