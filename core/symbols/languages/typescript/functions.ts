import type { SyntaxNode } from "../../../../wasm/syntax_node.ts";
import { type Definition, OPERATOR, type Parameter, SPACE, type TermId, UNKNOWN } from "../../facts.ts";
import type { DefinitionDetails, FactsBuilder } from "../../facts_builder.ts";
import { bindTypeVariables } from "../shared/type_declarations.ts";
import { documented } from "./jsdoc.ts";
import { needOf } from "./parameter_needs.ts";
import { destructure, namesIn } from "./patterns.ts";
import { allowsNothing, flattened, isTyped, typeText } from "./syntax.ts";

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
  // Callers see a function's overloads, and not the implementation that follows them.
  const previous = (declaration.parent?.type === "export_statement" ? declaration.parent : declaration).previous;
  const overload = previous?.field("declaration") ?? previous;
  const isHidden = node.field("body") && overload?.type.endsWith("_signature") && typeof name === "object" &&
    overload.field("name")?.text === name.text;
  return out.define(declaration, name, isHidden ? { ...details, space: SPACE.none } : details, (definition, index) => {
    const shape = visitFunction(node, out, self, (at) => out.term({ op: "passed", index, at }));
    Object.assign(definition, definition.kind === "field" ? accessorOf(shape) : shape);
  });
}

/** Visits a function that is only a value. The type that its place expects gives its parameters theirs. */
export function functionValue(node: SyntaxNode, out: FactsBuilder, expected: TermId, self: TermId = UNKNOWN): TermId {
  const { parameters, value } = out.inBlock(() =>
    visitFunction(node, out, self, (at) => out.expected(expected, at), isTyped(out) ? out.resultOf(expected) : UNKNOWN)
  );
  return out.signature(
    parameters.filter(({ need }) => need === "required" || !isTyped(out)).map(({ type }) => type),
    value,
  );
}

/** Declares the type parameters of a function or a type. */
export function bindTypeParameters(node: SyntaxNode, out: FactsBuilder): string[] | undefined {
  const visitBound = (parameter: SyntaxNode) => {
    out.visit(parameter.field("value"));
    return out.visit(parameter.field("constraint")?.children[0]);
  };
  return bindTypeVariables(node.field("type_parameters")?.children, (one) => one.field("name"), visitBound, out);
}

function accessorOf({ parameters: [written], value, typeText, nullable }: Shape): Partial<Definition> {
  const isSetter = written && written.need !== "rest";
  return isSetter ? { value: written.type, typeText: written.typeText } : { value, typeText, nullable };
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
  bindHoisted(body, out);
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
    nullable: allowsNothing(annotation),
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
    if (!isTyped(out) && pattern.type === "object_pattern" && out.isInFunction()) type = optionsOf(pattern, node, out);
    if (isRest) type = out.part(type, OPERATOR.element);
    const optional = fallback || doc?.optional || item.type === "optional_parameter" ||
      item.type === "assignment_pattern" || takesVoid(annotation?.children[0]);
    const needInBody = () => !isTyped(out) && pattern.type === "identifier" ? needOf(name, node) : "required";
    const need = isRest ? "rest" : optional ? "optional" : needInBody();
    parameters.push({ name, type, typeText: typeText(annotation), need });
  }
  // JavaScript ignores extra arguments.
  if (!isTyped(out)) parameters.push({ name: "arguments", type: UNKNOWN, need: "rest" });
  return parameters;
}

/** An argument of the type `void` may be left out. */
function takesVoid(type: SyntaxNode | undefined): boolean {
  return (type?.type === "union_type" ? flattened(type) : [type]).some((option) => option?.text === "void");
}

/** In JavaScript, a destructured parameter stands for a type whose required fields are those that the body needs. */
function optionsOf(pattern: SyntaxNode, functionNode: SyntaxNode, out: FactsBuilder): TermId {
  const details = { kind: "interface", space: SPACE.none, abstract: true, open: true } as const;
  return out.instance(out.definition(out.define(pattern, undefined, details, () => {
    for (const key of pattern.all("shorthand_property_identifier_pattern")) {
      out.define(key, key, { kind: "field", required: needOf(key.text, functionNode) === "required" });
    }
  })));
}

/** A `var` is seen throughout its function, whichever block declares it. */
function bindHoisted(body: SyntaxNode | undefined, out: FactsBuilder): void {
  if (!body?.text.includes("var ")) return;
  body.descend((node) => {
    for (const declarator of node.type === "variable_declaration" ? node.children : []) {
      for (const { text } of namesIn(declarator.field("name"))) out.bind(text, UNKNOWN);
    }
    return !node.type.endsWith("expression") && !node.type.includes("function");
  });
}
