import type { SyntaxNode } from "../../../../wasm/syntax_node.ts";
import { SPACE, type TermId, UNKNOWN } from "../../facts.ts";
import type { Argument, FactsBuilder, Handlers } from "../../facts_builder.ts";
import { fillByCall } from "../shared/calls.ts";
import { narrowVariable } from "../shared/variables.ts";
import { elementOf } from "./targets.ts";

/** The functions with which tests replace something. They fail if it is not there, unless told otherwise. */
const PATCH = /^(\w+\.)*patch(\.object)?$|^monkeypatch\.setattr$/;

/** The methods of a Pydantic model that give one. */
const MODEL_MAKER = /^model_(validate(_json)?|copy)$/;

/** The handler for calls, which gives the result. */
export const CALLS: Handlers = {
  call(node, out) {
    const callee = node.field("function")!, list = node.field("arguments")!;
    const nodes = list.type === "argument_list" ? list.children : [list];
    const name = callee.type === "identifier" ? callee.text : "", method = callee.field("attribute");
    if (name === "super") return out.term({ op: "super", of: out.local("<Self>") ?? UNKNOWN });
    if (name === "globals") out.facts.open = true;
    if (name === "len") return out.operand(nodes[0]) && out.builtIn("int");

    const given = nodes.map(argumentOf);
    const called = out.visit(callee), call = out.useCall(method ?? callee, called, given);
    const [member, term] = [out.termAt(called), out.termAt(call)];
    const [value = UNKNOWN, other = UNKNOWN] = term.op === "call" ? term.arguments : [];
    const lastName = method?.text ?? name;
    if (method?.text === "append") fillByCall(callee.field("object")!, "list", call, out);
    if (/^(patch|object|setattr)$/.test(lastName) && PATCH.test(callee.text)) usePatched(list, value, out);
    if (name === "replace" || (lastName === "replace" && callee.text === "dataclasses.replace")) {
      for (const argument of list.all("keyword_argument")) out.useMember(value, argument.field("name"));
    }
    // Further arguments come later, so only the names of these can be checked.
    if (lastName === "partial") {
      const named = given.filter(({ label }) => label).map(({ label }) => ({ node: undefined, label, spread: true }));
      if (named.length > 0) out.useCall(node, value, named);
    }
    if (member.op === "member" && MODEL_MAKER.test(member.name)) return out.first(call, out.instance(member.of));
    switch (name) {
      case "isinstance":
        return narrowVariable(nodes[0]?.text ?? "", out.instance(other), out);
      case "hasattr":
        return out.assign(nodes[0]?.text ?? "", UNKNOWN);
      case "cast":
        return out.instance(value);
      case "list":
      case "tuple":
      case "set":
        return out.builtIn("list", elementOf(value, out));
      case "enumerate":
      case "max":
      case "min":
      case "sorted": {
        // Any class with `__iter__` will do for these.
        const items = out.builtIn("list", elementOf(value, out));
        return called && out.term({ op: "call", of: called, arguments: [items] });
      }
      case "TypeVar": {
        const bound = given[1]?.label === "bound" ? out.instance(other) : UNKNOWN;
        return out.term({ op: "typeVariable", name: nodes[0]?.text.slice(1, -1) ?? "", bound });
      }
      default:
        return call;
    }
  },
};

/** Records a use of what a test patches: a dotted path, or a member of `target`. */
function usePatched(list: SyntaxNode, target: TermId, out: FactsBuilder): void {
  if (list.all("keyword_argument").some(({ text }) => /^(create|raising)\b/.test(text))) return;
  const [first, second] = list.children;
  const isPath = first?.type === "string", spelled = isPath ? first : second;
  const names = /^["']([\w.]+)["']$/.exec(spelled?.text ?? "")?.[1]?.split(".") ?? [];
  let owner = isPath ? out.module(names.shift() ?? "") : target;
  for (const name of names) owner = out.useMember(owner, spelled, SPACE.any, name);
}

function argumentOf(node: SyntaxNode): Argument {
  const value = node.type === "keyword_argument" ? node.field("value") : node;
  const label = node.type === "keyword_argument" ? node.field("name")?.text : undefined;
  return { node: value, label, spread: node.type.endsWith("splat"), contextual: value?.type === "lambda" };
}
