// JavaScript lets a caller leave out any argument, so whether one is needed shows only in what the body does with it.
import type { SyntaxNode } from "../../../../wasm/syntax_node.ts";
import type { Parameter } from "../../facts.ts";

type Need = Parameter["need"];

const TESTS = /^(&&|\|\||\?\?|[!=]==?|instanceof|!|typeof)$/;
/** Built-in functions that throw or give nonsense for `undefined`. */
const STRICT_CALLEES =
  /^(Math\.\w+|Object\.(keys|values|entries)|Array\.from|JSON\.parse|Number|BigInt|parse(Int|Float)|encodeURI\w*)$/;

/** A parameter is required if the body computes with it and never checks that it is there. */
export function needOf(name: string, functionNode: SyntaxNode, followsCalls = true): Need {
  const needs = new Set<Need>();
  const body = functionNode.field("body");
  body?.descend((node) => {
    if (node.children.length > 0 || !/^(shorthand_property_)?identifier$/.test(node.type)) return;
    if (node.text === "arguments") needs.add("optional");
    if (node.text !== name) return;
    const need = needAt(node, followsCalls);
    needs.add(need === "required" && dependsOnFlag(node, functionNode) ? "unproved" : need);
  });
  return strongest(needs);
}

function strongest(needs: Set<Need>): Need {
  return needs.has("optional") || needs.size === 0 ? "optional" : needs.has("required") ? "required" : "unproved";
}

function needAt(use: SyntaxNode, followsCalls: boolean): Need {
  const { role } = use;
  const parent = use.parent!;
  const isTested = role === "condition" ||
    (parent.role === "condition" && parent.type === "parenthesized_expression") ||
    parent.tokens.some((token) => TESTS.test(token)) || parent.child("optional_chain");
  if (isTested) return isDemanded(use) ? "required" : "optional";
  if (parent.type.endsWith("assignment_expression") && role === "left") return "optional";
  const isComputedWith = role === "object" || role === "function" || role === "constructor" || role === "index" ||
    /^(binary_expression|augmented_assignment_expression|template_substitution|for_in_statement)$/.test(parent.type) ||
    (role === "value" && !!parent.field("name")?.type.endsWith("_pattern"));
  if (isComputedWith) return "required";
  const isHandedOn = followsCalls && (parent.type === "arguments" ? isNeededByCallee(use) : isNeededAsField(use));
  return isHandedOn ? "required" : "unproved";
}

/** Whether a test is the `if (!value) throw` kind. */
function isDemanded(use: SyntaxNode): boolean {
  let condition = use;
  while (condition.parent && /^(binary|unary|parenthesized)_expression$/.test(condition.parent.type)) {
    condition = condition.parent;
  }
  const consequence = condition.role === "condition" ? condition.parent!.field("consequence") : undefined;
  const throws =
    (consequence?.children[0] && consequence.type === "statement_block" ? consequence.children[0] : consequence)
      ?.type === "throw_statement";
  const test = (use.parent!.has("typeof") ? use.parent!.parent! : use.parent!).text;
  return throws && !condition.text.includes("&&") &&
    /^![\w$.]+$|[^!]==? ?(null|undefined|.undefined.)$|^typeof .*!==? ?.(?!undefined)/.test(test);
}

/** Whether a use is reached only if another of the later parameters says so. */
function dependsOnFlag(use: SyntaxNode, functionNode: SyntaxNode): boolean {
  const flags =
    functionNode.field("parameters")?.children.slice(1).flatMap(({ text }) => text.match(/[\w$]+/g) ?? []) ?? [];
  for (let inner = use; inner.parent && inner.parent !== functionNode; inner = inner.parent) {
    const guard = inner.parent.field("condition") ?? (inner.parent.has("&&") ? inner.parent.field("left") : undefined);
    const tested = guard && guard !== inner && guard.text.match(/(?<![.\w$])[\w$]+/g);
    if (tested && tested.some((word) => word !== use.text && flags.includes(word))) return true;
  }
  return false;
}

function isNeededByCallee(argument: SyntaxNode): boolean {
  const callee = argument.parent!.parent!.field("function")?.text ?? "";
  const at = argument.parent!.children.indexOf(argument);
  if (STRICT_CALLEES.test(callee)) return at === 0 || callee.startsWith("Math.");
  const declarations = rootOf(argument).children.flatMap((statement) => {
    const declaration = statement.field("declaration") ?? statement;
    return [declaration, ...declaration.all("variable_declarator")];
  });
  const declaration = declarations.find((one) => one.field("name")?.text === callee);
  const functionNode = declaration?.field("value") ?? declaration;
  const parameter = (functionNode?.field("parameters")?.children ?? functionNode?.fields("parameter"))?.[at];
  return parameter?.type === "identifier" && needOf(parameter.text, functionNode!, false) === "required";
}

/** For `this.name = value`, what the rest of the class does with the field decides. */
function isNeededAsField(value: SyntaxNode): boolean {
  const target = value.role === "right" ? value.parent!.field("left") : undefined;
  if (target?.field("object")?.type !== "this") return false;
  let body = target.parent;
  while (body && body.type !== "class_body") body = body.parent;
  const needs = new Set<Need>();
  body?.descend((node) => {
    if (node !== target && node.type === "member_expression" && node.text === target.text) {
      needs.add(needAt(node, false));
    }
  });
  return strongest(needs) === "required";
}

function rootOf(node: SyntaxNode): SyntaxNode {
  return node.parent ? rootOf(node.parent) : node;
}
