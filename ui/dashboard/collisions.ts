import type { Severity } from "../../core/conflicts/conflict.ts";
import type { CodeFinding } from "../../core/conflicts/find_breaks.ts";
import { formatScope } from "../../core/conflicts/scope.ts";
import { transact, type Workspace } from "../../core/coordination/workspace.ts";
import { type NamedConflict, type Party, readConflictsAhead } from "../../core/overview/named_conflicts.ts";
import { sha256 } from "../../core/platform/sha256.ts";
import type { ScanConflict } from "../../core/scan/scan_report.ts";
import type { WorktreeLook } from "./worktree_watch.ts";

/** A stored conflict or a scan's finding, as lists and the picture show either. */
export interface Collision {
  id: string;
  severity: Severity;
  subject: string;
  explanation: string;
  status: string;
  kind: string;
  inCode: boolean;
  parties: [Party, Party];
  at?: string;
}

const ORDER: Severity[] = ["HIGH", "MEDIUM", "LOW"], MOST = 100;

/** A stored conflict as a collision. */
export function collisionOf(conflict: NamedConflict): Collision {
  const { id, severity, explanation, status, parties, in_code, detected_at, evidence, scope, kind } = conflict;
  const subject = in_code ? String(evidence.symbol) : scope ? formatScope(scope) : kind.replaceAll("_", " ");
  return { id, severity, subject, explanation, status, kind, inCode: in_code, parties, at: detected_at };
}

/** A finding as a collision. Its id is the same in every scan, which the finding's own is not. */
export function foundCollision({ severity, explanation, evidence, kind }: ScanConflict, look: WorktreeLook): Collision {
  const parties = [evidence.left, evidence.right].map(({ side }): Party => {
    const path = look.scan!.sides.find(({ name }) => name === side)?.worktree;
    const owner = look.worktrees.find((worktree) => worktree.path === path)?.owner;
    return { agent_id: owner?.id ?? null, name: owner?.name ?? side };
  }) as [Party, Party];
  const id = `scan_${sha256(`${identityOf(evidence)} ${evidence.left.side} ${evidence.right.side}`).slice(0, 16)}`;
  return { id, severity, subject: evidence.symbol, explanation, status: "OPEN", kind, inCode: true, parties };
}

/** The worst of the conflicts that lie ahead and of the scan's further findings, and how many there are in all. */
export function readCollisions(workspace: Workspace, look: WorktreeLook | undefined) {
  const { worst: stored, ...counts } = transact(workspace, (tx) => readConflictsAhead(tx, MOST));
  const known = new Set(
    stored.filter(({ in_code }) => in_code).map(({ evidence }) => identityOf(evidence as CodeFinding["evidence"])),
  );
  const found = look?.scan?.conflicts.filter(({ evidence }) => !known.has(identityOf(evidence))) ?? [];
  const worst = [...stored.map(collisionOf), ...found.slice(0, MOST).map((finding) => foundCollision(finding, look!))]
    .sort((one, other) => ORDER.indexOf(one.severity) - ORDER.indexOf(other.severity)).slice(0, MOST);
  const high = counts.high + found.filter(({ severity }) => severity === "HIGH").length;
  return { worst, open: counts.open + found.length, high };
}

function identityOf({ rule, symbol, left, right }: CodeFinding["evidence"]): string {
  return JSON.stringify([rule, symbol, [left.file, right.file].sort()]);
}
