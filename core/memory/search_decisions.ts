import type { Database } from "../../wasm/sqlite/database.ts";
import { fileDecisions } from "./decision_index.ts";
import { type Decision, decisionsWhere, stands } from "./decisions.ts";
import { type SearchTerm, searchTerms, toExpression } from "./search_terms.ts";

/** A word that more decisions hold than this is common, and only some of its holders are scored. */
const MOST_HOLDERS = 200;

/** Of a query's common words, only this many of the rarest choose the candidates. All count in ranking them. */
const MOST_COMMON_WORDS = 3;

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
  const { candidates, scored, rarities } = shortlist(db, terms, Math.max(MOST_HOLDERS, limit));
  // The "+" keeps SQLite from running the whole query once for each candidate.
  const best = db.rows<[number, number]>(
    `SELECT rowid, -bm25(decision_words, ${TITLE_WEIGHT}, 1) AS fit FROM decision_words
    WHERE decision_words MATCH ? AND +rowid IN (SELECT value FROM json_each(?)) ORDER BY fit DESC, rowid DESC LIMIT ?`,
    ...[scored.join(" OR "), JSON.stringify([...candidates]), limit + SPARE],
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

/** What is worth scoring: BM25 costs a look-up for each row, and a pass over the holders of each word. */
interface Shortlist {
  candidates: Set<number>;
  /** The terms that it is scored by, as FTS5 expressions. */
  scored: string[];
  /** The weight of each term. */
  rarities: number[];
}

function shortlist(db: Database, terms: SearchTerm[], most: number): Shortlist {
  const total = db.value<number>("SELECT max(seq) FROM decisions") ?? 0;
  const words = terms.map(toExpression).map((expression) => {
    const holders = newestMatches(db, expression, most), isCommon = holders.length === most;
    // How far back a common word's newest holders reach tells what share of all decisions hold it.
    const span = isCommon ? total - holders.at(-1)! + 1 : total;
    return { expression, holders, isCommon, rarity: Math.log(1 + span / Math.max(1, holders.length)) };
  });
  const common = words.filter(({ isCommon }) => isCommon).sort((one, other) => other.rarity - one.rarity)
    .slice(0, MOST_COMMON_WORDS);
  const scored = [...words.filter(({ isCommon }) => !isCommon), ...common];
  const together = common.map(({ expression }) => expression).join(" AND ");
  return {
    candidates: new Set([
      ...scored.flatMap(({ holders }) => holders),
      ...common.length > 0 ? newestMatches(db, `title: (${together})`, most) : [],
      ...common.length > 1 ? newestMatches(db, together, most) : [],
    ]),
    scored: scored.map(({ expression }) => expression),
    rarities: words.map(({ rarity }) => rarity),
  };
}

function matchIn(words: string, { forms, prefix }: SearchTerm): number {
  if (forms.some((form) => words.includes(` ${form} `))) return 1;
  return prefix && words.includes(` ${prefix}`) ? PREFIX_WEIGHT : 0;
}
