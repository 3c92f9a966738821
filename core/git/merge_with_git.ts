import type { TextConflict } from "../conflicts/merge_rules/textual_conflict.ts";
import { mapLimited } from "../platform/map_limited.ts";
import { memo } from "../symbols/memo.ts";
import type { ObjectStore } from "./object_store.ts";
import { decodeRecords } from "./path_bytes.ts";

/** What Git makes of two trees. Where they conflict, `tree` holds conflict markers or one side's version. */
export interface MergedTree {
  tree: string;
  conflicts: TextConflict[];
}

interface Request {
  ours: string;
  theirs: string;
  resolve(merged: MergedTree): void;
  reject(error: unknown): void;
}

const MERGE_TREE = ["merge-tree", "--write-tree", "-z", "--name-only"];
const PARALLEL_MERGES = 4;
const queues = new WeakMap<ObjectStore, { requests: Request[]; isRunning: boolean }>();

/** Has Git merge two trees from a base. Merges that are asked for while one runs share the next process. */
export async function mergeWithGit(
  store: ObjectStore,
  base: string,
  ours: string,
  theirs: string,
): Promise<MergedTree> {
  // Before 2.40 `merge-tree` cannot be told its base, so it gets a three-commit history that has no other.
  const root = await store.addCommit(base);
  const [ourCommit, theirCommit] = await Promise.all([store.addCommit(ours, root), store.addCommit(theirs, root)]);
  const queue = memo(queues, store, () => ({ requests: [], isRunning: false }));
  const merged = new Promise<MergedTree>((resolve, reject) => {
    queue.requests.push({ ours: ourCommit, theirs: theirCommit, resolve, reject });
  });
  if (!queue.isRunning) {
    queue.isRunning = true;
    void (async () => {
      while (queue.requests.length) await mergeAll(store, queue.requests.splice(0));
      queue.isRunning = false;
    })();
  }
  return merged;
}

async function mergeAll(store: ObjectStore, requests: Request[]): Promise<void> {
  // Git 2.38 has no --stdin, and one merge that fails ends a batch. Either way each merge then gets its own process.
  const batch = requests.length > 1 ? await mergeBatch(store, requests).catch(() => null) : null;
  if (batch) return requests.forEach((request, index) => request.resolve(batch[index]!));
  await mapLimited(
    requests,
    PARALLEL_MERGES,
    (request) => mergeOne(store, request).then(request.resolve, request.reject),
  );
}

async function mergeOne(store: ObjectStore, { ours, theirs }: Request): Promise<MergedTree> {
  const { stdout } = await store.git([...MERGE_TREE, "--messages", ours, theirs], [ours, theirs], { allowExit: [1] });
  return readMerge(decodeRecords(stdout).values());
}

async function mergeBatch(store: ObjectStore, requests: Request[]): Promise<MergedTree[]> {
  const commits = requests.flatMap(({ ours, theirs }) => [ours, theirs]);
  const input = requests.map(({ ours, theirs }) => `${ours} ${theirs}\n`).join("");
  const { stdout } = await store.git([...MERGE_TREE, "--messages", "--stdin"], commits, { input });
  const records = decodeRecords(stdout).values();
  return requests.map(() => {
    records.next(); // Whether it was clean, which the conflicts also tell.
    return readMerge(records);
  });
}

/** Reads one merge: its tree, the conflicted paths, an empty record, then messages until the next empty record. */
function readMerge(records: Iterator<string>): MergedTree {
  const next = (): string => records.next().value ?? "";
  const tree = next();
  if (!/^[0-9a-f]{40,64}$/.test(tree)) throw new Error(`"git merge-tree" gave no tree.`);
  const unmerged = new Set<string>();
  for (let path; (path = next());) unmerged.add(path);
  const conflicts: TextConflict[] = [];
  for (let count; (count = Number(next()));) {
    const paths = Array.from({ length: count }, next);
    const type = /^CONFLICT ?\((.*)\)/.exec(next())?.[1];
    next(); // The same in prose.
    if (type) conflicts.push({ type, paths: [...new Set(paths)] });
  }
  for (const { paths } of conflicts) for (const path of paths) unmerged.delete(path);
  return { tree, conflicts: [...conflicts, ...Array.from(unmerged, (path) => ({ type: "contents", paths: [path] }))] };
}
