import { record, transact, type Workspace } from "../../coordination/workspace.ts";
import { FmgError } from "../../fmg_error.ts";
import { newId } from "../../ledger/ids.ts";
import { interruptible } from "../../platform/interruptible.ts";
import { pause } from "../../workers/pause.ts";
import { deploySettings } from "./deploy_settings.ts";
import { goodDeployments } from "./deployments.ts";
import { type Probe, probe } from "./health.ts";

const SHOWN_POLLS = 100;

/** What watching the health URL showed. */
export interface CanaryReport {
  /** Whether there was a poll, and every one passed. */
  healthy: boolean;
  health_url: string;
  /** The deployment that is in service, as far as the ledger knows. */
  deployment_id: string | null;
  polls: number;
  failures: number;
  /** Of the polls that were answered, with any status. */
  latency_ms: { min: number; median: number; p95: number; max: number } | null;
  /** It was stopped before the last poll that was asked for. */
  cut_short: boolean;
  latest: (Probe & { at: string })[];
}

/** Polls the health URL `polls` times, or with 0 until it is interrupted. It only watches: it never rolls back. */
export function canary(workspace: Workspace, input: { polls: number; interval: number }): Promise<CanaryReport> {
  const { health_url } = deploySettings(workspace.config, "watch", "deploy.health_url");
  if (!health_url) {
    throw new FmgError("INVALID_INPUT", 'Cannot watch: set the address with "fmg config set deploy.health_url URL".');
  }
  const deployment_id = goodDeployments(workspace)[0]?.id ?? null, id = deployment_id ?? newId("dep");
  const log = (type: string, payload: object) => transact(workspace, (tx) => record(tx, type, id, null, payload));
  return interruptible(async (signal) => {
    const latest: CanaryReport["latest"] = [], latencies: number[] = [];
    let polls = 0, failures = 0;
    try {
      while (polls < input.polls || input.polls === 0) {
        if (polls > 0) await pause(input.interval * 1000, signal);
        const poll = { at: new Date().toISOString(), ...await probe(health_url, signal) };
        const summary = `${poll.problem ?? `status ${poll.status}`}, ${poll.latency_ms} ms`;
        // A long watch logs only the turns.
        if (poll.healthy !== (latest.at(-1)?.healthy ?? true)) {
          log(poll.healthy ? "canary.recovered" : "canary.failed", { summary });
        }
        polls++;
        if (!poll.healthy) failures++;
        if (poll.status !== null) latencies.push(poll.latency_ms);
        if (latest.push(poll) > SHOWN_POLLS) latest.shift();
        workspace.progress?.(`${poll.at.slice(11, 19)} ${poll.healthy ? "pass" : "FAIL"}  ${summary}`);
      }
    } catch (error) {
      if (!signal.aborted) throw error;
    }
    const healthy = polls > 0 && failures === 0, latency_ms = spreadOf(latencies), cut_short = polls < input.polls;
    log("canary.finished", { summary: `${polls - failures} of ${polls} passed`, polls, failures, latency_ms });
    return { healthy, health_url, deployment_id, polls, failures, latency_ms, cut_short, latest };
  });
}

function spreadOf(times: number[]): CanaryReport["latency_ms"] {
  const sorted = times.toSorted((one, other) => one - other);
  const at = (share: number) => sorted[Math.max(0, Math.ceil(share * sorted.length) - 1)]!;
  return sorted.length === 0 ? null : { min: at(0), median: at(0.5), p95: at(0.95), max: at(1) };
}
