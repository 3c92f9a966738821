import type { Shell } from "../shell/shell.ts";
import { UNKNOWN } from "../unknown_text.ts";

/** What an expression may come to. */
export interface Value {
  /** Each text that it may be, with unknown text for what cannot be told. For a list, one for each item. */
  texts: string[];
  /** The names that led to it, as in "Path.home().name". */
  chain?: string;
  /** What the brackets of a list or an object hold. */
  items?: Value[];
  /** The name that it is given under, as in "cwd=x" and "cwd: x". */
  key?: string;
}

/** A call; or a member or subscript, which is read as a call with no argument or with one. */
export interface CodeCall {
  name: string;
  /** The names up to and including `name`, as in "os.path.join". */
  chain: string;
  receiver: string[];
  args: Value[];
  isCall: boolean;
}

const STRING = /(?:\b[rbfuRBF]{1,2})?(?:"""[^]*?(?:"""|$)|'''[^]*?(?:'''|$)|"(?:[^"\\\n]|\\.)*"?|'(?:[^'\\\n]|\\.)*'?)/;
const TOKEN = new RegExp(
  `${STRING.source}|\`[^\`]*\`?|(?<!\\S)(?:#|// ).*|[\\w$]+|->|::|[=!<>+/.]=+|=>| \\. |\\n|\\S`,
  "g",
);
const QUOTED = /^(\w{0,2})("""|'''|["'`])([^]*?)\2?$/;
const NAME = /^[\w$]+$/;

/** Where an expression stands in a string: in Python's f-strings, in JavaScript's templates, and in Ruby, Perl and PHP. */
const F_STRING_HOLE = /\{\{|\}\}|\{([^{}]*?)(?:![rs])?\}/g;
const TEMPLATE_HOLE = /\$\{([^{}]*)\}/g;
const DOUBLE_QUOTED_HOLE = /#\{([^{}]*)\}|\$\w+/g;

const MOST_ALTERNATIVES = 64, LONGEST_CHAIN = 100;
const SOMETHING: Value = { texts: [UNKNOWN] };

/**
 * Follows Python, JavaScript, Ruby, Perl or PHP by the syntax that they share: strings, variables, lists, calls and
 * joining. It goes through the code once, from top to bottom, and steps over whatever else it meets.
 */
export class CodeReader {
  readonly #tokens: string[];
  #position = 0;

  /** `onCall` gives what a call comes to, if that is known. */
  constructor(
    private readonly shell: Shell,
    source: string,
    private readonly onCall: (call: CodeCall) => string[] | undefined,
    private readonly variables = new Map<string, Value>(),
  ) {
    // Perl's "$ENV{NAME}" becomes one word, which reads the same inside a string and outside.
    const tokens = shell.trace.budget.charge(source).replace(/\$ENV\{(\w+)\}/g, "$$ENV_$1").match(TOKEN) ?? [];
    this.#tokens = withLinesJoined(tokens.filter((token) => !/^(#|\/\/|(await|new)$)/.test(token)));
  }

  /** Every string in the code, as it is written. */
  strings(): string[] {
    return this.#tokens.flatMap((token) => QUOTED.exec(token)?.[3] ?? []).map(unescaped);
  }

  /** Goes through all the code, and gives its value if it is one expression. */
  read(): Value {
    const values: Value[] = [];
    while (this.#position < this.#tokens.length) values.push(...this.#items());
    return values.length === 1 ? values[0]! : SOMETHING;
  }

  /** The items up to the closing bracket. One that is more than a single expression is unknown. */
  #items(): Value[] {
    const items: Value[] = [];
    let item: Value | undefined;
    while (this.#position < this.#tokens.length && !this.#take(/^[)\]}]$/)) {
      if (this.#take(/^\n$/)) continue;
      if (this.#take(/^,$/)) {
        items.push(item ?? SOMETHING);
        item = undefined;
      } else {
        const value = this.#binding() ?? this.#expression();
        if (this.#take(/^as$/)) this.variables.set(this.#peek(), value);
        item = item ? SOMETHING : value;
      }
    }
    return item ? [...items, item] : items;
  }

  /** An assignment, the head of a loop, or a named argument. */
  #binding(): Value | undefined {
    const key = this.#peek(), operator = this.#peek(1), before = this.#peek(-1);
    const isLoop = /^(in|of)$/.test(operator) && /^(for|const|let|var)$/.test(before);
    const isMember = operator === ":" && /^[({,]$/.test(before);
    // What a loop with several variables gives each is not followed.
    if (before === "for" && operator === "," || before === "," && operator === "in") this.variables.delete(key);
    if (!NAME.test(key) || !isLoop && !isMember && !/^[+/.]?=$/.test(operator)) return;
    this.#position += 2;
    let value = this.#expression();
    if (/^.=$/.test(operator)) value = this.#operation(this.variables.get(key) ?? SOMETHING, operator[0]!, value);
    if (isLoop) this.variables.set(key, { texts: value.items ? value.items.flatMap(textsOf) : value.texts });
    // Before a comma, it is a named argument.
    else if (!isMember && this.#peek() !== ",") this.variables.set(key, value);
    return { ...value, key };
  }

  #expression(): Value {
    let value = this.#term();
    for (let operator; (operator = this.#take(/^([+/%.]| \. )$/));) {
      value = this.#operation(value, operator, this.#term());
    }
    return value;
  }

  #operation(left: Value, operator: string, right: Value): Value {
    if (left.items) return listOf([...left.items, ...right.items ?? [SOMETHING]]);
    if (operator === "%") return { texts: this.#charge(left.texts.map((text) => filled(text, /%[sd]/g, right.texts))) };
    return { texts: joined([left.texts, right.texts], operator === "/" ? "/" : "") };
  }

  #term(): Value {
    if (/^[)\]},]?$/.test(this.#peek())) return SOMETHING;
    // A dot here follows something that is not read, such as a regular expression.
    const startsWithMember = this.#peek() === "." && /^\w/.test(this.#peek(1));
    const token = startsWithMember ? "" : this.#tokens[this.#position++]!;
    let value = NAME.test(token) ? this.#named(token) : this.#literal(token);
    while (true) {
      // In PHP and Perl, a dot before a variable joins text.
      const name = this.#peek(1), isVariable = name[0] === "$" && this.variables.has(name);
      if (/^(\.|->|::)$/.test(this.#peek()) && NAME.test(name) && !isVariable) {
        this.#position += 2;
        value = this.#member(name, { ...value, chain: value.chain ?? "…" });
      } else if (this.#take(/^\[$/)) value = this.#call("[]", value, this.#items(), false);
      else return value;
    }
  }

  #named(name: string): Value {
    if (name.startsWith("$ENV_")) return { texts: this.shell.get(name.slice(5)) };
    const known = this.#peek() === "(" ? undefined : this.variables.get(name);
    if (!known) return this.#member(name, SOMETHING);
    return { texts: this.#charge(known.texts), items: known.items, chain: known.chain ?? name };
  }

  #member(name: string, owner: Value): Value {
    if (this.#take(/^\($/)) return this.#call(name, owner, this.#items(), true);
    // Ruby and Perl need no brackets.
    if (QUOTED.test(this.#peek())) return this.#call(name, owner, [this.#expression()], true);
    return this.#call(name, owner, [], false);
  }

  #call(name: string, owner: Value, args: Value[], isCall: boolean): Value {
    const chain = (owner.chain ? `${owner.chain}.${name}` : name).slice(-LONGEST_CHAIN);
    const texts = this.onCall({ name, chain, receiver: owner.texts, args, isCall }) ?? [UNKNOWN];
    return { texts: this.#charge(texts), chain: isCall ? `${chain}(${args.length > 0 ? "…" : ""})` : chain };
  }

  #literal(token: string): Value {
    if (/^[([{]$/.test(token)) {
      const items = this.#items();
      return token === "(" && items.length === 1 ? items[0]! : listOf(items);
    }
    const [, prefix = "", quote, body = ""] = QUOTED.exec(token) ?? [];
    if (!quote) return SOMETHING;
    if (/f/i.test(prefix)) return { texts: this.#interpolated(body, F_STRING_HOLE) };
    if (quote === "`") return { texts: this.#interpolated(body, TEMPLATE_HOLE) };
    return { texts: quote === '"' ? this.#interpolated(body, DOUBLE_QUOTED_HOLE) : [unescaped(body)] };
  }

  #interpolated(body: string, hole: RegExp): string[] {
    const parts: string[][] = [];
    let end = 0;
    for (const { 0: whole, 1: inner, index } of body.matchAll(hole)) {
      // Any other "$NAME" is left for the shell that the string may go to.
      const code = inner ?? (this.variables.has(whole) || whole.startsWith("$ENV_") ? whole : undefined);
      if (code === undefined) continue;
      const { texts } = new CodeReader(this.shell, code, this.onCall, this.variables).read();
      parts.push([unescaped(body.slice(end, index))], this.#charge(texts));
      end = index + whole.length;
    }
    return this.#charge(joined([...parts, [unescaped(body.slice(end))]], ""));
  }

  /** Keeps the work within the command's budget, since variables can double a text again and again. */
  #charge(texts: string[]): string[] {
    return texts.slice(0, MOST_ALTERNATIVES).map((text) => this.shell.trace.budget.charge(text));
  }

  #peek(offset = 0): string {
    return this.#tokens[this.#position + offset] ?? "";
  }

  #take(pattern: RegExp): string | undefined {
    return pattern.test(this.#peek()) ? this.#tokens[this.#position++] : undefined;
  }
}

function listOf(all: Value[]): Value {
  const items = all.slice(0, MOST_ALTERNATIVES);
  return { texts: items.map(({ texts }) => texts.length === 1 ? texts[0]! : UNKNOWN), items };
}

/** Drops the line breaks inside an expression, and puts a plus between strings that follow each other. */
function withLinesJoined(tokens: string[]): string[] {
  const kept: string[] = [];
  for (const token of tokens) {
    const last = kept.at(-1) ?? "\n";
    if (token === "\n" && /^[\n([{,+=]$/.test(last)) continue;
    const followsString = QUOTED.test(token) && QUOTED.test(last === "\n" ? kept.at(-2) ?? "" : last);
    if (last === "\n" && (followsString || /^([.+]|->)$/.test(token))) kept.pop();
    if (followsString) kept.push("+");
    kept.push(token);
  }
  return kept;
}

/** Each way to take one text from every part and join them. */
export function joined([first = [UNKNOWN], ...rest]: string[][], separator: string): string[] {
  const extend = (starts: string[], ends: string[]) =>
    starts.slice(0, Math.ceil(MOST_ALTERNATIVES / ends.length))
      .flatMap((start) => ends.map((end) => start + separator + end));
  return rest.reduce(extend, first);
}

/** A format with the values in its holes. */
export function filled(format: string, hole: RegExp, values: string[]): string {
  let used = 0;
  return format.replace(hole, () => values[used++] ?? UNKNOWN);
}

/** A value's texts. */
export function textsOf({ texts }: Value): string[] {
  return texts;
}

function unescaped(text: string): string {
  return text.replace(/\\(["'\\n])/g, (_, letter) => letter === "n" ? "\n" : letter);
}
