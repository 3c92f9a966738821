import { fs } from "./fs.ts";

/** The process that has locked a file. */
export interface LockHolder {
  pid: number;
  /** It was suspended, as by Ctrl-Z or a debugger, and will hold the lock until someone steps in. */
  isStopped: boolean;
}

/** Who has locked the file at `path`, where the system tells: on Linux, among this user's processes. */
export function lockHolder(path: string): LockHolder | undefined {
  try {
    const { dev, ino } = fs.statSync(path, { bigint: true });
    const locks = fs.readFileSync("/proc/locks", "utf8").matchAll(/^\d+: POSIX .* (\d+) \w+:\w+:(\d+) /gm);
    for (const [, pid, inode] of locks) {
      // The device that the list gives is not the file's own on every file system, so the descriptors are asked.
      const isHolder = inode === String(ino) && fs.readdirSync(`/proc/${pid}/fd`).some((fd) => {
        const open = fs.statSync(`/proc/${pid}/fd/${fd}`, { bigint: true, throwIfNoEntry: false });
        return open?.dev === dev && open.ino === ino;
      });
      if (!isHolder) continue;
      return { pid: Number(pid), isStopped: /^State:\s*T/im.test(fs.readFileSync(`/proc/${pid}/status`, "utf8")) };
    }
  } catch {
    // There is no /proc, or the holder has just ended.
  }
}

/** What to do about a lock that could not be had, as whole sentences. */
export function adviceOnLock(path: string): string {
  const holder = lockHolder(path);
  if (!holder) return "Try again; if it lasts, resume or end the stopped process that holds it.";
  const { pid, isStopped } = holder;
  if (!isStopped) return `Process ${pid} holds the lock. Try again.`;
  return `Process ${pid} holds the lock, and is stopped. Resume it with "kill -CONT ${pid}", or end it with "kill -9 ${pid}".`;
}
