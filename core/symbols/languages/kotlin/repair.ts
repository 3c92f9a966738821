import { blank } from "../shared/reparse.ts";

const TEXT = /"""[^]*?"""|"(?:[^"\\\n$]|\\.|\$\{[^}\n]*\}|\$)*"|'(?:[^'\\]|\\.+?)'|`[^`\n]*`|\/\/.*|\/\*[^]*?\*\//;

/** The grammar wants a line end after the last member of a body. */
const CLOSING = /(?<=\S) (?=\})/;

/** It also takes a constructor that starts a line for the next declaration. */
const CONSTRUCTOR = /(?<=\bclass \w+(?:<.*>)?)\s+(?=(?:(?:@\w+|public|private|internal|protected)\s+)*constructor\b)/;

/** And it takes these words for keywords even where they are names. */
const SOFT_KEYWORD =
  /\b(?:open|data|value|inner|operator|actual|expect)(?= ?[-+*/=<>!&|,.?:()[\]}])|\b[gs]et(?=[[.]| =)/;

const REPAIRS = new RegExp(
  [TEXT, CLOSING, CONSTRUCTOR, SOFT_KEYWORD].map(({ source }) => `(${source})`).join("|"),
  "g",
);

/** Respells the valid Kotlin that the grammar refuses, and keeps every offset. */
export function repair(source: string): string {
  return source.replace(REPAIRS, (whole, text, closing, gap) => {
    if (text) return whole;
    return closing ? "\n" : gap ? blank(gap).replaceAll("\n", " ") : `_${whole.slice(1)}`;
  });
}
