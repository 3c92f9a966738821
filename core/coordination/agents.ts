import { resolve } from "node:path";
import { FmgError } from "../fmg_error.ts";
import { readHead } from "../git/commits.ts";
import { findRepository, type Repository } from "../git/repository.ts";
import { newId, shortId } from "../ledger/ids.ts";
import { Records } from "../ledger/records.ts";
import { fs } from "../platform/fs.ts";
import type { MaybeRemote } from "./origin.ts";
import { record, secondsFromNow, type Transaction, type Workspace } from "./workspace.ts";

/** One participant: a coding agent's session, or a person. */
export interface Agent extends MaybeRemote {
  id: string;
  name: string;
  model: string | null;
  capabilities: string[];
  worktree: string | null;
  git_branch: string | null;
  git_head: string | null;
  status: "ACTIVE";
  registered_at: string;
  last_seen_at: string;
}

/** Where an agent works. */
export type Placement = Pick<Agent, "worktree" | "git_branch" | "git_head">;

/** Every agent that has registered. */
export const agents = new Records<Agent>("agents", "agent", "agt");

/** Finds an agent by id, by the start of one, or by a name that only it has. Among namesakes, this clone's come first. */
export function getAgent({ db }: Transaction, given: string): Agent {
  const byId = agents.find(db, given);
  if (byId && (!byId.origin || byId.id.startsWith(given))) return byId;
  const local = agents.select(db, "WHERE name = ? AND body -> 'origin' ISNULL ORDER BY seq DESC LIMIT 2", given);
  const [named, namesake] = local.length > 0 ? local : agents.select(
    db,
    "WHERE ?1 IN (name, name || '@' || (body ->> '$.origin.name')) ORDER BY seq DESC LIMIT 2",
    given,
  );
  if (!namesake) return named ?? agents.get(db, given);
  throw new FmgError("INVALID_INPUT", `More than one agent is named "${given}". Give an id, such as ${named!.id}.`);
}

/** Whether the agent has written nothing for so long that others may go on without it. */
export function isStale(tx: Transaction, agent: Agent): boolean {
  return agent.last_seen_at <= secondsFromNow(tx, -tx.workspace.config.get("coordination.stale_after_seconds"));
}

/** The worktree that holds the folder a caller named, which must be one of this repository's. */
export function worktreeAt(workspace: Workspace, given: string): Repository | null {
  const folder = resolve(workspace.cwd, given);
  if (!fs.statSync(folder, { throwIfNoEntry: false })?.isDirectory()) {
    throw new FmgError("INVALID_INPUT", `Cannot use the worktree "${folder}": there is no such folder.`);
  }
  const worktree = findRepository(folder), own = workspace.repository;
  if (!own || worktree?.commonDir === own.commonDir) return worktree;
  throw new FmgError("INVALID_INPUT", `Cannot use the worktree "${folder}": it is not part of "${own.commonDir}".`);
}

/** Reads the branch and commit of the worktree that an agent names, if it names one. */
export async function placementOf(workspace: Workspace, folder: string | undefined): Promise<Placement> {
  const worktree = folder === undefined ? null : worktreeAt(workspace, folder);
  const head = worktree && await readHead(worktree);
  return { worktree: worktree?.root ?? null, git_branch: head?.branch ?? null, git_head: head?.commit ?? null };
}

/** The workspace of an MCP call. If hooks run for the session that calls, `sessionAgent` is the id that they use. */
export interface SessionWorkspace extends Workspace {
  sessionAgent?: string;
}

/** The agent that the caller's hooks have registered, if they have. */
export function sessionAgentOf({ db }: Transaction, { sessionAgent }: SessionWorkspace): Agent | undefined {
  return sessionAgent ? agents.find(db, sessionAgent) : undefined;
}

/** The agent that had this name in this worktree and has finished its work. A second one would make the name ambiguous. */
export function returningAgent(
  tx: Transaction,
  { name, model }: { name: string; model?: string },
  placement: Placement,
): Agent | undefined {
  if ((tx.workspace as SessionWorkspace).sessionAgent) return undefined;
  const [idle] = agents.select(
    tx.db,
    `WHERE name = ? AND body ->> 'worktree' = ? AND body -> 'origin' ISNULL AND NOT EXISTS (
       SELECT 1 FROM intents WHERE agent_id = agents.id AND +status NOT IN ('ACCEPTED', 'COMMITTED', 'DISCARDED')
     ) AND id NOT IN (SELECT agent_id FROM sessions) ORDER BY seq DESC LIMIT 1`,
    ...[name, placement.worktree],
  );
  if (!idle) return undefined;
  const agent = agents.update(tx.db, { ...idle, ...placement, model: model ?? idle.model, last_seen_at: tx.now });
  record(tx, "agent.updated", agent.id, agent.id, agent);
  tx.workspace.actor = agent.id;
  return agent;
}

/** Registers a new agent, even under a name that is taken. A session that has hooks names its own agent instead. */
export function registerAgent(
  tx: Transaction,
  input: { name: string; model?: string; capabilities?: string[] },
  placement: Placement,
): Agent & { warnings?: string[] } {
  const workspace: SessionWorkspace = tx.workspace, own = sessionAgentOf(tx, workspace);
  if (own) {
    const { name, model = own.model, capabilities = own.capabilities } = input;
    const agent = agents.update(tx.db, { ...own, name, model, capabilities, ...placement.worktree && placement });
    record(tx, "agent.updated", agent.id, agent.id, agent);
    return agent;
  }
  const [twin] = agents.select(
    tx.db,
    "WHERE name = ? AND body ->> 'worktree' = ? ORDER BY seq DESC LIMIT 1",
    input.name,
    placement.worktree,
  );
  const agent = agents.insert(tx.db, {
    id: workspace.sessionAgent ?? newId("agt"),
    name: input.name,
    model: input.model ?? null,
    capabilities: input.capabilities ?? [],
    ...placement,
    status: "ACTIVE",
    registered_at: tx.now,
    last_seen_at: tx.now,
  });
  record(tx, "agent.registered", agent.id, agent.id, agent);
  tx.workspace.actor = agent.id;
  if (!twin) return agent;
  const warning = `${shortId(twin.id)} is already registered under this name in this worktree. ` +
    "If that was you, go on using its id, or adopt its work once it is stale.";
  return { ...agent, warnings: [warning] };
}
