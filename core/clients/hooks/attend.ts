// The part of a hook that needs the ledger. It is loaded only for the events that do.
import { join, resolve } from "node:path";
import { isUnlocked, waitUntil } from "../../../wasm/sqlite/file_lock.ts";
import { Config } from "../../config/config.ts";
import { stateFolder } from "../../config/locations.ts";
import { type Agent, agents, placementOf } from "../../coordination/agents.ts";
import { takeNotices } from "../../coordination/messages.ts";
import { transact, type Transaction, type Workspace } from "../../coordination/workspace.ts";
import { FmgError, toFmgError } from "../../fmg_error.ts";
import type { Repository } from "../../git/repository.ts";
import { shortId } from "../../ledger/ids.ts";
import { Ledger } from "../../ledger/ledger.ts";
import { fs } from "../../platform/fs.ts";
import { recordActivity } from "../activity.ts";
import { type BusyWorktree, busyWorktrees, writeBrief } from "./brief.ts";
import { storeClashes, tellClashes } from "./clashes.ts";
import { warnOfDoomedScopes } from "./doomed_scopes.ts";
import type { HookEvent } from "./hook_event.ts";
import { Page, quote } from "./notice_text.ts";
import { type Observation, observe, writtenFiles } from "./observe.ts";
import { attendingAgent, findSession, type HookSession, remember, withSession } from "./sessions.ts";

/** What is skipped because the ledger stays locked for longer is made up for by a later hook. */
const PATIENCE_MS = { "pre-tool": 100, "post-tool": 1000, "session-start": 1000, "stop": 1000 };

/** A hook that is installed twice runs twice within this time. */
const ECHO_MS = 3000;

const MOST_RECORDED_CHANGES = 200;

type SessionEvent = HookEvent & { agentId: string };

/** What a hook has found out, outside any transaction. */
interface Survey {
  observations: Observation[];
  /** Those in which the agent has changed files. */
  edited: Observation[];
  /** Present if the agent is to be briefed. */
  busy?: BusyWorktree[];
}

/** Registers the event's agent, scans what it changed, and gives the text that it should now be told, if any. */
export async function attend(
  event: SessionEvent,
  home: Repository,
  config: Config,
  warn: (problem: string) => void,
): Promise<string | undefined> {
  const workspace = workspaceOf(home, config), { agentId, phase } = event;
  if (!fs.existsSync(workspace.ledger.place.path)) return;
  const inLedger = <Result>(work: (tx: Transaction) => Result) => {
    awaitLock(workspace.ledger.place.path, PATIENCE_MS[phase]);
    return transact(workspace, work);
  };

  const mayBrief = phase === "session-start" && inLedger((tx) => isBriefDue(tx, event));
  const found = await survey(event, home, workspace, mayBrief).catch((error): Survey => {
    warn(`fmg could not scan "${home.root}": ${toFmgError(error).message}`);
    return { observations: [], edited: [], busy: mayBrief ? [] : undefined };
  });
  const known = inLedger(({ db }) => agents.find(db, agentId));
  const folder = found.edited.at(-1)?.worktree.root ?? (known ? null : home.root);
  const placement = folder && folder !== known?.worktree ? await placementOf(workspace, folder) : undefined;

  const text = inLedger((tx) =>
    withSession(tx, agentId, (session) => {
      const agent = attendingAgent(tx, event, agentId, placement);
      if (session.worktrees.length === 0 || phase === "session-start") remember(session, "worktrees", [home.root]);
      for (const { worktree, changes } of found.edited) {
        remember(session, "worktrees", [worktree.root]);
        remember(session, "changed", changes.slice(0, MOST_RECORDED_CHANGES).map(({ path }) => path));
      }
      for (const { scan } of found.observations) if (scan) storeClashes(tx, scan, agent);
      if (phase === "pre-tool") warnOfDoomedScopes(tx, agent, session, writtenFiles(event, home));
      if (!event.tellsAs) return;

      const page = new Page();
      if (found.busy && isBriefDue(tx, event) && page.add(writeBrief(tx, agent, found.busy, event))) {
        session.briefed_at = tx.now;
      }
      tellClashes(tx, agent, [...session.worktrees, ...agent.worktree ? [agent.worktree] : []], page);
      tellBacklog(tx, agent, session, page);
      return page.text();
    })
  );
  for (const observation of found.observations) observation.keep();
  for (const observation of found.edited) recordChanges(event, observation);
  return text;
}

async function survey(event: HookEvent, home: Repository, workspace: Workspace, mayBrief: boolean): Promise<Survey> {
  const { phase, tool } = event;
  const mayHaveEdited = phase === "stop" || phase === "post-tool" && ["shell", "write"].includes(tool!.call.kind);
  const observations = mayBrief || mayHaveEdited ? await observe(event, home, workspace) : [];
  if (!mayBrief) return { observations, edited: observations.filter(({ changes }) => changes.length > 0) };
  // What changed before a session began is not its doing.
  const report = observations[0]?.scan?.report;
  return { observations, edited: [], busy: report ? await busyWorktrees(report) : [] };
}

function isBriefDue(tx: Transaction, { agentId, isFreshContext }: SessionEvent): boolean {
  const last = findSession(tx, agentId)?.briefed_at;
  return !last || isFreshContext && Date.parse(tx.now) - Date.parse(last) > ECHO_MS;
}

function workspaceOf(repository: Repository, config: Config): Workspace {
  const folder = stateFolder(repository);
  return {
    cwd: repository.root,
    repository,
    stateFolder: folder,
    ledger: new Ledger({
      path: resolve(repository.root, process.env.FOREMERGE_DB || join(folder, "state.sqlite3")),
      commonDir: repository.commonDir,
    }, false),
    // No person is there to mend a broken config, and the agents still need their notices.
    config: config.problems.some(({ level }) => level === "error") ? new Config(config.path) : config,
    caller: "agent",
  };
}

/** A transaction would wait for ten seconds, and with it the agent. */
function awaitLock(path: string, patienceMs: number): void {
  const fd = fs.openSync(path, "r");
  const isFree = waitUntil(() => isUnlocked(fd), patienceMs);
  fs.closeSync(fd);
  if (!isFree) throw new FmgError("LEDGER_IN_USE", `Another process holds the ledger "${path}".`);
}

/** Messages leave the inbox only when the backlog is empty, which bounds it. */
function tellBacklog(tx: Transaction, agent: Agent, session: HookSession, page: Page): void {
  session.backlog = session.backlog.filter((line) => !page.add(line));
  if (session.backlog.length > 0) return;
  session.backlog = takeNotices(tx, agent.id).map(({ from, from_agent_id, message }) =>
    `- Message from ${from_agent_id ? `${quote(from, 80)} (agent ${shortId(from_agent_id)})` : from}: ` +
    quote(message, 1200)
  ).filter((line) => !page.add(line));
}

function recordChanges({ agentId, client, tool }: HookEvent, { worktree, changes }: Observation): void {
  const common = {
    at: new Date().toISOString(),
    agent_id: agentId,
    client: client.name,
    worktree: worktree.root,
    kind: "change" as const,
    tool: tool?.name ?? null,
    call_id: tool?.id,
  };
  const listed = changes.slice(0, MOST_RECORDED_CHANGES), rest = changes.length - listed.length;
  recordActivity(stateFolder(worktree), [
    ...listed.map(({ path, operation }) => ({ ...common, subject: path, detail: operation })),
    ...rest > 0 ? [{ ...common, subject: `and ${rest} more files` }] : [],
  ]);
}
