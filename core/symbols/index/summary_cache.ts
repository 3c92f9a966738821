import type { Repository } from "../../git/repository.ts";
import { fs } from "../../platform/fs.ts";
import { cachePath, readCacheBytes, writeCacheFile } from "./cache_file.ts";

/** Summaries that this worktree does not need are kept, up to this many, for other worktrees and branches. */
const SPARE_SUMMARIES = 2_000;
const NEWLINE = 0x0a, BLANK = 0x20;

/** A key names its content, so a server can go on using what it has read for as long as the file is the same. */
let lastOpened: SummaryCache | undefined;

/** Blobs' stored summaries, all in one file of one line each. They stay bytes, since a question decodes few of them. */
export class SummaryCache {
  readonly summaries = new Map<string, Buffer>();
  readonly #file: string;
  #stamp: string;

  private constructor(file: string) {
    this.#file = file;
    this.#stamp = stampOf(file);
    const bytes = readCacheBytes(file) ?? Buffer.alloc(0);
    for (let start = 0, end; (end = bytes.indexOf(NEWLINE, start)) >= 0; start = end + 1) {
      const keyEnd = bytes.indexOf(BLANK, start);
      this.summaries.set(bytes.toString("latin1", start, keyEnd), bytes.subarray(keyEnd + 1, end));
    }
  }

  static open(repository: Repository): SummaryCache {
    const file = cachePath(repository, "symbols");
    if (!lastOpened || lastOpened.#stamp !== stampOf(file)) lastOpened = new SummaryCache(file);
    return lastOpened;
  }

  /** Writes the summaries that are `needed`, and drops the oldest of the others. */
  save(needed: ReadonlySet<string>): void {
    const spare = [...this.summaries.keys()].filter((key) => !needed.has(key));
    for (const key of spare.slice(0, -SPARE_SUMMARIES)) this.summaries.delete(key);
    // The needed ones go last, where the newest are.
    const lines = [...spare, ...needed].flatMap((key) => {
      const summary = this.summaries.get(key);
      return summary ? [Buffer.from(`${key} `), summary, Buffer.of(NEWLINE)] : [];
    });
    writeCacheFile(this.#file, Buffer.concat(lines));
    this.#stamp = stampOf(this.#file);
  }
}

function stampOf(file: string): string {
  const stats = fs.existsSync(file) ? fs.statSync(file, { throwIfNoEntry: false }) : undefined;
  return `${file} ${stats?.ino} ${stats?.size} ${stats?.mtimeMs}`;
}
