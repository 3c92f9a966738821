import type { Database } from "../../wasm/sqlite/database.ts";

/** The words of one summary or key. `field` keeps the two apart. */
export interface WordSet {
  field: "summary" | "key";
  words: ReadonlySet<string>;
}

/** Reading a row of the index costs about this many times less than examining a false candidate. */
const ROWS_PER_CANDIDATE = 20;

/** The empty word is counted once per intent, which gives the number of live intents without a scan. */
const EVERY_INTENT = "";

function indexed({ field, words }: WordSet): string[] {
  return [...words].map((word) => `${field[0]}${word}`);
}

/** Files an intent under its words, or with a `change` of -1 takes it out again. */
export function fileWords(db: Database, intent: number, sets: WordSet[], change: 1 | -1): void {
  const statement = change > 0
    ? "INSERT OR IGNORE INTO words SELECT value, ?2, ?3 FROM json_each(?1)"
    : "DELETE FROM words WHERE word IN (SELECT value FROM json_each(?1)) AND size = ?2 AND intent = ?3";
  for (const set of sets) db.run(statement, JSON.stringify(indexed(set)), set.words.size, intent);
  db.run(
    `INSERT INTO word_counts SELECT value, ?2 FROM json_each(?1) WHERE true
     ON CONFLICT DO UPDATE SET count = count + ?2`,
    JSON.stringify([...new Set([EVERY_INTENT, ...sets.flatMap(indexed)])]),
    change,
  );
}

/** How many intents are filed. */
export function countFiled(db: Database): number {
  return db.value<number>("SELECT count FROM word_counts WHERE word = ?", EVERY_INTENT) ?? 0;
}

/**
 * The intents that may have a set whose Jaccard similarity to this one reaches `threshold`; none that does is missed.
 * Such a set lacks at most a few of these words, so it must have some of the rarest, and only those are looked up.
 */
export function findSimilar(db: Database, set: WordSet, threshold: number): number[] {
  const size = set.words.size;
  const known = db.rows<[word: string, count: number]>(
    "SELECT word, count FROM json_each(?) JOIN word_counts ON word = value WHERE count > 0 ORDER BY count",
    JSON.stringify(indexed(set)),
  );
  const found: number[] = [];
  for (let otherSize = Math.ceil(size * threshold); size > 0 && otherSize <= size / threshold; otherSize++) {
    const mustShare = Math.ceil(threshold / (1 + threshold) * (size + otherSize) - 1e-9);
    const mayLack = known.length - mustShare;
    if (mayLack < 0) break;
    // One more word, unless it is far more common, rules out the candidates that share just one by chance.
    const rows = known.slice(0, mayLack + 1).reduce((total, [, count]) => total + count, 0);
    const hits = (known[mayLack + 1]?.[1] ?? Infinity) <= rows * ROWS_PER_CANDIDATE ? 2 : 1;
    const candidates = db.column<number>(
      `SELECT intent FROM json_each(?) CROSS JOIN words ON word = value AND size = ?
       GROUP BY intent HAVING count(*) >= ?`,
      JSON.stringify(known.slice(0, mayLack + hits).map(([word]) => word)),
      otherSize,
      hits,
    );
    for (const intent of candidates) found.push(intent);
  }
  return found;
}
