/** @jsxImportSource hono/jsx */
import type { Child } from "hono/jsx";
import { createElement } from "hono/jsx";
import MarkdownIt from "markdown-it";
import { harmless } from "../../../core/harmless.ts";

// What a person approves must hide nothing, so links, images, their definitions and HTML stay as they were typed.
const parser = new MarkdownIt({ html: false }).disable(["link", "image", "autolink", "reference", "entity"]);

type Token = ReturnType<typeof parser.parse>[number];

/** Markdown as a page shows it. Only the parser's own tag names become elements, and they get no attributes from the text. */
export function Markdown({ text }: { text: string }) {
  const shown = text.split("\n").map(harmless).join("\n"), tokens = parser.parse(shown, {});
  return <div class="prose">{hidesWords(shown, tokens) ? <pre>{shown}</pre> : render(tokens)}</div>;
}

/** A table drops the cells that its head has no column for, and the parser gives up on deep nesting. */
function hidesWords(text: string, tokens: Token[]): boolean {
  const letters = (text: string) => text.replace(/\P{L}/gu, "").length;
  return tokens.reduce((sum, { content, info }) => sum + letters(content + info), 0) < letters(text);
}

function render(tokens: Token[]): Child[] {
  const open: { token?: Token; children: Child[] }[] = [{ children: [] }];
  for (const token of tokens) {
    if (token.nesting === 1) open.push({ token, children: [] });
    else {
      const finished = token.nesting === -1 ? element(open.pop()!) : leaf(token);
      open.at(-1)!.children.push(finished);
    }
  }
  return open[0]!.children;
}

function element({ token, children }: { token?: Token; children: Child[] }): Child {
  if (token!.hidden) return children;
  // The page has the first two levels of heading.
  const tag = token!.tag.replace(/^h(\d)$/, (_, level) => `h${Math.min(6, Number(level) + 2)}`),
    start = token!.attrGet("start");
  return createElement(tag, start ? { start: Number(start) } : {}, ...children as string[]);
}

function leaf({ type, content, info, children }: Token): Child {
  if (type === "inline") return render(children!);
  if (type === "code_inline") return <code>{content}</code>;
  if (type === "fence" || type === "code_block") return <pre>{info && <small>{info}</small>}{content}</pre>;
  if (type === "hr") return <hr />;
  return type === "hardbreak" ? <br /> : type === "softbreak" ? "\n" : content;
}
