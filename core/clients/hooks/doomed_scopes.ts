import { basename, join } from "node:path";
import { pathOverlap } from "../../conflicts/path_pattern.ts";
import { type DeclaredScope, formatScope, isDestructive, SCOPE_OPERATIONS } from "../../conflicts/scope.ts";
import { formsOf } from "../../conflicts/scope_forms.ts";
import type { Agent } from "../../coordination/agents.ts";
import { isStranded } from "../../coordination/claims.ts";
import { type Intent, intents, LIVE_STATUSES, ownerOf } from "../../coordination/intents.ts";
import { displayName } from "../../coordination/origin.ts";
import type { Transaction } from "../../coordination/workspace.ts";
import { DISK } from "../../guard/disk.ts";
import { shortId } from "../../ledger/ids.ts";
import { memo } from "../../symbols/memo.ts";
import { quote } from "./notice_text.ts";
import type { WrittenFile } from "./observe.ts";
import { type HookSession, remember } from "./sessions.ts";

/** The kinds of scope whose key is a name in the code. */
const NAMED_IN_CODE = ["symbol", "component", "env"];

/**
 * Queues a warning for each thing in these files, or in the text that goes into them, that another agent has declared
 * it will replace or remove. It goes by names and parses nothing, because the edit is waiting.
 */
export function warnOfDoomedScopes(tx: Transaction, agent: Agent, session: HookSession, files: WrittenFile[]): void {
  const threats = intents.select(
    tx.db,
    `WHERE status IN (SELECT value FROM json_each(?)) AND agent_id != ? AND EXISTS (
       SELECT 1 FROM json_each(body, '$.scopes') WHERE value ->> 'operation' IN (SELECT value FROM json_each(?)))`,
    ...[JSON.stringify(LIVE_STATUSES), agent.id, JSON.stringify(SCOPE_OPERATIONS.filter(isDestructive))],
  );
  const words = new Map<WrittenFile, Set<string>>();
  const wordsOf = (file: WrittenFile) =>
    memo(
      words,
      file,
      () => new Set(namesIn(`${DISK.read(join(file.worktree.root, file.path)) ?? ""} ${file.text ?? ""}`)),
    );

  for (const intent of threats) {
    for (const scope of intent.scopes.filter(({ operation }) => isDestructive(operation))) {
      const file = files.find((file) => !isPartOf(intent, file) && holds(file, scope, wordsOf));
      const key = file && `${shortId(intent.id)} ${formatScope(scope)}=${scope.operation} ${file.path}`;
      if (!key || session.warned.includes(key)) continue;
      const owner = ownerOf(tx, intent);
      if (isStranded(tx, intent, owner)) continue;
      remember(session, "warned", [key]);
      session.backlog.push(
        `- ${quote(file.path, 200)} ${scope.kind === "file" ? "is within" : "names"} ${
          quote(formatScope(scope), 200)
        }` +
          `, which ${quote(displayName(owner), 80)} (agent ${shortId(owner.id)}) will ${scope.operation} in ` +
          `${shortId(intent.id)}: ${quote(intent.summary, 300)}. Agree with that agent before you build on it.`,
      );
    }
  }
}

/** An agent that builds a feature's task is carrying out what that feature has declared. */
function isPartOf({ metadata: { feature } }: Intent, { worktree }: WrittenFile): boolean {
  return typeof feature === "string" && basename(worktree.root).startsWith(`${feature}-`);
}

function holds(file: WrittenFile, scope: DeclaredScope, wordsOf: (file: WrittenFile) => Set<string>): boolean {
  const { path } = formsOf(scope);
  if (path) return pathOverlap(path, formsOf({ kind: "file", key: file.path }).path!) === "certain";
  if (!NAMED_IN_CODE.includes(scope.kind)) return false;
  // A member's name alone, such as "total", is too common: its type must be named too.
  const [name, holder] = namesIn(scope.key).reverse();
  return !!name && wordsOf(file).has(name) && (!holder || !/^\p{Lu}/u.test(holder) || wordsOf(file).has(holder));
}

function namesIn(text: string): string[] {
  return text.match(/[\p{L}\p{N}_$]+/gu) ?? [];
}
