import { join } from "node:path";
import { toFmgError } from "../fmg_error.ts";
import { gitText } from "../git/run_git.ts";
import { auditEvents } from "../ledger/events.ts";
import { Ledger } from "../ledger/ledger.ts";
import { DEFAULT_BIND } from "../loopback.ts";
import { findProgram, isExecutable, pathFolders } from "../platform/find_program.ts";
import { fs } from "../platform/fs.ts";
import { borrowProgram, pythonEnvironment } from "../stack/python_environment.ts";
import { VERSION } from "../version.ts";
import { readRegistry, requiredChecks } from "./check_registry.ts";
import { tokenPath } from "./initialise.ts";
import type { Workspace } from "./workspace.ts";

/** What the examination of an agent client or a model provider adds to the verdict. */
interface ClientVerdict {
  ready: boolean;
  warning: string | null;
  next_step: string | null;
}

/** Examines the installation, the repository, the ledger and the checks. It writes nothing, and runs only Git. */
export async function diagnose<Client extends ClientVerdict, Provider extends ClientVerdict>(
  workspace: Workspace,
  clients?: Client[],
  provider?: Provider,
) {
  const { repository, config } = workspace;
  const { database_error, audit } = examineLedger(workspace);
  const gitProblem = await examineGit(workspace.cwd), checks = repository ? examineChecks(workspace) : undefined;
  const configError = config.problems.find(({ level }) => level === "error");
  const installations = findInstallations();

  /** What stands in the way, most basic first, each with the step that removes it. */
  const obstacles = [
    gitProblem,
    !repository && 'This folder is not in a Git repository. Go to one, or run "git init".',
    database_error?.code === "NOT_INITIALIZED" ? "fmg init" : database_error?.message,
    audit?.valid === false && 'The event chain is broken. Restore a backup, or start afresh, with "fmg ledger reset".',
    configError && `Correct ${config.locate(configError)}`,
    clients?.find(({ ready }) => !ready)?.next_step,
    provider?.next_step,
  ].filter((obstacle) => typeof obstacle === "string");
  const warnings = config.problems.map((problem) => config.locate(problem));
  const clientWarnings = clients?.flatMap(({ warning }) => warning ?? []) ?? [];
  warnings.push(...clientWarnings, ...provider?.warning ? [provider.warning] : []);
  if (installations.length > 1) {
    warnings.push("There is more than one installation. The first on PATH is the one used.");
  }
  return {
    version: VERSION,
    database: workspace.ledger.place.path,
    database_ok: !database_error,
    ...database_error && { database_error },
    event_chain_ok: audit?.valid ?? null,
    events_verified: audit?.events_verified ?? 0,
    git_available: !gitProblem,
    git_repository: repository !== null,
    git_root: repository?.root ?? null,
    git_common_dir: repository?.commonDir ?? null,
    shared_across_worktrees: repository !== null,
    api_bind: DEFAULT_BIND,
    token_configured: fs.existsSync(tokenPath(workspace)),
    mcp_transport: "stdio",
    config_ok: !configError,
    ready: obstacles.length === 0,
    acceptance_ready: obstacles.length === 0 && !!checks?.acceptance_possible,
    next_step: obstacles[0] ?? clientWarnings[0] ?? checks?.warnings[0] ??
      'fmg work begin --name NAME --summary "PLAN" --scope KIND:KEY=OP',
    installations,
    warnings,
    ...checks && { checks },
    ...clients && { clients },
    ...provider && { provider },
  };
}

function examineLedger(workspace: Workspace) {
  const ledger = new Ledger(workspace.ledger.place, false);
  try {
    const audit = auditEvents((work) => ledger.transaction(work));
    ledger.requireSound();
    return { audit };
  } catch (thrown) {
    const { code, message } = toFmgError(thrown);
    return { database_error: { code, message: `${code}: ${message}` } };
  } finally {
    ledger.close();
  }
}

async function examineGit(cwd: string): Promise<string | undefined> {
  try {
    const version = await gitText(cwd, ["version"]), [major, minor] = version.match(/\d+/g)!.map(Number);
    if (major! * 1000 + minor! < 2038) return `Install Git 2.38 or later; this is ${version}.`;
  } catch (error) {
    return toFmgError(error).message;
  }
}

function examineChecks(workspace: Workspace) {
  try {
    const required = requiredChecks(workspace), { acceptance_policy } = readRegistry(workspace);
    const { root } = workspace.repository!, { PATH } = pythonEnvironment(root);
    const missing = required.filter(({ command }) => !findProgram(borrowProgram(root, command[0]!), root, PATH));
    const warnings = missing.map(({ name, command }) =>
      `The check "${name}" cannot start "${command[0]}". Install it, or change the check with "fmg checks set".`
    );
    if (required.length === 0 && acceptance_policy === "strict") {
      warnings.push(
        'No check is registered, so work cannot be verified. Run "fmg init --register-checks", or "fmg checks set test -- COMMAND".',
      );
    }
    const unrunnable = missing.map(({ name }) => name), acceptance_possible = warnings.length === 0;
    return { registered: required.length, acceptance_policy, unrunnable, warnings, acceptance_possible };
  } catch (error) {
    const warnings = [toFmgError(error).message];
    return { registered: 0, acceptance_policy: "strict", unrunnable: [], warnings, acceptance_possible: false };
  }
}

/** Each distinct program that answers to one of our names. None is run, so only this one's version is known. */
function findInstallations(): { path: string; version: string | null; this_binary: boolean }[] {
  const home = process.env.HOME, self = fs.realpathSync(process.execPath), found = new Map<string, string>();
  const folders = [...pathFolders(), ...home ? [join(home, ".local/bin"), join(home, ".cargo/bin")] : []];
  for (const folder of folders) {
    for (const path of ["fmg", "foremerge", "fmg.exe", "foremerge.exe"].map((name) => join(folder, name))) {
      if (isExecutable(path) && !found.has(fs.realpathSync(path))) found.set(fs.realpathSync(path), path);
    }
  }
  return [...found].map(([real, path]) => ({
    path,
    version: real === self ? VERSION : null,
    this_binary: real === self,
  }));
}
