import type { SyntaxNode } from "../../../../wasm/syntax_node.ts";
import { SPACE, type TermId, UNKNOWN } from "../../facts.ts";
import type { FactsBuilder } from "../../facts_builder.ts";
import { heldAs } from "../shared/calls.ts";
import { lastName } from "./paths.ts";
import { bindPattern } from "./patterns.ts";

const STANDARD =
  /^(e?print(ln)?|write(ln)?|format|vec|(debug_)?assert(_eq|_ne)?|panic|matches|dbg|todo|try|unreachable)$/;
const ITEM_PLACES = /^(source_file|declaration_list)$/;

/** The grammar leaves a macro's arguments as tokens. Most are expressions, and are read again as an array of them. */
export function visitMacro(node: SyntaxNode, out: FactsBuilder): TermId {
  const name = lastName(node.field("macro"));
  const tokens = node.child("token_tree");
  const place = node.parent?.type === "expression_statement" ? node.parent.parent : node.parent;
  const mayDefine = ITEM_PLACES.test(place?.type ?? "");
  // A macro is in scope by the order of the text, or crate-wide, so only one that a change touched can be traced.
  if (!STANDARD.test(name)) out.useMember(out.module("macros"), node.field("macro"), SPACE.method, name);
  if (name === "include") out.facts.open = true;
  if (mayDefine) out.markOpaque(node);
  if (!tokens || /^(stringify|quote|parse_quote|cfg)/.test(name)) return UNKNOWN;
  if (name.endsWith("matches")) return visitMatches(tokens, out);

  const array = out.tree.parseAgain("[", tokens.start + 1, tokens.end - 1, "\n];")?.children[0]?.children[0];
  if (name === "vec") return out.visit(array);
  const [first = UNKNOWN, second = UNKNOWN] = array?.children.map((argument) => out.visit(argument)) ?? [];
  if (/assert_(eq|ne)$/.test(name)) useCompared(node, first, second, out);
  for (const text of array?.all("string_literal") ?? []) {
    // Only a constant can be lost from inside a format string; a variable there is local.
    for (const [, constant] of text.text.matchAll(/(?<!\{)\{([A-Z][A-Z\d_]+)[:}]/g)) {
      out.useName(text, SPACE.value, constant);
    }
  }
  // A formatter has the method itself, and anything else has it from a trait.
  const isFormatter = out.current?.name === "fmt" || /^(f|fmt|formatter)$/.test(array?.children[0]?.text ?? "f");
  if (/^write(ln)?$/.test(name) && !isFormatter) out.useMember(first, node, SPACE.method, "write_fmt");
  return name === "format" ? heldAs(false, out.builtIn("String"), out) : UNKNOWN;
}

/** Records that a value is compared with another. Only a number or a truth value says what the first must be. */
export function useCompared(node: SyntaxNode, value: TermId, other: TermId, out: FactsBuilder): void {
  if (other === out.builtIn("number") || other === out.builtIn("bool")) out.useAs(node, value, other);
}

/** `matches!(value, pattern)` is read again as the two halves of a `match`. */
function visitMatches(tokens: SyntaxNode, out: FactsBuilder): TermId {
  const isNested = (at: number) => tokens.children.some(({ start, end }) => start <= at && at < end);
  const comma = tokens.text.matchAll(/,/g).map(({ index }) => tokens.start + index).find((at) => !isNested(at));
  if (comma === undefined) return UNKNOWN;
  const value = out.visit(out.tree.parseAgain("(", tokens.start + 1, comma, ");")?.children[0]?.children[0]);
  const end = tokens.start + tokens.text.search(/,?\s*.$/s);
  const match = out.tree.parseAgain("match _0 {", comma + 1, end, " => 0 }")?.children[0]?.children[0];
  const arm = match?.field("body")?.children[0]?.field("pattern");
  out.inBlock(() => {
    bindPattern(arm?.children.find(({ role }) => !role), value, out);
    out.visit(arm?.field("condition"));
  });
  return out.builtIn("bool");
}
