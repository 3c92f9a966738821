import type { SyntaxNode } from "../../../../wasm/syntax_node.ts";
import { type Parameter, type TermId, UNKNOWN } from "../../facts.ts";
import type { FactsBuilder } from "../../facts_builder.ts";
import { visitType } from "./names.ts";

/** What a declarator says about the name in it. */
export interface Declared {
  name?: SyntaxNode;
  /** Set if the name is a function's, and not a pointer to one. */
  signature?: SyntaxNode;
  /** Whether it is a pointer, a reference or an array, so that declaring it constructs nothing. */
  isIndirect: boolean;
  /** The value that the name has, given that of the declaration's type. */
  valueFrom(type: TermId): TermId;
}

/** Reads a declarator. */
export function declared(declarator: SyntaxNode | undefined, out: FactsBuilder): Declared {
  const result: Declared = { isIndirect: false, valueFrom: (type) => type };
  let node = declarator;
  while (node?.type.endsWith("declarator") && node.type !== "structured_binding_declarator") {
    if (node.type.endsWith("function_declarator")) result.signature = node;
    else if (/(pointer|reference|array)_declarator$/.test(node.type)) {
      result.isIndirect = true;
      if (node.type.endsWith("array_declarator")) result.valueFrom = (type) => out.builtIn("sequence", type);
      if (result.signature) Object.assign(result, { signature: undefined, valueFrom: () => UNKNOWN });
      out.visit(node.field("size"));
    }
    node = node.field("declarator") ??
      (/reference|parenthesized|variadic|attributed/.test(node.type) ? node.children[0] : undefined);
  }
  return { ...result, name: node };
}

/** Visits a list of parameters and declares them as locals. */
export function visitParameters(list: SyntaxNode | undefined, out: FactsBuilder): Parameter[] {
  const parameters = (list?.children ?? []).filter(({ text }) => text !== "void").map((node): Parameter => {
    const { name, valueFrom } = declared(node.field("declarator"), out);
    const type = valueFrom(visitType(node.field("type"), out));
    const initial = node.field("default_value");
    out.visit(initial);
    if (name) out.bind(name.text, type);
    const end = name?.start ?? initial?.start ?? node.end;
    const after = name ? node.text.slice(name.end - node.start, (initial?.start ?? node.end) - node.start) : "";
    const typeText = (node.text.slice(0, end - node.start) + after).replace(/\/\*.*?\*\/|=\s*$/g, "").replace(
      /\s*([^\w\s])\s*/g,
      "$1",
    ).trim();
    // A braced list of any length goes to an `initializer_list`.
    const isRest = node.type === "variadic_parameter_declaration" || typeText.includes("initializer_list");
    return { name: name?.text ?? typeText, type, typeText, need: isRest ? "rest" : initial ? "optional" : "required" };
  });
  return list?.has("...") ? [...parameters, { name: "...", type: UNKNOWN, need: "rest" }] : parameters;
}
