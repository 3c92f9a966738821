import type { SyntaxNode } from "../../../../wasm/syntax_node.ts";
import { type Definition, type Parameter, SPACE, type TermId, UNKNOWN, type Visibility } from "../../facts.ts";
import type { FactsBuilder, Handler, Handlers } from "../../facts_builder.ts";
import { heldAs } from "../shared/calls.ts";
import { firstChild } from "../shared/handlers.ts";

const list: Handler = (node, out) => {
  out.visit(node.field("length"));
  return out.builtIn("slice", declaredType(node.field("element"), out));
};
const anonymous: Handler = (node, out) => {
  const details = { kind: node.type === "struct_type" ? "struct" : "interface", space: SPACE.none } as const;
  return out.instance(out.definition(out.define(node, undefined, details, () => visitMembers(node, out))));
};

/** Handlers for types. Each gives a value of the type; a pointer has the members of what it points to. */
export const TYPES: Handlers = {
  type_identifier: (node, out) => out.instance(typeName(node, out)),
  qualified_type: (node, out) => out.instance(typeName(node, out)),
  pointer_type: (node, out) => heldAs(true, out.visit(node.children[0]), out),
  parenthesized_type: firstChild,
  type_elem: (node, out) => out.union(node.children.map((option) => out.visit(option))),
  type_constraint: firstChild,
  slice_type: list,
  array_type: list,
  implicit_length_array_type: list,
  map_type: (node, out) => out.builtIn("table", out.visit(node.field("key")), out.visit(node.field("value"))),
  channel_type: (node, out) => out.builtIn("channel", out.visit(node.field("value"))),
  struct_type: anonymous,
  interface_type: anonymous,
  function_type: (node, out) => out.definition(defineSignature(node, undefined, out)),
  func_literal: visitFunctionValue,

  generic_type(node, out) {
    const given = node.field("type_arguments")?.children.map((argument) => out.visit(argument));
    return out.instance(typeName(node.field("type")!, out), given);
  },
};

/** Visits the type of a place, which holds no pointer unless it says so. */
export function declaredType(node: SyntaxNode | undefined, out: FactsBuilder): TermId {
  const type = out.visit(node);
  return node?.type === "type_identifier" || node?.type === "qualified_type" ? heldAs(false, type, out) : type;
}

/** A capital letter exports a name. */
export function visibilityOf(name: SyntaxNode | undefined): Visibility {
  return /^\p{Lu}/u.test(name?.text ?? "") ? "public" : "package";
}

/** Declares the type parameters of a function or a type. */
export function bindTypeParameters(node: SyntaxNode, out: FactsBuilder): string[] | undefined {
  return node.field("type_parameters")?.children.flatMap((group) =>
    group.fields("name").map(({ text }) => out.bindTypeVariable(text, out.visit(group.field("type"))))
  );
}

/** Visits a function's parameters, results and body. */
export function visitFunction(
  node: SyntaxNode,
  out: FactsBuilder,
): Pick<Definition, "parameters" | "value" | "typeText"> {
  const result = node.field("result");
  const parameters = parametersIn(node.field("parameters"), out);
  const named = result?.type === "parameter_list" ? parametersIn(result, out) : [];
  const results = result?.type === "parameter_list"
    ? named.map(({ type }) => type)
    : result
    ? [declaredType(result, out)]
    : [];
  for (const { name, type, need } of [...parameters, ...named]) {
    out.bind(name, need === "rest" ? out.builtIn("slice", type) : type);
  }
  const value = results.length > 1 ? out.tuple(results) : results[0] ?? out.builtIn("nothing");
  out.inFunction(value, () => out.visit(node.field("body")));
  const typeText = named.length > 0 ? named.map((one) => one.typeText).join(", ") : result?.text ?? "no result";
  return { parameters, value, typeText };
}

/** Visits a struct or an interface as the members of the definition being visited. What it embeds is a supertype. */
export function visitMembers(node: SyntaxNode, out: FactsBuilder): void {
  const owner = out.current!;
  for (const member of (node.child("field_declaration_list") ?? node).children) {
    const [names, typeNode] = [member.fields("name"), member.field("type")];
    const details = { redefinition: "fails", visibility: visibilityOf(names[0]) } as const;
    if (member.type === "method_elem") {
      out.define(member, names[0], { ...details, kind: "method", required: true }, (method) => {
        Object.assign(method, visitFunction(member, out));
      });
      continue;
    }
    const embedded = names.length === 0 ? out.visit(typeNode ?? member) : undefined;
    if (embedded !== undefined) owner.superclasses = (owner.supertypes ??= []).push(embedded);
    for (const name of embedded !== undefined && typeNode ? [embeddedName(typeNode)] : names) {
      const redefinition = name.text === "_" ? undefined : "fails";
      out.define(member, name, { kind: "field", visibility: visibilityOf(name), redefinition }, (field) => {
        field.value = embedded ?? declaredType(typeNode, out);
        field.typeText = typeNode?.text;
      });
    }
  }
}

/** Records a function type, so that calls through it are checked like any other. */
export function defineSignature(node: SyntaxNode, name: string | undefined, out: FactsBuilder): number {
  const details = { kind: "function", space: name ? SPACE.method : SPACE.none } as const;
  return out.define(node, name, details, (definition) => Object.assign(definition, visitFunction(node, out)));
}

function visitFunctionValue(node: SyntaxNode, out: FactsBuilder): TermId {
  const { parameters = [], value = UNKNOWN } = out.inBlock(() => visitFunction(node, out));
  return out.signature(parameters.map(({ type }) => type), value);
}

function parametersIn(list: SyntaxNode | undefined, out: FactsBuilder): Parameter[] {
  return list?.children.flatMap((group) => {
    const typeNode = group.field("type");
    const need = group.type === "variadic_parameter_declaration" ? "rest" : "required";
    const shared = { type: declaredType(typeNode, out), typeText: typeNode?.text, need } as const;
    const names = group.fields("name").map(({ text }) => text);
    // A parameter without a name is known by its type, written so that it is no identifier.
    return (names.length > 0 ? names : [`_ ${typeNode?.text}`]).map((name) => ({ name, ...shared }));
  }) ?? [];
}

function typeName(node: SyntaxNode, out: FactsBuilder): TermId {
  if (node.type !== "qualified_type") return out.useName(node);
  return out.useMember(out.useName(node.field("package")), node.field("name"));
}

function embeddedName(type: SyntaxNode): SyntaxNode {
  const part = type.field("name") ?? type.field("type");
  return part ? embeddedName(part) : type;
}
