import type { Database } from "../../wasm/sqlite/database.ts";
import { SIMILAR_SUMMARIES } from "../conflicts/intent_rules/duplicate_work.ts";
import { RELATED_KEYS, scopeTerms } from "../conflicts/match_scopes.ts";
import type { Scope } from "../conflicts/scope.ts";
import { formsOf } from "../conflicts/scope_forms.ts";
import { tokensOf } from "../conflicts/tokens.ts";
import { type Intent, intents, isLive } from "./intents.ts";
import { fileWords, findSimilar, type WordSet } from "./word_index.ts";

// The index only narrows the search: it may offer too much, and the rules decide. It refers to intents by `seq`.

type Wording = Pick<Intent, "summary" | "scopes">;

function seqOf(db: Database, intentId: string): number {
  return db.value<number>("SELECT seq FROM intents WHERE id = ?", intentId)!;
}

function wordSets({ summary, scopes }: Wording): WordSet[] {
  const keys = scopes.filter(({ observed }) => !observed).map((scope): WordSet => ({
    field: "key",
    words: formsOf(scope).tokens,
  }));
  return [{ field: "summary", words: tokensOf(summary) }, ...keys];
}

function filedUnder(scopes: Scope[]): string {
  return JSON.stringify(scopes.flatMap((scope) => scopeTerms(scope).filedUnder));
}

/** Makes a live intent findable by scopes that it declared, claimed or was seen to change. */
export function indexScopes(db: Database, intentId: string, scopes: Scope[]): void {
  const statement = "INSERT OR IGNORE INTO scope_terms SELECT 1, value, ? FROM json_each(?)";
  db.run(statement, seqOf(db, intentId), filedUnder(scopes));
}

/** Enters an intent into the comparison, in place of its `previous` wording if it had one. */
export function indexIntent(db: Database, intent: Intent, previous?: Wording): void {
  const seq = seqOf(db, intent.id);
  if (previous) fileWords(db, seq, wordSets(previous), -1);
  fileWords(db, seq, wordSets(intent), 1);
  indexScopes(db, intent.id, intent.scopes);
}

/** Takes finished work out of the comparison. Queries by scope still find it. */
export function retireIntent(db: Database, intent: Intent, undeclared: Scope[]): void {
  const seq = seqOf(db, intent.id);
  fileWords(db, seq, wordSets(intent), -1);
  db.run(
    "UPDATE OR REPLACE scope_terms SET live = 0 WHERE live = 1 AND intent = ? AND term IN (SELECT value FROM json_each(?))",
    seq,
    filedUnder([...intent.scopes, ...undeclared]),
  );
}

/** Takes an intent out of the index altogether. */
export function unindexIntent(db: Database, intent: Intent, undeclared: Scope[]): void {
  const seq = seqOf(db, intent.id);
  if (isLive(intent)) fileWords(db, seq, wordSets(intent), -1);
  db.run(
    "DELETE FROM scope_terms WHERE live IN (0, 1) AND intent = ? AND term IN (SELECT value FROM json_each(?))",
    seq,
    filedUnder([...intent.scopes, ...undeclared]),
  );
}

/** The intents that are filed under any of these terms. */
export function findByTerms(db: Database, terms: string[], state: "live" | "finished"): number[] {
  return db.column(
    "SELECT intent FROM json_each(?) CROSS JOIN scope_terms ON live = ? AND term = value",
    JSON.stringify([...new Set(terms)]),
    Number(state === "live"),
  );
}

/** The intents, live or finished, that may have declared or claimed something that meets one of `scopes`. */
export function findByScope(db: Database, scopes: Scope[], state: "live" | "finished"): number[] {
  const terms = scopes.map(scopeTerms), live = Number(state === "live");
  const exact = findByTerms(db, terms.flatMap(({ lookUp }) => lookUp), state);
  // A folder's term ends in "/", and "0" is the next character.
  const below = terms.flatMap(({ lookBelow }) =>
    lookBelow === undefined ? [] : db.column<number>(
      "SELECT intent FROM scope_terms WHERE live = ? AND term > ? AND term < ?",
      live,
      lookBelow,
      `${lookBelow.slice(0, -1)}0`,
    )
  );
  return [...exact, ...below];
}

/** The live intents among `seqs`, oldest first. */
export function liveIntents(db: Database, seqs: number[]): Intent[] {
  if (seqs.length === 0) return [];
  return intents.select(db, "WHERE seq IN (SELECT value FROM json_each(?)) ORDER BY seq", JSON.stringify(seqs))
    .filter(isLive);
}

/** Every live intent that a rule could relate to this wording, oldest first. */
export function findCandidates(db: Database, wording: Wording): Intent[] {
  const similar = wordSets(wording)
    .flatMap((set) => findSimilar(db, set, set.field === "key" ? RELATED_KEYS : SIMILAR_SUMMARIES));
  return liveIntents(db, [...findByScope(db, wording.scopes, "live"), ...similar]);
}

/** Whether any intent declared exactly this scope. */
export function isDeclared(db: Database, scope: Scope): boolean {
  const seqs = [...findByScope(db, [scope], "live"), ...findByScope(db, [scope], "finished")];
  return intents.select(db, "WHERE seq IN (SELECT value FROM json_each(?))", JSON.stringify(seqs))
    .some(({ scopes }) => scopes.some((declared) => formsOf(declared).full === formsOf(scope).full));
}
