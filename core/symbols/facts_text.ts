import type { FileFacts, Reference } from "./facts.ts";

/** Facts as two lines of JSON. The references are half of the whole, and most comparisons never look at them. */
export function factsToText({ references, ...rest }: FileFacts): string {
  return `${JSON.stringify(rest)}\n${JSON.stringify(references)}`;
}

/** The facts that {@link factsToText} wrote. Their references are decoded on first use. */
export function factsFromText(text: string): FileFacts {
  const lineEnd = text.indexOf("\n");
  // As bytes, the second line does not keep the whole text alive.
  let references: Buffer | Reference[] = Buffer.from(text.slice(lineEnd));
  return Object.defineProperty(JSON.parse(text.slice(0, lineEnd)), "references", {
    enumerable: true,
    get: () => Array.isArray(references) ? references : references = JSON.parse(references.toString()),
  });
}
