import { destroyedDependency } from "../conflicts/intent_rules/destroyed_dependency.ts";
import type { Declaration, IntentFinding } from "../conflicts/intent_rules/overlap.ts";
import { destroyedTerm, fileTerm } from "../conflicts/match_scopes.ts";

import { isDestructive } from "../conflicts/scope.ts";
import { shortName } from "../symbols/index/file_summary.ts";
import { isStranded } from "./claims.ts";
import type { CodeNames } from "./code_names.ts";
import { type Subject, weigh } from "./detection.ts";
import { findByTerms, liveIntents } from "./intent_index.ts";
import { type Intent, ownerOf } from "./intents.ts";
import { displayName } from "./origin.ts";
import { transact, type Workspace } from "./workspace.ts";

/** A declaration that destroys a symbol, and another's on a symbol whose file mentions that name. */
interface Suspect {
  destroyer: Declaration;
  user: Declaration;
  mine: Declaration;
  other: Intent;
}

/** Finds the live intents that destroy what this work's symbols use, or whose symbols use what it destroys. */
export async function findDestroyedDependencies(
  workspace: Workspace,
  names: CodeNames,
  subject: Subject,
): Promise<{ other: Intent; findings: IntentFinding[] }[]> {
  const suspects = findSuspects(workspace, names, subject);
  if (suspects.length === 0) return [];
  // Only now is code read: a mention is rare, and proves nothing until it is resolved.
  const { confirmUses } = await import("../symbols/index/confirm_uses.ts");
  const pairs = suspects.map(({ user, destroyer }) => ({ user: user.resolved!, used: destroyer.resolved! }));
  const confirmed = await confirmUses(names.repository, names.commit, pairs);
  const byIntent = Map.groupBy(suspects.filter((_, index) => confirmed[index]), ({ other }) => other);
  return transact(workspace, (tx) =>
    [...byIntent].map(([other, found]) => {
      const findings = found.map(({ destroyer, user, mine }) => destroyedDependency(destroyer, user, mine));
      return { other, findings: weigh(tx, subject.id, other.id, findings) };
    }));
}

function findSuspects(workspace: Workspace, { table }: CodeNames, subject: Subject): Suspect[] {
  const own = subject.scopes.filter(({ resolved }) => resolved).map((scope) => ({
    ...scope,
    agentName: subject.agentName,
  }));
  if (own.length === 0) return [];
  const lastPart = ({ resolved }: Declaration) => shortName(resolved!.name);
  const terms = own.flatMap((mine) => [
    ...table.mentionsIn(mine.resolved!.file).map(destroyedTerm),
    ...isDestructive(mine.operation) ? table.mentioning(lastPart(mine)).map(fileTerm) : [],
  ]);
  const others = transact(workspace, (tx) =>
    liveIntents(tx.db, findByTerms(tx.db, terms, "live")).flatMap((other) => {
      const owner = ownerOf(tx, other);
      workspace.meter?.compare(own, other.scopes);
      return other.id === subject.id || isStranded(tx, other, owner) ? [] : { other, agentName: displayName(owner) };
    }));
  return others.flatMap(({ other, agentName }) =>
    other.scopes.filter(({ resolved }) => resolved).flatMap((scope) => {
      const theirs = { ...scope, agentName };
      return own.flatMap((mine) =>
        [[mine, theirs], [theirs, mine]].map(([destroyer, user]) => ({
          destroyer: destroyer!,
          user: user!,
          mine,
          other,
        }))
      );
    })
  ).filter(({ destroyer, user }) =>
    isDestructive(destroyer.operation) && !isNested(destroyer, user) &&
    table.mentionsIn(user.resolved!.file).includes(lastPart(destroyer))
  );
}

/** A symbol and its own members are the business of the rules on overlap. */
function isNested({ resolved: one }: Declaration, { resolved: other }: Declaration): boolean {
  const [a, b] = [`${one!.name}::`, `${other!.name}::`];
  return one!.file === other!.file && (a.startsWith(b) || b.startsWith(a));
}
