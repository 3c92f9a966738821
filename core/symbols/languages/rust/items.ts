import type { SyntaxNode } from "../../../../wasm/syntax_node.ts";
import { type Definition, type Parameter, SPACE, UNKNOWN, type Visibility } from "../../facts.ts";
import type { DefinitionDetails, FactsBuilder, Handlers } from "../../facts_builder.ts";
import { heldAs } from "../shared/calls.ts";
import { ignored } from "../shared/handlers.ts";
import { lastName } from "./paths.ts";
import { bindPattern } from "./patterns.ts";
import { bindTypeParameters, declaredType } from "./types.ts";

/** Traits that give a type no methods beyond those written in their `impl` and the universal ones. */
const PLAIN_TRAIT =
  /^(Debug|Display|Clone|Copy|Default|(Partial)?(Eq|Ord)|Hash|(Try)?From|FromStr|Into\w*|AsRef|AsMut|Drop|Error|Send|Sync|Serialize|Deserialize|(Add|Sub|Mul|Div|Neg|Not)(Assign)?|Index(Mut)?)$/;

/** Handlers for items other than modules and imports. */
export const ITEMS: Handlers = {
  attribute_item: ignored,
  inner_attribute_item: ignored,
  visibility_modifier: ignored,
  function_item: defineFunction,
  function_signature_item: defineFunction,
  struct_item: (node, out) => defineType(node, "struct", out),
  union_item: (node, out) => defineType(node, "struct", out),
  enum_item: (node, out) => defineType(node, "enum", out),
  const_item: defineConstant,
  static_item: defineConstant,
  type_item: defineAlias,
  associated_type: defineAlias,
  impl_item: defineImpl,

  macro_definition(node, out) {
    out.define(node, node.field("name"), { kind: "macro", space: SPACE.method });
    for (const rule of node.all("macro_rule")) out.markOpaque(rule);
  },

  trait_item(node, out) {
    const details = { ...itemDetails(node, out), kind: "interface", space: SPACE.type, abstract: true } as const;
    out.define(node, node.field("name"), details, (definition, index) => {
      definition.typeParameters = bindTypeParameters(node, out);
      const bounds = node.field("bounds")?.children.filter((bound) => bound.type !== "lifetime") ?? [];
      definition.supertypes = bounds.map((bound) => out.visit(bound)).filter((_, at) =>
        !PLAIN_TRAIT.test(lastName(bounds[at]))
      );
      out.bind("Self", out.definition(index), SPACE.type);
      out.visitChildren(node.field("body"));
    });
  },

  enum_variant(node, out) {
    const supertypes = [out.instance(out.definition(out.scope))];
    out.define(node, node.field("name"), { ...itemDetails(node, out), kind: "variant", supertypes }, () => {
      defineFields(node, out);
      out.visit(node.field("value"));
    });
  },
};

/** The text of the attributes above an item. */
export function attributesOf(item: SyntaxNode): string {
  const attributes = [];
  for (let above = item.previous; above?.type === "attribute_item"; above = above.previous) attributes.push(above.text);
  return attributes.join("");
}

/** What every item has: its visibility, and the `cfg` under which a second of its name is an error. */
export function itemDetails(node: SyntaxNode, out: FactsBuilder): Partial<Definition> {
  const condition = attributesOf(node).match(/#\[cfg\(.*?\)\]/gs)?.join("");
  const owner = out.current;
  const inherited = owner?.kind === "extension" ? owner.overload : undefined;
  return {
    visibility: visibilityOf(node.child("visibility_modifier"), out),
    conditional: condition ? true : undefined,
    overload: [inherited, condition].filter(Boolean).join(" ") || undefined,
    redefinition: node.field("name")?.text === "_" ? undefined : "fails",
  };
}

function visibilityOf(modifier: SyntaxNode | undefined, out: FactsBuilder): Visibility {
  const { kind, supertypes } = out.current ?? {};
  const followsOwner = kind === "interface" || kind === "enum" || kind === "variant" ||
    (kind === "extension" && supertypes);
  if (followsOwner || modifier?.text === "pub") return "public";
  if (!modifier || modifier.child("self")) return "private";
  return modifier.child("super") ? "parent" : "package";
}

function defineType(node: SyntaxNode, kind: "struct" | "enum", out: FactsBuilder): void {
  const derived = [...attributesOf(node).matchAll(/derive\(([^)]*)\)/g)].flatMap((match) =>
    match[1]!.match(/\w+(?!\w|::)/g) ?? []
  );
  const wrappers = derived.filter((name) => !PLAIN_TRAIT.test(name)).join(" ") || undefined;
  // Only a tuple or unit struct is also a value.
  const space = kind === "enum" || node.field("body")?.type === "field_declaration_list"
    ? SPACE.type
    : SPACE.type | SPACE.value;
  out.define(node, node.field("name"), { ...itemDetails(node, out), kind, space, wrappers }, (definition, index) => {
    definition.typeParameters = bindTypeParameters(node, out);
    out.bind("Self", out.definition(index), SPACE.type);
    if (kind === "enum") out.visitChildren(node.field("body"));
    else defineFields(node, out);
  });
}

function defineFields(owner: SyntaxNode, out: FactsBuilder): void {
  const body = owner.field("body");
  const define = (
    node: SyntaxNode,
    name: SyntaxNode | string | undefined,
    type: SyntaxNode | undefined,
    more: Partial<Definition>,
  ) => {
    const details: DefinitionDetails = { kind: "field", space: SPACE.value, typeText: type?.text, ...more };
    return out.facts.definitions[out.define(node, name, details, (field) => field.value = out.visit(type))]!;
  };
  for (const field of body?.all("field_declaration") ?? []) {
    define(field, field.field("name"), field.field("type"), {
      ...itemDetails(field, out),
      required: owner.type !== "union_item",
    });
  }
  if (body?.type !== "ordered_field_declaration_list") return;
  out.current!.parameters = body.fields("type").map((type, at) => {
    const modifier = type.previous?.type === "visibility_modifier" ? type.previous : undefined;
    const header = `${modifier?.text ?? ""} ${type.text}`.replace(/\s+/g, " ").trim();
    const { value = UNKNOWN } = define(type, String(at), type, { header, visibility: visibilityOf(modifier, out) });
    return { name: type.text, type: value, typeText: type.text, need: "required" };
  });
}

function defineConstant(node: SyntaxNode, out: FactsBuilder): void {
  const required = out.current?.kind === "interface" && !node.field("value");
  const details = { ...itemDetails(node, out), kind: "variable", space: SPACE.value, required } as const;
  out.define(node, node.field("name"), { ...details, typeText: node.field("type")?.text }, (definition) => {
    definition.value = out.visit(node.field("type"));
    out.flow(node.field("value"), definition.value);
  });
}

function defineAlias(node: SyntaxNode, out: FactsBuilder): void {
  const details = {
    ...itemDetails(node, out),
    kind: "alias",
    space: SPACE.type,
    required: !node.field("type"),
  } as const;
  out.define(node, node.field("name"), { ...details, typeText: node.field("type")?.text }, (definition) => {
    definition.typeParameters = bindTypeParameters(node, out);
    definition.value = out.visit(node.field("type"));
  });
}

/** `Write` is the one standard trait of which a type may implement two. */
function withoutPaths(text: string): string {
  return text.replace(/\w+::(?!Write\b)/g, "");
}

function defineImpl(node: SyntaxNode, out: FactsBuilder): void {
  const [type, trait] = [node.field("type")!, node.field("trait")];
  const { overload: condition, conditional } = itemDetails(node, out);
  const variables = node.field("type_parameters") ? "" : type.field("type_arguments")?.text;
  const overload =
    [trait && withoutPaths(`${trait.text} for ${type.text}`), variables, condition].filter(Boolean).join(" ") ||
    undefined;
  const details = { kind: "extension", space: SPACE.none, overload, conditional } as const;
  out.define(node, lastName(type), { ...details, redefinition: trait && "fails" }, (extension) => {
    bindTypeParameters(node, out);
    extension.typeParameters = type.field("type_arguments")?.children.filter(({ type }) => type !== "lifetime").map((
      { text },
    ) => text);
    const self = extension.value = out.visit(type);
    const term = out.termAt(self);
    out.bind("Self", term.op === "instance" && term.arguments.length === 0 ? term.of : self, SPACE.type);
    if (trait) extension.supertypes = [out.visit(trait)];
    extension.superclasses = !trait || PLAIN_TRAIT.test(lastName(trait)) ? 0 : 1;
    const members = node.field("body")?.children ?? [];
    for (const member of members) {
      if (trait) out.useMember(extension.supertypes![0]!, member.field("name"));
      if (member.type === "macro_invocation" || member.type === "expression_statement") extension.open = true;
      out.visit(member);
    }
    // A type has the members of what it dereferences to.
    const target = out.facts.definitions.findLast(({ name, parent }) => name === "Target" && parent === out.scope);
    if (target?.value) extension.supertypes = [target.value];
    else out.useSupertypes(type);
  });
}

function defineFunction(node: SyntaxNode, out: FactsBuilder): void {
  const owner = out.current?.kind;
  const isMember = owner === "extension" || owner === "interface";
  const [body, result] = [node.field("body"), node.field("return_type")];
  out.define(node, node.field("name"), {
    ...itemDetails(node, out),
    kind: isMember ? "method" : "function",
    space: isMember ? SPACE.method : SPACE.value,
    required: (owner === "interface" && !body) || undefined,
    async: node.child("function_modifiers")?.has("async") || undefined,
    typeText: result?.text ?? "()",
  }, (definition) => {
    definition.typeParameters = bindTypeParameters(node, out);
    definition.parameters = node.field("parameters")?.children.flatMap((parameter): Parameter[] => {
      const pattern = parameter.field("pattern");
      if (parameter.type === "self_parameter" || pattern?.text === "self") {
        definition.receiver = true;
        if (!pattern) definition.receiverForm = parameter.text.replace(/'\w+|^mut|\s/g, "");
        out.bind("self", out.instance(out.local("Self", SPACE.type) ?? UNKNOWN));
        out.bind("fixed self", definition.receiverForm === "&self" ? heldAs(false, out.local("self")!, out) : UNKNOWN);
        return [];
      }
      if (parameter.type === "attribute_item") return [];
      const type = declaredType(parameter.field("type"), out);
      bindPattern(pattern, type, out);
      const isConditional = attributesOf(parameter).includes("cfg(");
      const need = parameter.type === "variadic_parameter" ? "rest" : isConditional ? "optional" : "required";
      return [{ name: pattern?.text ?? parameter.text, type, typeText: parameter.field("type")?.text, need }];
    });
    const declared = result ? declaredType(result, out) : out.builtIn("Nothing");
    definition.value = definition.async ? out.builtIn("Future", declared) : declared;
    out.inFunction(declared, () => out.visit(body, result && declared));
  });
}
