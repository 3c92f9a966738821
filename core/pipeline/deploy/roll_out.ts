import { join } from "node:path";
import { commandLine } from "../../command_line.ts";
import type { Workspace } from "../../coordination/workspace.ts";
import { newId } from "../../ledger/ids.ts";
import { makePrivateFolder } from "../../platform/files.ts";
import { fs } from "../../platform/fs.ts";
import { interruptible } from "../../platform/interruptible.ts";
import type { DeploySettings } from "./deploy_settings.ts";
import { type Attempt, type Deployment, goodDeployments, listDeployments, saveDeployment } from "./deployments.ts";
import { awaitHealth } from "./health.ts";
import { runLasting } from "./run_lasting.ts";
import type { Release } from "./verify_checkout.ts";

const KEPT_LOGS = 40;

/**
 * Deploys a release that is verified and confirmed, and rolls back if that fails. Without a release it only rolls back.
 * Each step is recorded before it is taken. An interruption stops the step and takes no further one.
 */
export function rollOut(workspace: Workspace, settings: DeploySettings, release?: Release): Promise<Deployment> {
  const { command, rollback_command, health_url } = settings, { config, repository } = workspace;
  const previous = previousCommit(workspace, release), logs = logFolder(workspace);
  return interruptible(async (signal) => {
    const deployment = saveDeployment(workspace, {
      id: newId("dep"),
      status: "running",
      commit: release?.commit ?? null,
      branch: release?.branch ?? null,
      checks: release?.checks.map(({ name }) => name!) ?? [],
      feature: release?.feature,
      health_url,
      deploy: null,
      rollback: null,
      started_at: new Date().toISOString(),
      finished_at: null,
    });
    const env = { FMG_DEPLOY_ID: deployment.id, FMG_COMMIT: release?.commit ?? "", FMG_PREVIOUS_COMMIT: previous };

    async function succeeds(step: "deploy" | "rollback", command: string[]): Promise<boolean> {
      const log = join(logs, `${deployment.started_at.replace(/[-:]/g, "")}-${step}.log`);
      workspace.progress?.(`Running ${commandLine(command)}, with its output in ${log}`);
      const options = { cwd: repository!.root, env, signal, timeoutSeconds: config.get("deploy.timeout_seconds") };
      const attempt: Attempt = deployment[step] = { run: await runLasting(command, log, options), health: null };
      signal.throwIfAborted();
      if (attempt.run.exit_code !== 0 || !health_url) return attempt.run.exit_code === 0;
      workspace.progress?.(`Waiting for ${health_url}`);
      attempt.health = await awaitHealth(health_url, config.get("deploy.health_timeout_seconds"), signal);
      return attempt.health.healthy;
    }

    async function outcome(): Promise<Deployment["status"]> {
      if (release && await succeeds("deploy", command!)) return "deployed";
      if (!rollback_command) return "failed";
      if (release) recordIfPossible(workspace, deployment);
      return await succeeds("rollback", rollback_command) ? "rolled_back" : "rollback_failed";
    }

    const status = await outcome().catch((error) => signal.aborted ? "cancelled" as const : Promise.reject(error));
    return saveDeployment(workspace, { ...deployment, status, finished_at: new Date().toISOString() });
  });
}

/** A busy or full ledger must not stand between a broken service and its rollback. The last record says it all again. */
function recordIfPossible(workspace: Workspace, deployment: Deployment): void {
  try {
    saveDeployment(workspace, deployment);
  } catch (error) {
    workspace.progress?.((error as Error).message);
  }
}

/** The commit that a rollback should bring back, if one is known. */
function previousCommit(workspace: Workspace, release: Release | undefined): string {
  const [last] = listDeployments(workspace, 1), [current, earlier] = goodDeployments(workspace);
  const undoesCurrent = !release && (last?.status === "deployed" || last?.status === "rolled_back");
  return (undoesCurrent ? earlier : current)?.commit ?? "";
}

function logFolder({ stateFolder }: Workspace): string {
  const folder = join(stateFolder, "deploys");
  makePrivateFolder(folder);
  for (const name of fs.readdirSync(folder).sort().slice(0, -KEPT_LOGS)) fs.rmSync(join(folder, name), { force: true });
  return folder;
}
