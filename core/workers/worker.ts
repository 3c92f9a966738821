import { FmgError } from "../fmg_error.ts";

/** What a role may do. "read" includes listing files, and "edit" creating and deleting them. */
export const TOOLS = ["read", "search", "symbols", "edit", "shell"] as const;

/** One of {@link TOOLS}. */
export type Tool = typeof TOOLS[number];

/** How capable, and so how dear, a role's model is. Each provider has a model for each tier. */
export const TIERS = ["opus", "sonnet", "haiku"] as const;

/** One of {@link TIERS}. */
export type Tier = typeof TIERS[number];

/** Set to "1" in everything that a worker starts. What is the operator's alone refuses to run under it. */
export const WORKER_VARIABLE = "FMG_WORKER";

/** What a worker needs to know of a role. */
export interface WorkerRole {
  name: string;
  /** The system prompt. */
  prompt: string;
  /** A tier, or a model's id. */
  model: string;
  tools: readonly Tool[];
}

/** One piece of work for one role. */
export interface Job {
  role: WorkerRole;
  prompt: string;
  /** The absolute path of the checkout to work in. */
  worktree: string;
  /** Whose budget the job spends. */
  feature: string;
  task?: string;
  /** The agent that the activity log names; by default, the role. */
  agentId?: string;
  /** Once it is aborted, the job stops and `run` rejects with its reason. */
  signal?: AbortSignal;
  /** Is told in one short line of each tool call and each wait. */
  progress?(text: string): void;
  /** For the stub. Other workers ignore it. */
  hint?: unknown;
}

/** What some calls to a model took. The cached tokens are part of `input_tokens`. */
export interface Usage {
  input_tokens: number;
  cache_read_tokens: number;
  cache_write_tokens: number;
  output_tokens: number;
  cost_usd: number;
}

/** What a finished job gives. Its changes are left in the worktree, uncommitted. */
export interface JobResult {
  /** The model's last message. */
  text: string;
  model: string;
  usage: Usage;
}

/** What carries out jobs: a model with fmg's tools, or an installed agent client. Jobs may run at once. */
export interface Worker {
  /** The provider's name. */
  name: string;
  /**
   * Passing faults have been retried by the time it rejects, so the caller retries none. A {@link JobFailed} is this
   * job's own failure; any other error would meet every other job too, and should stop the run.
   */
  run(job: Job): Promise<JobResult>;
}

/** The feature's budget does not cover the next call. */
export class BudgetExhausted extends FmgError {
  constructor(message: string) {
    super("BUDGET_EXHAUSTED", message);
  }
}

/** The provider has failed so often that it is left alone until `retryAt`. */
export class BreakerOpen extends FmgError {
  constructor(message: string, readonly retryAt: string) {
    super("BREAKER_OPEN", message);
  }
}

/** The provider refused the call, as for a wrong key, or stayed out of reach through every retry. */
export class ProviderFailed extends FmgError {
  constructor(message: string) {
    super("PROVIDER_ERROR", message);
  }
}

/** The model did not finish: it ran out of steps or time, or refused. Another attempt may do better. */
export class JobFailed extends FmgError {
  constructor(message: string) {
    super("WORKER_FAILED", message);
  }
}
