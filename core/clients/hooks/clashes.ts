// A clash is a scan's finding, kept for as long as it lasts so that each agent is told of it once.
import type { Severity } from "../../conflicts/conflict.ts";
import type { Agent } from "../../coordination/agents.ts";
import { post } from "../../coordination/messages.ts";
import type { Transaction } from "../../coordination/workspace.ts";
import { shortId } from "../../ledger/ids.ts";
import { sha256 } from "../../platform/sha256.ts";
import type { ScanConflict, ScanReport } from "../../scan/scan_report.ts";
import { type Page, quote } from "./notice_text.ts";
import { activeAgents, findSession } from "./sessions.ts";

interface ClashSide {
  name: string;
  /** Null for the branch that the work lands on. */
  worktree: string | null;
  file: string;
}

interface Clash {
  /** It leaves out lines and wording, which change with every edit nearby. */
  key: string;
  kind: string;
  severity: Severity;
  sides: ClashSide[];
  words: string;
  found_at: string;
  /** The agents that know of it. */
  told: string[];
}

/** A scan of one worktree against all others. */
export interface WorktreeScan {
  worktree: string;
  startedAt: string;
  report: ScanReport;
}

/** Of one scan's findings, the most severe are kept. No agent is helped by hearing of more. */
const MOST_PER_SCAN = 100;

const INVOLVES = "EXISTS (SELECT 1 FROM json_each(body, '$.sides') WHERE value ->> 'worktree'";

/** Brings a worktree's clashes in line with a scan of it, made for `finder`. */
export function storeClashes(tx: Transaction, { worktree, startedAt, report }: WorktreeScan, finder: Agent): void {
  const known = new Map(clashesOf(tx, [worktree]).map((clash) => [clash.key, clash]));
  const found = new Map(report.conflicts.map((conflict) => toClash(tx, conflict, report)).map((c) => [c.key, c]));
  for (const clash of known.values()) {
    // One that came up during this scan may be about an edit that this scan did not see.
    const isGone = !found.has(clash.key) && clash.found_at < startedAt && !mayBeHidden(clash, report);
    if (isGone) tx.db.run("DELETE FROM clashes WHERE key = ?", clash.key);
  }
  const existing = JSON.stringify(report.sides.flatMap((side) => side.worktree ?? []));
  tx.db.run(
    `DELETE FROM clashes WHERE body ->> 'found_at' < ? AND ${INVOLVES} NOT IN (SELECT value FROM json_each(?)))`,
    ...[startedAt, existing],
  );

  let unhooked: Agent[] | undefined;
  for (const clash of [...found.values()].slice(0, MOST_PER_SCAN)) {
    const earlier = known.get(clash.key);
    if (earlier) {
      if (earlier.words !== clash.words) save(tx, { ...earlier, words: clash.words });
      continue;
    }
    // An agent without hooks hears of it with its next MCP reply.
    unhooked ??= activeAgents(tx).filter(({ id }) => id !== finder.id && !findSession(tx, id));
    const told = unhooked.filter((agent) => agent.worktree && clash.sides.some((s) => s.worktree === agent.worktree));
    const text = `${clash.severity} ${clash.kind}: ${clash.words}`;
    for (const { id } of told) post(tx, { from: finder.id, to: id, text });
    save(tx, { ...clash, told: told.map(({ id }) => id) });
  }
}

/** Adds to the page those clashes of an agent's worktrees that it has not been told of, the most severe first. */
export function tellClashes(tx: Transaction, agent: Agent, worktrees: string[], page: Page): void {
  const news = clashesOf(tx, worktrees).filter(({ told }) => !told.includes(agent.id));
  const others = news.length > 0 ? activeAgents(tx).filter(({ id }) => id !== agent.id) : [];
  for (const clash of news) {
    const ownIndex = clash.sides.findLastIndex(({ worktree }) => worktree && worktrees.includes(worktree));
    const own = clash.sides[ownIndex]!, other = clash.sides[1 - ownIndex]!;
    const owner = other.worktree && others.find(({ worktree }) => worktree === other.worktree);
    const line = `- ${clash.severity} ${clash.kind} between your work, ${quote(own.name, 100)}, and ` +
      `${quote(other.name, 100)}${owner ? ` (agent ${shortId(owner.id)})` : ""}: ${quote(clash.words, 800)}`;
    if (page.add(line)) save(tx, { ...clash, told: [...clash.told, agent.id] });
  }
}

function clashesOf({ db }: Transaction, worktrees: string[]): Clash[] {
  return db.column<string>(
    `SELECT body FROM clashes WHERE ${INVOLVES} IN (SELECT value FROM json_each(?)))
     ORDER BY instr('HIGH MEDIUM LOW', body ->> 'severity'), body ->> 'found_at', body ->> 'words'`,
    JSON.stringify(worktrees),
  ).map((body) => JSON.parse(body));
}

function save({ db }: Transaction, clash: Clash): void {
  db.run("INSERT OR REPLACE INTO clashes VALUES (?, ?)", clash.key, JSON.stringify(clash));
}

function toClash({ now }: Transaction, conflict: ScanConflict, report: ScanReport): Clash {
  const { kind, severity, explanation, suggestion, evidence } = conflict;
  const sides = [evidence.left, evidence.right].map(({ side, file }) => (
    { name: side, worktree: report.sides.find(({ name }) => name === side)?.worktree ?? null, file }
  ));
  const places = sides.map(({ worktree, file }) => `${worktree}\0${file}`).sort();
  const key = sha256(JSON.stringify([kind, severity, evidence.symbol, places])).slice(0, 32);
  return { key, kind, severity, sides, words: `${explanation} ${suggestion}`, found_at: now, told: [] };
}

/** Half-typed code hides a clash without ending it, and it would be news again with the next edit. */
function mayBeHidden({ sides }: Clash, { coverage }: ScanReport): boolean {
  return coverage.gaps.some((gap) =>
    gap.reason !== "unsupported language" &&
    sides.some(({ name, file }) => gap.side === name && (gap.path === null || gap.path === file))
  );
}
