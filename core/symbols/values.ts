import type { TermId } from "./facts.ts";
import type { CodeSymbol, External, Module, SourceFile, TypeFamily } from "./language.ts";
import type { TreeProject } from "./tree_project.ts";

/** What type variables stand for, by name. */
export type Bindings = ReadonlyMap<string, Value>;

/** A value of a type. With `inherited`, only the members of the type's supertypes count. */
export interface Instance {
  kind: "instance";
  symbol: CodeSymbol;
  arguments: Value[];
  inherited?: boolean;
  /** Whether it is held through a pointer or a reference, where that is certain. */
  pointer?: boolean;
}

/** The overloads of a function. If `unbound`, they were reached through their type and not through an instance. */
export interface Functions {
  kind: "functions";
  symbols: CodeSymbol[];
  bindings: Bindings;
  unbound?: boolean;
}

/** What a term means in one version of the project. */
export type Value =
  | { kind: "unknown" }
  | Module
  | External
  /** A type, or a module declared inside a file. */
  | { kind: "type"; symbol: CodeSymbol }
  | Instance
  | Functions
  | { kind: "signature"; parameters: Value[]; returns: Value }
  | { kind: "typeVariable"; name: string; bound: Value }
  | { kind: "tuple" | "union"; items: Value[] }
  | { kind: "record"; fields: string[]; items: Value[] }
  | { kind: "constant"; name: string; widens?: true };

/** Something out of view that might supply a name which was not found. */
export interface Doubt {
  /** An `interface` adds no members to a type that implements it in full. A `global` is a built-in of that name. */
  source: "superclass" | "interface" | "wildcard" | "global";
  name: string;
  /** Whether it is a supertype that was not found at all, and not one from a library. */
  unresolved?: boolean;
}

/** What looking a name up gave. `hidden` means that it exists, but not for other files. */
export interface Resolution {
  status: "found" | "hidden" | "missing" | "unknown";
  /** The definitions of the name itself, which may be imports. */
  symbols: CodeSymbol[];
  /** The definitions that those lead to. */
  targets: CodeSymbol[];
  value: Value;
  doubts: Doubt[];
  /** The full name of what it leads to outside the project. */
  external?: string;
}

/** Gives terms their meaning in one version of the project. Use it under `settle`. */
export interface Evaluator {
  project: TreeProject;
  /** `space` narrows the space that the term itself asks for. */
  resolve(file: SourceFile, term: TermId | undefined, space?: number): Resolution;
  evaluate(file: SourceFile, term: TermId | undefined): Value;
}

/** The value of anything that is not in view. */
export const UNKNOWN_VALUE: Value = { kind: "unknown" };

/** No type variable stands for anything. */
export const NO_BINDINGS: Bindings = new Map();

/** Nothing can be said. */
export const UNRESOLVED: Resolution = { status: "unknown", symbols: [], targets: [], value: UNKNOWN_VALUE, doubts: [] };

/** A resolution to a value that no definition stands behind. */
export function resolvedTo(value: Value): Resolution {
  return value.kind === "unknown" ? UNRESOLVED : { ...UNRESOLVED, status: "found", value };
}

/** A name that is not there, unless one of the doubts supplies it. */
export function missing(doubts: Doubt[] = []): Resolution {
  return { ...UNRESOLVED, status: "missing", doubts };
}

/** Pairs a definition's type parameters with type arguments. */
export function bindingsFor({ definition }: CodeSymbol, typeArguments: Value[]): Bindings {
  if (!definition.typeParameters || typeArguments.length === 0) return NO_BINDINGS;
  return new Map(definition.typeParameters.map((name, at) => [name, typeArguments[at] ?? UNKNOWN_VALUE]));
}

/** Replaces the type variables in a value. */
export function substitute(value: Value, bindings: Bindings): Value {
  if (bindings.size === 0) return value;
  const each = (values: Value[]) => values.map((item) => substitute(item, bindings));
  switch (value.kind) {
    case "typeVariable": {
      const bound = bindings.get(value.name) ?? value;
      // Generic code may lend or copy what it was given.
      return bound.kind === "instance" && bound.pointer !== undefined ? { ...bound, pointer: undefined } : bound;
    }
    case "instance":
      return { ...value, arguments: each(value.arguments) };
    case "functions":
      return {
        ...value,
        bindings: new Map([
          ...bindings,
          ...[...value.bindings].map(([name, bound]) => [name, substitute(bound, bindings)] as const),
        ]),
      };
    case "signature":
      return { ...value, parameters: each(value.parameters), returns: substitute(value.returns, bindings) };
    case "tuple":
    case "union":
    case "record":
      return { ...value, items: each(value.items) };
    default:
      return value;
  }
}

/** The family of a value of a built-in type. */
export function familyOf(value: Value): TypeFamily | undefined {
  if (value.kind === "constant") return "text";
  if (value.kind !== "instance" || !value.symbol.file.builtIn) return undefined;
  return value.symbol.file.language.library.families?.[value.symbol.definition.name];
}

/** Whether two values have one type, but only one of them is a pointer or a reference to it. */
export function isHeldOtherwise(one: Value, other: Value): boolean {
  return one.kind === "instance" && other.kind === "instance" && one.symbol === other.symbol &&
    one.pointer !== undefined && other.pointer === !one.pointer && one.symbol.definition.kind !== "interface";
}

/** A value's type in words, for messages and for comparing two versions of the project. */
export function describe(value: Value): string {
  switch (value.kind) {
    case "instance":
    case "type":
      return value.symbol.definition.name || "an object";
    case "tuple":
      return `${value.items.length} values`;
    case "union":
      // A module among the options is only a further place to look for members.
      return value.items.filter(({ kind }) => kind !== "module").map(describe).join(" | ");
    case "functions":
    case "signature":
      return "a function";
    case "record":
      return "an object";
    case "unknown":
      return "an unknown type";
    default:
      return value.name;
  }
}
