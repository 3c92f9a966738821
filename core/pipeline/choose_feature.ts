import { transact, type Workspace } from "../coordination/workspace.ts";
import { FmgError } from "../fmg_error.ts";
import { requireRepository } from "../git/repository.ts";
import { WORKER_VARIABLE } from "../workers/worker.ts";
import { getFeature, latestFeature, openFeatures } from "./features.ts";
import { type Survey, surveyFeature } from "./survey.ts";

/** Refuses an `action` to anyone but the operator: to an agent over MCP, and to whatever a worker has started. */
export function requireOperator({ caller }: Workspace, action: string): void {
  if (caller === "operator" && !process.env[WORKER_VARIABLE]) return;
  throw new FmgError(
    "FORBIDDEN",
    `Cannot ${action}: that is for the operator, not for an agent or a worker. Ask them.`,
  );
}

/** Refuses an `action` to whatever a worker, a check or a hook has started, which is itself part of a step. */
export function refuseWorkers(action: string): void {
  if (!process.env[WORKER_VARIABLE]) return;
  throw new FmgError("FORBIDDEN", `Cannot ${action} from inside a worker. Finish the job that you were given.`);
}

/**
 * The feature that an `action` is about: the one named, or else the only open one that passes the first of `fits` that
 * any does. Where none does, it is the newest, of which the action can then say why not.
 */
export async function chooseFeature(
  workspace: Workspace,
  given: string | undefined,
  action: string,
  ...fits: ((survey: Survey) => boolean)[]
): Promise<Survey> {
  requireRepository(workspace.cwd, action);
  const candidates = transact(workspace, (tx) => {
    const open = given === undefined ? openFeatures(tx) : [getFeature(tx, given)], latest = latestFeature(tx);
    return open.length > 0 || !latest ? open : [latest];
  });
  if (candidates.length === 0) {
    const start = workspace.caller === "agent" ? "next_step and its idea" : 'fmg run "IDEA"';
    throw new FmgError("NOT_FOUND", `Cannot ${action}: there is no feature yet. Start one with: ${start}`);
  }
  const surveys = await Promise.all(candidates.map((feature) => surveyFeature(workspace, feature)));
  const fitting = fits.map((fit) => surveys.filter(fit)).find((found) => found.length > 0) ?? surveys.slice(-1);
  if (fitting.length === 1) return fitting[0]!;
  const names = fitting.map(({ feature }) => feature.name).join(", ");
  throw new FmgError("INVALID_INPUT", `Cannot ${action}: say which feature you mean, of ${names}.`);
}
