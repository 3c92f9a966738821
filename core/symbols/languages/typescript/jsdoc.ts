// The types that JavaScript declares in comments. Nothing checks them, so they give values types but cannot break.
import type { SyntaxNode } from "../../../../wasm/syntax_node.ts";
import { type TermId, UNKNOWN } from "../../facts.ts";
import type { FactsBuilder } from "../../facts_builder.ts";
import { memo } from "../../memo.ts";
import { docComments } from "../shared/doc_comments.ts";
import { isTyped } from "./syntax.ts";

const aliasesByFile = new WeakMap<FactsBuilder, Map<string, string>>();

/** What the doc comment of a declaration says after a tag such as `returns`, `type` or `param`. */
export function documented(
  node: SyntaxNode,
  tag: RegExp,
  out: FactsBuilder,
  name?: string,
): { type: TermId; optional: boolean } | undefined {
  if (isTyped(out)) return undefined;
  const docs = docComments(out.tree);
  if (docs.size === 0) return undefined;
  let doc: string | undefined;
  for (
    let around: SyntaxNode | undefined = node;
    around && !doc && !/block|body|arguments|program/.test(around.type);
    around = around.parent
  ) {
    doc = docs.get(around.start);
  }
  for (const [, word, type, bracket, subject] of doc?.matchAll(/@(\w+)\s+\{([^{}\n]+)\}[ \t]*(\[?)([\w$.]*)/g) ?? []) {
    if (!tag.test(word!) || (name !== undefined && subject !== name)) continue;
    return { type: typeIn(type!, out), optional: !!bracket || /=$|undefined/.test(type!) };
  }
}

/** The imported types that `@typedef` and `@import` give short names. */
function aliasesOf(out: FactsBuilder): Map<string, string> {
  return memo(aliasesByFile, out, () => {
    const aliases = new Map<string, string>();
    for (const { text } of out.tree.comments) {
      for (const [, type, name] of text.matchAll(/@typedef\s+\{(import\([^{}]+)\}\s+(\w+)/g)) aliases.set(name!, type!);
      for (const [, clause, from] of text.matchAll(/@import\s+([^@]*?)\s+from\s+("[^"]+"|'[^']+')/g)) {
        const named = /\{[^]*/.exec(clause!)?.[0] ?? "";
        for (const [name] of clause!.matchAll(/\w+/g)) {
          aliases.set(name, `import(${from}).${named.includes(name) ? name : "default"}`);
        }
      }
    }
    return aliases;
  });
}

function typeIn(written: string, out: FactsBuilder): TermId {
  const text = written.replace(/\s*\|\s*(null|undefined)\b|^[?!(]+|[=)]*=$/g, "").trim();
  if (text.endsWith("[]")) return out.builtIn("Array", typeIn(text.slice(0, -2), out));
  const [, name, given] = /^(\w+)(?:\.?<(.*)>)?$/.exec(text) ?? [];
  const [, specifier, member] = /^import\(["'](.*)["']\)(?:\.(\w+))?$/.exec(aliasesOf(out).get(name!) ?? text) ?? [];
  if (specifier) return out.instance(member ? out.member(out.module(specifier), member) : out.module(specifier));
  return name
    ? out.instance(out.nameIn(out.scope, name), given?.split(",").map((argument) => typeIn(argument, out)))
    : UNKNOWN;
}
