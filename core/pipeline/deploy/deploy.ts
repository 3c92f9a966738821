import { commandLine } from "../../command_line.ts";
import { takeTurn } from "../../coordination/take_turn.ts";
import type { Workspace } from "../../coordination/workspace.ts";
import { FmgError, toFmgError } from "../../fmg_error.ts";
import { type Repository, requireRepository } from "../../git/repository.ts";
import { findProgram } from "../../platform/find_program.ts";
import { runStageHooks } from "../hooks/run_stage_hooks.ts";
import { type DeploySettings, deploySettings } from "./deploy_settings.ts";
import { DEPLOY_LOCK, type Deployment } from "./deployments.ts";
import { detectPlatforms, type Proposal } from "./detect_platforms.ts";
import { rollOut } from "./roll_out.ts";
import { driftFrom, type Release, releaseOf, runChecks } from "./verify_checkout.ts";

/** What the operator asks for. */
export interface DeployInput {
  yes?: boolean;
  dry_run?: boolean;
  rollback?: boolean;
}

/** What would be run, where nothing was: in a dry run, or for want of a command. */
export interface DeployPlan extends DeploySettings {
  status: "planned" | "not_configured";
  dry_run: boolean;
  proposals: Proposal[];
  commit?: string;
  checks?: string[];
  /** Why a deploy would be refused. */
  obstacle?: string;
}

/** A plan, or what happened. */
export type DeployReport = (DeployPlan | Deployment) & { warnings?: string[] };

/** Verifies the checkout, asks, and deploys it; or, with `rollback`, only asks and rolls back. */
export async function deploy(workspace: Workspace, input: DeployInput): Promise<DeployReport> {
  const action = input.rollback ? "roll back" : "deploy", repository = requireRepository(workspace.cwd, action);
  const settings = deploySettings(workspace.config, action);
  const command = input.rollback ? settings.rollback_command : settings.command;
  if (input.rollback && !command) {
    throw new FmgError(
      "INVALID_INPUT",
      'Cannot roll back: set a command with "fmg config set deploy.rollback_command".',
    );
  }
  if (!command || input.dry_run) return await plan(workspace, repository, settings, input);

  // A second deploy is refused, not queued: by its turn, what was confirmed would be stale.
  const impatient = { ...workspace, signal: AbortSignal.abort(), progress: undefined };
  return await takeTurn(impatient, DEPLOY_LOCK, "another deploy", async () => {
    if (!input.rollback) return await deployVerified(workspace, repository, settings, input);
    requireProgram(repository, "deploy.rollback_command", command);
    confirm(workspace, input, "rollback", [`This runs ${commandLine(command)}`]);
    return await rollOut(workspace, settings);
  });
}

async function deployVerified(
  workspace: Workspace,
  repository: Repository,
  settings: DeploySettings,
  input: DeployInput,
): Promise<DeployReport> {
  const { command, rollback_command, health_url } = settings, release = await releaseOf(workspace, repository);
  // Where nobody can be asked, the checks would be run for nothing.
  if (!workspace.ask) confirm(workspace, input, "deploy", []);
  const hook = { cwd: repository.root, env: { FMG_COMMIT: release.commit } };
  await runChecks(workspace, repository, release);
  await requireUnchanged(workspace, repository, release, "while the checks ran");
  confirm(workspace, input, "deploy", [
    `${release.branch ?? "HEAD"} at ${release.commit.slice(0, 12)} has passed its checks.`,
    `This runs ${commandLine(command!)}`,
    `If that fails${health_url ? `, or ${health_url} does` : ""}: ${
      rollback_command ? commandLine(rollback_command) : "nothing is rolled back."
    }`,
  ]);
  await runStageHooks(workspace, "before", "deploy", hook);
  await requireUnchanged(workspace, repository, release, "after the checks");
  requireProgram(repository, "deploy.command", command!);
  // To learn that the rollback cannot start, once it is needed, would be too late.
  if (rollback_command) requireProgram(repository, "deploy.rollback_command", rollback_command);

  const deployment = await rollOut(workspace, settings, release);
  if (deployment.status !== "deployed") return deployment;
  const drift = await driftFrom(workspace, repository, release).catch((error) => toFmgError(error).message);
  const warnings = [
    ...health_url ? [] : ["Its health was not checked. Set deploy.health_url."],
    ...drift ? [`During the deploy, ${drift}. If the command did not do that, it may have deployed more.`] : [],
    ...await runStageHooks(workspace, "after", "deploy", hook),
  ];
  return { ...deployment, ...warnings.length > 0 && { warnings } };
}

async function plan(
  workspace: Workspace,
  repository: Repository,
  settings: DeploySettings,
  { dry_run = false, rollback }: DeployInput,
): Promise<DeployPlan> {
  const status = settings.command || rollback ? "planned" : "not_configured";
  const report: DeployPlan = { status, dry_run, ...settings, proposals: detectPlatforms(repository.root) };
  if (rollback) return { ...report, command: null };
  try {
    const { commit, checks } = await releaseOf(workspace, repository);
    return { ...report, commit, checks: checks.map(({ name }) => name!) };
  } catch (error) {
    if (!(error instanceof FmgError)) throw error;
    return { ...report, obstacle: error.message };
  }
}

function confirm(workspace: Workspace, { yes }: DeployInput, word: string, lines: string[]): void {
  if (yes || workspace.ask?.([...lines, `Type "${word}" to go on.`].join("\n")).trim().toLowerCase() === word) return;
  throw new FmgError(
    "FORBIDDEN",
    `The ${word} was not confirmed, and did not run. Type "${word}" when a terminal asks, or add --yes.`,
  );
}

async function requireUnchanged(workspace: Workspace, repository: Repository, release: Release, when: string) {
  const drift = await driftFrom(workspace, repository, release);
  if (!drift) return;
  throw new FmgError(
    "STATE_RACE",
    `Cannot deploy: ${drift} ${when}, so this is not what they passed on. Commit or ignore that, and try again.`,
  );
}

function requireProgram({ root }: Repository, key: string, [program]: string[]): void {
  if (findProgram(program!, root)) return;
  throw new FmgError(
    "NOT_FOUND",
    `Cannot run ${key}: there is no program "${program}". Install it, or correct the key.`,
  );
}
