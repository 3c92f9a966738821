type Lockf = (fd: number, command: number, length: number | bigint) => number;

const F_ULOCK = 0, F_TLOCK = 2, F_TEST = 3;

let loaded: Lockf | undefined;

/** libc's `lockf`, the one lock that the native sqlite3 shell honours and neither runtime wraps. */
function lockf(fd: number, command: number): boolean {
  if (!loaded) {
    const libc = process.platform === "darwin" ? "/usr/lib/libSystem.B.dylib" : "libc.so.6";
    // deno-lint-ignore no-explicit-any -- the runtime boundary
    const deno = (globalThis as any).Deno, bunFfi: any = deno ? null : process.getBuiltinModule("bun:ffi");
    const library = deno
      ? deno.dlopen(libc, { lockf: { parameters: ["i32", "i32", "i64"], result: "i32" } })
      : bunFfi.dlopen(libc, { lockf: { args: ["i32", "i32", "i64"], returns: "i32" } });
    loaded = library.symbols.lockf as Lockf;
  }
  return loaded(fd, command, 0n) === 0;
}

/**
 * Takes the whole file's exclusive lock if it is free. The system drops it when the process dies, and also when the
 * process closes any other descriptor of the same file.
 */
export function tryLock(fd: number): boolean {
  return lockf(fd, F_TLOCK);
}

/** Gives up the lock that {@link tryLock} took. */
export function unlock(fd: number): void {
  lockf(fd, F_ULOCK);
}

/** Whether no other process holds the lock. This works on a read-only descriptor, which cannot take it. */
export function isUnlocked(fd: number): boolean {
  return lockf(fd, F_TEST);
}

/** Polls until `attempt` succeeds. Unlike a blocking lock this gives up, so a stopped holder cannot hang anyone. */
export function waitUntil(attempt: () => boolean, timeoutMs: number): boolean {
  const started = Date.now();
  while (!attempt()) {
    const waited = Date.now() - started;
    if (waited >= timeoutMs) return false;
    // Those who have waited long poll faster, which stands in for a queue.
    const pause = (waited > 250 ? 0.25 : 1) * (0.5 + 2 * Math.random());
    Atomics.wait(new Int32Array(new SharedArrayBuffer(4)), 0, 0, pause);
  }
  return true;
}
