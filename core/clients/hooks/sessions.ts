import { actingAgent } from "../../coordination/acting_agent.ts";
import { type Agent, agents, type Placement } from "../../coordination/agents.ts";
import { type Intent, intents, isLive } from "../../coordination/intents.ts";
import { record, secondsFromNow, type Transaction } from "../../coordination/workspace.ts";
import type { HookEvent } from "./hook_event.ts";

/** What the hooks remember about an agent that is a client's session or subagent. Lists hold the newest last. */
export interface HookSession {
  /** Where it began, and where it has changed files. It is told of their clashes. */
  worktrees: string[];
  /** The files that it last changed. */
  changed: string[];
  briefed_at: string | null;
  /** What it was warned of before an edit. */
  warned: string[];
  /** Lines for it that no answer has had room for yet. */
  backlog: string[];
}

/** Noting each sign of life would make every hook wait for the disk. */
const HEARTBEAT_SECONDS = 10;

const KEPT = { worktrees: 8, changed: 20, warned: 200 };

/** What is remembered about an agent; undefined if no hook has run for it. */
export function findSession({ db }: Transaction, agentId: string): HookSession | undefined {
  const body = db.value<string>("SELECT body FROM sessions WHERE agent_id = ?", agentId);
  return body === undefined ? undefined : JSON.parse(body);
}

/** Runs `work` on an agent's session, and stores the session if that changed it. */
export function withSession<Result>(tx: Transaction, agentId: string, work: (session: HookSession) => Result): Result {
  const found = findSession(tx, agentId), before = JSON.stringify(found);
  const session = found ?? { worktrees: [], changed: [], briefed_at: null, warned: [], backlog: [] };
  const result = work(session), after = JSON.stringify(session);
  if (after !== before) tx.db.run("INSERT OR REPLACE INTO sessions VALUES (?, ?)", agentId, after);
  return result;
}

/** Adds to one of a session's lists, which keeps only its newest items. */
export function remember(session: HookSession, list: keyof typeof KEPT, items: string[]): void {
  session[list] = [...session[list].filter((item) => !items.includes(item)), ...items].slice(-KEPT[list]);
}

/** The agent behind an event, noted as alive. `placement` is given if it is new, or has edited another worktree. */
export function attendingAgent(tx: Transaction, event: HookEvent, id: string, placement?: Placement): Agent {
  const found = agents.find(tx.db, id);
  if (!found) return register(tx, event, id, placement ?? { worktree: null, git_branch: null, git_head: null });
  const agent = placement ? move(tx, found, placement) : found;
  const staleAfter = tx.workspace.config.get("coordination.stale_after_seconds");
  const isDue = agent.last_seen_at <= secondsFromNow(tx, -Math.min(HEARTBEAT_SECONDS, staleAfter / 10));
  // The tool is waiting, and the hook after it is soon enough.
  return isDue && event.phase !== "pre-tool" ? actingAgent(tx, id) : agent;
}

/** The newest of an agent's intents that has neither landed nor been given up. */
export function liveIntentOf({ db }: Transaction, agent: Agent): Intent | undefined {
  return intents.select(db, "WHERE agent_id = ? ORDER BY seq DESC", agent.id)
    .find(isLive);
}

/** The agents that are not stale, the one seen last first. */
export function activeAgents(tx: Transaction): Agent[] {
  const since = secondsFromNow(tx, -tx.workspace.config.get("coordination.stale_after_seconds"));
  return agents.select(tx.db, "WHERE body ->> 'last_seen_at' > ? ORDER BY body ->> 'last_seen_at' DESC", since);
}

function register(tx: Transaction, { client, role, model }: HookEvent, id: string, placement: Placement): Agent {
  const kind = role?.toLowerCase().replace(/[^a-z0-9]+/g, "-").slice(0, 30);
  const agent = agents.insert(tx.db, {
    id,
    name: [client.name, kind, id.slice(4, 8)].filter(Boolean).join("-"),
    model: model ?? null,
    capabilities: [],
    ...placement,
    status: "ACTIVE",
    registered_at: tx.now,
    last_seen_at: tx.now,
  });
  record(tx, "agent.registered", id, id, agent);
  return agent;
}

/** An agent with declared work stays where it is, because that is where the work will be finished. */
function move(tx: Transaction, agent: Agent, placement: Placement): Agent {
  if (agent.worktree === placement.worktree || liveIntentOf(tx, agent)) return agent;
  const moved = agents.update(tx.db, { ...agent, ...placement });
  record(tx, "agent.moved", agent.id, agent.id, moved);
  return moved;
}
