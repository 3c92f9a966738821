import { strongestFirst } from "../conflicts/rules.ts";
import { FmgError } from "../fmg_error.ts";
import { namePaths } from "../git/name_paths.ts";
import { acceptChangeset } from "./accept_changeset.ts";
import {
  type Agent,
  getAgent,
  placementOf,
  registerAgent,
  returningAgent,
  sessionAgentOf,
  type SessionWorkspace,
} from "./agents.ts";
import { type ChangeSet, changesets, latestChangeset } from "./changesets.ts";
import { requiredChecks } from "./check_registry.ts";
import { claimWork } from "./claim_work.ts";
import type { Claim } from "./claims.ts";
import { findByScope, liveIntents } from "./intent_index.ts";
import { intents, ownerOf, transition } from "./intents.ts";
import { noticeMerges } from "./landing/notice_merges.ts";
import { captureWork, type ChangeSetInput, publishChangeset } from "./publish_changeset.ts";
import { type IntentInput, publishIntent, type PublishOutcome } from "./publish_intent.ts";
import { readDeclarations } from "./read_scopes.ts";
import { type CheckRun, validateChangeset } from "./validate_changeset.ts";
import { judge } from "./verification.ts";
import { transact, type Transaction, type Workspace } from "./workspace.ts";

/** An intent, and either the agent that has it or the name to register one under. */
export interface BeginInput extends Omit<IntentInput, "agent_id" | "task"> {
  agent_id?: string;
  name?: string;
  model?: string;
  worktree?: string;
  task?: string;
  lease_seconds?: number;
}

/** Registers if need be, publishes an intent, claims its scopes and starts, all in one transaction. */
export async function beginWork(
  workspace: SessionWorkspace,
  input: BeginInput,
): Promise<{ agent: Agent } & PublishOutcome & { claims: Claim[] }> {
  const own = input.agent_id === undefined && workspace.sessionAgent
    ? transact(workspace, (tx) => sessionAgentOf(tx, workspace))
    : undefined;
  const { agent_id, name = own?.name, model, summary, lease_seconds } = input;
  if (agent_id === undefined && name === undefined) {
    throw new FmgError("INVALID_INPUT", "Cannot begin: give agent_id (--agent), or a name (--name) to register under.");
  }
  const placement = agent_id === undefined && await placementOf(workspace, input.worktree ?? own?.worktree ?? ".");
  if (!input.target && transact(workspace, (tx) => meetsAcceptedWork(tx, input))) await noticeMerges(workspace);
  return transact(workspace, (tx) => {
    const identity = { name: name!, model };
    const agent = placement
      ? returningAgent(tx, identity, placement) ?? registerAgent(tx, identity, placement)
      : getAgent(tx, agent_id!);
    const outcome = publishIntent(tx, { ...input, agent_id: agent.id, task: input.task ?? summary });
    const { id, scopes } = outcome.intent;
    const { claims, warnings } = claimWork(tx, { agent_id: agent.id, intent_id: id, scopes, lease_seconds });
    const intent = transition(tx, intents.get(tx.db, id), "IN_PROGRESS");
    return { agent, ...outcome, intent, conflicts: [...outcome.conflicts, ...warnings].sort(strongestFirst), claims };
  });
}

/** Such work may have been merged meanwhile. Only Git can tell, which is too slow to ask each time. */
function meetsAcceptedWork(tx: Transaction, { scopes = [], summary }: BeginInput): boolean {
  const near = findByScope(tx.db, readDeclarations(tx, scopes, summary), "live");
  return liveIntents(tx.db, near).some(({ status }) => status === "ACCEPTED");
}

/** How finishing went. A failed check is a result; any other gate's refusal is an error. */
export interface Finish {
  accepted: boolean;
  passed: boolean;
  checks: CheckRun[];
  changeset: ChangeSet;
}

/** Publishes the committed work, runs every check and accepts. Called again on the same code, it goes on from there. */
export async function finishWork(workspace: Workspace, input: ChangeSetInput): Promise<Finish> {
  const required = requiredChecks(workspace), capture = await captureWork(workspace, input);
  const { changedFiles, head, tree, fingerprint } = capture.state;
  if (changedFiles.length > 0 || !head) {
    const what = head ? `uncommitted changes (${namePaths(changedFiles)})` : "no commit yet";
    const other = transact(workspace, (tx) => otherAtWork(tx, input, capture.git.worktree));
    const remedy = other
      ? `${other} works in this checkout too, so commit only your own files. Then wait for ${other} to commit, or ` +
        'finish from a checkout of your own ("fmg worktree create").'
      : "Commit the work first, and add what is generated to .gitignore.";
    throw new FmgError("CHECK_FAILED", `Cannot finish: "${capture.git.worktree}" has ${what}. ${remedy}`);
  }
  const { changeset, verification } = transact(workspace, (tx) => {
    const changeset = unchanged(tx, input, fingerprint) ?? publishChangeset(tx, input, capture);
    return { changeset, ...judge(tx, changeset, tree, required) };
  });
  if (changeset.status === "ACCEPTED") return { accepted: true, passed: true, checks: [], changeset };

  const target = { changeset_id: changeset.id };
  const mustRun = required.length > 0 && verification !== "VERIFIED";
  const { passed, checks } = mustRun ? await validateChangeset(workspace, target) : { passed: true, checks: [] };
  if (passed) return { accepted: true, passed, checks, changeset: await acceptChangeset(workspace, target) };
  const failed = transact(workspace, (tx) => changesets.get(tx.db, changeset.id));
  return { accepted: false, passed, checks, changeset: failed };
}

/** The name of another agent that has work under way in `worktree`, whose uncommitted files may be there. */
function otherAtWork(tx: Transaction, { agent_id }: ChangeSetInput, worktree: string): string | undefined {
  const [intent] = intents.select(
    tx.db,
    "WHERE status = 'IN_PROGRESS' AND agent_id IN (SELECT id FROM agents WHERE id != ? AND body ->> 'worktree' = ?)",
    ...[getAgent(tx, agent_id).id, worktree],
  );
  return intent && ownerOf(tx, intent).name;
}

/** The intent's current ChangeSet, if publishing again would say nothing new. */
function unchanged(tx: Transaction, input: ChangeSetInput, fingerprint: string): ChangeSet | undefined {
  const latest = latestChangeset(tx, intents.get(tx.db, input.intent_id).id);
  if (latest?.fingerprint !== fingerprint || (input.summary ?? latest.summary) !== latest.summary) return;
  tx.workspace.actor = getAgent(tx, input.agent_id).id;
  return latest;
}
