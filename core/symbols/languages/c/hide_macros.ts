import { blank } from "../shared/reparse.ts";

/** The common uses of the preprocessor that upset the grammar. What a pattern's first group matches is kept. */
const IDIOMS = [
  // The braces of `extern "C"`, which open and close in different conditionals.
  /^#\s*if[^\n]*__cplusplus[^\n]*\n\s*(?:extern\s*"C"\s*\{|\}[^\n]*)\s*#\s*endif()/gm,
  // A marker on a line of its own, such as `__BEGIN_DECLS`.
  /^\w*(?:BEGIN|END)_(?:C_)?DECLS?\b()/gm,
  // A wrapped result type, as in `API(int) name(...)`.
  /^[A-Z][A-Z\d_]*\(([\w \t*]+)\)(?=[ \t]+\**\w+[ \t]*\()/gm,
  // An export marker before a result type, as in `API int name(...)`.
  /^(?:[A-Z][A-Z\d]*_)*(?:API|EXTERN|EXPORT|PUBLIC|INLINE)\b(?=\s+\w+[\s*]+\w)()/gm,
  // A calling convention or a storage marker.
  /\b(?:WINAPI|NTAPI|APIENTRY|CALLBACK|\w+_CALL|\w*THREAD_LOCAL)\b(?=[ \t]+[*\w])(?<!define[ \t]+\w+)()/g,
  // A macro on a line of its own that stands for some fields.
  /^[ \t]+[A-Z][A-Z\d]*_[A-Z\d_]+(?=[ \t]*\r?$)(?<=(?:[;{/]|[A-Z]{2})\s*\n[ \t]+\w+)()/gm,
];

/** A loop macro, which reads as a call once a semicolon follows it. */
const LOOP = /^([ \t]+\w*for_?each\w*[ \t]*\(.*\))(?: (?=\{)|(\r?\n)[ \t])/gim;

/** Blanks out uses of macros that the grammar cannot read, keeping every offset. */
export function hideMacros(source: string): string {
  return IDIOMS.reduce((text, idiom) =>
    text.replace(idiom, (whole, kept: string) => {
      const at = whole.lastIndexOf(kept);
      return blank(whole.slice(0, at)) + kept + blank(whole.slice(at + kept.length));
    }), source.replace(LOOP, "$1$2;"));
}
