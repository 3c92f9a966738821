import { hideMacros } from "../c/hide_macros.ts";
import { blank, withoutSplitBranches } from "../shared/reparse.ts";

const MACRO = String.raw`[A-Z][A-Z\d_]{2,}\b`;
const ARGUMENTS = String.raw`\((?:[^()\n]|\([^()\n]*\))*\)`;

/** `class EXPORT Name`, which the grammar may read as a function with no error. */
const AFTER_CLASS = new RegExp(
  String.raw`(?<=\b(?:class|struct) )${MACRO}(?:${ARGUMENTS})?(?= +(?!final\b)\w+\s*(?:final\b|:(?!:)|\{))`,
  "g",
);

/** A macro on a line of its own, such as `Q_OBJECT`, after the end of something else. */
const ALONE = new RegExp(
  String
    .raw`^([ \t]*)([A-Z]+_${MACRO})(${ARGUMENTS})?(?=[ \t]*\r?\n(?!\s*[{<.,:]))(?<=(?:[;{}:/]|#.*|\/\/.*|^[ \t]*[A-Z_]{4}.*)\s*\n.*)`,
  "gm",
);

/** The other places where a word in capitals can only be a macro. */
const MISPLACED = new RegExp(
  [
    // Before a declaration.
    String
      .raw`\b${MACRO}(?= +(?!const\b)[\w:<>]+[ *&]+[\w:~]+ *[(\w])(?<=^[ \t]*(?:(?:static|inline|virtual|extern) )*\w+)`,
    // After a declarator.
    String
      .raw`\b(?=[A-Z]+_)(?<=(?:\)|\]|\bconst|\boverride|[\w>*&] +[a-z]\w*)\s+)(?<!\b(?:return|else|case|(?:if|for|while) ?\(.*)\s+|#.*\s+)${MACRO}(?:${ARGUMENTS})?(?=\s*(?:[;{]|[A-Z]+_)|(?<=\)) =)(?<!\b(?:const|static|constexpr|unsigned) \w+ \w+)`,
    // Between strings.
    String.raw`\bPRI[diuxX]\w+(?<="\s*\w+)`,
    // The grammar does not know `new Node*[count]`.
    String.raw`\*(?=\[)(?<=\bnew [\w:]+\*)`,
  ].join("|"),
  "gm",
);

/** A source with blanks for the macros between `class` and a name. */
export function withoutClassMacros(source: string): string {
  return source.replace(AFTER_CLASS, blank);
}

/** Respells the uses of the preprocessor that the grammar cannot read, keeping every offset. */
export function repairMacros(source: string): string {
  // Such a macro may add members, so it stays in view as a call, at the cost of the end of its name.
  const asCall = (_: string, indent: string, name: string, given?: string) => {
    if (!given) return `${indent}${name.slice(0, -3)}();`;
    return `${indent}${name.slice(0, -1)}${/^\(\w+(, ?\w+)*\)$/.test(given) ? given : `(${blank(given.slice(2))})`};`;
  };
  return withoutSplitBranches(hideMacros(withoutClassMacros(source).replace(ALONE, asCall).replace(MISPLACED, blank)));
}
