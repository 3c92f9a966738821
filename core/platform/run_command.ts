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

const runningGroups = new Set<number>();

/**
 * Runs `argv` with no shell and no input, and keeps the end of its output. The command gets a process group of its
 * own, which is killed when it ends, times out or is aborted, or when fmg is told to stop.
 */
export function runCommand(
  [program, ...args]: string[],
  options: { cwd: string; timeoutSeconds: number; signal?: AbortSignal },
): Promise<CommandResult> {
  const started = performance.now(), stdout = new Tail(), stderr = new Tail();
  stopGroupsOnExit();
  const child = spawn(program!, args, { cwd: options.cwd, env: childEnvironment(), detached: true });
  const stop = (why: string) => (stderr.add(Buffer.from(`\nfmg: ${why}\n`)), killGroup(child.pid));
  const abort = () => stop("the command was cancelled");
  let timer = setTimeout(() => stop(`timed out after ${options.timeoutSeconds} s`), options.timeoutSeconds * 1000);
  options.signal?.addEventListener("abort", abort);
  if (child.pid) runningGroups.add(child.pid);
  child.stdin?.on("error", () => {}).end();
  child.stdout?.on("data", (chunk) => stdout.add(chunk));
  child.stderr?.on("data", (chunk) => stderr.add(chunk));

  return new Promise((resolve) => {
    function finish(exit_code: number | null): void {
      clearTimeout(timer);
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
      killGroup(child.pid);
      clearTimeout(timer);
      timer = setTimeout(() => finish(code), PIPE_GRACE_MS);
      child.on("close", () => finish(code));
    });
  });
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

let watchingSignals = false;

function stopGroupsOnExit(): void {
  if (watchingSignals) return;
  watchingSignals = true;
  process.on("exit", () => runningGroups.forEach(killGroup));
  for (const [signal, number] of [["SIGHUP", 1], ["SIGINT", 2], ["SIGTERM", 15]] as const) {
    process.on(signal, () => process.exit(128 + number));
  }
}

function killGroup(group: number | undefined): void {
  if (group === undefined || !runningGroups.delete(group)) return;
  try {
    process.kill(-group, "SIGKILL");
  } catch {
    // The group has already ended.
  }
}
