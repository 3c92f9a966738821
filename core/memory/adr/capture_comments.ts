import { join } from "node:path";
import { mainCheckout } from "../../config/locations.ts";
import type { Scope } from "../../conflicts/scope.ts";
import type { ChangeSet } from "../../coordination/changesets.ts";
import { transact, type Transaction, type Workspace } from "../../coordination/workspace.ts";
import { type Repository, requireRepository } from "../../git/repository.ts";
import { gitRecords, gitText } from "../../git/run_git.ts";
import { fs } from "../../platform/fs.ts";
import { sha256 } from "../../platform/sha256.ts";
import { announceDecision, changeDecision, type Decision, decisions, decisionsOfWork, stands } from "../decisions.ts";
import { type AdrComment, findAdrComments } from "./find_adr_comments.ts";

const LARGEST_FILE = 1 << 20, MOST_FILES_AS_SCOPES = 50;

/** Prose has no comments, only examples of them; and what others wrote holds their decisions, not this project's. */
const NOT_OWN_CODE = /\.(md|mdx|markdown|rst|adoc|txt|patch|diff|snap)$|(^|\/)(node_modules|vendor|third_party)\//i;

/** The decisions that some files' comments state, by id, each with the files that state it. */
export interface Comments {
  stated: Map<string, AdrComment & { files: string[] }>;
  /** Those among them that were there before the change. */
  inherited?: Map<string, unknown>;
  warnings: string[];
}

/** Reads the `ADR:` comments of some files: as they are in the checkout at `root`, or else in a commit. */
async function readComments(root: string, paths: string[], commit?: string): Promise<Comments> {
  const comments: Comments = { stated: new Map(), warnings: [] };
  const marked = commit &&
    new Set((await markedFiles(root, commit, "--")).map((name) => name.slice(commit.length + 1)));
  for (const path of paths.filter((path) => !NOT_OWN_CODE.test(path) && (!marked || marked.has(path)))) {
    const source = commit
      ? await gitText(root, ["cat-file", "blob", `${commit}:${path}`])
      : readSource(join(root, path));
    if (!source.includes("ADR:")) continue;
    const { found, unreadable } = findAdrComments(source);
    for (const comment of found) {
      // The id follows from the words, so a comment that is moved, copied, wrapped again or pulled is the same one.
      const id = `dec_${sha256(`comment ${comment.title.toLowerCase().replace(/\s+|\.$/g, "")}`).slice(0, 32)}`;
      const known = comments.stated.get(id) ?? { ...comment, files: [] };
      comments.stated.set(id, { ...known, files: [...new Set([...known.files, path])] });
    }
    comments.warnings.push(
      ...unreadable.map((line) => `${path}:${line}: the ADR comment is not JSON with a "decision". Mend it.`),
    );
  }
  return comments;
}

function markedFiles(root: string, ...where: string[]): Promise<string[]> {
  return gitRecords(root, ["grep", "-lzIF", "--no-color", "--no-recurse-submodules", "-e", "ADR:", ...where], {
    allowExit: [1],
  });
}

function readSource(path: string): string {
  try {
    const stat = fs.lstatSync(path), bytes = stat.isFile() && stat.size <= LARGEST_FILE && fs.readFileSync(path);
    return bytes && !bytes.includes(0) ? new TextDecoder().decode(bytes) : "";
  } catch {
    // The change deleted it.
    return "";
  }
}

/** The comments of the files that some work changes. Those that the main checkout has too are not the work's own. */
export async function readChangedComments(worktree: Repository, paths: string[], commit?: string): Promise<Comments> {
  const comments = await readComments(worktree.root, paths, commit), main = mainCheckout(worktree);
  if (main === worktree.root) return comments;
  const files = new Set([...comments.stated.values()].flatMap(({ files }) => files));
  return { ...comments, inherited: (await readComments(main, [...files])).stated };
}

/** Stores the comments of a ChangeSet's files. One that an earlier revision brought, and this one lacks, is withdrawn. */
export function captureComments(tx: Transaction, changeset: ChangeSet, { stated, inherited }: Comments): void {
  const origin = { subject_id: changeset.id, agent_id: changeset.agent_id };
  for (const [id, comment] of stated) {
    // A change shows only some files, so the comment may still be in the others.
    const others = decisions.find(tx.db, id)?.scopes.map(({ key }) => key) ?? [];
    store(tx, id, { ...comment, files: [...new Set([...others, ...comment.files])] }, inherited?.has(id) ? {} : origin);
  }
  if (changeset.supersedes_changeset_id) withdrawMissing(tx, decisionsOfWork(tx, changeset.intent_id), stated);
}

/** What a scan of the whole checkout found. */
export interface CommentScan {
  comments: number;
  captured: Decision[];
  withdrawn: Decision[];
  warnings: string[];
}

/** Stores the comments of the whole checkout, and withdraws those that are gone from it, unless they have yet to land. */
export async function scanComments(workspace: Workspace): Promise<CommentScan> {
  const { root } = requireRepository(workspace.cwd, "scan for decisions");
  const { stated, warnings } = await readComments(root, await markedFiles(root, "--untracked"));
  return transact(workspace, (tx) => {
    const captured = [...stated].flatMap(([id, comment]) => store(tx, id, comment, {}) ?? []);
    const settled = decisions.select(
      tx.db,
      `WHERE body ->> 'source' = 'comment' AND NOT EXISTS (
        SELECT 1 FROM changesets JOIN intents ON intents.id = changesets.intent_id
        WHERE changesets.id = decisions.subject_id AND intents.status NOT IN ('COMMITTED', 'DISCARDED'))`,
    );
    return { comments: stated.size, captured, withdrawn: withdrawMissing(tx, settled, stated), warnings };
  });
}

/** It gives the decision if that is new. */
function store(
  tx: Transaction,
  id: string,
  { files, ...comment }: AdrComment & { files: string[] },
  origin: Partial<Pick<Decision, "subject_id" | "agent_id">>,
): Decision | undefined {
  const known = decisions.find(tx.db, id);
  const scopes = files.slice(-MOST_FILES_AS_SCOPES).map((key): Scope => ({ kind: "file", key }));
  if (!known) return announceDecision(tx, { id, ...comment, scopes, source: "comment", ...origin });
  // Once it has an ADR file, that is where it is edited.
  if (known.file) return;
  const isBack = known.status === "withdrawn", status = isBack || stands(known) ? comment.status : known.status;
  changeDecision(tx, known, { ...comment, scopes, status, ...isBack && origin });
}

function withdrawMissing(tx: Transaction, known: Decision[], stated: Comments["stated"]): Decision[] {
  return known.filter((decision) => decision.source === "comment" && !decision.file && stands(decision))
    .filter(({ id }) => !stated.has(id)).map((decision) => changeDecision(tx, decision, { status: "withdrawn" }));
}
