import { SPACE, type Term, type TermId, UNKNOWN } from "./facts.ts";
import { memo } from "./memo.ts";

const SPACES = SPACE.any + 1;

/** Builds a file's terms, keeping one copy of each. */
export class TermTable {
  private readonly ids = new Map<string, TermId>();
  /** The commonest terms are found by their parts, since joining those into a key takes longer than the search. */
  private readonly idsByName = new Map<string, Map<number, TermId>>();
  private readonly plainInstances = new Map<TermId, TermId>();

  constructor(private readonly terms: Term[]) {}

  /** The id of a term. */
  term(term: Term): TermId {
    // Plain calls are the commonest of these, and a short key is quicker to find.
    const isPlainCall = term.op === "call" && !term.labels && !term.spread && !term.typeArguments;
    return this.intern(isPlainCall ? `c${term.of} ${term.arguments}` : JSON.stringify(term), term);
  }

  /** The term with that id. */
  termAt(id: TermId): Term {
    return this.terms[id]!;
  }

  /** The index of the definition that a term is, or is an instance of. */
  definitionBehind(id: TermId): number | undefined {
    const term = this.termAt(id);
    return term.op === "instance" ? this.definitionBehind(term.of) : term.op === "definition" ? term.index : undefined;
  }

  /** What calling a value gives, for a call that the source does not spell out. */
  resultOf(callee: TermId): TermId {
    return callee && this.term({ op: "call", of: callee, arguments: [] });
  }

  /** A name as seen from inside a definition. */
  nameIn(scope: number, name: string, space: number = SPACE.any): TermId {
    return this.internNamed(name, ~((scope + 1) * SPACES + space), { op: "name", name, space, scope });
  }

  /** A member of a value, a type or a module. */
  member(of: TermId, name: string, space: number = SPACE.any): TermId {
    return this.internNamed(name, of * SPACES + space, { op: "member", name, space, of });
  }

  /** What an operator such as `OPERATOR.element`, or a tuple position, gives for a value. */
  part(of: TermId, name: string | number): TermId {
    return of && this.member(of, String(name));
  }

  /** What an import specifier names. */
  module(specifier: string): TermId {
    return this.term({ op: "module", name: specifier });
  }

  /** A definition of this file. */
  definition(index: number): TermId {
    return this.intern(`d${index}`, { op: "definition", index });
  }

  /** A value of a type. */
  instance(of: TermId, typeArguments: TermId[] = []): TermId {
    const term: Term = { op: "instance", of, arguments: typeArguments };
    if (typeArguments.length === 0) return of && this.internIn(this.plainInstances, of, term);
    return of && this.intern(`i${of} ${typeArguments}`, term);
  }

  /** A value of a type of the built-in library. */
  builtIn(name: string, ...typeArguments: TermId[]): TermId {
    return this.instance(this.intern(`l${name}`, { op: "library", name }), typeArguments);
  }

  /** What a callee expects for one argument. With no other arguments given, it is a callback's parameter. */
  expected(of: TermId, at: number | string, earlier: TermId[] = [], count = 0): TermId {
    return of && this.term({ op: "expected", of, at, earlier: [...earlier], count });
  }

  /** A function value. */
  signature(parameters: TermId[], returns: TermId): TermId {
    return this.term({ op: "signature", parameters, returns });
  }

  /** Several values together. */
  tuple(items: TermId[]): TermId {
    return this.term({ op: "tuple", items });
  }

  /** One of several values; unknown if any is. */
  union(items: TermId[]): TermId {
    const distinct = [...new Set(items)];
    if (distinct.includes(UNKNOWN)) return UNKNOWN;
    return distinct.length > 1 ? this.term({ op: "union", items: distinct }) : distinct[0] ?? UNKNOWN;
  }

  /** The first of several values that turns out to be known. */
  first(...items: TermId[]): TermId {
    const known = items.filter(Boolean);
    return known.length > 1 ? this.term({ op: "first", items: known }) : known[0] ?? UNKNOWN;
  }

  private intern(key: string, term: Term): TermId {
    return this.internIn(this.ids, key, term);
  }

  private internNamed(name: string, key: number, term: Term): TermId {
    return this.internIn(memo(this.idsByName, name, () => new Map()), key, term);
  }

  private internIn<Key>(ids: Map<Key, TermId>, key: Key, term: Term): TermId {
    let id = ids.get(key);
    if (id === undefined) ids.set(key, id = this.terms.push(term) - 1);
    return id;
  }
}
