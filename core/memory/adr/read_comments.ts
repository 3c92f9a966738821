import { join } from "node:path";
import { ObjectReader } from "../../git/object_reader.ts";
import { encodePath } from "../../git/path_bytes.ts";
import { gitRecords } from "../../git/run_git.ts";
import { fs } from "../../platform/fs.ts";
import { sha256 } from "../../platform/sha256.ts";
import { type AdrComment, findAdrComments } from "./find_adr_comments.ts";

/** A larger file is data or was generated, and is never read. */
const LARGEST_FILE = 1 << 20;

/** Prose has no comments, only examples of them; and what others wrote holds their decisions, not this project's. */
const NOT_OWN_CODE = /\.(md|mdx|markdown|rst|adoc|txt|patch|diff|snap)$|(^|\/)(node_modules|vendor|third_party)\//i;

/** A decision in comments, with the files that state it. */
export type StatedDecision = AdrComment & { files: string[] };

/** The decisions that some files' comments state, by id. */
export interface FoundComments {
  stated: Map<string, StatedDecision>;
  warnings: string[];
}

/** Reads the `ADR:` comments of some files, one at a time: as they are in the checkout at `root`, or else in a commit. */
export async function readComments(root: string, paths: string[], commit?: string): Promise<FoundComments> {
  const comments: FoundComments = { stated: new Map(), warnings: [] };
  const own = paths.filter((path) => !NOT_OWN_CODE.test(path));
  for await (const [path, bytes] of commit ? committedFiles(root, commit, own) : filesOnDisk(root, own)) {
    if (bytes?.includes("ADR:") && !bytes.includes(0)) collect(comments, path, new TextDecoder().decode(bytes));
  }
  return comments;
}

function collect({ stated, warnings }: FoundComments, path: string, source: string): void {
  const { found, unreadable } = findAdrComments(source);
  for (const comment of found) {
    // The id follows from the words, so a comment that is moved, copied, wrapped again or pulled is the same one.
    const id = `dec_${sha256(`comment ${comment.title.toLowerCase().replace(/\s+|\.$/g, "")}`).slice(0, 32)}`;
    const known = stated.get(id) ?? { ...comment, files: [] };
    stated.set(id, { ...known, files: [...new Set([...known.files, path])] });
  }
  warnings.push(
    ...unreadable.map((line) => `${path}:${line}: the ADR comment is not JSON with a "decision". Mend it.`),
  );
}

async function* committedFiles(root: string, commit: string, paths: string[]): AsyncGenerator<[string, Buffer | null]> {
  const wanted = new Set(paths), entries = await gitRecords(root, ["ls-tree", "-r", "-z", "-l", commit]);
  const objects = new ObjectReader(root, {});
  try {
    for (const entry of entries) {
      const [, id, size, path = ""] = /^100\d+ blob (\w+) +(\d+)\t(.*)$/s.exec(entry) ?? [];
      if (wanted.has(path) && Number(size) <= LARGEST_FILE) yield [path, await objects.contents(id!)];
    }
  } finally {
    await objects.close();
  }
}

function* filesOnDisk(root: string, paths: string[]): Generator<[string, Buffer | null]> {
  for (const path of paths) yield [path, readFile(join(root, path))];
}

function readFile(path: string): Buffer | null {
  try {
    const stat = fs.lstatSync(encodePath(path));
    return stat.isFile() && stat.size <= LARGEST_FILE ? fs.readFileSync(encodePath(path)) : null;
  } catch {
    // The change deleted it.
    return null;
  }
}
