import { expectedBy, instantiate, resultOf } from "./calls.ts";
import { enclosingSymbols, ownerOf, symbolsOf } from "./code_symbols.ts";
import { isType, OPERATOR, SPACE, type Term, type TermId } from "./facts.ts";
import { inheritsFrom } from "./hierarchy.ts";
import type { CodeSymbol, Place, SourceFile } from "./language.ts";
import { Lookup, resolveSymbols } from "./lookup.ts";
import { memo } from "./memo.ts";
import { passedTo } from "./passed_values.ts";
import type { TreeProject } from "./tree_project.ts";
import {
  type Evaluator,
  familyOf,
  missing,
  type Resolution,
  resolvedTo,
  UNKNOWN_VALUE,
  UNRESOLVED,
  type Value,
} from "./values.ts";

/** Deeper chains of terms are left unknown, so that no input can exhaust the call stack. */
const MAX_DEPTH = 150;

/** Gives terms their meaning in one version of the project, and remembers the answers. Use it under `settle`. */
export class Resolver implements Evaluator {
  /** By file and term, the answer, or the depth at which it is being worked out. */
  private readonly answers = new Map<SourceFile, Map<number, Resolution | number>>();
  private depth = 0;
  /** The depth of the outermost unfinished term that has turned out to depend on itself. */
  private cycleDepth = Infinity;
  /** Forgets the answers that took that term as unknown, since they hold only until it is finished. */
  private readonly provisional: (() => void)[] = [];

  constructor(readonly project: TreeProject) {}

  resolve(file: SourceFile, id: TermId | undefined, space: number = SPACE.any): Resolution {
    if (!id || this.depth > MAX_DEPTH) return UNRESOLVED;
    const answers = memo(this.answers, file, () => new Map());
    const key = id * (SPACE.any + 1) + space;
    const known = answers.get(key);
    if (typeof known === "object") return known;
    if (known !== undefined) {
      this.cycleDepth = Math.min(this.cycleDepth, known);
      return UNRESOLVED;
    }
    answers.set(key, this.depth++);
    try {
      const answer = this.resolveTerm(file, file.facts.terms[id]!, space);
      answers.set(key, answer);
      return answer;
    } catch (notLoaded) {
      answers.delete(key);
      throw notLoaded;
    } finally {
      if (--this.depth > this.cycleDepth) this.provisional.push(() => answers.delete(key));
      else if (this.depth === this.cycleDepth) {
        for (const forget of this.provisional.splice(0)) forget();
        this.cycleDepth = Infinity;
      }
    }
  }

  evaluate(file: SourceFile, id: TermId | undefined): Value {
    return this.resolve(file, id).value;
  }

  /** Resolves a term that need not be among the file's own. */
  resolveTerm(file: SourceFile, term: Term, space: number = SPACE.any): Resolution {
    switch (term.op) {
      case "name":
        return new Lookup(this, file, term.name, term.space & space || term.space).inScope(term.scope);
      case "member": {
        const owner = this.evaluate(file, term.of);
        const member = new Lookup(this, file, term.name, term.space & space || term.space).asMemberOf(owner);
        if (member.status === "found") return member;
        // Awaiting a plain value gives that value, and a position in a list is like any other.
        if (term.name === OPERATOR.result && familyOf(owner) !== "pending") return resolvedTo(owner);
        return /^\d/.test(term.name) && familyOf(owner) === "list"
          ? new Lookup(this, file, OPERATOR.index, space).asMemberOf(owner)
          : member;
      }
      case "library":
        return new Lookup(this, file, term.name, SPACE.type).inLibrary() ?? UNRESOLVED;
      case "definition":
        return resolveSymbols(this, [symbolsOf(file)[term.index]!], space);
      case "module": {
        const module = file.language.findModule(term.name, file, this.project);
        return module ? resolvedTo(module) : missing();
      }
      default:
        return resolvedTo(this.valueOf(file, term));
    }
  }

  /** Whether code at a place may use a symbol. */
  canAccess(symbol: CodeSymbol, from: Place): boolean {
    const { file, definition } = symbol;
    if (definition.visibility === "public" || file.builtIn || !file.language.canAccess) return true;
    const owner = ownerOf(symbol);
    const inherits = () =>
      enclosingSymbols(from.file, from.scope).some((around) =>
        owner && isType(around.definition) && inheritsFrom(this, around, owner)
      );
    return file.language.canAccess(symbol, from, inherits, this.project);
  }

  private valueOf(file: SourceFile, term: Term): Value {
    const each = (ids: TermId[]) => ids.map((id) => this.evaluate(file, id));
    switch (term.op) {
      case "instance": {
        const named = this.evaluate(file, term.of);
        const name = named.kind === "external" && file.language.library.moduleTypes?.get(named.name);
        const type = name ? this.resolveTerm(file, { op: "library", name }).value : named;
        const value = instantiate(this, type, each(term.arguments));
        if (term.pointer === undefined || value.kind !== "instance") return value;
        // A type that is written plainly may be an alias of a pointer.
        return { ...value, pointer: term.pointer || (type.kind === "type" && !!value.pointer) };
      }
      case "super": {
        const value = this.evaluate(file, term.of);
        return value.kind === "instance" ? { ...value, inherited: true } : UNKNOWN_VALUE;
      }
      case "typeVariable":
        return { kind: "typeVariable", name: term.name, bound: this.evaluate(file, term.bound) };
      case "call":
        return resultOf(this, file, term);
      case "expected":
        return expectedBy(this, file, term);
      case "passed":
        return passedTo(this, symbolsOf(file)[term.index]!, term.at);
      case "signature":
        return { kind: "signature", parameters: each(term.parameters), returns: this.evaluate(file, term.returns) };
      case "tuple":
        return { kind: "tuple", items: each(term.items) };
      case "union":
        return {
          kind: "union",
          items: each(term.items).flatMap((item) => item.kind === "union" ? item.items : [item]),
        };
      case "first":
        return term.items.values().map((id) => this.evaluate(file, id)).find(({ kind }) => kind !== "unknown") ??
          UNKNOWN_VALUE;
      case "record":
        return { kind: "record", fields: term.fields, items: each(term.items) };
      case "constant":
        return { kind: "constant", name: term.name, widens: term.widens };
      default:
        return UNKNOWN_VALUE;
    }
  }
}
