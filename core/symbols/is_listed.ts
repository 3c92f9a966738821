import { isForwarding, OPERATOR } from "./facts.ts";
import type { CodeSymbol } from "./language.ts";

const UNNAMED = new Set(["", ...Object.values(OPERATOR)]);

/** Whether a symbol is one that the file's author named and defined, and not an import or a bare block. */
export function isListed({ definition }: CodeSymbol): boolean {
  // A variant that no name leads to stands for a subtype, which is listed itself.
  if (definition.kind === "variant" && !definition.space) return false;
  return !UNNAMED.has(definition.name) && definition.kind !== "extension" && !isForwarding(definition);
}
