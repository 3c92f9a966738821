import { reconcile } from "../conflicts/drift.ts";
import { FmgError, toFmgError } from "../fmg_error.ts";
import { firstParent, patchHash, requireCommit } from "../git/commits.ts";
import { fingerprintWorktree, type WorktreeState } from "../git/fingerprint.ts";
import type { Repository } from "../git/repository.ts";
import { newId } from "../ledger/ids.ts";
import { captureComments, type Comments, readChangedComments } from "../memory/adr/capture_comments.ts";
import { recordDecision } from "../memory/decisions.ts";
import { actingAgent } from "./acting_agent.ts";
import { type Agent, getAgent } from "./agents.ts";
import {
  type ChangeSet,
  changesets,
  type GitProvenance,
  latestChangeset,
  publishedWork,
  requireWorktree,
} from "./changesets.ts";
import { reviewCode, withReview } from "./code_gate.ts";
import { summariseOpenConflicts } from "./conflicts.ts";
import { setDependencies } from "./dependencies.ts";
import { reevaluate } from "./detection.ts";
import { readExclusions } from "./exclusions.ts";
import { indexScopes } from "./intent_index.ts";
import { getOwnedIntent, type Intent, intents, requireStatus, statusesThrough, transition } from "./intents.ts";
import type { Observation } from "./observe_changeset.ts";
import { withdrawAcceptance } from "./withdraw.ts";
import { record, transact, type Transaction, type Workspace } from "./workspace.ts";
import { ownWorktree } from "./worktrees/own_worktree.ts";

/** What an agent says of the code that it publishes. */
export interface ChangeSetInput extends Partial<Pick<ChangeSet, "files" | "symbols" | "contracts" | "dependencies">> {
  agent_id: string;
  intent_id: string;
  summary?: string;
  tests?: { command: string; status: string; summary?: string | null }[];
  decisions?: { title: string; rationale?: string; alternatives?: string[] }[];
  provenance?: Record<string, unknown>;
  git_ref?: string;
  base_ref?: string;
  worktree?: string;
}

/** A worktree at the moment of publishing. */
export interface Capture {
  state: WorktreeState;
  git: GitProvenance;
  observation: Observation;
  /** The `ADR:` comments in the files that it changes. */
  comments: Comments;
}

/** Reads the worktree that a ChangeSet would be published from: the one given, else the agent's, else the caller's. */
export async function captureWork(workspace: Workspace, input: ChangeSetInput): Promise<Capture> {
  const { agent, intent, published } = transact(workspace, (tx) => {
    const { agent, intent } = publishable(tx, getAgent(tx, input.agent_id), input);
    const published = tx.db.column<string>(
      "SELECT body ->> 'git_ref' FROM changesets WHERE status IN ('PROVISIONAL', 'VALIDATED', 'ACCEPTED') AND intent_id != ?",
      intent.id,
    );
    return { agent, intent, published };
  });
  const worktree = requireWorktree(
    workspace,
    input.worktree ?? await ownWorktree(workspace, agent),
    "publish a ChangeSet",
  );
  const exclusions = readExclusions(workspace), state = await fingerprintWorktree(worktree, exclusions);
  const candidate = input.git_ref === undefined ? state.head : await requireCommit(worktree, input.git_ref);
  const { base, resolution } = await baseOf(worktree, candidate, input.base_ref);
  const hasPatch = candidate && resolution !== "shallow_boundary";
  const git: GitProvenance = {
    worktree: worktree.root,
    branch: state.branch,
    head: state.head,
    tree: state.tree,
    candidate,
    base_ref: base,
    base_resolution: resolution,
    diff_hash: hasPatch ? await patchHash(worktree, base, candidate) : state.diffDigest,
    dirty: state.changedFiles.length > 0,
    changed_files: state.changedFiles,
    excluded_paths: state.excludedPaths,
    exclusion_ruleset_digest: exclusions.digest,
    symbol_inference: { source: "git_diff", truncated: false },
  };
  const { observeChangeset } = await import("./observe_changeset.ts");
  const target = intent.target ?? workspace.config.get("landing.branch");
  const around = { target, startedAt: agent.git_head, published };
  const observation = await observeChangeset(worktree, git, around);
  git.symbol_inference.truncated = observation.truncated;
  const commit = candidate && candidate !== state.head ? candidate : undefined;
  return { state, git, observation, comments: await readChangedComments(worktree, observation.files, commit) };
}

/** Stores a ChangeSet in place of the intent's previous one. Ownership is checked again, since capturing takes time. */
export function publishChangeset(
  tx: Transaction,
  input: ChangeSetInput,
  { state, git, observation, comments }: Capture,
) {
  const { agent, intent } = publishable(tx, actingAgent(tx, input.agent_id), input);
  const previous = latestChangeset(tx, intent.id);
  withdrawAcceptance(tx, intent, "revised");
  if (previous) changesets.update(tx.db, { ...previous, status: "SUPERSEDED", updated_at: tx.now });
  const provisional = transition(tx, intent, "PROVISIONAL"), { drift } = reconcile(intent.scopes, observation.scopes);

  const { id, summary, rationale, scopes, metadata } = intent;
  const changeset = changesets.insert(tx.db, {
    id: newId("chg"),
    agent_id: agent.id,
    task_id: intent.task_id,
    intent_id: id,
    summary: input.summary ?? summary,
    files: [...new Set([...input.files ?? [], ...observation.files])],
    symbols: [...new Set([...input.symbols ?? [], ...observation.symbols])],
    contracts: input.contracts ?? [],
    dependencies: input.dependencies?.map((given) => intents.find(tx.db, given)?.id ?? given) ?? [],
    tests: input.tests?.map((test) => ({ ...test, summary: test.summary ?? null })) ?? [],
    decisions:
      input.decisions?.map(({ title, rationale = "", alternatives = [] }) => ({ title, rationale, alternatives })) ??
        [],
    provenance: {
      agent: { id: agent.id, name: agent.name, model: agent.model, capabilities: agent.capabilities },
      task: { id: intent.task_id, title: intent.task },
      intent: { id, summary, rationale, scopes, metadata },
      git,
      declared: input.provenance ?? {},
      captured_at: tx.now,
    },
    base_ref: git.base_ref,
    git_ref: git.candidate,
    accepted_commit: null,
    integration_commit: null,
    supersedes_changeset_id: previous?.id ?? null,
    fingerprint: state.fingerprint,
    status: "PROVISIONAL",
    acceptance_verification: null,
    acceptance_reason: null,
    created_at: tx.now,
    updated_at: tx.now,
    ...observation.scopes.length > 0 && { observed: observation.scopes },
    ...drift.length > 0 && { drift },
  });
  setDependencies(tx, id, "changeset", changeset.dependencies);
  for (const decision of changeset.decisions) {
    recordDecision(tx, { ...decision, source: "changeset", scopes, subject_id: changeset.id, agent_id: agent.id });
  }
  captureComments(tx, changeset, comments);
  if (previous) {
    const change = { supersedes: previous.id, invalidated_state: intent.status, new_state: "PROVISIONAL" };
    record(tx, "changeset.revised", changeset.id, agent.id, change);
  }
  record(tx, "changeset.published", changeset.id, agent.id, changeset);
  if (changeset.observed || previous?.observed) {
    indexScopes(tx.db, id, observation.scopes);
    reevaluate(tx, provisional, "the code does something else than was thought");
  }
  return { ...changeset, open_conflicts: summariseOpenConflicts(tx, id) };
}

function publishable(tx: Transaction, agent: Agent, input: ChangeSetInput): { agent: Agent; intent: Intent } {
  const intent = getOwnedIntent(tx, input.intent_id, agent, "publish a ChangeSet for");
  requireStatus(intent, statusesThrough("ACCEPTED", "CLAIMED"), "publish a ChangeSet for");
  return { agent, intent };
}

async function baseOf(
  worktree: Repository,
  candidate: string | null,
  given: string | undefined,
): Promise<{ base: string | null; resolution: GitProvenance["base_resolution"] }> {
  if (given === undefined) {
    return candidate ? await firstParent(worktree, candidate) : { base: null, resolution: "unborn_worktree" };
  }
  const base = await requireCommit(worktree, given);
  if (base !== candidate) return { base, resolution: "caller_supplied" };
  throw new FmgError(
    "INVALID_INPUT",
    `Cannot publish: the base "${given}" is the candidate itself, so the diff would be empty. Commit the work first.`,
  );
}

/** Publishes a ChangeSet and scans it at once, so that its agent hears of a break before it waits for the checks. */
export async function publishAndScan(workspace: Workspace, input: ChangeSetInput) {
  const capture = await captureWork(workspace, input), { worktree, candidate } = capture.git;
  const changeset = transact(workspace, (tx) => publishChangeset(tx, input, capture));
  if (!candidate) return withReview(changeset, { conflicts: [], warnings: [] });
  const work = publishedWork(capture.git);
  // The ChangeSet is stored by now, and the gate scans again, so a scan that fails here is only worth a warning.
  const review = await reviewCode(workspace, requireWorktree(workspace, worktree, "scan"), changeset, work)
    .catch((error) => ({ conflicts: [], warnings: [toFmgError(error).message] }));
  const open_conflicts = transact(workspace, (tx) => summariseOpenConflicts(tx, changeset.intent_id));
  const warnings = [...review.warnings, ...capture.comments.warnings];
  return withReview({ ...changeset, open_conflicts }, { ...review, warnings });
}
