import type { Database } from "../../wasm/sqlite/database.ts";
import { fileDecisions } from "./decision_index.ts";
import { type Decision, decisionsWhere, stands } from "./decisions.ts";
import { type SearchTerm, searchTerms, toExpression } from "./search_terms.ts";

/** A word that more decisions hold than this is common, and only some of its holders are scored. */
const MOST_HOLDERS = 200;

/** How many of the best by BM25 are ranked in full, beyond those that were asked for. */
const SPARE = 40;

/** How a match counts: in a title, as the mere start of a word, and in a decision that no longer stands. */
const TITLE_WEIGHT = 4, PREFIX_WEIGHT = 0.8, RETIRED_WEIGHT = 0.35;

/** A decision that a search found. `score` is from 0 to 1, and compares only within that search. */
export type Found = Decision & { score: number };

/**
 * The best decisions for a query. What counts first is which of its words a decision holds, rare ones most; BM25 orders
 * those that hold the same. BM25 alone would not do: it gives no weight to a word that half of a small store holds.
 */
export function searchDecisions(db: Database, query: string, limit: number): Found[] {
  const terms = searchTerms(query);
  if (terms.length === 0) return [];
  fileDecisions(db);
  const { candidates, rarities } = shortlist(db, terms, Math.max(MOST_HOLDERS, limit));
  // The "+" keeps SQLite from running the whole query once for each candidate.
  const best = db.rows<[number, number]>(
    `SELECT rowid, -bm25(decision_words, ${TITLE_WEIGHT}, 1) AS fit FROM decision_words
    WHERE decision_words MATCH ? AND +rowid IN (SELECT value FROM json_each(?)) ORDER BY fit DESC, rowid DESC LIMIT ?`,
    ...[terms.map(toExpression).join(" OR "), JSON.stringify([...candidates]), limit + SPARE],
  );
  const fullMarks = 2 * rarities.reduce((sum, rarity) => sum + rarity);
  const found = best.flatMap(([seq, fit]) =>
    decisionsWhere(db, "seq = ?", seq).map((decision) => {
      const words = db.value<string>("SELECT title || ' ' || body FROM decision_words WHERE rowid = ?", seq)!;
      const held = terms.reduce((sum, term, index) => sum + rarities[index]! * matchIn(` ${words} `, term), 0);
      const score = held * (1 + fit / best[0]![1]) * (stands(decision) ? 1 : RETIRED_WEIGHT) / fullMarks;
      return { ...decision, score: Number(score.toPrecision(3)) };
    })
  );
  return found.sort((one, other) => other.score - one.score).slice(0, limit);
}

/** The newest decisions that match an FTS5 expression, by their place in the table. */
export function newestMatches(db: Database, expression: string, limit: number): number[] {
  const sql = "SELECT rowid FROM decision_words WHERE decision_words MATCH ? ORDER BY rowid DESC LIMIT ?";
  return db.column<number>(sql, expression, limit);
}

/** Scoring costs a look-up for each row, so it is kept to the rows that are likely to win. */
function shortlist(db: Database, terms: SearchTerm[], most: number): { candidates: Set<number>; rarities: number[] } {
  const total = db.value<number>("SELECT max(seq) FROM decisions") ?? 0;
  const candidates = new Set<number>(), common: string[] = [];
  const take = (expression: string) => {
    const rows = newestMatches(db, expression, most);
    for (const seq of rows) candidates.add(seq);
    return rows;
  };
  const rarities = terms.map(toExpression).map((expression) => {
    const holders = take(expression);
    if (holders.length < most) return Math.log(1 + total / Math.max(1, holders.length));
    common.push(expression);
    // How far back its newest holders reach tells what share of all decisions hold it.
    return Math.log(1 + (total - holders.at(-1)! + 1) / most);
  });
  if (common.length > 0) take(`title: (${common.join(" AND ")})`);
  if (common.length > 1) take(common.join(" AND "));
  return { candidates, rarities };
}

function matchIn(words: string, { forms, prefix }: SearchTerm): number {
  if (forms.some((form) => words.includes(` ${form} `))) return 1;
  return prefix && words.includes(` ${prefix}`) ? PREFIX_WEIGHT : 0;
}
