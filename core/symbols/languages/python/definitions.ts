import type { SyntaxNode } from "../../../../wasm/syntax_node.ts";
import { OPERATOR, type Parameter, SPACE, type TermId, UNKNOWN } from "../../facts.ts";
import type { DefinitionDetails, FactsBuilder, Handlers } from "../../facts_builder.ts";
import { visitSupertypes } from "../shared/type_declarations.ts";
import { annotated, lastName } from "./annotations.ts";
import { useFixture } from "./fixtures.ts";
import { bindLocals, isConditional } from "./targets.ts";

const PROPERTY = /^(property|cached_property|abstractproperty|setter|getter|deleter)$/;
/** Decorators that leave a function's parameters and result, or a class's members, as they are written. */
const TRANSPARENT =
  /^(staticmethod|classmethod|abstractmethod|override|final|cache|lru_cache|dataclass|unique|overload)$/;
const MARKER_BASES = /^(object|ABC|Generic|Protocol)$/;

/** Handlers for `def` and `class`. */
export const DEFINITIONS: Handlers = {
  function_definition: visitFunction,
  class_definition: visitClass,
};

function decoratorsOf(node: SyntaxNode): SyntaxNode[] {
  return node.parent?.type === "decorated_definition" ? node.parent.all("decorator") : [];
}

/** What `def` and `class` have in common. A definition inside a function is found only through a local name. */
function place(node: SyntaxNode, out: FactsBuilder): Partial<DefinitionDetails> {
  const decorators = decoratorsOf(node);
  const opaque = decorators.filter((one) => !TRANSPARENT.test(lastName(one)) && !PROPERTY.test(lastName(one)));
  const wrappers = opaque.map(({ text }) => text).join(" ") || undefined;
  const name = node.field("name")!.text;
  if (out.isInFunction()) {
    out.assign(name, out.definition(out.facts.definitions.length));
    return { wrappers, space: SPACE.none, visibility: "file" };
  }
  const conditional = isConditional(node) || undefined;
  // A decorator may register each definition, so that using a name again loses nothing.
  const isRepeatable = conditional || wrappers ||
    decorators.some((one) => /^(overload|[sg]etter|deleter)$/.test(lastName(one)));
  return { wrappers, conditional, redefinition: isRepeatable ? undefined : "replaces" };
}

function bindTypeParameters(node: SyntaxNode, out: FactsBuilder): string[] | undefined {
  return node.field("type_parameters")?.children.map((parameter) => out.bindTypeVariable(lastName(parameter)));
}

/** The names that a module's `__getattr__` gives, if all it does with its argument is compare it with those, or raise. */
function namesServedBy(getter: SyntaxNode): string[] | undefined {
  const parameter = /\w+/.exec(getter.field("parameters")?.text ?? "")?.[0];
  const statements = getter.field("body")?.children ?? [];
  if (!parameter || statements.at(-1)?.type !== "raise_statement") return undefined;
  const uses = new RegExp(`\\b${parameter}\\b(?:\\s*==\\s*["'](\\w+)["'])?`, "g");
  const names = statements.slice(0, -1).flatMap(({ text }) => Array.from(text.matchAll(uses), ([, name]) => name));
  return names.every((name) => name !== undefined) ? names : undefined;
}

function visitFunction(node: SyntaxNode, out: FactsBuilder): void {
  const name = node.field("name")!;
  const decorators = decoratorsOf(node).map(lastName);
  const owner = out.current?.kind === "class" || out.current?.kind === "enum" ? out.current : undefined;
  const served = name.text === "__getattr__" && !owner ? namesServedBy(node) : undefined;
  for (const each of served ?? []) out.define(node, each, { kind: "variable" });
  if (!served && /^__getattr(ibute)?__$/.test(name.text)) (owner ?? out.facts).open = true;
  const type = owner && out.definition(out.scope);
  const bound = decorators.includes("classmethod") || name.text === "__new__" ? type : type && out.instance(type);
  const self = decorators.includes("staticmethod") ? undefined : bound;

  const isAbstract = decorators.some((decorator) => decorator.startsWith("abstract"));
  const statements = node.field("body")?.children.filter((statement) => !statement.child("string")) ?? [];
  const isStub = !!owner && statements.length === 1 && statements[0]!.text.startsWith("raise NotImplementedError");

  out.define(node, name, {
    kind: !owner ? "function" : name.text === "__init__" ? "constructor" : "method",
    receiver: self !== undefined && self !== type,
    required: isAbstract || isStub || undefined,
    stub: (isStub && !isAbstract) || undefined,
    overrides: decorators.includes("override") || undefined,
    async: node.has("async") || undefined,
    typeText: node.field("return_type")?.text,
    ...place(node, out),
  }, (definition, index) => {
    definition.typeParameters = bindTypeParameters(node, out);
    const declared = definition.typeText === "None"
      ? out.builtIn("NoneType")
      : annotated(node.field("return_type"), out);
    const [parameters, values] = visitParameters(node, self !== undefined, index, out);
    const body = node.field("body");
    bindLocals(body, out);
    if (self) out.bind(lastName(node.field("parameters")?.children[0]), self);
    parameters.forEach((parameter, at) => out.bind(parameter.name, values[at]!));
    const seen = out.inFunction(UNKNOWN, () => out.visit(body));

    const written = declared || out.union(seen);
    const yields = /\byield\b/.test(body?.text ?? "");
    // Only tests ask for a fixture's result, and they get what it returns or yields.
    if (decorators.includes("fixture")) definition.value = yields ? out.part(written, OPERATOR.element) : written;
    else if (/^(async)?contextmanager$/.test(decorators.join())) {
      definition.value = out.builtIn("ContextManager", out.part(written, OPERATOR.element));
    } else if (definition.wrappers) definition.value = UNKNOWN;
    else definition.value = definition.async && !yields ? out.builtIn("Coroutine", written) : written;
    if (decorators.some((decorator) => PROPERTY.test(decorator))) definition.kind = "field";
    else definition.parameters = parameters;
  });
}

/** A function's parameters after its receiver, and what each holds inside it. */
function visitParameters(
  node: SyntaxNode,
  hasReceiver: boolean,
  index: number,
  out: FactsBuilder,
): [Parameter[], TermId[]] {
  const parameters: Parameter[] = [];
  const values: TermId[] = [];
  const decorators = decoratorsOf(node).map(lastName);
  // Other decorators, such as `parametrize` and `patch`, supply arguments themselves.
  const isInPatchedClass = /\bpatch\b/.test(out.facts.definitions[out.current!.parent]?.wrappers ?? "");
  const takesFixtures = decorators.includes("fixture") ||
    (node.field("name")!.text.startsWith("test_") && !isInPatchedClass &&
      decorators.every((name) => /^(asyncio|anyio|skip\w*)$/.test(name)));
  let only: Parameter["only"];
  for (const item of node.field("parameters")?.children ?? []) {
    if (item.type === "positional_separator") { for (const earlier of parameters) earlier.only = "position"; }
    const stars = /^\**/.exec(item.text)![0].length;
    if (stars > 0) only = "name";
    if (item.type.endsWith("_separator") || (hasReceiver && item === item.parent!.children[0] && !stars)) continue;
    const type = annotated(item.field("type"), out);
    out.visit(item.field("value"));
    const need = stars === 2 ? "restByName" : stars ? "rest" : item.field("value") ? "optional" : "required";
    const name = /[^*:=\s]+/.exec(item.text)?.[0] ?? "";
    const supplied = takesFixtures && need === "required" ? useFixture(item, name, out) : undefined;
    const passed = item.field("type") ? type : supplied ?? out.term({ op: "passed", index, at: parameters.length });
    values.push(stars === 2 ? UNKNOWN : stars ? out.builtIn("list", type) : passed);
    parameters.push({ name, type, typeText: item.field("type")?.text, need, only });
  }
  return [parameters, values];
}

function visitClass(node: SyntaxNode, out: FactsBuilder): void {
  const given = node.field("superclasses")?.children ?? [];
  const bases = given.filter(({ type }) => type !== "keyword_argument");
  const baseNames = bases.map(lastName);
  const body = node.field("body");
  const kind = baseNames.some((name) => /(Enum|Flag)$/.test(name)) ? "enum" : "class";
  const isModel = baseNames.some((name) => name === "BaseModel" || out.local(`model ${name}`) !== undefined);
  // What inherits from a Pydantic model is one too.
  if (isModel) out.bind(`model ${node.field("name")?.text}`, UNKNOWN);
  out.define(node, node.field("name"), { kind, ...place(node, out) }, (definition, index) => {
    const generic = bases.find((base) => /^(Generic|Protocol)$/.test(lastName(base)));
    definition.typeParameters = bindTypeParameters(node, out) ?? generic?.fields("subscript").map(({ text }) => text);
    const supertypes = visitSupertypes(given, (base) => annotated(base, out), out);
    definition.supertypes = supertypes.filter((_, at) => !MARKER_BASES.test(baseNames[at] ?? "object"));
    definition.superclasses = definition.supertypes.length;
    definition.wrappers ??= /\bsetattr\(self\b|\bself\.__dict__\b/.exec(body?.text ?? "")?.[0];
    out.bind("<Self>", out.instance(out.definition(index)));
    out.visit(body);

    const members = out.facts.definitions.slice(index).filter(({ parent }) => parent === index);
    definition.abstract = baseNames.some((name) => name === "ABC" || name === "Protocol") ||
      members.some(({ required }) => required);
    definition.parameters = fieldParameters(
      node,
      isModel,
      baseNames,
      (name) => members.find((one) => one.name === name)?.value,
    );
    definition.fieldsAreParameters = definition.parameters && true;
    if (decoratorsOf(node).some(({ text }) => /frozen\s*=\s*True/.test(text)) || baseNames.includes("NamedTuple")) {
      for (const member of members) member.final = true;
    }
    out.useSupertypes(node.field("name")!);
  });
}

/** The parameters that a dataclass, an attrs class, a named tuple or a Pydantic model makes of its fields. */
function fieldParameters(
  node: SyntaxNode,
  isModel: boolean,
  bases: string[],
  typeOf: (name: string) => TermId | undefined,
) {
  const decorator = decoratorsOf(node).find((one) => /^(dataclass|define|frozen)$/.test(lastName(one)))?.text;
  if (!decorator && !isModel && !bases.includes("NamedTuple") || /init\s*=\s*False/.test(decorator ?? "")) return;
  let byName = isModel || /kw_only\s*=\s*True/.test(decorator ?? "");
  const parameters: Parameter[] = isModel ? [{ name: "**extra", type: UNKNOWN, need: "restByName" }] : [];
  for (const statement of node.field("body")?.children ?? []) {
    const field = statement.child("assignment");
    const [name, annotation, initial] = [field?.field("left"), field?.field("type"), field?.field("right")];
    const options = /^[fF]ield$/.test(lastName(initial)) && initial?.field("arguments")?.text;
    byName ||= lastName(annotation) === "KW_ONLY";
    if (!name || !annotation || /^(ClassVar|KW_ONLY)$/.test(lastName(annotation))) continue;
    if (options && /\binit\s*=\s*False|\balias\s*=/.test(options)) continue;
    const hasDefault = options ? /\b(default\w*|factory)\s*=|^\(\s*(?!\w+\s*=|\.\.\.|\))\S/.test(options) : !!initial;
    parameters.push({
      name: name.text,
      type: typeOf(name.text) ?? UNKNOWN,
      typeText: annotation.text,
      need: hasDefault ? "optional" : "required",
      only: byName || /kw_only\s*=\s*True/.test(options || "") ? "name" : undefined,
    });
  }
  return parameters;
}
