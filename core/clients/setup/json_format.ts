// jsonc-parser reads the file and says where everything is. Its own `modify` is not used, because it reformats the
// lines around an edit and drops comments beside a removed key.
import { createScanner, getNodeValue, type Node, type ParseError, parseTree, printParseErrorCode } from "jsonc-parser";
import { type Entry, PHASES } from "../client.ts";
import { type Address, type Format, lineEnding, splice } from "./format.ts";

const OWN_HOOK = new RegExp(` hook (${PHASES.join("|")}) --client `);

/** A key of a JSON file, or a hook in one of its lists. The file may have comments and trailing commas. */
export const jsonEntry: Format = {
  find(text, address) {
    const node = nodeOf(text, address);
    if (!node) return;
    const value = getNodeValue(node), isShared = address.format === "hook" && value.hooks?.length > 1;
    const entangled = isShared ? "it shares its group with other hooks" : undefined;
    return { value, start: node.offset, end: endOf(node), entangled };
  },

  render: (text, { value }, { start }) => pretty(text, value, indentAt(text, start)),

  add(text, entry, blanks) {
    const path = pathTo(text, entry), container = path.at(-1)!, depth = path.length - 1;
    const [key, ...below] = entry.at.slice(depth);
    const leaf = entry.format === "hook" && key !== undefined ? [entry.value] : entry.value;
    const value = below.reduceRight((inner, name) => ({ [name]: inner }), leaf);
    if (container.children!.length === 0) blanks[JSON.stringify(entry.at.slice(0, depth))] = inside(text, container);
    return append(text, container, key === undefined ? "" : `${JSON.stringify(key)}: `, value);
  },

  remove(text, address, blanks) {
    text = cut(text, nodeOf(text, address)!);
    // Lists and objects that were made only to hold the entry go with it.
    for (let depth = address.at.length - (address.format === "hook" ? 0 : 1); depth >= 0; depth--) {
      const container = pathTo(text, address)[depth]!, key = JSON.stringify(address.at.slice(0, depth));
      if (container.children!.length > 0) break;
      const content = inside(text, container).trim(), before = blanks[key];
      delete blanks[key];
      if (before?.trim() === content) return splice(text, container.offset + 1, endOf(container) - 1, before);
      if (before !== undefined || content !== "" || depth === 0) break;
      text = cut(text, container);
    }
    return text;
  },
};

/** Whether a file has nothing but white space and comments. */
export function lacksJson(text: string): boolean {
  const scanner = createScanner(text, true);
  scanner.scan();
  return scanner.getTokenLength() === 0;
}

/** What starts a file that {@link lacksJson}. */
export function newJson(text: string, { blank = {} }: Pick<Entry, "blank">): string {
  const eol = lineEnding(text);
  return (/(^|\n)$/.test(text) ? "" : eol) + pretty(text, blank, "") + eol;
}

/** The root, and the value of each of the address's keys, as far as they exist. */
function pathTo(text: string, { at, format }: Address): Node[] {
  const errors: ParseError[] = [], path: Node[] = [];
  const root = parseTree(text, errors, { allowTrailingComma: true, allowEmptyContent: true }), [error] = errors;
  const lineOf = (offset: number) => text.slice(0, offset).split("\n").length;
  if (error) throw new SyntaxError(`line ${lineOf(error.offset)} is not JSON (${printParseErrorCode(error.error)})`);
  for (let node = root; node;) {
    const depth = path.push(node) - 1, isLast = depth === at.length;
    if (isLast && format !== "hook") break;
    if (node.type !== (isLast ? "array" : "object")) {
      const what = depth === 0 ? "the file" : `"${at[depth - 1]}" on line ${lineOf(node.offset)}`;
      throw new SyntaxError(`${what} must be ${isLast ? "a list" : "an object"}`);
    }
    // Of two equal keys, clients take the last.
    node = isLast
      ? undefined
      : node.children?.findLast(({ children }) => children?.[0]?.value === at[depth])?.children?.[1];
  }
  return path;
}

function nodeOf(text: string, address: Address): Node | undefined {
  const node = pathTo(text, address)[address.at.length];
  if (address.format !== "hook") return node;
  return node?.children?.find((item) => OWN_HOOK.test(JSON.stringify(getNodeValue(item))));
}

/** Adds a last member, in the manner of those before it. Codex trusts a hook by its place, so none may move. */
function append(text: string, container: Node, label: string, value: unknown): string {
  const last = container.children!.at(-1), close = endOf(container) - 1, eol = lineEnding(text);
  const contentEnd = text.slice(0, close).trimEnd().length;
  if (!last) {
    const outer = indentAt(text, container.offset), indent = outer + indentUnit(text);
    return splice(text, contentEnd, close, eol + indent + label + pretty(text, value, indent) + eol + outer);
  }
  if (!text.slice(container.offset, last.offset).includes("\n")) {
    return splice(text, endOf(last), endOf(last), `, ${label}${JSON.stringify(value)}`);
  }
  const indent = indentAt(text, last.offset), member = eol + indent + label + pretty(text, value, indent);
  if (commaAfter(text, last) !== undefined) return splice(text, contentEnd, contentEnd, `${member},`);
  return splice(splice(text, contentEnd, contentEnd, member), endOf(last), endOf(last), ",");
}

/** Undoes {@link append}, for the member whose value is `node`. */
function cut(text: string, node: Node): string {
  const member = node.parent!.type === "property" ? node.parent! : node, siblings = member.parent!.children!;
  const previous = siblings[siblings.indexOf(member) - 1], end = endOf(member);
  const comma = commaAfter(text, text[end] === "," || !previous ? member : previous);
  // The line break before the member stays if it ends a comment that would otherwise swallow what follows.
  const start = text.slice(0, member.offset).trimEnd().length, isLastOnLine = /^,?[ \t]*\r?\n/.test(text.slice(end));
  const between = text.slice(previous ? endOf(previous) : member.parent!.offset, start);
  const from = !isLastOnLine && endsInLineComment(between) ? member.offset : start;
  if (comma === undefined) return splice(text, from, end);
  return comma >= end
    ? splice(splice(text, comma, comma + 1), from, end)
    : splice(splice(text, from, end), comma, comma + 1);
}

function endsInLineComment(text: string): boolean {
  const scanner = createScanner(text);
  while (scanner.getPosition() < text.length) scanner.scan();
  return text.startsWith("//", scanner.getTokenOffset());
}

function commaAfter(text: string, member: Node): number | undefined {
  const scanner = createScanner(text, true);
  scanner.setPosition(endOf(member));
  scanner.scan();
  return text[scanner.getTokenOffset()] === "," ? scanner.getTokenOffset() : undefined;
}

function endOf(node: Node): number {
  return node.offset + node.length;
}

function inside(text: string, container: Node): string {
  return text.slice(container.offset + 1, endOf(container) - 1);
}

function indentAt(text: string, offset: number): string {
  return /^[ \t]*/.exec(text.slice(text.lastIndexOf("\n", offset) + 1, offset))![0];
}

function indentUnit(text: string): string {
  return /^[ \t]+(?=")/m.exec(text)?.[0] ?? "  ";
}

function pretty(text: string, value: unknown, indent: string): string {
  return JSON.stringify(value, null, indentUnit(text)).replaceAll("\n", lineEnding(text) + indent);
}
