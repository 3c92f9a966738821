import { blank } from "../shared/reparse.ts";

const MACRO = String.raw`[A-Z][A-Z\d_]+\b`;
const QUALIFIER = String.raw`(?:const|volatile|static|extern|inline)\b`;
/** A word with a small letter, and so no macro by convention. A compiler's own keywords start with "_". */
const TYPE = String.raw`(?!${QUALIFIER})(?=[A-Z\d_]*[a-z])[A-Za-z]\w*`;

/** Macros between the start of a declaration and its type, as in `extern DECLSPEC int name(...)`. */
const BEFORE_TYPE = new RegExp(
  String.raw`^((?:${QUALIFIER}[ \t]+){0,3})((?:${MACRO}[ \t]+){1,4})(?=(?:${QUALIFIER}[ \t]+){0,3}${TYPE}[ \t*]+\(?\w)`,
  "gm",
);

/** A macro between the type and the name, as in `int ZEXPORT name(...)`. */
const BEFORE_NAME = new RegExp(
  String
    .raw`\b${MACRO}(?=[ \t]+\**\w+[ \t]*\()(?<=^[\w \t]{0,80}\b(?!struct|enum|union|typedef|return|else)${TYPE}[ \t*]+\w+)`,
  "gm",
);

/** An attribute after the parameters of a prototype that starts its line, as in `int name(...) NONNULL(1);`. */
const AFTER_PARAMETERS = new RegExp(
  String.raw`(?<=\)[ \t])${MACRO}(?:\([\w, ]*\))?(?=;)(?<=^\w[^\n=]{0,200})`,
  "gm",
);

/** Blanks out the macros that mark a C declaration, whatever they are called, keeping every offset. */
export function hideMarkers(source: string): string {
  return source.replace(BEFORE_NAME, blank).replace(AFTER_PARAMETERS, blank)
    .replace(BEFORE_TYPE, (_, qualifiers: string, macros: string) => {
      // What such a macro marks is not for the linker, so another file may have the same name.
      const storage = /STATIC|INLINE|PRIVATE/.test(macros) ? "static" : "";
      return qualifiers + storage.padEnd(macros.length);
    });
}
