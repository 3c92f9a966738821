import type { SyntaxNode } from "../../../../wasm/syntax_node.ts";
import { type DefinitionKind, OPERATOR, SPACE, type TermId, UNKNOWN } from "../../facts.ts";
import type { DefinitionDetails, FactsBuilder, Handlers } from "../../facts_builder.ts";
import { valuesFor } from "./statements.ts";
import {
  bindTypeParameters,
  declaredType,
  defineSignature,
  visibilityOf,
  visitFunction,
  visitMembers,
} from "./types.ts";

/** Any other named type, such as `type Celsius float64`, is a class. */
const KINDS: Record<string, DefinitionKind> = { struct_type: "struct", interface_type: "interface" };

/** Handlers for imports and declarations. */
export const DECLARATIONS: Handlers = {
  function_declaration: (node, out) => defineFunction(node, "function", out),
  type_spec: declareType,
  type_alias: declareType,
  var_spec: (node, out) => void declareValues(node, UNKNOWN, out),

  package_clause(node, out) {
    out.facts.namespace = node.children[0]?.text;
  },

  import_spec(node, out) {
    const path = node.field("path")!;
    const specifier = path.text.slice(1, -1);
    const value = out.useModule(path, specifier);
    const name = node.field("name")?.text ?? defaultName(specifier);
    if (name === ".") out.wildcard(node, value, "file");
    else if (name !== "_") out.define(node, name, { kind: "import", visibility: "file", value, redefinition: "fails" });
  },

  const_declaration(node, out) {
    // A constant with no value repeats the one before it.
    node.children.reduce((previous: TermId, spec) => declareValues(spec, previous, out), UNKNOWN);
  },

  method_declaration(node, out) {
    const receiver = node.field("receiver")?.children[0];
    let type = receiver?.field("type");
    if (type?.type === "pointer_type") type = type.children[0];
    const name = type?.field("type") ?? type;
    out.define(node, name, { kind: "extension", space: SPACE.none }, (extension) => {
      extension.typeParameters = type?.field("type_arguments")?.children.map(({ text }) => out.bindTypeVariable(text));
      extension.value = out.instance(
        out.useName(name),
        extension.typeParameters?.map((one) => out.local(one, SPACE.type)!),
      );
      out.bind(receiver?.field("name")?.text ?? "_", extension.value);
      defineFunction(node, "method", out);
    });
  },
};

/** The name that a package conventionally has, given its import path. */
function defaultName(specifier: string): string {
  const last = specifier.replace(/[/.]v\d+$/, "").split("/").at(-1)!;
  return last.replace(/^go-|[-.]go$/g, "").replaceAll("-", "");
}

function named(name: SyntaxNode | undefined): Pick<DefinitionDetails, "visibility" | "redefinition"> {
  return { visibility: visibilityOf(name), redefinition: name?.text === "_" ? undefined : "fails" };
}

function defineFunction(node: SyntaxNode, kind: "function" | "method", out: FactsBuilder): void {
  const name = node.field("name");
  const isRepeatable = kind === "function" && name?.text === "init";
  const details = { kind, receiver: kind === "method", ...named(name), ...isRepeatable && { redefinition: undefined } };
  out.define(node, name, details, (definition) => {
    if (node.field("receiver")?.children[0]?.field("type")?.type === "pointer_type") definition.receiverForm = "*";
    definition.typeParameters = bindTypeParameters(node, out);
    Object.assign(definition, visitFunction(node, out));
  });
}

function declareType(node: SyntaxNode, out: FactsBuilder): void {
  const [name, type] = [node.field("name")!, node.field("type")!];
  const kind = node.type === "type_alias" ? "alias" : KINDS[type.type] ?? "class";
  const isLocal = !isTopLevel(node);
  if (isLocal) out.bind(name.text, out.definition(out.facts.definitions.length), SPACE.type);
  const details = isLocal ? { space: SPACE.none } : named(name);
  out.define(node, name, { kind, ...details }, (definition) => {
    definition.typeParameters = bindTypeParameters(node, out);
    if (kind === "struct" || kind === "interface") return visitMembers(type, out);
    definition.typeText = type.text;
    if (kind === "class" && type.type === "function_type") return void defineSignature(type, OPERATOR.call, out);
    const underlying = out.visit(type);
    if (kind === "alias") definition.value = underlying;
    else definition.supertypes = [underlying];
  });
}

/** Declares the names of a `var` or `const` line, and gives the value of the first. */
function declareValues(spec: SyntaxNode, previous: TermId, out: FactsBuilder): TermId {
  const [names, typeNode, given] = [spec.fields("name"), spec.field("type"), spec.field("value")];
  let values: TermId[] | undefined;
  const valueAt = (at: number) => {
    if (!values) {
      const declared = declaredType(typeNode, out);
      values = valuesFor(names.map(() => declared), given, out).map((value) => declared || (given ? value : previous));
    }
    return values[at] ?? UNKNOWN;
  };
  names.forEach((name, at) => {
    if (!isTopLevel(spec)) return out.bind(name.text, valueAt(at));
    out.define(spec, name, { kind: "variable", typeText: typeNode?.text, ...named(name) }, (definition) => {
      definition.value = valueAt(at);
    });
  });
  return valueAt(0);
}

function isTopLevel(spec: SyntaxNode): boolean {
  const declaration = spec.parent?.type === "var_spec_list" ? spec.parent.parent : spec.parent;
  return declaration?.parent?.type === "source_file";
}
