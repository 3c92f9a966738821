import { dirname, join } from "node:path";
import type { Repository } from "../../git/repository.ts";
import { removeAbandonedDrafts } from "../../platform/files.ts";
import { crc32 } from "../../platform/crc32.ts";
import { fs } from "../../platform/fs.ts";

/** The least room that a file takes. */
export const DISK_BLOCK = 4096;
const NEWLINE = 0x0a;

/** Only for files this large is it worth listing the folder, to find the drafts of writers that were killed. */
const LARGE_BYTES = 100_000;

/** Where a cache entry lives. Everything in that folder can be deleted at any time. */
export function cachePath(repository: Repository, name: string): string {
  return join(repository.commonDir, "fmg", "cache", name);
}

/** What {@link writeCacheFile} stored, or undefined if the file is missing, unreadable or damaged. */
export function readCacheFile(file: string): string | undefined {
  return readCacheBytes(file)?.toString();
}

/** The same, as bytes. */
export function readCacheBytes(file: string): Buffer | undefined {
  try {
    if (!fs.existsSync(file)) return undefined;
    const bytes = fs.readFileSync(file);
    const body = bytes.subarray(bytes.indexOf(NEWLINE) + 1);
    return bytes.toString("latin1", 0, bytes.length - body.length) === header(body) ? body : undefined;
  } catch {
    return undefined;
  }
}

/** Replaces a cache file in one step, so that readers need no lock. A cache that cannot be written is done without. */
export function writeCacheFile(file: string, contents: string | Buffer): void {
  const body = typeof contents === "string" ? Buffer.from(contents) : contents;
  const draft = `${file}.fmg-${process.pid}.tmp`;
  try {
    fs.mkdirSync(dirname(file), { recursive: true, mode: 0o700 });
    if (body.length > LARGE_BYTES) removeAbandonedDrafts(file);
    fs.writeFileSync(draft, Buffer.concat([Buffer.from(header(body)), body]));
    fs.renameSync(draft, file);
  } catch {
    // A read-only or full disk only costs the next run some time.
    removeCacheFile(draft);
  }
}

/** Keeps a cache folder's newest files, up to `maxBytes` of disk, and deletes the rest. */
export function pruneCacheFolder(folder: string, maxBytes: number): void {
  try {
    const files = fs.readdirSync(folder).map((name) => join(folder, name)).map((file) => ({
      file,
      stats: fs.statSync(file),
    }));
    let room = maxBytes;
    for (const { file, stats } of files.sort((a, b) => b.stats.mtimeMs - a.stats.mtimeMs)) {
      if ((room -= Math.max(stats.size, DISK_BLOCK)) < 0) removeCacheFile(file);
    }
  } catch {
    // It is not there yet, or another process is pruning it too.
  }
}

function removeCacheFile(file: string): void {
  try {
    fs.unlinkSync(file);
  } catch {
    // It was never made, or is already gone.
  }
}

function header(body: Buffer): string {
  return `${crc32(body)}\n`;
}
