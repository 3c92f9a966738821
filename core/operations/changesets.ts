import * as v from "valibot";
import { acceptChangeset as accept } from "../coordination/accept_changeset.ts";
import { changesets } from "../coordination/changesets.ts";
import { publishAndScan } from "../coordination/publish_changeset.ts";
import { recordCommit as record } from "../coordination/record_commit.ts";
import { validateChangeset } from "../coordination/validate_changeset.ts";
import { attempts } from "../coordination/verification.ts";
import { transact } from "../coordination/workspace.ts";
import { argv, clamped, jsonObject, list, name, text } from "../fields.ts";
import { Dependencies, Id, OwnWork } from "./inputs.ts";
import { defineOperation } from "./operation.ts";

const Names = v.optional(list(name(4096), 10_000)), Ref = name(), Folder = name(4096);
const ReportedTest = v.strictObject({ command: text(), status: name(200), summary: v.nullish(text()) });
const Decision = v.strictObject({
  title: text(),
  rationale: v.optional(text()),
  alternatives: v.optional(list(text(), 50)),
});

/** Publishes a ChangeSet. */
export const publishChangeset = defineOperation({
  name: "publish_changeset",
  description: "Publish your worktree's exact state for verification.",
  access: "anyone",
  effect: "write",
  input: {
    ...OwnWork,
    summary: text(),
    files: Names,
    symbols: Names,
    contracts: Names,
    dependencies: v.optional(Dependencies),
    tests: v.optional(list(ReportedTest, 200)),
    decisions: v.optional(list(Decision, 50)),
    provenance: v.optional(jsonObject()),
    git_ref: v.optional(Ref),
    base_ref: v.optional(Ref),
    worktree: v.optional(Folder),
  },
  run: publishAndScan,
});

/** Reads one ChangeSet. */
export const getChangeset = defineOperation({
  name: "get_changeset",
  description: "Read a ChangeSet.",
  access: "anyone",
  effect: "read",
  input: { id: Id },
  run: (workspace, { id }) => transact(workspace, ({ db }) => changesets.get(db, id)),
});

/** Lists every run for a ChangeSet, newest first. */
export const listAttempts = defineOperation({
  name: "list_attempts",
  description: "List a ChangeSet's check runs.",
  access: "operator",
  effect: "read",
  input: { changeset_id: Id },
  run: (workspace, { changeset_id }) =>
    transact(
      workspace,
      ({ db }) => attempts.select(db, "WHERE changeset_id = ? ORDER BY seq DESC", changesets.get(db, changeset_id).id),
    ),
});

/** Runs checks. */
export const runVerification = defineOperation({
  name: "run_verification",
  description: "Run every registered check, or the one named.",
  access: "anyone",
  effect: "write",
  input: {
    changeset_id: Id,
    check: v.optional(name(64)),
    command: v.optional(argv()),
    worktree: v.optional(Folder),
    timeout_seconds: v.optional(clamped(1, 3600)),
  },
  operatorFields: ["command", "worktree", "timeout_seconds"],
  run: validateChangeset,
  failed: ({ passed }) => !passed,
});

/** Accepts a ChangeSet. */
export const acceptChangeset = defineOperation({
  name: "accept_changeset",
  description: "Accept verified, committed work. Merges nothing.",
  access: "anyone",
  effect: "write",
  input: {
    changeset_id: Id,
    git_ref: v.optional(Ref),
    allow_high_conflicts: v.optional(v.boolean()),
    allow_unverified: v.optional(v.boolean()),
    override_reason: v.optional(text()),
  },
  operatorFields: ["allow_high_conflicts", "allow_unverified", "override_reason"],
  run: accept,
});

/** Records a landing. */
export const recordCommit = defineOperation({
  name: "record_commit",
  description: "Record that accepted work landed in git_ref.",
  access: "anyone",
  effect: "write",
  input: { changeset_id: Id, git_ref: Ref },
  run: record,
});
