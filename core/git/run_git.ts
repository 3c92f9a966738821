import { FmgError } from "../fmg_error.ts";
import { adviceOnSpace, lackedSpace } from "../platform/full_disk.ts";
import { childEnvironment, spawnSync } from "../platform/spawn.ts";
import { type PipedProcess, spawnPiped } from "../platform/spawn_piped.ts";

/** How to run one Git command. */
export interface GitOptions {
  input?: string | Uint8Array;
  env?: Record<string, string>;
  /** Exit codes besides 0 that are answers rather than failures. */
  allowExit?: number[];
}

/** What keeps Git from prompting, refreshing the user's index, reading a path as a pattern or translating. */
export const GIT_VARIABLES = {
  GIT_OPTIONAL_LOCKS: "0",
  GIT_LITERAL_PATHSPECS: "1",
  GIT_TERMINAL_PROMPT: "0",
  LC_ALL: "C",
};

/** Starts Git for callers that stream. */
export function startGit(cwd: string, args: string[], env?: Record<string, string>): PipedProcess {
  return spawnPiped("git", ["-C", cwd, ...args], gitEnvironment(env));
}

/** Waits for a started Git to exit, and gives its exit code. */
export function gitExit(child: PipedProcess, allowExit: number[] = []): Promise<number> {
  let stderr = "";
  child.stderr.on("data", (chunk) => stderr += chunk);
  return new Promise((resolve, reject) => {
    child.on("error", (error) => reject(gitUnavailable(error)));
    child.on("close", (code) => {
      if (code === 0 || (code !== null && allowExit.includes(code))) resolve(code);
      else reject(gitFailure(child.spawnargs[2]!, child.spawnargs.slice(3), stderr, code));
    });
  });
}

/** Runs Git to its end. */
export async function runGit(
  cwd: string,
  args: string[],
  options: GitOptions = {},
): Promise<{ code: number; stdout: Buffer }> {
  const child = startGit(cwd, args, options.env);
  const chunks: Buffer[] = [];
  child.stdout.on("data", (chunk) => chunks.push(chunk));
  child.stdin.end(options.input);
  const code = await gitExit(child, options.allowExit);
  return { code, stdout: Buffer.concat(chunks) };
}

/** Git's output as text, without its last newline. */
export async function gitText(cwd: string, args: string[], options?: GitOptions): Promise<string> {
  return (await runGit(cwd, args, options)).stdout.toString().replace(/\n$/, "");
}

/** The records of a command that was given `-z`. */
export async function gitRecords(cwd: string, args: string[], options?: GitOptions): Promise<string[]> {
  return (await runGit(cwd, args, options)).stdout.toString().split("\0").slice(0, -1);
}

/** Runs a quick Git command without yielding, for a step that must succeed or fail with a ledger transaction. */
export function runGitSync(cwd: string, args: string[], input: string): void {
  const { error, status, stderr } = spawnSync("git", ["-C", cwd, ...args], { env: gitEnvironment(), input });
  if (error) throw gitUnavailable(error);
  if (status !== 0) throw gitFailure(cwd, args, String(stderr), status);
}

function gitEnvironment(extra?: Record<string, string>): Record<string, string | undefined> {
  return { ...childEnvironment(), ...GIT_VARIABLES, ...extra };
}

function gitUnavailable(error: Error): FmgError {
  return new FmgError("GIT_UNAVAILABLE", `Cannot run "git": ${error.message}. Install Git 2.38 or later.`);
}

function gitFailure(cwd: string, args: string[], stderr: string, code: number | null): FmgError {
  const command = args.filter((arg, index) => arg !== "-c" && args[index - 1] !== "-c").slice(0, 6).join(" ");
  const message = `"git ${command}" failed: ${stderr.trim().replace(/\.?\n+/g, "; ") || `exit code ${code}`}`;
  if (!lackedSpace(cwd, stderr)) return new FmgError("GIT_ERROR", message);
  return new FmgError("RESOURCE_LIMIT", `${message}. ${adviceOnSpace(cwd)}`);
}
