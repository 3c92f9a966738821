// What the replies hold, for the OpenAPI document. A reply may hold more. The route table has the type checker prove
// that each operation gives at least this.
import * as v from "valibot";
import { SCOPE_KINDS, SCOPE_OPERATIONS } from "../../core/conflicts/scope.ts";
import { CHANGESET_STATUSES } from "../../core/coordination/changesets.ts";
import { INTENT_STATUSES } from "../../core/coordination/intents.ts";
import { STAGES } from "../../core/pipeline/features.ts";

const text = v.string(), maybe = v.nullable(text), texts = v.array(text), number = v.number(), flag = v.boolean();

/** An object whose fields the manual describes. */
export const Other = v.object({});

const Scope = v.object({ kind: v.picklist(SCOPE_KINDS), key: text });
const Declaration = v.object({ ...Scope.entries, operation: v.picklist(SCOPE_OPERATIONS) });

const Agent = v.object({
  id: text,
  name: text,
  model: maybe,
  capabilities: texts,
  worktree: maybe,
  git_branch: maybe,
  git_head: maybe,
  registered_at: text,
  last_seen_at: text,
});

const Intent = v.object({
  id: text,
  agent_id: text,
  task_id: text,
  task: text,
  summary: text,
  rationale: maybe,
  scopes: v.array(Declaration),
  depends_on: texts,
  metadata: Other,
  status: v.picklist(INTENT_STATUSES),
  created_at: text,
  updated_at: text,
});

const Claim = v.object({
  id: text,
  agent_id: text,
  intent_id: text,
  scope: Scope,
  status: v.picklist(["ACTIVE", "RELEASED", "EXPIRED"]),
  reason: maybe,
  lease_expires_at: text,
  created_at: text,
});

const finding = {
  severity: v.picklist(["HIGH", "MEDIUM", "LOW"]),
  score: number,
  scope: v.nullable(Scope),
  ...{ explanation: text, suggestion: text, evidence: v.object({ rule: text }), detected_at: text },
};

const Conflict = v.object({
  id: text,
  kind: text,
  source_intent_id: maybe,
  target_intent_id: maybe,
  ...finding,
  status: v.picklist(["OPEN", "COORDINATING", "RESOLVED", "OVERRIDDEN", "DISMISSED"]),
});

const ChangeSet = v.object({
  id: text,
  agent_id: text,
  task_id: text,
  intent_id: text,
  summary: text,
  files: texts,
  symbols: texts,
  contracts: texts,
  dependencies: texts,
  provenance: Other,
  base_ref: maybe,
  git_ref: maybe,
  fingerprint: text,
  accepted_commit: maybe,
  integration_commit: maybe,
  supersedes_changeset_id: maybe,
  acceptance_reason: maybe,
  acceptance_verification: v.nullable(v.picklist(["VERIFIED", "FAILED", "UNVERIFIED"])),
  status: v.picklist(CHANGESET_STATUSES),
  created_at: text,
  updated_at: text,
});

const run = {
  id: text,
  changeset_id: text,
  command: texts,
  passed: flag,
  exit_code: v.nullable(number),
  stdout: text,
  stderr: text,
  duration_ms: number,
  run_at: text,
};

const PublishOutcome = v.object({
  intent: Intent,
  conflicts: v.array(Conflict),
  related_work: v.optional(v.array(v.object({ intent_id: text, agent_id: text, summary: text, asserted: flag }))),
  assessment_required: flag,
});

/** The shapes, by the names that the document gives them. */
export const SHAPES = {
  Agent,
  Intent,
  Claim,
  Conflict,
  ChangeSet,
  PublishOutcome,
  Scope,
  Begun: v.object({ ...PublishOutcome.entries, agent: Agent, claims: v.array(Claim) }),
  Finished: v.object({ accepted: flag, passed: flag, changeset: ChangeSet }),
  IntentDetail: v.object({ intent: Intent, agent: Agent, open_conflicts: v.object({ count: number, ids: texts }) }),
  Claimed: v.object({ claims: v.array(Claim), warnings: v.array(Conflict), advisory_only: flag }),
  WorkItem: v.object({
    intent: Intent,
    agent: Agent,
    claims: v.array(Claim),
    latest_changeset: v.nullable(ChangeSet),
    latest_changeset_id: maybe,
    dependents: texts,
    open_conflicts: number,
  }),
  Report: v.object({ conflicts: v.array(Conflict), checked_intents: number, blocking: flag, ephemeral: flag }),
  Detection: v.object({ id: text, conflict_id: text, previously_settled: flag, ...finding }),
  Assessment: v.object({
    id: text,
    agent_id: text,
    intent_id: text,
    related_intent_id: text,
    verdict: text,
    rationale: text,
    action: text,
    created_at: text,
  }),
  Message: v.object({
    id: text,
    from_agent_id: maybe,
    to_agent_id: text,
    message: text,
    conflict_id: maybe,
    changeset_id: maybe,
    created_at: text,
  }),
  Validation: v.object({ ...run, fingerprint: text }),
  Attempt: v.object({ ...run, check: maybe, authoritative: flag, stale_reason: maybe }),
  Event: v.object({
    seq: number,
    event_id: text,
    event_type: text,
    entity_type: text,
    entity_id: text,
    agent_id: maybe,
    payload: v.unknown(),
    created_at: text,
    prev_hash: text,
    event_hash: text,
  }),
  Audit: v.object({ valid: flag, events_verified: number, last_seq: v.nullable(number), head_hash: maybe }),
  Graph: v.object({
    nodes: v.array(v.object({ id: text, kind: text, key: text, label: text })),
    edges: v.array(v.object({ id: text, from: text, to: text, kind: text })),
  }),
  Status: v.object({
    agents: v.array(v.object({ id: text, name: text, stale: flag })),
    intents: v.array(v.object({ status: text, count: number })),
    claims: v.array(v.object({ id: text, agent_id: text, intent_id: text, scope: Scope })),
    conflicts: v.array(v.object({ id: text, kind: text, severity: text })),
    changesets: v.array(v.object({ status: text, count: number, ids: texts, intent_ids: texts })),
    as_of_event: number,
  }),
  Decision: v.object({ id: text, title: text, rationale: text, status: text, created_at: text }),
  Scan: v.object({ conflicts: v.array(Conflict), blocking: flag, coverage: Other }),
  Feature: v.object({
    id: text,
    title: text,
    stage: v.picklist(STAGES),
    state: text,
    branch: maybe,
    next_step: text,
    awaiting: v.nullable(v.object({ artifact: text, sha256: text })),
    tasks: v.array(v.object({ id: text, title: text, state: text, depends_on: texts })),
  }),
};
