// Handlers that most languages have for some of their nodes.
import type { SyntaxTree } from "../../../../wasm/syntax_node.ts";
import type { FileFacts } from "../../facts.ts";
import { FactsBuilder, type Handler, type Handlers } from "../../facts_builder.ts";

/** For a node that defines and uses nothing. */
export const ignored: Handler = () => {};

/** For a node whose local variables end with it. */
export const scoped: Handler = (node, out) => out.inBlock(() => out.visitChildren(node));

/** For a node that stands for its first child, as parentheses do. */
export const firstChild: Handler = (node, out, expected) => out.visit(node.children[0], expected);

/** For a node that stands for its last child. */
export const lastChild: Handler = (node, out, expected) => out.visit(node.children.at(-1), expected);

/** For a statement that tests a condition, which a promise would always pass. */
export const conditional: Handler = (node, out) => {
  for (const part of node.children) part.role === "condition" ? out.operand(part) : out.visit(part);
};

/** For a literal of a built-in type. */
export function literal(type: string): Handler {
  return (node, out) => {
    out.visitChildren(node);
    return out.builtIn(type);
  };
}

/** The facts that some handlers find in a file. */
export function factsOf(tree: SyntaxTree, handlers: Handlers): FileFacts {
  const out = new FactsBuilder(tree, handlers);
  out.visitChildren(tree.root);
  return out.facts;
}
