/** Names that code can use without spelling them: a default import, an operator's method, a place in a tuple. */
const IMPLIED = /^(default|__\w+|\d+|)$/;

/**
 * The word that a text must hold, perhaps as part of a longer one, if it defines or uses a name; or undefined if it need
 * hold none. The word is plain ASCII. C# lets `[Fact]` mean `FactAttribute`, so that ending is left off.
 */
export function spelledPart(name: string): string | undefined {
  const words = name.replace(/(?<=.)Attribute$/, "").match(/\w+/g) ?? [];
  const longest = words.reduce((best, word) => word.length > best.length ? word : best, "");
  return IMPLIED.test(longest) ? undefined : longest;
}
