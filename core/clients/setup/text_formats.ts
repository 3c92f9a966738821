import type { Entry } from "../client.ts";
import { appendBlock, type Format, lineEnding, removeBlock } from "./format.ts";

const MARK = '# Added by "fmg setup"';

/** A file that is fmg's from its first byte to its last. An editor may have changed its line endings. */
export const wholeFile: Format = {
  find: (text) => text === "" ? undefined : { value: text.replaceAll("\r\n", "\n"), start: 0, end: text.length },
  render: (_text, { value }) => value as string,
  add: (_text, { value }) => value as string,
  remove: () => "",
};

/** Lines of an ignore file between two comments, which name the entry's only key. */
export const markedBlock: Format = {
  find(text, { at: [label] }) {
    const found = new RegExp(`${MARK} for ${label}\\r?\\n([^#]*?)\\r?\\n# End of ${label}`).exec(text);
    if (!found) return;
    return { value: found[1]!.replaceAll("\r\n", "\n"), start: found.index, end: found.index + found[0].length };
  },
  render: (text, entry) => blockOf(text, entry),
  add: (text, entry) => appendBlock(text, blockOf(text, entry)),
  remove: (text, address) => removeBlock(text, markedBlock.find(text, address)!),
};

function blockOf(text: string, { at: [label], value }: Entry): string {
  return `${MARK} for ${label}\n${value}\n# End of ${label}`.replaceAll("\n", lineEnding(text));
}

/** A line of an ignore file, which is the entry's only key. A comment tells it from the same line of the user's. */
export const markedLine: Format = {
  find(text, { at: [line] }) {
    const block = ["\n", "\r\n"].map((eol) => MARK + eol + line).find((block) => text.includes(block));
    return block ? { value: line, start: text.indexOf(block), end: text.indexOf(block) + block.length } : undefined;
  },
  render: (text, { at: [line] }) => MARK + lineEnding(text) + line,
  add: (text, { at: [line] }) => appendBlock(text, MARK + lineEnding(text) + line),
  remove: (text, address) => removeBlock(text, markedLine.find(text, address)!),
};
