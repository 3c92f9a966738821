import { setTimeout } from "node:timers/promises";

/** Waits, or rejects with the signal's own reason as soon as it is aborted. */
export function pause(milliseconds: number, signal?: AbortSignal): Promise<void> {
  return setTimeout(milliseconds, undefined, { signal }).catch(() => signal!.throwIfAborted());
}
