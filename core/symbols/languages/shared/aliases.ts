import { type FileFacts, isType } from "../../facts.ts";

/** Methods may be added to a type under another name for it, where no search for its own name finds them. */
export function markAliasedTypes({ definitions }: FileFacts): void {
  for (const { kind, name, typeText } of definitions) {
    const type = kind === "alias" && definitions.find((one) => one.name === typeText && isType(one));
    if (type) type.wrappers ??= `the alias ${name}`;
  }
}
