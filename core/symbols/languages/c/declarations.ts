import type { SyntaxNode } from "../../../../wasm/syntax_node.ts";
import { type Definition, type Parameter, SPACE, type TermId, TOP_LEVEL, UNKNOWN } from "../../facts.ts";
import type { DefinitionDetails, FactsBuilder, Handlers } from "../../facts_builder.ts";
import { ignored } from "../shared/handlers.ts";
import { LINKED } from "./includes.ts";
import { underConditions } from "./preprocessor.ts";

/** Tags are in the type space and all other names in the value space. What the linker sees is also in this one. */
const LINKABLE = SPACE.method;

/** What a declarator says about the name in it. */
interface Declared {
  name?: SyntaxNode;
  /** Set if the name is a function's, and not a pointer to one. */
  parameters?: SyntaxNode;
  isPointer: boolean;
  /** The parameters of the function that it is or points to. */
  signature?: SyntaxNode;
}

/** Handlers for declarations and types. Each type gives a value of that type. */
export const DECLARATIONS: Handlers = {
  type_identifier: (node, out) => out.instance(out.useName(node, SPACE.value)),
  // The grammar counts the typedefs of standard headers among its primitives.
  primitive_type: (node, out) => void (/_t$|^bool$/.test(node.text) && out.useName(node, SPACE.value)),
  type_descriptor: (node, out) => out.visit(node.field("type")),
  macro_type_specifier: (node, out) => out.markOpaque(node),
  attribute_specifier: ignored,
  struct_specifier: visitTagged,
  union_specifier: visitTagged,
  enum_specifier: visitTagged,
  function_definition: (node, out) => defineFunction(node, declared(node.field("declarator"), out), out),
  declaration: visitDeclaration,

  type_definition(node, out) {
    let type: TermId | undefined;
    for (const declarator of node.fields("declarator")) {
      const { name, signature } = declared(declarator, out);
      const index = out.define(
        node,
        name,
        underConditions(node, { kind: "alias", space: SPACE.value, redefinition: "replaces" }),
        (alias) => {
          type ??= out.visit(node.field("type"));
          alias.value = signature ? UNKNOWN : type;
        },
      );
      if (name && out.isInFunction()) out.bind(name.text, out.definition(index));
    }
  },

  field_declaration(node, out) {
    const type = out.visit(node.field("type"));
    const declarators = node.fields("declarator");
    // The fields of a struct or union without a name are its parent's.
    if (declarators.length === 0 && out.current) (out.current.supertypes ??= []).push(type);
    for (const declarator of declarators) {
      const { name, signature } = declared(declarator, out);
      const details = { kind: "field", typeText: typeText(node, declarator, name), redefinition: "fails" } as const;
      out.define(node, name, underConditions(node, details), (field) => {
        field.value = type;
        // A pointer to a function is called as a method is.
        if (signature) Object.assign(field, { kind: "method", parameters: visitParameters(signature, out) });
      });
    }
  },

  enumerator(node, out) {
    const value = out.instance(out.definition(out.scope));
    out.define(
      node,
      node.field("name"),
      underConditions(node, { kind: "variant", unscoped: true, space: SPACE.value, value, redefinition: "fails" }),
    );
    out.visit(node.field("value"));
  },
};

function declared(declarator: SyntaxNode | undefined, out: FactsBuilder): Declared {
  const result: Declared = { isPointer: false };
  for (
    let node = declarator;
    node;
    node = node.field("declarator") ??
      (node.type.endsWith("parenthesized_declarator") ? node.children.at(-1) : undefined)
  ) {
    if (!node.type.endsWith("declarator")) result.name = node;
    else if (node.type.endsWith("function_declarator")) {
      result.signature = result.parameters = node.field("parameters");
    } else if (node.type.endsWith("pointer_declarator")) {
      Object.assign(result, { parameters: undefined, isPointer: true });
    }
    out.visit(node.field("size"));
  }
  return result;
}

function typeText(declaration: SyntaxNode, declarator: SyntaxNode | undefined, name: SyntaxNode | undefined): string {
  const stars = declarator?.text.slice(0, (name?.start ?? declarator.end) - declarator.start).replace(/[^*]/g, "") ??
    "";
  const type = declaration.field("type");
  return `${type?.field("body") ? type.field("name")?.text : type?.text}${stars}`;
}

function storageOf(node: SyntaxNode): string[] {
  return node.all("storage_class_specifier").map(({ text }) => text);
}

/** Where a definition is seen, and whether a second one is an error. */
function linkage(node: SyntaxNode, isDefinition: boolean): Pick<Definition, "space" | "visibility" | "redefinition"> {
  const storage = storageOf(node);
  const isInternal = storage.includes("static") || storage.includes("inline") ||
    /\bweak\b/.test(node.child("attribute_specifier")?.text ?? "");
  return {
    space: isDefinition && !isInternal ? SPACE.value | LINKABLE : SPACE.value,
    visibility: isInternal ? "private" : "public",
    redefinition: isDefinition ? "fails" : undefined,
  };
}

function defineFunction(node: SyntaxNode, { name, parameters: list, isPointer }: Declared, out: FactsBuilder): void {
  const body = node.field("body");
  // With no type, this is a macro such as `TEST(name) { ... }`, and inside a function a loop macro.
  if (!name || !list || out.isInFunction()) {
    out.markOpaque({ start: node.start, end: body?.start ?? node.end });
    return void out.visit(body);
  }
  const details: DefinitionDetails = {
    kind: "function",
    ...linkage(node, !!body),
    typeText: typeText(node, node.field("declarator"), name),
  };
  out.define(node, name, underConditions(node, details), (definition) => {
    const result = out.visit(node.field("type"));
    definition.value = node.field("type")?.text === "void" && !isPointer ? out.builtIn("nothing") : result;
    definition.parameters = visitParameters(list, out);
    out.inFunction(result, () => out.visit(body));
  });
}

/** `()` says nothing about the parameters. */
function visitParameters({ children }: SyntaxNode, out: FactsBuilder): Parameter[] | undefined {
  const parameters = children.filter(({ text }) => text !== "void").map((parameter) => visitParameter(parameter, out));
  return children.length > 0 ? parameters : undefined;
}

function visitParameter(node: SyntaxNode, out: FactsBuilder): Parameter {
  if (node.type === "variadic_parameter") return { name: "...", type: UNKNOWN, need: "rest" };
  const { name = node.type === "identifier" ? node : undefined, signature } = declared(node.field("declarator"), out);
  const type = out.visit(node.field("type"));
  if (name) out.bind(name.text, signature ? UNKNOWN : type);
  const text = typeText(node, node.field("declarator"), name);
  return { name: name?.text ?? text, type, typeText: text, need: "required" };
}

function visitDeclaration(node: SyntaxNode, out: FactsBuilder): void {
  const isExtern = storageOf(node).includes("extern");
  let type: TermId | undefined;
  for (const declarator of node.fields("declarator")) {
    const parts = declared(declarator, out);
    const { name, parameters, signature } = parts;
    if (!name) continue;
    if (parameters || isExtern) out.useMember(out.module(LINKED), name, LINKABLE);
    if (parameters && !out.isInFunction()) {
      defineFunction(node, parts, out);
      continue;
    }
    type ??= out.visit(node.field("type"));
    const value = signature ? UNKNOWN : type;
    const initial = declarator.field("value");
    const visitInitial = () =>
      initial?.type === "initializer_list"
        ? out.visit(initial, isArray(declarator) ? arrayOf(value, out) : value)
        : out.operand(initial);
    if (out.isInFunction() || node.parent?.type === "compound_statement") {
      out.bind(name.text, value);
      visitInitial();
      continue;
    }
    const details: DefinitionDetails = {
      kind: "variable",
      value,
      typeText: typeText(node, declarator, name),
      ...linkage(node, !isExtern),
    };
    // A variable with no initial value may be declared any number of times in one file.
    out.define(
      node,
      name,
      underConditions(node, initial ? details : { ...details, redefinition: details.redefinition && "replaces" }),
      visitInitial,
    );
  }
}

function isArray(declarator: SyntaxNode): boolean {
  return declarator.field("declarator")?.type === "array_declarator";
}

/** Only an initialiser list tells an array from what it holds. */
function arrayOf(element: TermId, out: FactsBuilder): TermId {
  return out.tuple([element]);
}

function visitTagged(node: SyntaxNode, out: FactsBuilder): TermId {
  const [name, body] = [node.field("name"), node.field("body")];
  if (!body) {
    if (!name) return UNKNOWN;
    // A tag on its own, or in a typedef, declares a type whose fields may be in a source file.
    const isForward = !node.role || node.parent?.type === "type_definition";
    if (!node.role) out.markOpaque(name);
    const tag = isForward ? out.nameIn(out.scope, name.text, SPACE.type) : out.useName(name, SPACE.type);
    return out.instance(out.first(tag, out.member(out.module(LINKED), name.text, SPACE.type)));
  }
  const kind = node.type === "enum_specifier" ? "enum" : "struct";
  const isLocal = out.isInFunction();
  const placed = name && !isLocal ? { parent: TOP_LEVEL, redefinition: "fails" } as const : {};
  const type = out.definition(
    out.define(
      node,
      name,
      underConditions(node, { kind, space: SPACE.type, ...placed }),
      () => out.visitChildren(body),
    ),
  );
  if (kind === "enum") {
    out.facts.wildcards.push({
      from: type,
      scope: isLocal ? out.scope : TOP_LEVEL,
      seenBy: "both",
      line: out.line(node),
    });
  }
  return out.instance(type);
}
