import { expand as expandBraces } from "brace-expansion";
import { basename, dirname } from "node:path";
import type { HereDoc, ParameterExpansionPart, ParameterOperation, Word, WordPart } from "unbash";
import { ANY_UNKNOWN, UNKNOWN, UNSET } from "../unknown_text.ts";
import { OverBudget } from "./budget.ts";
import type { Shell } from "./shell.ts";

/** Separates fields inside an expansion. No argument can hold one. */
const BREAK = "\0";

/** Holds the place of an expanded part, by its number, while the braces around it are multiplied out. */
const HELD_PART = /\uE010(\d+)\uE011/g;

const MOST_ALTERNATIVES = 4096;

/** The arguments that a word becomes. Wildcards stay as they are, for the rules to match. */
export function expandWord(shell: Shell, word: Word, input = ""): string[] {
  const parts = partsOf(word), pieces = parts.map((part) => expandPart(shell, part, input));
  const isQuoted = parts.some(({ type, text }) => type.endsWith("Quoted") && !/^"\$(@|\{\w*\[?@\]?\})"$/.test(text));
  const texts = parts.some(({ type }) => type === "BraceExpansion")
    ? withBraces(shell, parts, pieces, input)
    : [pieces.join("")];
  return texts.flatMap((text) => {
    const fields = shell.trace.budget.charge(/^(\{(.*,)?)?~/.test(word.text) ? expandTilde(shell, text) : text).split(
      BREAK,
    );
    return isQuoted && fields.length === 1 ? fields : fields.filter(Boolean);
  });
}

/** A word where the shell does not split it: in an assignment or a here-string. */
export function expandUnsplit(shell: Shell, word: Word, input = ""): string {
  const text = joinQuoted(shell, partsOf(word), input).replaceAll(BREAK, " ");
  return word.text.startsWith("~") ? expandTilde(shell, text) : text;
}

/** The text that a heredoc delivers. */
export function expandHeredoc(shell: Shell, { body, delimiter, operator }: HereDoc): string {
  const unescaped = () => delimiter?.quoted ? body.text : body.text.replace(/\\([$`\\])/g, "$1");
  const text = body.parts ? joinQuoted(shell, body.parts, "").replaceAll(BREAK, " ") : unescaped();
  return shell.trace.budget.charge(operator === "<<-" ? text.replace(/^\t+/gm, "") : text);
}

function partsOf(word: Word): readonly WordPart[] {
  return word.parts ?? [{ type: "Literal", text: word.text, value: word.value, pos: word.pos, end: word.end }];
}

function joinQuoted(shell: Shell, parts: readonly WordPart[], input: string): string {
  return parts.map((part) => shell.trace.budget.charge(expandPart(shell, part, input, true) ?? part.text)).join("");
}

/** One part's text; undefined for braces. Parts are expanded once, because a substitution has effects. */
function expandPart(shell: Shell, part: WordPart, input: string, isQuoted = false): string | undefined {
  const split = (text: string) => isQuoted ? text : text.replace(/[ \t\n]+/g, BREAK);
  const { interpreter, budget, files } = shell.trace;
  switch (part.type) {
    case "Literal":
    case "SingleQuoted":
    case "AnsiCQuoted":
      return part.value;
    case "DoubleQuoted":
    case "LocaleString":
      return joinQuoted(shell, part.parts, input);
    case "SimpleExpansion":
      return split(budget.charge(shell.get(part.text.slice(1)).join(BREAK)));
    case "ParameterExpansion":
      return split(budget.charge(expandParameter(shell, part)));
    case "CommandExpansion":
      return split(part.script ? interpreter.runNode(shell.fork(), part.script, input).trimEnd() : UNKNOWN);
    case "ProcessSubstitution": {
      const output = part.script ? interpreter.runNode(shell.fork(), part.script, "") : UNKNOWN;
      const path = `/dev/fd/${budget.steps + 10}`;
      files.set(path, output);
      return path;
    }
    case "ArithmeticExpansion":
      interpreter.runNode(shell, part, "");
      return UNKNOWN;
    case "Glob":
    case "ExtendedGlob":
      return part.text;
    case "BraceExpansion":
      return undefined;
  }
}

function withBraces(shell: Shell, parts: readonly WordPart[], pieces: (string | undefined)[], input: string): string[] {
  const held: string[] = [], hold = (text = "") => `\uE010${held.push(text) - 1}\uE011`;
  const inBraces = (part: WordPart): string => {
    if (part.type === "Literal") return part.text;
    if (part.type !== "BraceExpansion") return hold(expandPart(shell, part, input));
    return part.parts ? `{${part.parts.map(inBraces).join("")}}` : part.text;
  };
  const pattern = parts.map((part, index) => part.type === "BraceExpansion" ? inBraces(part) : hold(pieces[index]))
    // No rule tells one number from another, so the ends of a range stand for all of it.
    .join("").replace(/\{(-?\d+)\.\.(-?\d+)(\.\.-?\d+)?\}/g, "{$1,$2}");
  const texts = pattern.length > 65_536 ? undefined : expandBraces(pattern, { max: MOST_ALTERNATIVES + 1 });
  // The library also stops, without a word, once its results are very long.
  if (!texts || texts.length > MOST_ALTERNATIVES || texts.join("").length > 1 << 20) {
    throw new OverBudget("has too many alternatives in braces");
  }
  return texts.map((text) => text.replace(HELD_PART, (_, index) => shell.trace.budget.charge(held[index] ?? "")));
}

function expandTilde(shell: Shell, text: string): string {
  return text.replace(/^~([\w.+-]*)(?=\/|$)/, (_, user: string) => {
    const variable = user === "" ? "HOME" : user === "+" ? "PWD" : user === "-" ? "OLDPWD" : undefined;
    return variable ? shell.get(variable).join("") : user === "root" ? "/root" : `/home/${user}`;
  });
}

function expandParameter(shell: Shell, { parameter, prefix, index, operation }: ParameterExpansionPart): string {
  if (prefix) return UNKNOWN;
  const all = shell.get(parameter);
  const values = index && /^\d+$/.test(index.text) ? [all[Number(index.text)] ?? ""] : all;
  if (operation?.type !== "Default") {
    return values.map((value) => operation ? applyOperation(shell, value, operation) : value).join(BREAK);
  }
  const value = values.join(BREAK), isEmpty = value === "" || value === UNSET;
  // The shell stops here rather than go on with an empty value.
  if (operation.operator.endsWith("?")) return isEmpty ? UNKNOWN : value;
  if (operation.operator.endsWith("+")) return isEmpty ? "" : expandUnsplit(shell, operation.operand);
  if (!isEmpty) return value;
  const fallback = expandUnsplit(shell, operation.operand);
  if (operation.operator.endsWith("=")) shell.set(parameter, fallback);
  return fallback;
}

/** The trimming that scripts do to paths. Anything else gives unknown text. */
function applyOperation(shell: Shell, value: string, operation: ParameterOperation): string {
  if (operation.type !== "Remove") return UNKNOWN;
  const pattern = expandUnsplit(shell, operation.operand), { operator } = operation;
  if (operator === "%" && pattern === "/*") return value.includes("/") ? dirname(value) : UNKNOWN;
  if (operator === "##" && pattern === "*/") return basename(value).replaceAll("*", UNKNOWN);
  if (/[*?[]/.test(pattern) || ANY_UNKNOWN.test(pattern)) return UNKNOWN;
  if (operator.startsWith("#")) return value.startsWith(pattern) ? value.slice(pattern.length) : value;
  return value.endsWith(pattern) ? value.slice(0, value.length - pattern.length) : value;
}
