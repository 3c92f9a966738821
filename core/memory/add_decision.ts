import type { Scope } from "../conflicts/scope.ts";
import { formsOf } from "../conflicts/scope_forms.ts";
import { sessionAgentOf } from "../coordination/agents.ts";
import { readScopes } from "../coordination/read_scopes.ts";
import type { Transaction } from "../coordination/workspace.ts";
import { FmgError } from "../fmg_error.ts";
import { shortId } from "../ledger/ids.ts";
import { fileDecisions } from "./decision_index.ts";
import {
  announceDecision,
  changeDecision,
  type Decision,
  decisions,
  decisionsWhere,
  getDecision,
  stands,
} from "./decisions.ts";

/** A decision as someone states it. */
export interface DecisionInput extends Partial<Pick<Decision, "rationale" | "context" | "alternatives" | "tags">> {
  text: string;
  status?: Decision["status"];
  scopes?: (string | Scope)[];
}

/** Stores a decision. Stating a standing one again only adds what is new to it. */
export function addDecision(tx: Transaction, { text, ...input }: DecisionInput): Decision {
  const title = text.trim(), scopes = readScopes(tx, input.scopes ?? []);
  const same = decisionsWhere(tx.db, "title = ?", title).find((known) =>
    stands(known) &&
    (["rationale", "context", "status"] as const).every((field) =>
      input[field] === undefined || input[field] === known[field]
    )
  );
  const decision = same
    ? changeDecision(tx, same, {
      scopes: [...new Map([...scopes, ...same.scopes].map((scope) => [formsOf(scope).full, scope])).values()],
      tags: [...new Set([...same.tags, ...input.tags ?? []])],
      alternatives: [...new Set([...same.alternatives, ...input.alternatives ?? []])],
    })
    : announceDecision(tx, {
      ...input,
      title,
      scopes,
      source: "added",
      agent_id: sessionAgentOf(tx, tx.workspace)?.id,
    });
  fileDecisions(tx.db);
  return decision;
}

/** A decision that was retired, and the one that took its place. */
export interface Supersession {
  superseded: Decision;
  replacement: Decision;
}

/** Retires a decision in favour of another. `by` is that one's id, or the text of a new one about the same scopes. */
export function supersedeDecision(
  tx: Transaction,
  input: { id: string; by: string; rationale?: string },
): Supersession {
  const old = getDecision(tx, input.id), { by, rationale } = input;
  const refuse = (why: string) => new FmgError("INVALID_TRANSITION", `Cannot supersede ${shortId(old.id)}: ${why}`);
  const replacement = /^(dec_\w*|[0-9a-f]{4,})$/i.test(by.trim())
    ? getDecision(tx, by)
    : addDecision(tx, { text: by, rationale, tags: old.tags, scopes: old.scopes });
  if (replacement.id === old.id) throw refuse("a decision cannot replace itself. Name another, or give new text.");
  // Only a standing decision replaces another, so that no chain can lead back to its start.
  if (!stands(replacement)) throw refuse(`${shortId(replacement.id)} is ${replacement.status}. Name one that stands.`);
  if (old.superseded_by && old.superseded_by !== replacement.id && decisions.find(tx.db, old.superseded_by)) {
    throw refuse(`${shortId(old.superseded_by)} has replaced it already. Supersede that one.`);
  }
  const superseded = changeDecision(tx, old, { status: "superseded", superseded_by: replacement.id });
  const scopes = replacement.scopes.length > 0 ? replacement.scopes : old.scopes;
  return { superseded, replacement: changeDecision(tx, replacement, { scopes }) };
}
