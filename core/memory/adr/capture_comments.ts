import { mainCheckout } from "../../config/locations.ts";
import type { Scope } from "../../conflicts/scope.ts";
import type { ChangeSet } from "../../coordination/changesets.ts";
import { transact, type Transaction, type Workspace } from "../../coordination/workspace.ts";
import { type Repository, requireRepository } from "../../git/repository.ts";
import { gitRecords } from "../../git/run_git.ts";
import { announceDecision, changeDecision, type Decision, decisions, decisionsOfWork, stands } from "../decisions.ts";
import { type FoundComments, readComments, type StatedDecision } from "./read_comments.ts";

const MOST_FILES_AS_SCOPES = 50;

/** The comments of the files that some work changes. */
export interface Comments extends FoundComments {
  /** Those among them that were there before the change. */
  inherited?: Map<string, unknown>;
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
  const repository = requireRepository(workspace.cwd, "scan for decisions"), main = mainCheckout(repository);
  const { stated, warnings } = await readCheckout(repository.root);
  // A worktree lacks what has landed since it was made, and its own removals have yet to land.
  const standing = main === repository.root ? stated : new Map([...(await readCheckout(main)).stated, ...stated]);
  return transact(workspace, (tx) => {
    const captured = [...stated].flatMap(([id, comment]) => store(tx, id, comment, {}) ?? []);
    const settled = decisions.select(
      tx.db,
      `WHERE body ->> 'source' = 'comment' AND NOT EXISTS (
        SELECT 1 FROM changesets JOIN intents ON intents.id = changesets.intent_id
        WHERE changesets.id = decisions.subject_id AND intents.status NOT IN ('COMMITTED', 'DISCARDED'))`,
    );
    return { comments: stated.size, captured, withdrawn: withdrawMissing(tx, settled, standing), warnings };
  });
}

async function readCheckout(root: string): Promise<FoundComments> {
  return await readComments(
    root,
    await gitRecords(root, ["ls-files", "-z", "--cached", "--others", "--exclude-standard"]),
  );
}

/** It gives the decision if that is new. */
function store(
  tx: Transaction,
  id: string,
  { files, ...comment }: StatedDecision,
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
