import type { CodeFinding, SideEvidence } from "../conflicts/find_breaks.ts";
import { matchNames } from "../conflicts/match_scopes.ts";
import type { DeclaredScope, Scope } from "../conflicts/scope.ts";
import { latestChangeset } from "../coordination/changesets.ts";
import { getConflict, presented } from "../coordination/conflicts.ts";
import { type Intent, intents, ownerOf } from "../coordination/intents.ts";
import { messages } from "../coordination/messages.ts";
import { transact, type Transaction, type Workspace } from "../coordination/workspace.ts";
import { findDefaultBranch } from "../git/default_branch.ts";
import { findRepository } from "../git/repository.ts";
import { decisions } from "../memory/decisions.ts";
import { fs } from "../platform/fs.ts";
import type { ScanConflict, ScanReport } from "../scan/scan_report.ts";
import { type Excerpt, type Focus, readExcerpt, type Version } from "./code_excerpt.ts";
import { withParties } from "./named_conflicts.ts";

/** One side of a conflict: who, what they mean to do, and their code if it can be found. */
export interface ConflictSide {
  name: string;
  intent: Intent | null;
  /** What the intent says of the scope in dispute. */
  declared: DeclaredScope | null;
  code: Excerpt | null;
  /** The line that the scan saw, which may have changed since. */
  seen: SideEvidence | null;
  should_change: boolean;
}

interface Place {
  file: string;
  focus: Focus | null;
}

const MOST_MESSAGES = 50;

/** A stored conflict with both sides' code, what was said about it, and how it ended. */
export async function readConflict(workspace: Workspace, given: string) {
  const { conflict, owners, ...story } = transact(workspace, (tx) => {
    const conflict = withParties(tx, presented(getConflict(tx, given)));
    const about = "WHERE body ->> 'conflict_id' = ? ORDER BY seq DESC LIMIT ?";
    const settled = "WHERE body ->> 'subject_id' = ?1 OR instr(body ->> 'title', ?1) ORDER BY seq";
    return {
      conflict,
      owners: [conflict.source_intent_id, conflict.target_intent_id].map((id) => id ? workOf(tx, id) : null),
      messages: messages.select(tx.db, about, conflict.id, MOST_MESSAGES).reverse(),
      decisions: decisions.select(tx.db, settled, conflict.id),
    };
  });
  const target = await targetOf(workspace),
    { left, right, should_change } = conflict.evidence as CodeFinding["evidence"];
  const versions = owners.map((owner) => owner ? owner.version : target ? { commit: target } : null);
  const declared = owners.map((owner) =>
    owner?.intent.scopes.find((scope) => conflict.scope && matchNames(scope, conflict.scope)) ?? null
  );
  // The source of a conflict in the code is the candidate, which the scan puts on the right.
  const seen = conflict.in_code ? [right, left] : [null, null];
  const places = await Promise.all(
    versions.map((version, at) => seen[at] ? placeOf(seen[at]) : locate(declared[at] ?? conflict.scope, version)),
  );
  const sides = await Promise.all(owners.map(async (owner, at): Promise<ConflictSide> => {
    // A side that has removed the symbol is shown in the file where the other still has it.
    const place = places[at] ?? (places[1 - at] && { file: places[1 - at]!.file, focus: null });
    return {
      name: conflict.parties[at]!.name,
      intent: owner?.intent ?? null,
      declared: declared[at]!,
      code: await excerptOf(workspace, versions[at], target, place),
      seen: seen[at]!,
      should_change: conflict.in_code && seen[at]!.side === should_change,
    };
  }));
  return { conflict, sides, ...story };
}

/** The two sides of a scan's finding, which is stored nowhere. */
export function readFindingSides(workspace: Workspace, report: ScanReport, { evidence }: ScanConflict) {
  return Promise.all([evidence.left, evidence.right].map(async (seen): Promise<ConflictSide> => {
    const side = report.sides.find(({ name }) => name === seen.side), target = report.target?.commit ?? null;
    const commit = side?.commit ?? target, version = worktreeAt(side?.worktree) ?? (commit ? { commit } : null);
    const code = await excerptOf(workspace, version, target, placeOf(seen));
    const should_change = seen.side === evidence.should_change;
    return { name: seen.side, intent: null, declared: null, code, seen, should_change };
  }));
}

function workOf(tx: Transaction, intentId: string): { intent: Intent; version: Version | null } {
  const intent = intents.get(tx.db, intentId), changeset = latestChangeset(tx, intentId);
  const worktree = worktreeAt(changeset?.provenance.git.worktree ?? ownerOf(tx, intent).worktree);
  const commit = changeset?.accepted_commit ?? (worktree ? null : changeset?.git_ref);
  return { intent, version: commit ? { commit } : worktree };
}

function worktreeAt(path: string | null | undefined): Version | null {
  return path && fs.existsSync(`${path}/.git`) ? { worktree: path } : null;
}

async function targetOf({ repository, config }: Workspace): Promise<string | null> {
  const named = config.get("landing.branch");
  return named ? `refs/heads/${named}` : repository && ((await findDefaultBranch(repository))?.commit ?? null);
}

function placeOf({ file, line }: SideEvidence): Place {
  return { file, focus: { from: line, to: line } };
}

async function locate(scope: Scope | null, version: Version | null): Promise<Place | null> {
  if (scope?.kind === "file") return { file: scope.key.replace(/^\.\//, ""), focus: null };
  if (scope?.kind !== "symbol") return null;
  const repository = version && "worktree" in version ? findRepository(version.worktree) : null;
  const { resolved } = scope, only = resolved && ((path: string) => path === resolved.file);
  if (!repository) return resolved ? { file: resolved.file, focus: null } : null;
  const { withSymbolIndex } = await import("../symbols/index/symbol_index.ts");
  const { findDefinitions } = await import("../symbols/index/find_symbols.ts");
  const [found] = await withSymbolIndex(
    repository,
    { only },
    (index) => findDefinitions(index, resolved?.name ?? scope.key),
  );
  if (found) return { file: found.file, focus: { from: found.line, to: found.end_line } };
  return resolved ? { file: resolved.file, focus: null } : null;
}

function excerptOf(
  { repository }: Workspace,
  version: Version | null | undefined,
  target: string | null,
  place?: Place | null,
) {
  return repository && version && place ? readExcerpt(repository, version, target, place.file, place.focus) : null;
}
