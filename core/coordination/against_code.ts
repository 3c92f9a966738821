import { strongestFirst } from "../conflicts/rules.ts";
import type { DeclaredScope } from "../conflicts/scope.ts";
import { checkConflicts, type CheckInput, ephemeral, type Report, subjectOf } from "./check_conflicts.ts";
import type { CodeNames } from "./code_names.ts";
import { dismissConflict, openConflictsOf, otherSide, presented } from "./conflicts.ts";
import { storeChanges } from "./detection.ts";

import { type Intent, intents, LIVE_STATUSES, ownerOf } from "./intents.ts";
import { displayName } from "./origin.ts";
import type { PublishOutcome } from "./publish_intent.ts";
import { findDestroyedDependencies } from "./symbol_uses.ts";
import { verifySymbols } from "./verify_symbols.ts";
import { transact, type Transaction, type Workspace } from "./workspace.ts";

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
  const uses = await findUses(workspace, names, intent);
  const earlier = scopes ? outcome.conflicts.filter(({ kind }) => kind === "destroyed_dependency") : [];
  if (uses.length + earlier.length === 0) return { ...outcome, ...warnings.length > 0 && { warnings } };

  const conflicts = transact(workspace, (tx) => {
    storeUses(tx, intent, uses);
    return openConflictsOf(tx, intent.id).reverse().map(presented).sort(strongestFirst);
  });
  return { ...outcome, conflicts, ...warnings.length > 0 && { warnings } };
}

/** Stores what the code says about an intent whose symbols were resolved in another clone. */
export async function meetInCode(workspace: Workspace, intent: Intent): Promise<void> {
  const uses = await findUses(workspace, await namesFor(workspace, intent.scopes), intent);
  transact(workspace, (tx) => storeUses(tx, intent, uses));
}

async function findUses(workspace: Workspace, names: CodeNames | undefined, intent: Intent) {
  if (!names || !intent.scopes.some(({ resolved }) => resolved)) return [];
  const agentName = transact(workspace, (tx) => displayName(ownerOf(tx, intent)));
  return await findDestroyedDependencies(workspace, names, { ...intent, agentName });
}

function storeUses(tx: Transaction, intent: Intent, uses: Awaited<ReturnType<typeof findUses>>): void {
  const isLive = (id: string) => LIVE_STATUSES.some((status) => status === intents.find(tx.db, id)?.status);
  for (const { other, findings } of uses) {
    if (isLive(intent.id) && isLive(other.id)) storeChanges(tx, intent, other, findings);
  }
  for (const conflict of openConflictsOf(tx, intent.id).filter(({ kind }) => kind === "destroyed_dependency")) {
    const standing = uses.find(({ other }) => other.id === otherSide(conflict, intent.id))?.findings ?? [];
    if (standing.some(({ identity }) => identity === conflict.identity)) continue;
    dismissConflict(tx, conflict, intent, "the intent was amended");
  }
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
