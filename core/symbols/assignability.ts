import { requiredMembers } from "./contracts.ts";
import { layersOf } from "./hierarchy.ts";
import type { Language } from "./language.ts";
import {
  describe,
  type Doubt,
  type Evaluator,
  familyOf,
  type Instance,
  isHeldOtherwise,
  type Value,
} from "./values.ts";

/** Whether a compiler is certain to refuse `actual` where `expected` belongs. In any doubt, it is not. */
export function isRefused(evaluator: Evaluator, language: Language, actual: Value, expected: Value): boolean {
  const { typing, library } = language;
  if (!typing || familyOf(expected) === "nothing") return false;
  if (expected.kind === "union") {
    return expected.items.every((option) => isRefused(evaluator, language, actual, option));
  }
  if (isHeldOtherwise(actual, expected)) return true;
  if (expected.kind === "constant" && actual.kind === "constant") {
    return !expected.widens && actual.name !== expected.name;
  }
  if (typing !== "structural" && (actual.kind === "tuple" || expected.kind === "tuple")) {
    if (actual.kind !== "tuple" || expected.kind !== "tuple") return [actual, expected].some(isConcrete);
    return actual.items.length !== expected.items.length ||
      actual.items.some((item, at) => isRefused(evaluator, language, item, expected.items[at]!));
  }

  const [given, wanted] = [familyOf(actual), familyOf(expected)];
  if (given && wanted) {
    if (given === wanted) {
      if (library.converts?.(describe(actual), describe(expected)) === false) return true;
      const [item, wantedItem] = [actual, expected].map((value) => "arguments" in value && value.arguments[0]);
      return !!library.checksItems && (given === "list" || given === "wrapper") && !!item && !!wantedItem &&
        isRefused(evaluator, language, item, wantedItem);
    }
    return typing !== "structural" || wanted !== "map";
  }
  if (given && expected.kind === "instance" && !expected.symbol.file.builtIn) {
    // A named number or text takes a constant, but no value that has a type.
    const isNamedPlain = typing === "implicit" && expected.symbol.definition.kind === "class" &&
      (given === "number" || given === "text");
    if (isNamedPlain) return library.converts?.(describe(actual), describe(expected)) === false;
    if (typing !== "structural") return isConcrete(expected);
    const mayHave = (name: string) =>
      name === "then" || library.universalMembers.has(name) ||
      library.allMembers?.[given === "text" ? "String" : describe(actual)]?.has(name);
    return given !== "map" && given !== "list" &&
      requiredMembers(evaluator, expected).some(({ symbol }) => !mayHave(symbol.definition.name));
  }
  if (actual.kind === "record") return !!wanted && wanted !== "map";
  if (actual.kind !== "instance" || actual.symbol.file.builtIn) return false;
  if (typing === "structural") {
    return !!wanted && wanted !== "map" && actual.symbol.definition.kind !== "enum" && isUnrelated(evaluator, actual);
  }
  if (typing === "implicit") {
    // Two named types are never alike, whatever they are made of.
    const isNamed = (value: Value): value is Instance =>
      value.kind === "instance" && !!value.symbol.definition.name && value.symbol.definition.kind !== "interface" &&
      (!value.symbol.file.builtIn || /^(number|text|boolean)$/.test(familyOf(value) ?? ""));
    if (isNamed(actual) && isNamed(expected)) {
      return actual.symbol !== expected.symbol && !expected.symbol.definition.conditional;
    }
  }
  // Types that differ only in how many type arguments they take are easily mistaken for each other.
  if (describe(actual) === describe(expected) && language.overloads) return false;
  return isConcrete(actual) && isConcrete(expected) && isUnrelated(evaluator, actual, expected);
}

/** A type that only its own values and its subtypes' have. A named number or list, say, takes plain literals too. */
function isConcrete(value: Value): value is Instance {
  if (value.kind !== "instance") return false;
  const { file, definition: { kind, name } } = value.symbol;
  if (file.builtIn) return !!familyOf(value);
  // Structs without a name are alike if their fields are.
  if (value.symbol.definition.convertible || !name) return false;
  return kind === "struct" || kind === "enum" || (kind === "class" && file.language.typing === "nominal");
}

/** Whether all of a value's supertypes are in view, and none is built in or is `other`. */
function isUnrelated(evaluator: Evaluator, value: Instance, other?: Instance): boolean {
  const doubts: Doubt[] = [];
  const related = layersOf(evaluator, value, doubts).some(({ symbol }) =>
    symbol.file.builtIn || symbol === other?.symbol
  );
  return !related && doubts.length === 0;
}
