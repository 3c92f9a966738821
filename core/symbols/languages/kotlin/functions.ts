// The parts of functions and calls, which both declarations and expressions have.
import type { SyntaxNode } from "../../../../wasm/syntax_node.ts";
import { type Parameter, type TermId, UNKNOWN } from "../../facts.ts";
import type { FactsBuilder } from "../../facts_builder.ts";
import { inCallOrder } from "../shared/calls.ts";
import { typeIn } from "./types.ts";

/** Types that a lambda can be passed for: function types, and by their names aliases and one-method interfaces. */
export const TAKES_LAMBDA =
  /->|(Listener|Handler|Callback|Action|Block|Predicate|Function|Runnable|Consumer|Supplier|Fn)\b/;

/** The arguments between the parentheses of a call. */
export function argumentsOf(call: SyntaxNode | undefined) {
  return inCallOrder((call?.child("value_arguments")?.children ?? []).map((argument) => {
    const node = argument.children.at(-1);
    const label = argument.has("=") ? argument.children[0]?.text : undefined;
    return {
      node,
      label,
      spread: argument.has("*") || node?.type === "spread_expression",
      contextual: node?.type === "lambda_literal",
    };
  }));
}

/** Visits a list of parameters and declares them as locals. */
export function visitParameters(list: SyntaxNode | undefined, out: FactsBuilder): Parameter[] {
  const parameters: Parameter[] = [];
  for (const node of list?.children ?? []) {
    // A function's list has each parameter's modifiers and default beside it, and a class's has them inside it.
    if (node.type === "parameter" || node.type === "class_parameter") {
      const [name, typeNode] = [node.child("identifier")?.text ?? "", typeIn(node)];
      const modifiers = node.previous?.type === "parameter_modifiers" ? node.previous : node.child("modifiers");
      const isRest = /\bvararg\b/.test(modifiers?.text ?? "");
      const type = out.visit(typeNode);
      if (node.has("=")) out.visit(node.children.at(-1), type);
      out.bind(name, isRest ? out.builtIn("array", type) : type);
      const only = parameters.some(({ need }) => need === "rest") ? "name" : undefined;
      parameters.push({
        name,
        type,
        typeText: typeNode?.text,
        need: isRest ? "rest" : node.has("=") ? "optional" : "required",
        only,
      });
    } else if (node.type !== "parameter_modifiers" && parameters.length > 0) {
      out.visit(node, parameters.at(-1)!.type);
      if (parameters.at(-1)!.need === "required") parameters.at(-1)!.need = "optional";
    }
  }
  // A lambda after the parentheses is not among a call's arguments.
  const last = parameters.at(-1);
  if (last?.need === "required" && TAKES_LAMBDA.test(last.typeText ?? "")) last.need = "optional";
  return parameters;
}

/** Visits the body of a function or an accessor, and gives its value if it is an expression. */
export function visitBody(owner: SyntaxNode, result: TermId, out: FactsBuilder): TermId {
  const body = owner.child("function_body");
  const seen = out.inFunction(result, () => body?.has("=") ? out.result(body.children[0]) : out.visit(body));
  return body?.has("=") ? out.union(seen) : UNKNOWN;
}

/** Declares a variable, or each of those that take a value apart. */
export function bindVariables(node: SyntaxNode | undefined, value: TermId, out: FactsBuilder): void {
  if (node?.type === "multi_variable_declaration") {
    for (const one of node.children) {
      bindVariables(one, UNKNOWN, out);
    }
  } else if (node) out.bind(node.child("identifier")?.text ?? "", typeIn(node) ? out.visit(typeIn(node)) : value);
}
