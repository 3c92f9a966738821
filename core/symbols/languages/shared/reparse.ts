import type { SyntaxTree } from "../../../../wasm/syntax_node.ts";

/**
 * Reads valid code that a grammar refuses, from a `repaired` text of the same length. Nodes keep the places and the
 * text of the real source. If the repair does not remove every error, the first reading stands.
 */
export function reparse(tree: SyntaxTree, repaired: string): SyntaxTree {
  const root = repaired === tree.source ? undefined : tree.parseAgain("", 0, 0, repaired);
  return root ? { ...tree, root, errors: [] } : tree;
}

/** As many spaces as a text has characters, with its line ends kept. */
export function blank(text: string): string {
  return text.replace(/[^\n]/g, " ");
}

/** A conditional section with no other inside it: its first line, first branch, other branches and last line. */
const CONDITIONAL =
  /^([ \t]*#[ \t]*if.*\r?\n)((?:(?![ \t]*#[ \t]*(?:if|el|endif)).*\r?\n)*)((?:[ \t]*#[ \t]*el.*\r?\n(?:(?![ \t]*#[ \t]*(?:if|endif)).*\r?\n)*)?)([ \t]*#[ \t]*endif.*)/gm;

/** Keeps only the first branch of each `#if` that cuts through a declaration or a statement. */
export function withoutSplitBranches(source: string): string {
  return source.replace(CONDITIONAL, (whole, opening: string, first: string, others: string, closing: string) => {
    const code = first.replace(/\/\/.*|\/\*[^]*?\*\/|^\s*#(.*\\\r?\n)*.*/gm, "").trim();
    const isBalanced = code.split(/[({]/).length === code.split(/[)}]/).length;
    const isWhole = isBalanced && /^$|[;}]$/.test(code) && !/^([,.:{]|=>|else\b)/.test(code);
    return isWhole ? whole : blank(opening) + first + blank(others + closing);
  });
}

/** The words of a source that a repair left out. */
export function wordsLeftOut(source: string, repaired: string): string[] {
  const words = source.matchAll(/\w+/g).filter(({ index }) => repaired[index] === " ").map(([word]) => word);
  return [...new Set(words)];
}
