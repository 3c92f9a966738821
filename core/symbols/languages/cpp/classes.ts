import type { SyntaxNode } from "../../../../wasm/syntax_node.ts";
import { SPACE, type TermId, UNKNOWN, type Visibility } from "../../facts.ts";
import type { DefinitionDetails, FactsBuilder, Handlers } from "../../facts_builder.ts";
import { memo } from "../../memo.ts";
import { underConditions } from "../c/preprocessor.ts";
import { declared } from "./declarators.ts";
import { nameOf, namespaceAt, namespaceNamed, overloadAt, partsOf, visitType } from "./names.ts";
import { DEFINED_ELSEWHERE } from "./visible_files.ts";

/** A macro in the place of a member, which may add members or friends. */
const MACRO_CALL = /^[A-Z][A-Z\d]*_[A-Z\d_]*\(.*/;

/** Handlers for classes, enums and templates. */
export const CLASSES: Handlers = {
  class_specifier: visitClass,
  struct_specifier: visitClass,
  union_specifier: visitClass,
  enum_specifier: visitEnum,

  template_declaration: (node, out) =>
    out.inBlock(() => {
      for (const [name, isType] of templateParameters(node, out)) {
        if (isType) out.bindTypeVariable(name);
        else out.bind(name, UNKNOWN);
      }
      out.visit(node.children.at(-1));
    }),

  // A friend is recorded as a name that nothing can look up. A friend function is also found by its arguments.
  friend_declaration(node, out) {
    const inner = node.children.at(-1)!;
    const path = declared(inner.field("declarator"), out).name ?? inner;
    const name = nameOf(partsOf(path).at(-1)!);
    out.define(node, name, { kind: "import", space: SPACE.none });
    if (path !== inner) out.markOpaque(name);
  },
};

/** The names that a template declares, each with whether it is a type's. */
export function templateParameters(template: SyntaxNode | undefined, out: FactsBuilder): [string, boolean][] {
  if (template?.type !== "template_declaration") return [];
  return (template.field("parameters")?.children ?? []).map((node) => {
    const value = declared(node.field("declarator"), out).name;
    const type = node.field("name") ?? node.child("type_identifier") ?? node.children.at(-1)?.child("type_identifier");
    // A parameter that a concept constrains is written as a value of that type would be.
    return value ? [value.text, /^[A-Z]/.test(value.text)] : [type?.text ?? "", true];
  });
}

const labelsByBody = new WeakMap<SyntaxNode, Map<SyntaxNode, string | undefined>>();

function labelsIn(body: SyntaxNode): Map<SyntaxNode, string | undefined> {
  let label: string | undefined;
  return new Map(body.children.map((node) => [node, label = node.type === "access_specifier" ? node.text : label]));
}

/** The access of a member, by the label above it. */
export function accessOf(member: SyntaxNode): Visibility {
  let node = member;
  while (node.parent && node.parent.type !== "field_declaration_list") node = node.parent;
  if (!node.parent) return "public";
  const label = memo(labelsByBody, node.parent, () => labelsIn(node.parent!)).get(node);
  // A label under a condition, or a macro, may have changed it.
  if (node.type.startsWith("preproc_") && node.child("access_specifier")) return "public";
  if (label === "private" || label === "protected") return label;
  return label || node.parent.parent?.type !== "class_specifier" ? "public" : "private";
}

function typeDetails(node: SyntaxNode, kind: "class" | "struct" | "enum", out: FactsBuilder): DefinitionDetails {
  const name = node.field("name");
  const isPlain = name?.type === "type_identifier" && !out.isInFunction();
  if (name && out.isInFunction()) out.bind(name.text, out.definition(out.facts.definitions.length), SPACE.type);
  return underConditions(node, {
    kind,
    // A class that is defined outside the one that declares it is not found by its last name.
    space: name?.type === "qualified_identifier" ? SPACE.none : SPACE.type,
    visibility: accessOf(node),
    redefinition: isPlain ? "fails" : undefined,
    // Which specialisation of a template is meant is not worked out.
    conditional: name?.type === "template_type" || undefined,
    ...overloadAt(node, out),
  });
}

/** A type that is named without its body: a use, or a declaration of one that may be defined out of view. */
function visitMention(node: SyntaxNode, out: FactsBuilder): TermId {
  const name = node.field("name");
  const isAlone = !node.role || (node.parent?.type === "field_declaration" && !node.parent.field("declarator"));
  if (name && isAlone) {
    out.markOpaque(name);
    out.bind(`class ${name.text}`, out.member(namespaceNamed(DEFINED_ELSEWHERE, node, out), name.text, SPACE.type));
  }
  return name && !isAlone ? out.instance(out.nameIn(out.scope, name.text, SPACE.type)) : UNKNOWN;
}

function visitClass(node: SyntaxNode, out: FactsBuilder): TermId {
  const [path, body] = [node.field("name"), node.field("body")];
  if (!body) return visitMention(node, out);
  if (path?.type === "qualified_identifier") out.markOpaque(path);
  const bases = node.child("base_class_clause")?.children.filter(({ type }) =>
    /identifier|template_type|decltype/.test(type)
  );
  const supertypes = bases?.map((base) => visitType(base, out)) ?? [];
  const details = typeDetails(node, node.type === "class_specifier" ? "class" : "struct", out);
  const index = out.define(node, path && nameOf(partsOf(path).at(-1)!), details, (definition, index) => {
    definition.supertypes = supertypes;
    definition.superclasses = supertypes.length;
    definition.wrappers = macrosIn(body);
    const parameters = templateParameters(node.parent, out).map(([name]) => name);
    if (parameters.length > 0) definition.typeParameters = parameters;
    out.bind("this", out.instance(out.definition(index)));
    out.visitChildren(body);
  });
  return out.instance(out.definition(index));
}

function macrosIn(body: SyntaxNode): string | undefined {
  const macros = body.children.flatMap((member) => MACRO_CALL.exec(member.text)?.[0] ?? []);
  return macros.join(" ") || undefined;
}

function visitEnum(node: SyntaxNode, out: FactsBuilder): TermId {
  const body = node.field("body");
  if (!body) return visitMention(node, out);
  // Their clashes are found by name alone, which is sound only outside every namespace and class.
  const unscoped = (!node.has("class") && !node.has("struct") && !out.current && !namespaceAt(node)) || undefined;
  const enumerators: [SyntaxNode, number][] = [];
  const index = out.define(node, node.field("name"), typeDetails(node, "enum", out), (_, index) => {
    const value = out.instance(out.definition(index));
    body.descend((one) => {
      if (one.type !== "enumerator") return;
      const details = underConditions(one, {
        kind: "variant",
        unscoped,
        space: SPACE.value,
        value,
        redefinition: "fails",
      });
      enumerators.push([
        one.field("name")!,
        out.define(one, one.field("name"), details, () => void out.visit(one.field("value"))),
      ]);
      return false;
    });
  });
  // The names of a plain enum are also those of the scope around it, in the one space where no type is sought.
  for (const [name, at] of node.has("class") || node.has("struct") ? [] : enumerators) {
    const value = out.definition(at);
    if (out.isInFunction()) out.bind(name.text, value);
    else out.define(name, name, { kind: "export", space: SPACE.method, value, ...overloadAt(node, out) });
  }
  return out.instance(out.definition(index));
}
