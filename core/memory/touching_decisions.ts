import type { Database } from "../../wasm/sqlite/database.ts";
import { matchNames, scopeTerms } from "../conflicts/match_scopes.ts";
import type { Scope } from "../conflicts/scope.ts";
import { formsOf } from "../conflicts/scope_forms.ts";
import { memo } from "../symbols/memo.ts";
import { fileDecisions, proseOf, subjectsOf } from "./decision_index.ts";
import { type Decision, decisionsWhere, stands } from "./decisions.ts";
import { newestMatches } from "./search_decisions.ts";
import { wordsOf } from "./words.ts";

/** The most decisions that one look-up brings, and the most that are examined in all. The newest come first. */
const MOST_PER_LOOK_UP = 40, MOST_EXAMINED = 200;

/** How closely a decision bears on a scope. */
const SAME_SCOPE = 4, NAMED_IN_TITLE = 3, AROUND_OR_WITHIN = 2, NAMED_IN_TEXT = 1;

/** The standing decisions that are about any of `scopes`, or name one. The closest come first, and of those the newest. */
export function touchingDecisions(db: Database, scopes: Scope[]): Decision[] {
  fileDecisions(db);
  const leads = new Map<number, { scope: Scope; closeness: number }[]>();
  const note = (rows: number[], scope: Scope, closeness: number) => {
    for (const seq of rows) leads.set(seq, [...leads.get(seq) ?? [], { scope, closeness }]);
  };
  const lookUp = remembering((sql, term) => db.column<number>(sql, term, MOST_PER_LOOK_UP));
  const matching = remembering((column, phrase) => newestMatches(db, `${column}: "${phrase}"`, MOST_PER_LOOK_UP));
  for (const scope of scopes) {
    const { lookUp: terms, lookBelow } = scopeTerms(scope);
    for (const term of terms) {
      note(lookUp("SELECT seq FROM decision_terms WHERE term = ? ORDER BY seq DESC LIMIT ?", term), scope, 0);
    }
    if (lookBelow) {
      const below = "SELECT seq FROM decision_terms WHERE term > ?1 AND term < ?1 || char(1114111) LIMIT ?2";
      note(lookUp(below, lookBelow), scope, 0);
    }
    for (const parts of namesOf(scope)) {
      note(matching("title", parts.join(" ")), scope, NAMED_IN_TITLE);
      // One plain word, such as "user", turns up in the reasons for anything.
      if (parts.length > 1) note(matching("body", parts.join(" ")), scope, NAMED_IN_TEXT);
    }
  }
  return [...leads].slice(0, MOST_EXAMINED).sort(([one], [other]) => other - one).flatMap(([seq, found]) =>
    decisionsWhere(db, "seq = ?", seq).filter(stands).map((decision) => {
      const subjects = subjectsOf(decision);
      const closeness = found.map(({ scope, closeness }) =>
        closeness === 0 ? nearest(subjects, scope) : reallyNames(decision, scope) ? closeness : 0
      );
      return { decision, closeness: Math.max(...closeness) };
    })
  ).filter(({ closeness }) => closeness > 0).sort((one, other) => other.closeness - one.closeness)
    .map(({ decision }) => decision);
}

/** Scopes in one folder ask the same questions. */
function remembering(ask: (how: string, what: string) => number[]): typeof ask {
  const answers = new Map<string, number[]>();
  return (how, what) => memo(answers, how + what, () => ask(how, what));
}

/** The words by which prose would name a scope: its key, and for a symbol the type that it is or belongs to. */
function namesOf({ kind, key }: Scope): string[][] {
  const segments = key.split(kind === "symbol" ? /::|[\\/.#]/ : /[\\/]/), own = segments.at(-1)!;
  const names = kind === "symbol"
    ? [key, ...segments.slice(-2).filter((name) => /^[A-Z]|[a-z][A-Z_]/.test(name))]
    : [kind !== "file" ? key : /[*?{]/.test(key) ? "" : own];
  return [...new Set(names)].map((name) => wordsOf(name).flatMap(({ parts }) => parts))
    .filter((parts) => parts.length > 0);
}

/** The index holds "index ts" for every folder's index.ts. A whole path is matched as a scope; here, only a bare name. */
function reallyNames(decision: Decision, { kind, key }: Scope): boolean {
  if (kind !== "file") return true;
  const name = key.split(/[\\/]/).at(-1)!.toLowerCase();
  return `${decision.title} ${proseOf(decision)}`.toLowerCase().split(/[\s`'"(),;:]+/)
    .some((word) => word === name || word === `${name}.`);
}

function nearest(subjects: Scope[], scope: Scope): number {
  const forms = formsOf(scope);
  return Math.max(
    0,
    ...subjects.map((subject) => {
      const other = formsOf(subject);
      if (other.key === forms.key || !forms.path && matchNames(subject, scope)) return SAME_SCOPE;
      const holds = other.owner === forms.full || forms.owner === other.full;
      const sharesFile = (other.path || forms.path) && matchNames(asFile(subject), asFile(scope));
      return holds || sharesFile ? AROUND_OR_WITHIN : 0;
    }),
  );
}

function asFile(scope: Scope): Scope {
  return scope.resolved ? { kind: "file", key: scope.resolved.file } : scope;
}
