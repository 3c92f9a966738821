import type { SyntaxNode } from "../../../../wasm/syntax_node.ts";
import { SPACE, type TermId, TOP_LEVEL, UNKNOWN } from "../../facts.ts";
import type { FactsBuilder, Handler, Handlers } from "../../facts_builder.ts";
import { firstChild, ignored, lastChild } from "../shared/handlers.ts";
import { inNamespace } from "../shared/namespaces.ts";
import { assignVariable, variableKey } from "../shared/variables.ts";
import { visitParameters } from "./declarations.ts";
import { elementOf } from "./doc_types.ts";
import { isName, useClass, useGlobal } from "./names.ts";

const constant: Handler = (node, out) => node.text.startsWith("__") ? UNKNOWN : useGlobal(node, SPACE.value, out);
const property: Handler = (node, out) => useNamed(out.visit(node.field("object")), node, SPACE.value, out);
const method: Handler = (node, out) =>
  call(node, useNamed(out.visit(node.field("object")), node, SPACE.method, out), out);

const closure: Handler = (node, out) =>
  out.inBlock(() => {
    visitParameters(node.field("parameters"), out);
    out.visit(node.field("return_type"));
    out.inFunction(UNKNOWN, () => out.visit(node.field("body")));
  });

const include: Handler = (node, out) => {
  const path = /^\w+[\s(]*__DIR__\s*\.\s*['"](\/[^'"$]+)['"][\s)]*$/.exec(node.text)?.[1];
  if (path) out.useModule(node, path);
  else out.visitChildren(node);
};

/** Handlers for expressions and statements. Each expression gives its value. */
export const EXPRESSIONS: Handlers = {
  name: constant,
  qualified_name: constant,
  relative_name: constant,
  goto_statement: ignored,
  named_label_statement: ignored,
  declare_directive: ignored,
  parenthesized_expression: firstChild,
  clone_expression: firstChild,
  member_access_expression: property,
  nullsafe_member_access_expression: property,
  member_call_expression: method,
  nullsafe_member_call_expression: method,
  anonymous_function: closure,
  arrow_function: closure,
  require_expression: include,
  require_once_expression: include,
  return_statement: (node, out) => out.result(node.children[0]),
  attribute: (node, out) => void [useClass(node.children[0], out), out.visit(node.field("parameters"))],
  argument: lastChild,
  variable_name: ({ text }, out) => out.local(text === "$this" ? "this" : variableKey(text.slice(1), out)),

  scoped_call_expression: (node, out) =>
    call(node, useNamed(useClass(node.field("scope"), out), node, SPACE.method, out), out),

  scoped_property_access_expression: (node, out) =>
    out.useMember(useClass(node.field("scope"), out), node.field("name")?.child("name"), SPACE.value),

  class_constant_access_expression({ children: [scope, name] }, out) {
    const type = useClass(scope, out);
    return name?.type === "name" && name.text !== "class" ? out.useMember(type, name, SPACE.type) : UNKNOWN;
  },

  function_call_expression(node, out) {
    const callee = node.field("function")!;
    const name = callee.text.replace(/^\\/, "").toLowerCase();
    if (name === "define") defineConstant(node, out);
    if (name === "class_alias") defineAlias(node, out);
    // These two accept a property that is not there.
    if (name === "isset" || name === "empty") return UNKNOWN;
    return call(node, isName(callee) ? useGlobal(callee, SPACE.method, out) : out.visit(callee), out);
  },

  object_creation_expression(node, out) {
    const [target] = node.children;
    const isAnonymous = target?.type === "anonymous_class";
    const type = useClass(target, out);
    out.useCall(node, type, argumentsOf((isAnonymous ? target : node).child("arguments")));
    if (target && isName(target) && target.text !== "static") out.refer(node, type, { use: "construct" });
    return out.instance(type);
  },

  assignment_expression(node, out) {
    const [target, value] = [node.field("left")!, out.visit(node.field("right"))];
    const [name, owner] = [target.field("name"), out.current?.parent];
    const isOwnProperty = target.field("object")?.text === "$this" && name?.type === "name" && out.local("this");
    if (target.type === "variable_name") assignVariable(target.text.slice(1), value, out);
    else if (target.type === "list_literal") forget(target, out);
    else if (target.type === "member_access_expression" && !isOwnProperty) {
      out.refer(target, out.visit(target), { use: "assign" });
    } else out.visit(target);
    if (isOwnProperty && out.current?.kind === "constructor") noteInitialValue(owner!, name, value, out);
    return value;
  },

  binary_expression(node, out) {
    const [left, right] = [node.field("left")!, node.field("right")];
    if (node.has("??") && left.type.endsWith("access_expression")) return void out.visit(right);
    if (!node.has("instanceof")) return out.visitChildren(node);
    out.visit(left);
    const type = out.instance(useClass(right, out));
    if (left.text === "$this") out.assign("this", out.union([out.local("this") ?? UNKNOWN, type]));
    else if (left.type === "variable_name") assignVariable(left.text.slice(1), type, out);
  },

  foreach_statement({ children: [items, target, ...body] }, out) {
    const element = elementOf(out.visit(items), out);
    const variable = target?.type === "pair" ? target.children[1] : target;
    if (target !== variable) forget(target!.children[0]!, out);
    // The loop gives the variable a new value, whatever it held before.
    if (variable?.type === "variable_name") out.bind(variableKey(variable.text.slice(1), out), element);
    else if (variable) forget(variable, out);
    for (const statement of body) out.visit(statement);
  },

  subscript_expression({ children: [array, index] }, out) {
    out.visit(index);
    return elementOf(out.visit(array), out);
  },

  catch_clause(node, out) {
    const type = out.visit(node.field("type"));
    const name = node.field("name")?.text.slice(1);
    if (name) assignVariable(name, type, out);
    out.visit(node.field("body"));
  },

  match_expression(node, out) {
    const [subject, body] = [out.visit(node.field("condition")), node.field("body")];
    out.visit(body);
    const labels = body?.children.flatMap((arm) => arm.field("conditional_expressions")?.children ?? [arm]) ?? [];
    if (!labels.every(({ type }) => type === "class_constant_access_expression")) return;
    out.refer(node, subject, { use: "match", covered: labels.map(({ children }) => children.at(-1)!.text) });
  },
};

/** Records a use of the member that a node names, unless the name is computed. */
function useNamed(of: TermId, node: SyntaxNode, space: number, out: FactsBuilder): TermId {
  const name = node.field("name");
  if (name?.type === "name") return out.useMember(of, name, space);
  out.visit(name);
  return UNKNOWN;
}

function argumentsOf(list: SyntaxNode | undefined) {
  return (list?.children ?? []).map((node) => ({
    node,
    label: node.field("name")?.text,
    spread: node.type === "variadic_placeholder" || !!node.child("variadic_unpacking"),
  }));
}

function call(node: SyntaxNode, callee: TermId, out: FactsBuilder): TermId {
  const list = node.field("arguments");
  const result = out.useCall(node.field("name") ?? node, callee, argumentsOf(list));
  return list?.child("variadic_placeholder") ? UNKNOWN : result;
}

/** Gives every variable in a pattern a value that is not known. */
function forget(pattern: SyntaxNode, out: FactsBuilder): void {
  if (pattern.type === "variable_name") assignVariable(pattern.text.slice(1), UNKNOWN, out);
  else for (const part of pattern.children) forget(part, out);
}

/** A property that declares no type holds what the constructor gives it. */
function noteInitialValue(owner: number, name: SyntaxNode, value: TermId, out: FactsBuilder): void {
  const { definitions } = out.facts;
  const declared = definitions.findLast((one) =>
    one.parent === owner && one.kind === "field" && one.name === name.text
  );
  if (declared && !declared.typeText) declared.value ||= value;
  // In a subclass, the property may be an inherited one.
  else if (!declared && !definitions[owner]!.superclasses) out.defineAssignedField(owner, name, value);
}

/** Where a name that a string or `::class` spells in full is defined. */
function spelledName(node: SyntaxNode | undefined) {
  const parts = node?.text.replace(/^['"]|['"]$|::class$/g, "").split(/\\+/).filter(Boolean) ?? [];
  const name = parts.pop();
  return { name, parent: TOP_LEVEL, overload: inNamespace(parts.join("\\")) };
}

function defineConstant(node: SyntaxNode, out: FactsBuilder): void {
  const { name, ...place } = spelledName(node.field("arguments")?.children[0]);
  if (name && /^\w+$/.test(name)) out.define(node, name, { kind: "variable", space: SPACE.value, ...place });
}

function defineAlias(node: SyntaxNode, out: FactsBuilder): void {
  const alias = node.field("arguments")?.children[1];
  const { name, ...place } = spelledName(alias);
  // `Old::class` and `__NAMESPACE__ . '\Old'` are in the file's own namespace.
  const isRelative = /^\w+::class$|__NAMESPACE__/.test(alias?.text ?? "");
  const overload = isRelative ? inNamespace(out.facts.namespace ?? "") : place.overload;
  if (name) out.define(node, name, { kind: "alias", space: SPACE.type, ...place, overload });
}
