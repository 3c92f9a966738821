import type { SyntaxNode } from "../../../../wasm/syntax_node.ts";
import type { LocalFault } from "../../language.ts";

/** A fault for each text that several of the nodes have. `what` says what they are, such as "local" or "case". */
export function repeats(what: string, nodes: readonly (SyntaxNode | undefined)[]): LocalFault[] {
  const byText = Map.groupBy(nodes.filter((node) => node !== undefined), ({ text }) => text);
  return [...byText.values()].filter((alike) => alike.length > 1 && alike[0]!.text !== "_")
    .map((alike) => ({ problem: "repeated", what, nodes: alike }));
}
