import { resolve } from "node:path";
import { fs } from "./fs.ts";

/** With less than this left, a failed write is put down to the disk. */
const NEARLY_FULL_BYTES = 256 * 1024;

/** Of `folder` and the others that fmg writes to, those whose disk is full. */
function fullFolders(folder: string): string[] {
  const { TMPDIR, XDG_CACHE_HOME, HOME } = process.env;
  return [...new Set([folder, TMPDIR || "/tmp", XDG_CACHE_HOME || HOME || "/"])].filter((folder) => {
    try {
      const { bavail, bsize, blocks, ffree, files } = fs.statfsSync(folder);
      return blocks > 0 && bavail * bsize < NEARLY_FULL_BYTES || files > 0 && ffree === 0;
    } catch {
      return false;
    }
  });
}

/** Whether a command that failed in `folder` with this `complaint` had no room to write. Git does not always say so. */
export function lackedSpace(folder: string, complaint: string): boolean {
  return /No space left on device|quota exceeded/i.test(complaint) ||
    /write|create/.test(complaint) && fullFolders(folder).includes(folder);
}

/** The next step after a write has failed for lack of room. The system's own message does not say on which disk. */
export function adviceOnSpace(folder: string): string {
  const [full] = fullFolders(folder);
  return `Free some disk space${full ? ` in "${resolve(full)}"` : ""} and try again.`;
}
