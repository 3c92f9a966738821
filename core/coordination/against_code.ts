import { strongestFirst } from "../conflicts/rules.ts";
import type { DeclaredScope } from "../conflicts/scope.ts";
import { checkConflicts, type CheckInput, ephemeral, type Report, subjectOf } from "./check_conflicts.ts";
import { dismissConflict, openConflictsOf, otherSide, presented } from "./conflicts.ts";
import { storeChanges } from "./detection.ts";

import { intents, LIVE_STATUSES, ownerOf } from "./intents.ts";
import type { PublishOutcome } from "./publish_intent.ts";
import { findDestroyedDependencies } from "./symbol_uses.ts";
import { verifySymbols } from "./verify_symbols.ts";
import { transact, type Workspace } from "./workspace.ts";

// Reading code can take a parse, which no transaction may span, so it comes before and after the one that declares.

/** Opens the code's names if any scope is a symbol, and lets the workspace resolve declarations with them. */
async function namesFor(workspace: Workspace, scopes: (string | DeclaredScope)[] = []) {
  const keys = scopes.flatMap((scope) =>
    typeof scope === "string"
      ? /^\s*symbol\s*:(.*?)(=\s*\w+\s*)?$/i.exec(scope)?.[1] ?? []
      : scope.kind === "symbol"
      ? scope.key
      : []
  );
  if (!workspace.repository || keys.length === 0) return undefined;
  // A call that the ledger would refuse must not leave a cache behind.
  transact(workspace, () => {});
  const names = await (await import("./code_names.ts")).openCodeNames(workspace.repository, keys);
  workspace.resolveScope = names && ((scope) => names.resolve(scope));
  return names;
}

/** Runs a step that declares `scopes`, with their symbols resolved, and adds what the code says about them. */
export async function declareAgainstCode<Outcome extends PublishOutcome>(
  workspace: Workspace,
  scopes: (string | DeclaredScope)[] | undefined,
  declare: () => Outcome | Promise<Outcome>,
): Promise<Outcome> {
  const names = await namesFor(workspace, scopes), outcome = await declare(), { intent } = outcome;
  const misspelt = names?.misspellings(intent.scopes) ?? [];
  const warnings = [...outcome.warnings ?? [], ...misspelt, ...await verifySymbols(workspace, intent.scopes)];
  const subject = () => ({ ...intent, agentName: transact(workspace, (tx) => ownerOf(tx, intent).name) });
  const isResolved = names && intent.scopes.some(({ resolved }) => resolved);
  const uses = isResolved ? await findDestroyedDependencies(workspace, names, subject()) : [];
  const earlier = scopes ? outcome.conflicts.filter(({ kind }) => kind === "destroyed_dependency") : [];
  if (uses.length + earlier.length === 0) return { ...outcome, ...warnings.length > 0 && { warnings } };

  const conflicts = transact(workspace, (tx) => {
    const isLive = (id: string) => LIVE_STATUSES.includes(intents.get(tx.db, id).status);
    for (const { other, findings } of uses) {
      if (isLive(intent.id) && isLive(other.id)) storeChanges(tx, intent, other, findings);
    }
    for (const conflict of openConflictsOf(tx, intent.id).filter(({ kind }) => kind === "destroyed_dependency")) {
      const standing = uses.find(({ other }) => other.id === otherSide(conflict, intent.id))?.findings ?? [];
      if (standing.some(({ identity }) => identity === conflict.identity)) continue;
      dismissConflict(tx, conflict, intent, "the intent was amended");
    }
    return openConflictsOf(tx, intent.id).reverse().map(presented).sort(strongestFirst);
  });
  return { ...outcome, conflicts, ...warnings.length > 0 && { warnings } };
}

/** Checks for conflicts as {@link checkConflicts} does; a preview also hears what the code says. */
export async function checkAgainstCode(workspace: Workspace, input: CheckInput): Promise<Report> {
  const names = await namesFor(workspace, input.scopes);
  const { subject, report } = transact(workspace, (tx) => {
    const subject = subjectOf(tx, input);
    return { subject, report: checkConflicts(tx, subject) };
  });
  if (!names) return report;
  const uses = await findDestroyedDependencies(workspace, names, subject), now = new Date().toISOString();
  const found = uses.flatMap(({ other, findings }) =>
    findings.map((finding) => ephemeral(finding, subject, other, now))
  );
  const warnings = [...report.warnings ?? [], ...names.misspellings(subject.scopes)];
  return {
    ...report,
    conflicts: [...report.conflicts, ...found].sort(strongestFirst),
    ...warnings.length > 0 && { warnings },
  };
}
