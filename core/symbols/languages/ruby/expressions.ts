import type { SyntaxNode } from "../../../../wasm/syntax_node.ts";
import { type Definition, SPACE, type TermId, TOP_LEVEL, UNKNOWN } from "../../facts.ts";
import type { FactsBuilder, Handler, Handlers } from "../../facts_builder.ts";
import { memo } from "../../memo.ts";
import { ignored } from "../shared/handlers.ts";
import { assignVariable } from "../shared/variables.ts";
import { useMethod } from "./calls.ts";
import { defineRecord } from "./class_macros.ts";
import { currentType, defineConstant, isOnClass, redefinitionOf, visitParameters } from "./definitions.ts";

const last: Handler = (node, out) => node.children.map((statement) => out.visit(statement)).at(-1);

const block: Handler = (node, out) =>
  out.inBlock(() => {
    // These run their block with another `self`.
    if (/^(instance|class|module)_(eval|exec)$/.test(node.parent?.field("method")?.text ?? "")) {
      out.bind("this", UNKNOWN);
    }
    visitParameters(node.field("parameters"), out);
    out.visit(node.field("body"));
  });

const withPattern: Handler = (node, out) => {
  for (const part of node.children) {
    if (part.role === "pattern") assignTo(part, UNKNOWN, out);
    else out.visit(part);
  }
};

/** Handlers for expressions and statements. Each gives its value. */
export const EXPRESSIONS: Handlers = {
  body_statement: last,
  parenthesized_statements: last,
  block,
  do_block: block,
  lambda: block,
  for: withPattern,
  in_clause: withPattern,
  match_pattern: withPattern,
  test_pattern: withPattern,
  undef: ignored,
  self: (_, out) => out.local("this"),
  constant: (node, out) => out.useName(node, SPACE.type),
  exception_variable: (node, out) => assignTo(node.children[0]!, UNKNOWN, out),
  return: (node, out) =>
    out.result(node.children[0]?.children.length === 1 ? node.children[0].children[0] : node.children[0]),
  assignment: visitAssignment,
  operator_assignment: visitAssignment,
  instance_variable: (node, out) => out.useMember(holderOf(node, out), node, SPACE.value),
  unary: (node, out) => node.has("defined?") ? UNKNOWN : out.visitChildren(node),

  scope_resolution(node, out) {
    const scope = node.field("scope");
    return out.useMember(scope ? out.visit(scope) : out.module("::"), node.field("name"), SPACE.type);
  },
};

/** The instance whose variable a node is. A module's variables may be set by any class that includes it. */
function holderOf(node: SyntaxNode, out: FactsBuilder): TermId {
  const isOwn = out.facts.definitions[currentType(out)]?.kind === "class" && out.isInFunction() && !isOnClass(node);
  return isOwn ? out.local("this") ?? UNKNOWN : UNKNOWN;
}

function visitAssignment(node: SyntaxNode, out: FactsBuilder): TermId {
  const [target, source] = [node.field("left")!, node.field("right")!];
  if (target.type !== "constant" && target.type !== "scope_resolution") {
    const value = out.visit(source);
    assignTo(target, node.has("=") || node.has("||=") ? value : UNKNOWN, out);
    return node.has("=") || node.has("||=") ? value : UNKNOWN;
  }
  if (source.type === "call" && /^(Struct\.new|Data\.define)\b/.test(source.text)) defineRecord(node, source, out);
  else {
    const kind = currentType(out) === TOP_LEVEL ? "variable" : "field";
    defineConstant(
      node,
      target,
      { kind, redefinition: node.has("=") ? redefinitionOf(node, out) : undefined },
      out,
      (constant) => {
        constant.value = out.visit(source);
      },
    );
  }
  return UNKNOWN;
}

function assignTo(target: SyntaxNode, value: TermId, out: FactsBuilder): void {
  const [receiver, method] = [target.field("receiver"), target.field("method")];
  if (target.type === "identifier" || target.type === "hash_key_symbol") assignVariable(target.text, value, out);
  else if (target.type === "instance_variable") assignField(target, value, out);
  else if (receiver && method) useMethod(receiver, method, out, `${method.text}=`);
  else if (/^(element_reference|constant|scope_resolution)$/.test(target.type)) out.visit(target);
  else for (const part of target.children) assignTo(part, UNKNOWN, out);
}

const fieldsByClass = new WeakMap<Definition, Map<string, Definition>>();

/** An instance variable holds whatever any method assigns to it. */
function assignField(name: SyntaxNode, value: TermId, out: FactsBuilder): void {
  const owner = currentType(out);
  if (owner === TOP_LEVEL || !out.isInFunction() || isOnClass(name)) return;
  const fields = memo(fieldsByClass, out.facts.definitions[owner]!, () => new Map());
  const earlier = fields.get(name.text);
  if (!earlier) {
    const index = out.define(name.parent!, name, { kind: "field", parent: owner, value, space: SPACE.value });
    fields.set(name.text, out.facts.definitions[index]!);
  } else if (name.parent?.field("right")?.type !== "nil") earlier.value = out.union([earlier.value ?? UNKNOWN, value]);
}
