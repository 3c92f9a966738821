import { childEnvironment, spawn } from "./spawn.ts";

const KEPT_BYTES = 16 * 1024;

/** How long output may still arrive from a process that has left the command's group. */
const PIPE_GRACE_MS = 500;

/** How a command ended. `exit_code` is null if it did not start, timed out or was killed. */
export interface CommandResult {
  exit_code: number | null;
  stdout: string;
  stderr: string;
  duration_ms: number;
}

/** Where and how a command runs. */
export interface CommandOptions {
  cwd: string;
  timeoutSeconds: number;
  signal?: AbortSignal;
  /** More variables for it. */
  env?: Record<string, string | undefined>;
  /** Its standard input, which is otherwise empty. */
  input?: string;
  /** Asks it to end a second before it is killed, so that it can stop children that have left its group. */
  gently?: boolean;
  /** Is given its standard output as it comes. */
  onOutput?(chunk: Buffer): void;
}

/**
 * Runs `argv` with no shell, and keeps the end of its output. The command gets a process group of its
 * own, which is killed when it ends, times out or is aborted, and when fmg dies in any way.
 */
export function runCommand(
  [program, ...args]: string[],
  options: CommandOptions,
): Promise<CommandResult> {
  const started = performance.now(),
    stdout = new Tail(),
    stderr = new Tail(),
    watchdog = startWatchdog(options.gently).stdin;
  const child = spawn(program!, args, {
    cwd: options.cwd,
    env: { ...childEnvironment(), ...options.env },
    detached: true,
  });
  if (child.pid) watchdog.write(`${child.pid}\n`);
  const stop = (why: string) => (stderr.add(Buffer.from(`\nfmg: ${why}\n`)), watchdog.end());
  const abort = () => stop("the command was cancelled");
  let timer = setTimeout(() => stop(`timed out after ${options.timeoutSeconds} s`), options.timeoutSeconds * 1000);
  if (options.signal?.aborted) abort();
  options.signal?.addEventListener("abort", abort);
  child.stdin?.on("error", () => {}).end(options.input);
  child.stdout?.on("data", (chunk) => (stdout.add(chunk), options.onOutput?.(chunk)));
  child.stderr?.on("data", (chunk) => stderr.add(chunk));

  return new Promise((resolve) => {
    function finish(exit_code: number | null): void {
      clearTimeout(timer);
      watchdog.end();
      options.signal?.removeEventListener("abort", abort);
      child.stdout?.destroy();
      child.stderr?.destroy();
      const duration_ms = Math.round(performance.now() - started);
      resolve({ exit_code, stdout: stdout.text(), stderr: stderr.text(), duration_ms });
    }
    child.on("error", (error) => {
      stderr.add(Buffer.from(`fmg: cannot start "${program}": ${error.message}\n`));
      finish(null);
    });
    child.on("exit", (code) => {
      watchdog.end();
      clearTimeout(timer);
      timer = setTimeout(() => finish(code), PIPE_GRACE_MS);
      child.on("close", () => finish(code));
    });
  });
}

/**
 * A shell that is told a process group, and kills it when its input closes. Even kill -9 of fmg closes that.
 * A second line of input spares the group.
 */
export function startWatchdog(gently = false): ReturnType<typeof spawn> {
  const ask = gently ? 'kill -s TERM -- "-$group" || exit; sleep 1;' : "";
  const script = `read -r group && { read -r _ && exit; ${ask} kill -s KILL -- "-$group"; }`;
  const watchdog = spawn("/bin/sh", ["-c", script], { env: {}, detached: true });
  watchdog.stdin.on("error", () => {});
  return watchdog;
}

/** The end of a stream of any length, in bounded memory. */
class Tail {
  #bytes = Buffer.alloc(0);

  add(chunk: Buffer): void {
    this.#bytes = Buffer.concat([this.#bytes, chunk.subarray(-KEPT_BYTES)]).subarray(-KEPT_BYTES);
  }

  text(): string {
    return this.#bytes.toString();
  }
}
