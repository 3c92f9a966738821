import type { SyntaxNode } from "../../../../wasm/syntax_node.ts";
import { OPERATOR, type TermId, UNKNOWN } from "../../facts.ts";
import type { FactsBuilder, Handlers } from "../../facts_builder.ts";
import { conditional, ignored } from "../shared/handlers.ts";
import { annotated } from "./annotations.ts";
import { assignTo, declare, elementOf } from "./targets.ts";

/** Catching or expecting one of these says that the code copes with a name being absent, or a call being refused. */
const FAILURES = /\b(ImportError|ModuleNotFoundError|AttributeError|NameError|TypeError)\b/;

const PLAIN_TYPES = ["int", "float", "str"];

/** Handlers for statements other than `def` and `class`. */
export const STATEMENTS: Handlers = {
  future_import_statement: ignored,
  nonlocal_statement: ignored,
  global_statement: (node, out) => out.markOpaque(node),
  match_statement: visitMatch,
  if_statement: visitBranches,
  elif_clause: conditional,
  while_statement: conditional,
  assert_statement: (node, out) => node.children.forEach((part) => out.operand(part)),
  // A coroutine that nothing awaits never runs.
  expression_statement: ({ children }, out) =>
    children.forEach((part) => part.type === "call" ? out.operand(part) : out.visit(part)),

  import_statement(node, out) {
    for (const item of node.fields("name")) {
      const path = item.field("name") ?? item;
      const module = out.useModule(path, path.text);
      const [name, value] = item.field("alias")
        ? [item.field("alias")!, module]
        : [path.children[0]!, out.module(path.children[0]!.text)];
      declare(item, name, { kind: "import", value }, out);
    }
  },

  import_from_statement(node, out) {
    const source = node.field("module_name")!;
    const module = out.useModule(source, source.text);
    if (node.child("wildcard_import")) out.wildcard(node, module, "both");
    for (const item of node.fields("name")) {
      const name = item.field("name") ?? item;
      declare(item, item.field("alias") ?? name, { kind: "import", value: out.useMember(module, name) }, out);
    }
  },

  assignment(node, out) {
    const [left, annotation, right] = [node.field("left"), node.field("type"), node.field("right")];
    const [declared, value] = [annotated(annotation, out), out.visit(right)];
    if (left?.text === "__all__" && right?.children.every(({ type }) => type === "string")) {
      out.facts.listedExports = right.children.map(({ text }) => text.slice(1, -1));
    }
    assignTo(left, declared || value, out, annotation?.text);
    return value;
  },

  augmented_assignment(node, out) {
    if (node.field("left")?.text === "__all__") out.facts.listedExports = undefined;
    const [, added] = node.children.map((operand) => out.operand(operand));
    // What a number or a text becomes depends on what is added to it.
    const target = node.field("left")!.text;
    if (out.local(target) !== added && PLAIN_TYPES.some((name) => out.local(target) === out.builtIn(name))) {
      out.assign(target, UNKNOWN);
    }
  },

  return_statement({ children: [value] }, out) {
    if (value?.type !== "none") out.result(value);
  },

  yield(node, out) {
    const value = out.visit(node.children[0]);
    out.results.seen.push(node.has("from") ? value : out.builtIn("Iterable", value));
  },

  for_statement(node, out) {
    assignTo(node.field("left"), elementOf(out.operand(node.field("right")), out), out);
    out.visit(node.field("body"));
    out.visit(node.field("alternative"));
  },

  as_pattern(node, out) {
    const value = out.visit(node.children[0]);
    const entered = out.first(
      out.resultOf(out.part(value, "__enter__")),
      out.part(out.resultOf(out.part(value, "__aenter__")), OPERATOR.result),
    );
    assignTo(node.field("alias"), node.parent?.type === "with_item" ? entered : out.instance(value), out);
  },

  try_statement(node, out) {
    visitGuarded(node.field("body"), node.all("except_clause").map((clause) => clause.children[0]?.text).join(), out);
    for (const clause of node.children.slice(1)) out.visit(clause);
  },

  with_statement(node, out) {
    const clause = node.child("with_clause");
    out.visit(clause);
    visitGuarded(node.field("body"), /(?:suppress|[rR]aises\w*)\(.*/.exec(clause?.text ?? "")?.[0] ?? "", out);
  },
};

/** After an `if`, a variable holds what any of the branches gave it. */
function visitBranches(node: SyntaxNode, out: FactsBuilder): void {
  out.operand(node.field("condition"));
  const [first, ...others] = node.children.slice(1);
  out.visit(first);
  for (const branch of others) {
    const assigned = first!.children.flatMap((statement) => statement.child("assignment")?.field("left")?.text ?? []);
    const earlier = assigned.map((name) => [name, out.local(name)] as const);
    out.visit(branch);
    for (const [name, value] of earlier) {
      if (value && out.local(name)) out.assign(name, out.union([value, out.local(name)!]));
    }
  }
}

/** Visits code around which the errors named in `caught` are handled, and drops the uses that may fail with one. */
function visitGuarded(body: SyntaxNode | undefined, caught: string, out: FactsBuilder): void {
  const { references } = out.facts;
  const before = references.length;
  out.visit(body);
  if (!FAILURES.test(caught)) return;
  const inside = references.splice(before);
  if (FAILURES.test(caught.replaceAll("TypeError", ""))) return;
  for (const reference of inside) if (reference.use === "name") references.push(reference);
}

function visitMatch(node: SyntaxNode, out: FactsBuilder): void {
  let subject = out.visit(node.field("subject"));
  const covered: string[] = [];
  const clauses = node.field("body")?.children ?? [];
  let catchAll: SyntaxNode | undefined;
  const visitPattern = (pattern: SyntaxNode): void => {
    const [first, ...rest] = pattern.children;
    const isCapture = pattern.type === "dotted_name" && rest.length === 0 && pattern.parent?.type !== "class_pattern";
    if (isCapture || pattern.type === "identifier") out.bind(pattern.text, UNKNOWN);
    else if (pattern.type === "dotted_name") {
      const term = out.termAt(rest.reduce((of: TermId, name) => out.useMember(of, name), out.useName(first)));
      if (term.op !== "member") return;
      covered.push(term.name);
      subject = out.instance(term.of);
    } else (pattern.type === "keyword_pattern" ? rest : pattern.children).forEach(visitPattern);
  };
  for (const clause of clauses) {
    clause.all("case_pattern").forEach(visitPattern);
    if (/^\w+$/.test(clause.children[0]?.text ?? "") && !clause.field("guard")) catchAll = clause;
    out.visit(clause.field("guard"));
    out.visit(clause.field("consequence"));
  }
  if (catchAll && !catchAll.text.includes("assert_never(")) return;
  // With no catch-all, a missed case is harmless unless the function then returns nothing in place of a value.
  const endsFunction = node.parent?.children.at(-1) === node && node.parent.parent?.type === "function_definition";
  const allReturn = clauses.every((clause) => clause.field("consequence")?.child("return_statement")?.children.length);
  out.refer(node, subject, { use: "match", covered, lenient: !catchAll && !(endsFunction && allReturn) });
}
