import type { SyntaxNode } from "../../../../wasm/syntax_node.ts";
import { type Definition, OPERATOR, type Parameter, type TermId, UNKNOWN } from "../../facts.ts";
import type { DefinitionDetails, FactsBuilder } from "../../facts_builder.ts";
import { documented } from "./jsdoc.ts";
import { destructure } from "./patterns.ts";
import { isTyped, typeText } from "./syntax.ts";

/** What a function's syntax says about it. */
type Shape = Required<Pick<Definition, "parameters" | "value">> & Partial<Definition>;

/** Records a function or method as a definition. `self` is what `this` means inside it. */
export function defineFunction(
  declaration: SyntaxNode,
  name: SyntaxNode | string | undefined,
  node: SyntaxNode,
  details: DefinitionDetails,
  out: FactsBuilder,
  self: TermId = UNKNOWN,
): number {
  return out.define(declaration, name, details, (definition, index) => {
    const shape = visitFunction(node, out, self, (at) => out.term({ op: "passed", index, at }));
    Object.assign(definition, definition.kind === "field" ? accessorOf(shape) : shape);
  });
}

/** Visits a function that is only a value. The type that its place expects gives its parameters theirs. */
export function functionValue(node: SyntaxNode, out: FactsBuilder, expected: TermId, self: TermId = UNKNOWN): TermId {
  const { parameters, value } = out.inBlock(() =>
    visitFunction(node, out, self, (at) => out.expected(expected, at), isTyped(out) ? out.resultOf(expected) : UNKNOWN)
  );
  return out.signature(parameters.map(({ type }) => type), value);
}

/** Declares the type parameters of a function or a type. */
export function bindTypeParameters(node: SyntaxNode, out: FactsBuilder): string[] | undefined {
  const declared = node.field("type_parameters")?.children;
  // A bound may name any of them.
  for (const parameter of declared ?? []) out.bindTypeVariable(parameter.field("name")?.text ?? "");
  return declared?.map((parameter) => {
    out.visit(parameter.field("value"));
    return out.bindTypeVariable(
      parameter.field("name")?.text ?? "",
      out.visit(parameter.field("constraint")?.children[0]),
    );
  });
}

function accessorOf({ parameters: [written], value, typeText }: Shape): Partial<Definition> {
  return written ? { value: written.type, typeText: written.typeText } : { value, typeText };
}

function visitFunction(
  node: SyntaxNode,
  out: FactsBuilder,
  self: TermId,
  untyped: (at: number) => TermId,
  expected: TermId = UNKNOWN,
): Shape {
  if (self || node.type !== "arrow_function") out.bind("this", self);
  if (node.type === "function_expression" && node.field("name")) out.bind(node.field("name")!.text, UNKNOWN);
  const typeParameters = bindTypeParameters(node, out);
  const body = node.field("body");
  const parameters = visitParameters(node, out, untyped);
  const async = node.has("async") || undefined;
  const annotation = node.field("return_type");
  const declared = out.visit(annotation);

  const seen = out.inFunction(async ? out.part(declared || expected, OPERATOR.result) : declared || expected, () => {
    if (body?.type === "statement_block") out.visit(body);
    else out.result(body);
  }, async);
  const inferred = out.union(seen);
  const value = annotation || node.has("*") ? declared : async ? out.builtIn("Promise", inferred) : inferred;
  return {
    parameters,
    typeParameters,
    async,
    value: out.first(documented(node, /^returns?$/, out)?.type ?? UNKNOWN, value),
    typeText: typeText(annotation),
  };
}

function visitParameters(node: SyntaxNode, out: FactsBuilder, untyped: (at: number) => TermId): Parameter[] {
  const parameters: Parameter[] = [];
  for (const item of node.field("parameters")?.children ?? node.fields("parameter")) {
    const pattern = item.field("pattern") ?? item;
    const annotation = item.field("type");
    let type = out.visit(annotation);
    for (const decorator of item.all("decorator")) out.visit(decorator);
    if (pattern.type === "this") {
      out.bind("this", type);
      continue;
    }
    const fallback = item === pattern ? undefined : item.field("value");
    const initial = out.flow(fallback, type);
    const name = (pattern.field("left") ?? pattern).text.replace(/\s+/g, " ");
    const doc = documented(node, /^param$/, out, name);
    destructure(pattern, annotation ? type : out.first(doc?.type ?? UNKNOWN, initial, untyped(parameters.length)), out);

    const isRest = pattern.type === "rest_pattern";
    if (isRest) type = out.part(type, OPERATOR.element);
    const optional = fallback || doc?.optional || item.type === "optional_parameter" ||
      item.type === "assignment_pattern" ||
      /\bvoid$/.test(annotation?.text ?? "");
    const need = isRest ? "rest" : optional ? "optional" : isTyped(out) ? "required" : needInJavaScript(pattern, node);
    parameters.push({ name, type, typeText: typeText(annotation), need });
  }
  // JavaScript ignores extra arguments.
  if (!isTyped(out)) parameters.push({ name: "arguments", type: UNKNOWN, need: "rest" });
  return parameters;
}

const TESTS = /^(&&|\|\||\?\?|[!=]==?|instanceof|!|typeof)$/;

/** A JavaScript parameter is required if the body computes with it and never checks that it is there. */
function needInJavaScript(pattern: SyntaxNode, functionNode: SyntaxNode): Parameter["need"] {
  if (pattern.type !== "identifier") return "required";
  const name = pattern.text;
  const needs = new Set<Parameter["need"]>();
  functionNode.field("body")?.descend((node) => {
    if (node.type === "identifier" && node.text === "arguments") needs.add("optional");
    if (node.end - node.start === name.length && node.type.endsWith("identifier") && node.text === name) {
      if (node.type !== "property_identifier") needs.add(needAt(node));
    }
  });
  return needs.has("optional") || needs.size === 0 ? "optional" : needs.has("required") ? "required" : "unproved";
}

function needAt(use: SyntaxNode): Parameter["need"] {
  const { role, parent } = use;
  if (role === "condition" || parent!.role === "condition" && parent!.type === "parenthesized_expression") {
    return "optional";
  }
  if (parent!.tokens.some((token) => TESTS.test(token)) || parent!.child("optional_chain")) return "optional";
  if (parent!.type.endsWith("assignment_expression") && role === "left") return "optional";
  const isComputedWith = role === "object" || role === "function" || role === "constructor" ||
    ["binary_expression", "template_substitution", "for_in_statement"].includes(parent!.type) ||
    (role === "value" && !!parent!.field("name")?.type.endsWith("_pattern"));
  return isComputedWith ? "required" : "unproved";
}
