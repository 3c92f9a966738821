import type { SyntaxNode } from "../../../../wasm/syntax_node.ts";
import { type Parameter, SPACE, type TermId, UNKNOWN, type Visibility } from "../../facts.ts";
import type { DefinitionDetails, FactsBuilder, Handlers } from "../../facts_builder.ts";
import { superOf, useOverridden } from "../shared/calls.ts";
import { ignored } from "../shared/handlers.ts";
import { ownInstance, visitSupertypes } from "../shared/type_declarations.ts";
import { bindTypeParameters, dottedName, withDimensions } from "./types.ts";

/** Lombok annotations, which add members. */
const GENERATORS =
  /@(Data|Value|Getter|Setter|With|\w*Builder|\w+ArgsConstructor|Delegate|UtilityClass|Slf4j|Log\w*)\b(?!\("\$)/g;

/** A lambda may declare errors through its interface, and Lombok can hide them from the compiler. */
const MAY_HANDLE_ERRORS = /\btry\b|->|@SneakyThrows/;

/** The comparators and collectors whose lambdas take an element of whatever they are passed to. */
export const ELEMENTWISE = /^((comparing|summing|averaging)(Int|Long|Double)?|groupingBy|partitioningBy|toMap)$/;

/** Handlers for imports, types and members. */
export const DECLARATIONS: Handlers = {
  module_declaration: ignored,
  class_declaration: (node, out) => declareType(node, "class", out),
  record_declaration: (node, out) => declareType(node, "class", out),
  enum_declaration: (node, out) => declareType(node, "enum", out),
  interface_declaration: (node, out) => declareType(node, "interface", out),
  annotation_type_declaration: (node, out) => declareType(node, "interface", out),
  field_declaration: declareFields,
  constant_declaration: declareFields,
  method_declaration: declareMethod,
  annotation_type_element_declaration: declareMethod,
  constructor_declaration: declareMethod,
  compact_constructor_declaration: (node, out) => void out.visit(node.field("body")),

  package_declaration(node, out) {
    out.facts.namespace = node.children.at(-1)?.text;
  },

  import_declaration(node, out) {
    const path = node.children[0]!;
    if (node.child("asterisk")) {
      return out.wildcard(node, /\.\p{Lu}/u.test(path.text) ? dottedName(path, out) : out.module(path.text), "file");
    }
    const space = node.has("static") ? SPACE.any : SPACE.type;
    out.define(node, path.field("name") ?? path, {
      kind: "import",
      visibility: "file",
      space,
      value: dottedName(path, out, space),
    });
  },

  enum_constant(node, out) {
    const type = out.definition(out.scope);
    const details = { kind: "variant", space: SPACE.value, value: out.instance(type), redefinition: "fails" } as const;
    out.define(node, node.field("name"), details, () => {
      out.useCall(node, type, argumentsOf(node));
      if (node.field("body")) anonymousClass(node.field("body")!, out.instance(type), out);
    });
  },
};

/** The arguments of a call. */
export function argumentsOf(call: SyntaxNode) {
  return call.field("arguments")?.children.map((node) => ({
    node,
    contextual: node.type === "lambda_expression" || ELEMENTWISE.test(node.field("name")?.text ?? ""),
  })) ?? [];
}

/** Records the body of an anonymous class. */
export function anonymousClass(body: SyntaxNode, supertype: TermId, out: FactsBuilder): void {
  const details: DefinitionDetails = { kind: "class", space: SPACE.none, supertypes: [supertype], superclasses: 1 };
  out.define(body, undefined, details, (_, index) => {
    out.bind("this", out.instance(out.definition(index)));
    out.visitChildren(body);
    out.useSupertypes(body);
  });
}

/** Visits a list of parameters and declares them as locals. */
export function visitParameters(list: SyntaxNode | undefined, out: FactsBuilder): Parameter[] {
  return (list?.children ?? []).filter(({ type }) => type !== "receiver_parameter").map((node) => {
    const isRest = node.type === "spread_parameter";
    const typeNode = node.field("type") ?? node.children.find(({ type }) => type !== "modifiers");
    const name = (node.child("variable_declarator") ?? node).field("name")?.text ?? "";
    out.visit(node.child("modifiers"));
    const type = withDimensions(out.visit(typeNode), node, out);
    out.bind(name, isRest ? out.builtIn("array", type) : type);
    const typeText = `${typeNode?.text}${isRest ? "[]" : node.field("dimensions")?.text ?? ""}`;
    return { name, type, typeText, need: isRest ? "rest" : "required" };
  });
}

function hasModifier(node: SyntaxNode, word: string): boolean {
  return !!node.child("modifiers")?.has(word);
}

function visibilityOf(node: SyntaxNode, out: FactsBuilder): Visibility {
  const declared = (["public", "protected", "private"] as const).find((word) => hasModifier(node, word));
  return declared ?? (out.current?.kind === "interface" ? "public" : "package");
}

/** Overloads are told apart by their parameters' types, without packages or type arguments. */
function overloadKey(parameters: Parameter[]): string {
  return parameters.map(({ typeText = "" }) => typeText.replace(/<.*>|\w+\.|\s/gs, "")).join();
}

function declareType(node: SyntaxNode, kind: "class" | "enum" | "interface", out: FactsBuilder): void {
  const name = node.field("name")!;
  const isLocal = node.parent?.type === "block" || node.parent?.type === "constructor_body";
  if (isLocal) out.bind(name.text, out.definition(out.facts.definitions.length), SPACE.type);
  out.visit(node.child("modifiers"));
  out.define(node, name, {
    kind,
    visibility: visibilityOf(node, out),
    abstract: kind === "interface" || hasModifier(node, "abstract"),
    final: node.type === "record_declaration" || hasModifier(node, "final") || undefined,
    ...isLocal ? { space: SPACE.none } : { space: SPACE.type, redefinition: "fails" },
  }, (definition) => {
    definition.typeParameters = bindTypeParameters(node, out);
    const superclass = node.field("superclass")?.children ?? [];
    const interfaces = (node.field("interfaces") ?? node.child("extends_interfaces"))?.children[0]?.children ?? [];
    definition.supertypes = visitSupertypes([...superclass, ...interfaces], (type) => out.visit(type), out);
    definition.superclasses = superclass.length;
    const body = node.field("body")!;
    const members = (body.child("enum_body_declarations") ?? body).children;
    const annotated = [node, ...members.filter(({ type }) => type === "field_declaration")];
    definition.wrappers = annotated.flatMap((one) => one.child("modifiers")?.text.match(GENERATORS) ?? []).join(" ") ||
      undefined;

    out.bind("this", ownInstance(out));
    out.visit(node.field("permits"));
    out.visitChildren(body);
    if (node.type === "record_declaration") defineComponents(node, out);
    else if (definition.wrappers) out.define(name, name, { kind: "constructor", space: SPACE.none });
    else if (kind !== "interface" && !members.some(({ type }) => type === "constructor_declaration")) {
      definition.parameters = [];
      callSuperclass(name, out);
    }
    // The constants of an enum may each implement its methods.
    if (!body.children.some((constant) => constant.type === "enum_constant" && constant.field("body"))) {
      out.useSupertypes(name);
    }
  });
}

/** A record's components are its fields, its accessors and its constructor's parameters. */
function defineComponents(record: SyntaxNode, out: FactsBuilder): void {
  const list = record.field("parameters")!;
  const parameters = out.inBlock(() => visitParameters(list, out));
  out.define(list, record.field("name"), {
    kind: "constructor",
    space: SPACE.none,
    parameters,
    overload: overloadKey(parameters),
  });
  list.children.forEach((component, at) => {
    const { name, type: value, typeText, need } = parameters[at]!;
    const details = { name, value: need === "rest" ? UNKNOWN : value, typeText };
    out.define(component, component.field("name"), {
      ...details,
      kind: "method",
      space: SPACE.method | SPACE.value,
      parameters: [],
      overload: "",
    });
  });
}

function declareFields(node: SyntaxNode, out: FactsBuilder): void {
  const visibility = visibilityOf(node, out);
  const declarators = node.fields("declarator");
  for (const declarator of declarators) {
    const typeText = node.field("type")?.text;
    const details = { kind: "field", space: SPACE.value, visibility, typeText, redefinition: "fails" } as const;
    out.define(declarators.length > 1 ? declarator : node, declarator.field("name"), details, (field) => {
      field.static = hasModifier(node, "static") || node.type === "constant_declaration" || undefined;
      field.final = hasModifier(node, "final") || undefined;
      out.visit(node.child("modifiers"));
      field.value = withDimensions(out.visit(node.field("type")), declarator, out);
      out.flow(declarator.field("value"), field.value);
    });
  }
}

function declareMethod(node: SyntaxNode, out: FactsBuilder): void {
  const [name, body] = [node.field("name"), node.field("body")];
  const isConstructor = node.type === "constructor_declaration";
  const overrides = node.child("modifiers")?.children.some(({ text }) => text === "@Override") || undefined;
  if (overrides) out.useMember(superOf(out), name, SPACE.method);
  const superclasses = out.current?.superclasses;
  const index = out.define(node, name, {
    kind: isConstructor ? "constructor" : "method",
    space: isConstructor ? SPACE.none : SPACE.method,
    visibility: visibilityOf(node, out),
    required: (!body && node.type === "method_declaration" && !hasModifier(node, "native")) || undefined,
    static: hasModifier(node, "static") || undefined,
    overrides,
    redefinition: "fails",
    typeText: `${node.field("type")?.text ?? "new"} ${node.child("throws")?.text ?? ""}`.trim(),
  }, (definition) => {
    out.visit(node.child("modifiers"));
    definition.typeParameters = bindTypeParameters(node, out);
    definition.value = withDimensions(out.visit(node.field("type")), node, out);
    definition.parameters = visitParameters(node.field("parameters"), out);
    definition.overload = overloadKey(definition.parameters);
    definition.throws = node.child("throws")?.children.map((type) => out.visit(type));
    definition.handlesNoErrors = !definition.throws && !MAY_HANDLE_ERRORS.test(node.text) || undefined;
    if (isConstructor && superclasses && !body?.child("explicit_constructor_invocation")) callSuperclass(name!, out);
    out.inFunction(definition.value, () => out.visit(body));
  });
  if (overrides) useOverridden(name!, superOf(out), out.facts.definitions[index]!.parameters!, out);
}

/** A constructor that calls no other calls the superclass's with no arguments. */
function callSuperclass(node: SyntaxNode, out: FactsBuilder): void {
  if (out.isInFunction() || out.current?.superclasses) {
    out.useCall(node, superOf(out), []);
  }
}
