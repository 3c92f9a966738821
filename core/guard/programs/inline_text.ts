import type { Shell } from "../shell/shell.ts";

const STRING_OR_COMMENT =
  /"""([^]*?)(?:"""|$)|'''([^]*?)(?:'''|$)|"((?:[^"\\\n]|\\.)*)"?|'((?:[^'\\\n]|\\.)*)'?|`([^`]*)`?|(?<!\S)(?:#|\/\/ ).*/g;
const HOME = /\b(?:\w{1,20}\.){0,3}(?:Path\.home\(\)|homedir\(\)|env\.HOME\b|Dir\.home\b)|\$ENV\{HOME\}/g;
const ENVIRONMENT_VARIABLE = /\b(?:\w{1,20}\.)?(?:environ|ENV|env|getenv)(?:\.get)?[[(]§(\d+)§[\])]/g;
const ASSIGNMENT = /\b(\w{1,40}) ?= ?([^=;\n]{0,200}§[)\]]*)(?=[;\n])/g;

/** A string, or a name that only joins or wraps strings. */
const LITERAL_PART = /§\d+§|\b(os|path|pathlib|module|File|join|resolve|expanduser|expand_path|Path|str|text)\b/g;

/**
 * Python, JavaScript, Ruby, Perl or PHP, read in one way. Its strings are lifted out, so that code which is only quoted
 * is not taken for code.
 */
export class InlineText {
  /** Without comments, and with "§N§" in the place of string number N. */
  readonly code: string;
  readonly strings: string[] = [];
  /** The variables that are given a literal value, each as "§N§". */
  readonly #variables = new Map<string, string>();

  constructor(private readonly shell: Shell, source: string) {
    this.code = source.replaceAll("§", "")
      .replace(STRING_OR_COMMENT, (_, ...groups: (string | undefined)[]) => {
        const text = groups.slice(0, 5).find((group) => group !== undefined);
        return text === undefined ? "" : this.#hold(unescaped(text));
      })
      .replace(/require\(§\d+§\)/g, "module")
      .replace(HOME, () => this.#hold(this.#environment("HOME")))
      .replace(ENVIRONMENT_VARIABLE, (_, index) => this.#hold(this.#environment(this.strings[index]!)));
    for (const [, name, value] of this.code.matchAll(ASSIGNMENT)) {
      if (this.literalsOf(value!)) this.#variables.set(name!, this.#hold(this.pathOf(value)));
    }
  }

  /** The texts in an expression that is made of literals alone. */
  literalsOf(expression: string): string[] | undefined {
    const filled = expression.replace(/\b[A-Za-z_]\w*\b(?![(.§])/g, (name) => this.#variables.get(name) ?? name);
    if (/\w/.test(filled.replace(LITERAL_PART, ""))) return undefined;
    return [...filled.matchAll(/§(\d+)§/g)].map(([, index]) => this.shell.trace.budget.charge(this.strings[+index!]!));
  }

  /** The path that such an expression makes; empty for any other. */
  pathOf(expression = ""): string {
    const joined = (this.literalsOf(expression) ?? []).join(expression.includes("+") ? "" : "/");
    return joined.replace(/^~(?=\/|$)/, () => this.#environment("HOME"));
  }

  #hold(text: string): string {
    return `§${this.strings.push(text) - 1}§`;
  }

  #environment(name: string): string {
    return this.shell.get(name).join("");
  }
}

function unescaped(text: string): string {
  return text.replace(/\\(["'\\n])/g, (_, letter) => letter === "n" ? "\n" : letter);
}
