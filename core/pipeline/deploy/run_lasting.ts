import { redactSecrets } from "../../guard/credentials.ts";
import { fs } from "../../platform/fs.ts";
import { type CommandOptions, startWatchdog } from "../../platform/run_command.ts";
import { childEnvironment, spawn } from "../../platform/spawn.ts";
import { hideKeys } from "../../workers/hide_keys.ts";

const KEPT_BYTES = 16 * 1024, LARGEST_LOG = 16 << 20, LOOK_MS = 50;

/** The shell only points the command's streams at the log. The command's words reach it as they are. */
const TO_LOG = 'exec "$@" </dev/null >>"$0" 2>&1';

/** How a deploy or rollback command ended. `exit_code` is null if it was stopped, and `stopped` then says why. */
export interface LastingRun {
  command: string[];
  exit_code: number | null;
  stopped?: "timeout" | "cancelled" | "signal";
  duration_ms: number;
  /** The end of both its streams, without what looks like a credential. */
  stdout: string;
  log: string;
}

/**
 * Runs a command that may start something meant to outlive fmg. Its output goes to a file: a pipe would hold fmg up
 * while a server has it open, and break the server once fmg is gone. Until the command ends by itself, it and all that
 * it started are stopped by the time limit, by `signal`, and by fmg's death. After that they are left alone.
 */
export async function runLasting(
  command: string[],
  log: string,
  { cwd, env, timeoutSeconds, signal }: Pick<CommandOptions, "cwd" | "env" | "timeoutSeconds" | "signal">,
): Promise<LastingRun> {
  signal?.throwIfAborted();
  const started = performance.now(), fd = fs.openSync(log, "a+", 0o600), watchdog = startWatchdog(true);
  const watched = new Promise((resolve) => watchdog.on("close", resolve));
  const options = { cwd, env: { ...childEnvironment(), ...env }, detached: true };
  const child = spawn("/bin/sh", ["-c", TO_LOG, log, ...command], options);
  if (child.pid) watchdog.stdin.write(`${child.pid}\n`);

  let stopped: LastingRun["stopped"];
  const stop = (why: typeof stopped) => void (stopped ??= why, watchdog.stdin.end()), cancel = () => stop("cancelled");
  const timer = setTimeout(() => stop("timeout"), timeoutSeconds * 1000);
  const keeper = setInterval(() => keepShort(fd), LOOK_MS);
  signal?.addEventListener("abort", cancel);
  try {
    const code = await new Promise<number | null>((resolve, reject) => child.on("exit", resolve).on("error", reject));
    clearTimeout(timer);
    if (!stopped) watchdog.stdin.end("spare\n");
    // A rollback must not start while part of the deploy is still running.
    await watched;
    return {
      command,
      exit_code: stopped ? null : code,
      stopped: stopped ?? (code === null ? "signal" : undefined),
      duration_ms: Math.round(performance.now() - started),
      stdout: redactSecrets(hideKeys(endOf(fd).toString())),
      log,
    };
  } finally {
    clearTimeout(timer);
    clearInterval(keeper);
    signal?.removeEventListener("abort", cancel);
    watchdog.stdin.end();
    keepShort(fd);
    fs.closeSync(fd);
  }
}

function endOf(fd: number): Buffer {
  const end = Buffer.alloc(KEPT_BYTES);
  return end.subarray(0, fs.readSync(fd, end, 0, KEPT_BYTES, Math.max(0, fs.fstatSync(fd).size - KEPT_BYTES)));
}

/** A command that floods must not fill the disk. It appends, so it goes on at the new end. */
function keepShort(fd: number): void {
  if (fs.fstatSync(fd).size <= LARGEST_LOG) return;
  const end = endOf(fd);
  fs.ftruncateSync(fd, 0);
  fs.writeSync(fd, Buffer.concat([Buffer.from("fmg: the log passed 16 MiB, and its start was dropped\n"), end]));
}
