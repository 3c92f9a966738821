import { basename, dirname, join } from "node:path";
import type { Workspace } from "../../coordination/workspace.ts";
import { FmgError } from "../../fmg_error.ts";
import { redactSecrets } from "../../guard/credentials.ts";
import { makePrivateFolder, replaceFile } from "../../platform/files.ts";
import { findProgram } from "../../platform/find_program.ts";
import { fs } from "../../platform/fs.ts";
import { runCommand } from "../../platform/run_command.ts";
import { serverSecrets } from "../../platform/spawn.ts";
import { hideKeys } from "../../workers/hide_keys.ts";
import { WORKER_VARIABLE } from "../../workers/worker.ts";
import { type HookFile, type HookStage, readHookFiles } from "./hook_files.ts";

/** What a hook is told. */
export interface HookContext {
  /** By default, the top of the main checkout. */
  cwd?: string;
  args?: string[];
  env?: Record<string, string | undefined>;
  /** Is told how each hook ended. `problem` is absent if it passed. */
  onEnd?(hook: string, problem?: string): void;
}

/** A hook before a stage has failed, and so the stage does not start. */
export class HookFailed extends FmgError {
  constructor(message: string) {
    super("CHECK_FAILED", message);
  }
}

const SHOWN_OUTPUT = 4000;

/**
 * Runs the project's hooks for one moment, in the order of their names. Before a stage, it throws if a hook of that
 * stage is not trusted, or {@link HookFailed} with the output of the first that fails. After one, the work is done, so
 * it only gives what went wrong, as warnings.
 */
export async function runStageHooks(
  workspace: Workspace,
  when: HookFile["when"],
  stage: HookStage,
  context: HookContext = {},
): Promise<string[]> {
  const hooks = readHookFiles(workspace).hooks.filter((hook) => hook.stage === stage), warnings: string[] = [];
  const untrusted = ({ path }: HookFile) =>
    `The hook ${path} is new or has changed. The operator must read it, and run "fmg trust".`;
  const waiting = hooks.find(({ trusted }) => !trusted);
  if (waiting && when === "before") throw new FmgError("FORBIDDEN", `Cannot start "${stage}". ${untrusted(waiting)}`);
  for (const hook of hooks.filter((hook) => hook.when === when)) {
    const problem = hook.trusted ? await runHook(workspace, hook, context) : untrusted(hook);
    context.onEnd?.(basename(hook.path), problem);
    if (problem && when === "before") throw new HookFailed(`Cannot start "${stage}". ${problem}`);
    if (problem) warnings.push(problem);
  }
  return warnings;
}

async function runHook(workspace: Workspace, hook: HookFile, context: HookContext): Promise<string | undefined> {
  const { config, signal } = workspace, project = dirname(dirname(config.path)), { cwd = project, args = [] } = context;
  workspace.progress?.(`hook: ${basename(hook.path)}`);
  const { exit_code, stdout, stderr } = await runCommand([...commandFor(workspace, hook), ...args], {
    cwd,
    signal,
    timeoutSeconds: config.get("hooks.timeout_seconds"),
    // Agents set hooks off, so a hook has no more rights in fmg than they have.
    env: {
      ...serverSecrets(),
      ...context.env,
      FMG_STAGE: hook.stage,
      FMG_HOOK: hook.when,
      FMG_PROJECT: project,
      [WORKER_VARIABLE]: "1",
    },
  });
  signal?.throwIfAborted();
  if (exit_code === 0) return;
  const output = [stdout, stderr].map((text) => redactSecrets(hideKeys(text)).trim().slice(-SHOWN_OUTPUT));
  return [`The hook ${hook.path} failed${exit_code === null ? "" : ` with exit code ${exit_code}`}.`, ...output]
    .filter(Boolean).join("\n");
}

/** The program of its "#!" line, or else a shell. So it needs no mode bit, which Git on Windows does not keep. */
function commandFor({ stateFolder, cwd }: Workspace, { path, text }: HookFile): string[] {
  const interpreter = /^\s*#!(.+)/.exec(text)?.[1]?.trim().split(/\s+/) ?? [findProgram("bash", cwd) ?? "sh"];
  if (fs.readFileSync(path).equals(Buffer.from(text))) return [...interpreter, path];
  // Shells take a carriage return or a byte order mark for part of a command.
  const copy = join(stateFolder, "hooks", basename(path));
  makePrivateFolder(dirname(copy));
  replaceFile(copy, text);
  return [...interpreter, copy];
}
