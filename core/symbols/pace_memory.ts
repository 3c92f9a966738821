import { collectGarbage } from "../platform/collect_garbage.ts";

const MEBIBYTE = 1024 * 1024;
/** Ordinary scans stay below this, and never pay for a collection. */
const COMFORTABLE_BYTES = 250 * MEBIBYTE;
const GROWTH_BYTES = 16 * MEBIBYTE;
/** Asking for the size of the process is a system call, so it is done once in this much work. */
const WORK_PER_LOOK = 500;

let work = 0;
let threshold = COMFORTABLE_BYTES;

/** Collects garbage whenever a large process has grown further. `amount` counts the references, terms or files handled. */
export function paceMemory(amount = 1): void {
  if ((work += amount) < WORK_PER_LOOK) return;
  work = 0;
  if (process.memoryUsage.rss() < threshold) return;
  collectGarbage();
  const size = process.memoryUsage.rss();
  // A step that grows with the heap keeps the total cost of collecting in proportion to the work.
  threshold = Math.max(COMFORTABLE_BYTES, size + Math.max(GROWTH_BYTES, size / 16));
}
