import type { ChildProcessWithoutNullStreams } from "node:child_process";
import { FmgError } from "../fmg_error.ts";
import { childEnvironment, spawn } from "../platform/spawn.ts";

/** How to run one Git command. */
export interface GitOptions {
  input?: string | Uint8Array;
  env?: Record<string, string>;
  /** Exit codes besides 0 that are answers rather than failures. */
  allowExit?: number[];
}

/** Starts Git for callers that stream. It never prompts, refreshes the user's index or reads a path as a pattern. */
export function startGit(cwd: string, args: string[], env?: Record<string, string>): ChildProcessWithoutNullStreams {
  const child = spawn("git", ["-C", cwd, ...args], {
    env: {
      ...childEnvironment(),
      GIT_OPTIONAL_LOCKS: "0",
      GIT_LITERAL_PATHSPECS: "1",
      GIT_TERMINAL_PROMPT: "0",
      LC_ALL: "C",
      ...env,
    },
  });
  // Git may exit before it reads its input; its exit code then tells the story.
  child.stdin.on("error", () => {});
  return child;
}

/** Waits for a started Git to exit, and gives its exit code. */
export function gitExit(child: ChildProcessWithoutNullStreams, allowExit: number[] = []): Promise<number> {
  let stderr = "";
  child.stderr.on("data", (chunk) => stderr += chunk);
  return new Promise((resolve, reject) => {
    child.on("error", (error) => {
      reject(new FmgError("GIT_UNAVAILABLE", `Cannot run "git": ${error.message}. Install Git 2.38 or later.`));
    });
    child.on("close", (code) => {
      if (code === 0 || (code !== null && allowExit.includes(code))) return resolve(code);
      const command = child.spawnargs.slice(3, 9).join(" ");
      reject(new FmgError("GIT_ERROR", `"git ${command}" failed: ${stderr.trim() || `exit code ${code}`}`));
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
