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
}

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
  if (kind !== "file") return { full: `${kind}:${key}`, alias: `${kind}:${key}`, key, tokens };
  // Files that share words in their names have nothing to do with each other.
  const path = parsePathPattern(key);
  return { full: `file:${path.text}`, alias: `file:${path.text}`, key: path.text, tokens: new Set(), path };
}

function symbolForms(spelled: string): Pick<ScopeForms, "full" | "alias" | "owner" | "typeName"> {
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
