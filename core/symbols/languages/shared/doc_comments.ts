import type { SyntaxTree } from "../../../../wasm/syntax_node.ts";
import { memo } from "../../memo.ts";

const commentsByTree = new WeakMap<SyntaxTree, Map<number, string>>();

/** A file's doc comments, by the offset of the code that follows each. */
export function docComments(tree: SyntaxTree): Map<number, string> {
  return memo(commentsByTree, tree, () => {
    const gapAfter = (end: number) => tree.source.slice(end, end + 200).search(/\S/);
    const docs = tree.comments.filter(({ text }) => text.startsWith("/**"));
    return new Map(docs.map(({ end, text }) => [end + gapAfter(end), text]));
  });
}
