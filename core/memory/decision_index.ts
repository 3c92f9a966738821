import type { Database } from "../../wasm/sqlite/database.ts";
import { scopeTerms } from "../conflicts/match_scopes.ts";
import type { Scope } from "../conflicts/scope.ts";
import { type Decision, stands } from "./decisions.ts";
import { indexedWords } from "./words.ts";

const MOST_NAMED_PATHS = 50;

/** Files the decisions that have changed since the last call: under their words and, while they stand, their scopes. */
export function fileDecisions(db: Database): void {
  const changed = db.rows<[number, string | null]>(
    "SELECT seq, (SELECT body FROM decisions WHERE seq = queued.seq) FROM unfiled_decisions queued GROUP BY seq",
  );
  if (changed.length === 0) return;
  // FTS5 writes a segment whenever row ids go down or a row is read, so all removals come first.
  db.run("DELETE FROM decision_words WHERE rowid IN (SELECT seq FROM unfiled_decisions)");
  db.run("DELETE FROM decision_terms WHERE seq IN (SELECT seq FROM unfiled_decisions)");
  for (const [seq, body] of changed) {
    if (body === null) continue;
    const decision: Decision = JSON.parse(body), { title, tags, scopes, file = "" } = decision;
    const heading = [title, ...tags].join("\n"), rest = [proseOf(decision), ...scopes.map(({ key }) => key)];
    // People ask for an ADR by its number.
    const number = /(?:^|\/)\D*(\d+)[^/]*$/.exec(file)?.[1] ?? "";
    db.run(
      "INSERT INTO decision_words (rowid, title, body) VALUES (?, ?, ?)",
      ...[seq, indexedWords(heading), indexedWords([...rest, number].join("\n"))],
    );
    const terms = stands(decision) ? subjectsOf(decision).flatMap((scope) => scopeTerms(scope).filedUnder) : [];
    for (const term of new Set(terms)) db.run("INSERT INTO decision_terms VALUES (?, ?)", term, seq);
  }
  db.run("DELETE FROM unfiled_decisions");
}

/** All that a decision says below its title. */
export function proseOf({ rationale, context = "", details = "", alternatives }: Decision): string {
  return [rationale, context, details, ...alternatives].join("\n");
}

/** What a decision is about: its scopes, and the paths that its text names. */
export function subjectsOf(decision: Decision): Scope[] {
  const paths = `${decision.title} ${proseOf(decision)}`.split(/[\s`'"(),;<>]+/)
    .map((word) => word.replace(/[.:!?]$/, "")).filter((word) => /^[\w.@-]+\/[\w.@*/-]*$/.test(word));
  const named = [...new Set(paths)].slice(0, MOST_NAMED_PATHS).filter((path) => /^(\.\/)?\.?\w/.test(path));
  return [...decision.scopes, ...named.map((key): Scope => ({ kind: "file", key }))];
}
