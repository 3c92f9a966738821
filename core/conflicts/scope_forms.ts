import { parsePathPattern, type PathPattern } from "./path_pattern.ts";
import type { Scope } from "./scope.ts";
import { tokensOf } from "./tokens.ts";

/** The spellings of a scope that matching compares. All are in lower case. */
export interface ScopeForms {
  /** `kind:key` with one separator, so `Class.method` and `Class::method` are equal. */
  full: string;
  /** For a symbol, its name without namespaces: `symbol:report::render`. Otherwise the full form. */
  alias: string;
  /** The key alone, to meet the same key under another kind. */
  key: string;
  tokens: Set<string>;
  /** For a qualified symbol, the full form of what holds it. */
  owner?: string;
  /** For a qualified symbol that is named like a type, the full form of that name alone. */
  typeName?: string;
  path?: PathPattern;
  /** For a symbol that is spelled with its file, as in `src/cart.ts:Cart`, that file. */
  file?: string;
  /** For an HTTP endpoint, its method and path without the names of parameters: `get /users/{}`. */
  route?: string;
  /** The keys of the same kind that hold it: a column's table, a setting's section, or an endpoint's path. */
  holders?: string[];
}

const IN_FILE = /^(\S+\.(?:[ch](?:pp)?|c[cs]|go|java|[cm]?[jt]sx?|kt|php|py|r[bs]))(?:::|[:#])([^\\/]+)$/;
const ENDPOINT = /^(?:(get|head|post|put|patch|delete|options)[\s:]+)?(\/[^\s?]*)(?:\?.*)?$/;

/** A path parameter, as Express, OpenAPI, Flask and Next.js write one. */
const PARAMETER = /^(:\w+|\{.*\}|<.*>|\[.*\])$/;

const known = new WeakMap<Scope, ScopeForms>();

/** Works out a scope's forms, once per scope object. */
export function formsOf(scope: Scope): ScopeForms {
  let forms = known.get(scope);
  if (!forms) known.set(scope, forms = analyse(scope));
  return forms;
}

function analyse({ kind, key: spelled }: Scope): ScopeForms {
  const key = spelled.normalize().toLowerCase(), tokens = tokensOf(spelled);
  if (kind === "symbol") return { ...symbolForms(spelled.normalize()), key, tokens };
  if (kind !== "file") return { full: `${kind}:${key}`, alias: `${kind}:${key}`, key, tokens, ...nesting(kind, key) };
  // Files that share words in their names have nothing to do with each other.
  const path = parsePathPattern(key);
  return { full: `file:${path.text}`, alias: `file:${path.text}`, key: path.text, tokens: new Set(), path };
}

function nesting(kind: Scope["kind"], key: string): Pick<ScopeForms, "route" | "holders"> {
  const prefixes = (parts: string[]) => parts.slice(1).map((_, at) => parts.slice(0, at + 1));
  if (kind === "schema" || kind === "config") {
    return { holders: prefixes(key.split(".")).map((parts) => parts.join(".")) };
  }
  const [, method, written] = kind === "api" && ENDPOINT.exec(key) || [];
  if (!written) return {};
  const segments = written.split("/").filter(Boolean).map((segment) => PARAMETER.test(segment) ? "{}" : segment);
  const path = `/${segments.join("/")}`, above = prefixes(segments).map((parts) => `/${parts.join("/")}/*`);
  return method ? { route: `${method} ${path}`, holders: [path, ...above] } : { route: path, holders: above };
}

function symbolForms(spelled: string): Pick<ScopeForms, "full" | "alias" | "owner" | "typeName" | "file"> {
  const [, file, name] = IN_FILE.exec(spelled) ?? [];
  return name ? { ...nameForms(name), full: nameForms(spelled).full, file } : nameForms(spelled);
}

function nameForms(spelled: string): Pick<ScopeForms, "full" | "alias" | "owner" | "typeName"> {
  // Splitting keeps the separators, so names stand at the even places.
  const parts = spelled.replace(/\(\)$/, "").split(/(::|[\\/.#])/);
  const names = parts.filter((_, index) => index % 2 === 0);
  const form = (text: string) => `symbol:${text.toLowerCase()}`;
  const full = form(names.join(".")), name = names.at(-1)!, holder = names.at(-2), separator = parts.at(-2);
  if (holder === undefined) return { full, alias: full };
  const isMember = separator === "::" || separator === "#" || separator === "." && isCapitalised(holder);
  return {
    full,
    alias: form(isMember ? `${holder}::${name}` : name),
    owner: form(names.slice(0, -1).join(".")),
    typeName: isCapitalised(name) ? form(name) : undefined,
  };
}

function isCapitalised(name: string): boolean {
  return /^[A-Z]/.test(name);
}
