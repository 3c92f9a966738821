import { dirname } from "node:path";
import { fs } from "../../platform/fs.ts";

/** What {@link writeCacheFile} stored, or undefined if the file is missing, unreadable or damaged. */
export function readCacheFile<Value>(file: string): Value | undefined {
  try {
    const text = fs.readFileSync(file, "utf8");
    const json = text.slice(text.indexOf("\n") + 1);
    return text.startsWith(`${checksum(json)}\n`) ? JSON.parse(json) : undefined;
  } catch {
    return undefined;
  }
}

/** Replaces a cache file in one step, so that readers need no lock. A cache that cannot be written is done without. */
export function writeCacheFile(file: string, value: unknown): void {
  const json = JSON.stringify(value);
  try {
    const draft = `${file}.${process.pid}.tmp`;
    fs.mkdirSync(dirname(file), { recursive: true });
    fs.writeFileSync(draft, `${checksum(json)}\n${json}`);
    fs.renameSync(draft, file);
  } catch {
    // A read-only or full disk only costs the next run some time.
  }
}

/** FNV-1a. It only has to notice damage, and loading node:crypto costs more than a whole lookup. */
export function checksum(text: string): number {
  let hash = 0x811c9dc5;
  for (let index = 0; index < text.length; index++) hash = Math.imul(hash ^ text.charCodeAt(index), 0x01000193);
  return hash >>> 0;
}
