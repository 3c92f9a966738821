import { appendBlock, type Format, lineEnding, removeBlock } from "./format.ts";

const MARK = '# Added by "fmg setup"';

/** A file that is fmg's from its first byte to its last. An editor may have changed its line endings. */
export const wholeFile: Format = {
  find: (text) => text === "" ? undefined : { value: text.replaceAll("\r\n", "\n"), start: 0, end: text.length },
  render: (_text, { value }) => value as string,
  add: (_text, { value }) => value as string,
  remove: () => "",
};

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
