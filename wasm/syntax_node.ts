import type { Grammar } from "./grammars.ts";

const NO_NODES: readonly SyntaxNode[] = [];
const NO_TOKENS: readonly string[] = [];

/** A named node of a syntax tree, copied out of wasm memory. Comments are left out. */
export class SyntaxNode {
  children = NO_NODES;
  /** The keywords and punctuation directly inside this node. */
  tokens = NO_TOKENS;
  /** The named sibling before this node. */
  readonly previous: SyntaxNode | undefined;

  constructor(
    readonly type: string,
    /** The grammar's name for this node's place in its parent. */
    readonly role: string | null,
    readonly start: number,
    readonly end: number,
    readonly parent: SyntaxNode | undefined,
    private readonly source: string,
  ) {
    this.previous = parent?.children.at(-1);
  }

  get text(): string {
    return this.source.slice(this.start, this.end);
  }

  /** The first child in that role. */
  field(role: string): SyntaxNode | undefined {
    for (const child of this.children) if (child.role === role) return child;
  }

  /** Every child in that role. */
  fields(role: string): SyntaxNode[] {
    return this.children.filter((child) => child.role === role);
  }

  /** The first child of that type. */
  child(type: string): SyntaxNode | undefined {
    for (const child of this.children) if (child.type === type) return child;
  }

  /** Every child of that type. */
  all(type: string): SyntaxNode[] {
    return this.children.filter((child) => child.type === type);
  }

  /** Whether that keyword or punctuation is directly inside this node. */
  has(token: string): boolean {
    return this.tokens.includes(token);
  }

  /** Visits the nodes below this one in source order. Returning false skips a node's children. */
  descend(visit: (node: SyntaxNode) => boolean | void): void {
    for (const child of this.children) if (visit(child) !== false) child.descend(visit);
  }

  /** Adds a child node or a token while the tree is being copied. Leaves share one empty list until then. */
  append(child: SyntaxNode | string): void {
    if (typeof child === "string") {
      if (this.tokens === NO_TOKENS) this.tokens = [child];
      else (this.tokens as string[]).push(child);
    } else if (this.children === NO_NODES) this.children = [child];
    else (this.children as SyntaxNode[]).push(child);
  }
}

/** A parsed file. */
export interface SyntaxTree {
  grammar: Grammar;
  source: string;
  root: SyntaxNode;
  comments: SyntaxNode[];
  /** What the grammar could not read, and the places where it supplied a missing token. */
  errors: SyntaxNode[];
  /** Parses a part of the source that the grammar left as tokens, between other text. Undefined if that has errors. */
  parseAgain(prefix: string, start: number, end: number, suffix: string): SyntaxNode | undefined;
}
