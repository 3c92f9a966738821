import * as v from "valibot";
import { declareAgainstCode } from "../coordination/against_code.ts";
import { claimWork as claim, releaseWork } from "../coordination/claim_work.ts";
import { INTENT_STATUSES } from "../coordination/intents.ts";
import { adoptWork as adopt, discardWork as discard, startWork as start } from "../coordination/lifecycle.ts";
import { queryWork as query } from "../coordination/query_work.ts";
import { beginWork as begin, finishWork as finish } from "../coordination/short_path.ts";

import { transact } from "../coordination/workspace.ts";
import { clamped, name, text, word } from "../fields.ts";
import { withDecisions } from "../memory/recall.ts";
import { Declarations, Dependencies, Id, LeaseSeconds, OwnWork, ScopeInput, Scopes } from "./inputs.ts";
import { defineOperation } from "./operation.ts";

/** Registers, publishes, claims and starts. */
export const beginWork = defineOperation({
  name: "begin_work",
  description: "Call before editing: publishes your intent, claims its scopes and starts. Returns conflicts. " +
    "Give agent_id, or name and worktree to register.",
  access: "anyone",
  effect: "write",
  input: {
    agent_id: v.optional(Id),
    name: v.optional(name(200)),
    model: v.optional(name(200)),
    worktree: v.optional(name(4096)),
    task: v.optional(text()),
    summary: text(),
    rationale: v.optional(text()),
    scopes: v.optional(Declarations),
    depends_on: v.optional(Dependencies),
    lease_seconds: v.optional(LeaseSeconds),
  },
  run: (workspace, input) =>
    withDecisions(workspace, declareAgainstCode(workspace, input.scopes, () => begin(workspace, input))),
});

/** Publishes, validates and accepts. */
export const finishWork = defineOperation({
  name: "finish_work",
  description: "Call after committing: publishes a ChangeSet, runs every check and accepts it if all gates pass.",
  access: "anyone",
  effect: "write",
  input: { ...OwnWork, summary: v.optional(text()), worktree: v.optional(name(4096)) },
  run: finish,
  failed: ({ accepted }) => !accepted,
});

/** Claims scopes. */
export const claimWork = defineOperation({
  name: "claim_work",
  description: "Lease scopes, or renew. Overlap only warns.",
  access: "anyone",
  effect: "write",
  input: { ...OwnWork, scopes: Scopes, reason: v.optional(text()), lease_seconds: v.optional(LeaseSeconds) },
  run: (workspace, input) => transact(workspace, (tx) => claim(tx, input)),
});

/** Releases claims. */
export const releaseClaims = defineOperation({
  name: "release_claims",
  description: "Release these claims, or all.",
  access: "anyone",
  effect: "write",
  input: { ...OwnWork, scopes: v.optional(Scopes) },
  run: (workspace, input) => transact(workspace, (tx) => releaseWork(tx, input)),
});

/** Finds work. */
export const queryWork = defineOperation({
  name: "query_work",
  description: "Find work, newest first.",
  access: "anyone",
  effect: "read",
  input: {
    agent_id: v.optional(Id),
    status: v.optional(word(INTENT_STATUSES)),
    scope: v.optional(ScopeInput),
    limit: v.optional(clamped(1, 500), 50),
  },
  run: (workspace, input) => transact(workspace, (tx) => query(tx, input)),
});

/** Starts claimed work. */
export const startWork = defineOperation({
  name: "start_work",
  description: "Start claimed work.",
  access: "anyone",
  effect: "write",
  input: OwnWork,
  run: (workspace, input) => transact(workspace, (tx) => start(tx, input)),
});

/** Takes over stranded work. */
export const adoptWork = defineOperation({
  name: "adopt_work",
  description: "Take over a stale agent's intent.",
  access: "anyone",
  effect: "write",
  input: { ...OwnWork, reason: text() },
  run: (workspace, input) => transact(workspace, (tx) => adopt(tx, input)),
});

/** Gives work up. */
export const discardWork = defineOperation({
  name: "discard_work",
  description: "Give up your intent for good.",
  access: "anyone",
  effect: "destructive",
  input: { ...OwnWork, reason: text(), landed_ref: v.optional(name()) },
  run: discard,
});
