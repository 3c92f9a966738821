import type { SqlValue } from "../../wasm/sqlite/database.ts";
import { matchNames } from "../conflicts/match_scopes.ts";
import type { Scope } from "../conflicts/scope.ts";
import { type Agent, getAgent } from "./agents.ts";
import { type ChangeSet, latestChangeset } from "./changesets.ts";
import { type Claim, claimsOf } from "./claims.ts";
import { openConflictsOf } from "./conflicts.ts";
import { directDependents } from "./dependencies.ts";
import { findByScope } from "./intent_index.ts";
import { type Intent, intents, type IntentStatus, ownerOf } from "./intents.ts";
import { readScopes } from "./read_scopes.ts";
import type { Transaction } from "./workspace.ts";

/** An intent with everything that hangs on it. */
export interface WorkItem {
  intent: Intent;
  agent: Agent;
  claims: Claim[];
  latest_changeset_id: string | null;
  latest_changeset: ChangeSet | null;
  dependents: string[];
  open_conflicts: number;
}

/** Finds work, newest first. A scope matches what an intent declares and everything that it has ever claimed. */
export function queryWork(
  tx: Transaction,
  input: { agent_id?: string; status?: IntentStatus; scope?: string | Scope; limit: number },
): WorkItem[] {
  const conditions = ["true"], values: SqlValue[] = [];
  if (input.agent_id !== undefined) conditions.push("agent_id = ?"), values.push(getAgent(tx, input.agent_id).id);
  if (input.status) conditions.push("status = ?"), values.push(input.status);
  const where = `WHERE ${conditions.join(" AND ")}`;
  if (input.scope === undefined) {
    return intents.select(tx.db, `${where} ORDER BY seq DESC LIMIT ?`, ...values, input.limit)
      .map((intent) => workItem(tx, intent));
  }

  const scopes = readScopes(tx, [input.scope]), items: WorkItem[] = [];
  const candidates = new Set([...findByScope(tx.db, scopes, "live"), ...findByScope(tx.db, scopes, "finished")]);
  for (const seq of [...candidates].sort((one, other) => other - one)) {
    const [intent] = intents.select(tx.db, `${where} AND seq = ?`, ...values, seq);
    const touched = intent ? [...intent.scopes, ...claimsOf(tx, intent.id).map(({ scope }) => scope)] : [];
    if (touched.some((scope) => matchNames(scope, scopes[0]!))) items.push(workItem(tx, intent!));
    if (items.length === input.limit) break;
  }
  return items;
}

function workItem(tx: Transaction, intent: Intent): WorkItem {
  const changeset = latestChangeset(tx, intent.id);
  return {
    intent,
    agent: ownerOf(tx, intent),
    claims: claimsOf(tx, intent.id),
    latest_changeset_id: changeset?.id ?? null,
    latest_changeset: changeset ?? null,
    dependents: directDependents(tx, intent.id),
    open_conflicts: openConflictsOf(tx, intent.id).length,
  };
}
