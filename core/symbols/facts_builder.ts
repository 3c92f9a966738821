import type { SyntaxNode, SyntaxTree } from "../../wasm/syntax_node.ts";
import {
  type Definition,
  emptyFacts,
  type FileFacts,
  OPERATOR,
  type Reference,
  SPACE,
  type TermId,
  TOP_LEVEL,
  UNKNOWN,
  type Use,
  type Wildcard,
} from "./facts.ts";
import { hashText } from "./hash_text.ts";
import { memo } from "./memo.ts";
import { TermTable } from "./term_table.ts";

/** Records what one kind of node defines and uses, and returns its term. `expected` is the type its place asks for. */
export type Handler = (node: SyntaxNode, out: FactsBuilder, expected: TermId) => TermId | void;

/** Handlers by node type. The children of any other node are visited in order. */
export type Handlers = Record<string, Handler>;

/** What a language says about a definition; the builder works out the rest. */
export type DefinitionDetails = Pick<Definition, "kind"> & Partial<Definition>;

/** One argument of a call. `contextual` marks a callback or a literal, which takes its type from the parameter. */
export interface Argument {
  node: SyntaxNode | undefined;
  label?: string;
  spread?: boolean;
  contextual?: boolean;
  /** Gives the type expected of it, where the call's own place says more than the parameter does. */
  refine?: (declared: TermId) => TermId;
}

const HEADER_LENGTH = 160;

const handlerMaps = new WeakMap<Handlers, Map<string, Handler>>();

/** Walks a syntax tree with a language's handlers, tracks local variables, and collects the file's facts. */
export class FactsBuilder extends TermTable {
  /** The innermost definition being visited. */
  scope = TOP_LEVEL;
  /** The function being visited: the type it declares to return, and what its `return`s give. */
  results: { expected: TermId; awaits?: boolean; seen: TermId[] } = { expected: UNKNOWN, seen: [] };
  private readonly handlers: Map<string, Handler>;
  /** The source with its comments blanked. */
  private readonly code: string;
  private readonly lineStarts = [0];
  private opaqueUpTo = 0;
  private readonly lineHashes: number[] = [];
  private readonly locals = new Map<string, TermId | undefined>();
  private readonly shadowed: [string, TermId | undefined][] = [];
  /** The parts of the current definition that its hash leaves out. */
  private unhashed: SyntaxNode[] = [];

  constructor(
    readonly tree: SyntaxTree,
    handlers: Handlers,
    readonly facts: FileFacts = emptyFacts(),
  ) {
    super(facts.terms);
    this.handlers = memo(handlerMaps, handlers, () => new Map(Object.entries(handlers)));
    const { source, comments, errors } = tree;
    for (let at = source.indexOf("\n"); at >= 0; at = source.indexOf("\n", at + 1)) this.lineStarts.push(at + 1);
    this.code =
      comments.map(({ start, end }, at) => source.slice(comments[at - 1]?.end, start) + " ".repeat(end - start))
        .join("") + source.slice(comments.at(-1)?.end);
    facts.errors = errors.map((error) => this.line(error));
    if (errors.length > 0) facts.allWords = this.wordsIn(0, source.length);
    // What an error hides is in it or on its line.
    for (const { start, end } of errors) {
      const [from, to] = [this.lineStarts[this.lineAt(start) - 1]!, this.lineStarts[this.lineAt(end)] ?? source.length];
      if (to > this.opaqueUpTo) this.markOpaque({ start: Math.max(from, this.opaqueUpTo), end: this.opaqueUpTo = to });
    }
  }

  /** Visits a node and gives its term. */
  visit(node: SyntaxNode | undefined, expected: TermId = UNKNOWN): TermId {
    if (!node) return UNKNOWN;
    const handler = this.handlers.get(node.type);
    if (handler) return handler(node, this, expected) ?? UNKNOWN;
    this.visitChildren(node);
    return UNKNOWN;
  }

  /** Visits each child of a node. */
  visitChildren(node: SyntaxNode | undefined): void {
    if (node) { for (const child of node.children) this.visit(child); }
  }

  /** Visits a value that goes where the type `expected` belongs. */
  flow(node: SyntaxNode | undefined, expected: TermId): TermId {
    return node ? this.useAs(node, this.visit(node, expected), expected) : UNKNOWN;
  }

  /** Records that a term goes where the type `expected` belongs. */
  useAs(node: SyntaxNode, term: TermId, expected: TermId): TermId {
    return expected && term !== expected ? this.refer(node, term, { use: "flow", expected }) : term;
  }

  /** Visits a value that is computed with, indexed or looped over. */
  operand(node: SyntaxNode | undefined): TermId {
    const term = this.visit(node);
    if (node && this.termAt(term).op === "call") this.refer(node, term, { use: "operand" });
    return term;
  }

  /** Visits what a function returns. */
  result(node: SyntaxNode | undefined): void {
    if (!node) return;
    const { expected, awaits, seen } = this.results;
    const term = awaits ? this.part(this.visit(node, expected), OPERATOR.result) : this.visit(node, expected);
    seen.push(this.useAs(node, term, expected));
  }

  /** Visits a function's body, and gives the terms that it returns. If it `awaits`, a promise is as good as its value. */
  inFunction(expected: TermId, visitBody: () => void, awaits?: boolean): TermId[] {
    const outer = this.results;
    const { seen } = this.results = { expected, awaits, seen: [] };
    visitBody();
    this.results = outer;
    return seen;
  }

  /** Runs `visit` in a block whose local variables end with it. */
  inBlock<T>(visit: () => T): T {
    const depth = this.shadowed.length;
    const result = visit();
    while (this.shadowed.length > depth) this.locals.set(...this.shadowed.pop()!);
    return result;
  }

  /** Declares a local variable or, in the type space, a local type. */
  bind(name: string, term: TermId, space: number = SPACE.value): void {
    const key = space === SPACE.type ? `type ${name}` : name;
    this.shadowed.push([key, this.locals.get(key)]);
    this.locals.set(key, term);
  }

  /** Declares a type parameter, and gives its name. */
  bindTypeVariable(name: string, bound: TermId = UNKNOWN): string {
    this.bind(name, this.term({ op: "typeVariable", name, bound }), SPACE.type);
    return name;
  }

  /** Changes what a local variable holds, if there is one of that name. */
  assign(name: string, term: TermId): void {
    if (this.locals.get(name) !== undefined) this.locals.set(name, term);
  }

  /** What a local name is bound to. */
  local(name: string, space: number = SPACE.value): TermId | undefined {
    return (space & SPACE.value ? this.locals.get(name) : undefined) ??
      (space & SPACE.type ? this.locals.get(`type ${name}`) : undefined);
  }

  /** Records a use of a name, unless it is local. */
  useName(node: SyntaxNode | undefined, space: number = SPACE.any, name = node?.text ?? ""): TermId {
    if (!node) return UNKNOWN;
    return this.local(name, space) ?? this.refer(node, this.nameIn(this.scope, name, space));
  }

  /** Records a use of a member. */
  useMember(of: TermId, node: SyntaxNode | undefined, space: number = SPACE.any, name = node?.text ?? ""): TermId {
    return node ? this.refer(node, this.member(of, name, space)) : UNKNOWN;
  }

  /** Records an import of a module. */
  useModule(node: SyntaxNode, specifier: string): TermId {
    return this.refer(node, this.module(specifier));
  }

  /** Visits a call's arguments and records the call at `node`. */
  useCall(node: SyntaxNode, callee: TermId, given: Argument[], typeArguments?: TermId[]): TermId {
    const values: TermId[] = [];
    for (const { node, label, contextual, refine } of given) {
      const expected = contextual ? this.expected(callee, label ?? values.length, values, given.length) : UNKNOWN;
      values.push(this.visit(node, refine?.(expected) ?? expected));
    }
    if (!callee) return UNKNOWN;
    const labels = given.flatMap(({ label }) => label ?? []);
    const call = this.term({
      op: "call",
      of: callee,
      arguments: values,
      labels: labels.length > 0 ? labels : undefined,
      spread: given.some(({ spread }) => spread) || undefined,
      typeArguments,
    });
    return this.refer(node, call, { use: "call" });
  }

  /** Records that the definition being visited must define what its supertypes require. Call it after its members. */
  useSupertypes(node: SyntaxNode): void {
    const { definitions } = this.facts;
    if (!definitions[this.scope]?.supertypes?.length) return;
    const members = definitions.slice(this.scope).filter(({ parent }) => parent === this.scope).map(({ name }) => name);
    this.refer(node, this.definition(this.scope), { use: "implement", members });
  }

  /** Records a reference, and gives its term back. */
  refer(node: SyntaxNode, term: TermId, use: Use = { use: "name" }): TermId {
    if (!term) return term;
    const line = this.line(node);
    const lineHash = this.lineHashes[line] ??= hashText(this.code, this.lineStarts[line - 1], this.lineStarts[line]);
    const reference = use as Reference;
    reference.term = term;
    reference.name = this.nameOf(term);
    reference.line = line;
    reference.lineHash = lineHash;
    reference.scope = this.scope;
    this.facts.references.push(reference);
    return term;
  }

  /** Records an import of every name in `from`. */
  wildcard(node: SyntaxNode, from: TermId, seenBy: Wildcard["seenBy"]): void {
    this.facts.wildcards.push({ from, scope: this.scope, seenBy, line: this.line(node) });
  }

  /** Notes that any word in a node may be defined there. */
  markOpaque({ start, end }: { start: number; end: number }): void {
    for (const word of this.wordsIn(start, end)) this.facts.opaqueWords.push(word);
  }

  /** Records a definition and gives its index. `visitInside` runs in its scope and may fill in more of it. */
  define(
    node: SyntaxNode,
    name: SyntaxNode | string | undefined,
    details: DefinitionDetails,
    visitInside?: (definition: Definition, index: number) => void,
  ): number {
    const nameNode = typeof name === "object" ? name : undefined;
    const definition: Definition = {
      name: typeof name === "object" ? name.text : name ?? "",
      parent: this.scope,
      line: this.line(nameNode ?? node),
      endLine: this.lineAt(Math.max(node.start, node.end - 1)),
      header: this.header(node, nameNode),
      hash: 0,
      space: SPACE.any,
      visibility: "public",
      ...details,
    };
    const index = this.facts.definitions.push(definition) - 1;
    const { scope, unhashed } = this;
    this.scope = index;
    this.unhashed = nameNode ? [nameNode] : [];
    if (visitInside) this.inBlock(() => visitInside(definition, index));
    definition.hash = this.hashWithout(node, this.unhashed);
    this.scope = scope;
    this.unhashed = unhashed;
    if (definition.parent === scope && !this.isInFunction()) unhashed.push(node);
    return index;
  }

  /** Records a field that a method creates by assigning to it. Only the first assignment with a value counts. */
  defineAssignedField(owner: number, name: SyntaxNode, value: TermId): void {
    const { definitions } = this.facts;
    const earlier = definitions.slice(owner).find((member) => member.parent === owner && member.name === name.text);
    if (!earlier) this.define(name.parent!, name, { kind: "field", parent: owner, value, space: SPACE.value });
    else if (earlier.kind === "field") earlier.value ||= value;
  }

  /** Gives a local or a field that began as the `empty` collection the type of what is put into it. */
  fill(collection: SyntaxNode, term: TermId, empty: TermId, filled: TermId): void {
    if (term === empty) return this.assign(collection.text, filled);
    const member = this.termAt(term);
    const owner = member.op === "member" ? this.definitionBehind(member.of) : undefined;
    if (member.op !== "member" || owner === undefined) return;
    const field = this.facts.definitions.slice(owner).find(({ parent, name }) =>
      parent === owner && name === member.name
    );
    if (field?.value === empty) field.value = filled;
  }

  /** The definition being visited. */
  get current(): Definition | undefined {
    return this.facts.definitions[this.scope];
  }

  /** Whether the walk is inside the body of a function that has a definition. */
  isInFunction(): boolean {
    const kind = this.current?.kind;
    return kind === "function" || kind === "method" || kind === "constructor";
  }

  /** The line on which a node starts, from 1. */
  line(node: SyntaxNode): number {
    return this.lineAt(node.start);
  }

  private wordsIn(start: number, end: number): string[] {
    return [...new Set(this.code.slice(start, end).match(/[\w$\u0080-\uffff]+/g))];
  }

  private lineAt(offset: number): number {
    let [low, high] = [1, this.lineStarts.length];
    while (low < high) {
      const middle = (low + high + 1) >> 1;
      if (this.lineStarts[middle - 1]! <= offset) low = middle;
      else high = middle - 1;
    }
    return low;
  }

  private nameOf(id: TermId): string {
    const term = this.termAt(id);
    if (term.op === "definition") return this.facts.definitions[term.index]!.name;
    return "name" in term ? term.name : "of" in term ? this.nameOf(term.of) : "";
  }

  private header(node: SyntaxNode, name: SyntaxNode | undefined): string {
    // Starting on the name's line skips decorators and takes in modifiers that belong to an enclosing node.
    const lineStart = this.lineStarts[this.line(name ?? node) - 1]!;
    const start = Math.max(lineStart, (name ?? node).start - HEADER_LENGTH / 2);
    const body = node.field("body") ?? node.field("value")?.field("body");
    const text = this.code.slice(start, Math.min(body?.start ?? node.end, start + 2 * HEADER_LENGTH));
    return text.replace(/\s+/g, " ").trim().slice(0, HEADER_LENGTH);
  }

  private hashWithout(node: SyntaxNode, skipped: SyntaxNode[]): number {
    let hash: number | undefined;
    let from = node.start;
    for (const { start, end } of skipped.sort((a, b) => a.start - b.start)) {
      // The separator between two members belongs to them, so that adding a member leaves its parent's hash alone.
      hash = hashText(this.code, from, Math.min(start, node.end), hash);
      from = Math.max(from, /[,;]/.test(this.code[end] ?? "") ? end + 1 : end);
    }
    return hashText(this.code, from, node.end, hash);
  }
}
