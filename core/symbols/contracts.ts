// What a type must define to satisfy its supertypes or an interface, and what a literal or a match must list.
import { mayHide, membersOf } from "./code_symbols.ts";
import { isCallable } from "./facts.ts";
import { type Layer, layersOf } from "./hierarchy.ts";
import type { CodeSymbol } from "./language.ts";
import {
  describe,
  type Evaluator,
  familyOf,
  type Instance,
  isHeldOtherwise,
  substitute,
  type Value,
} from "./values.ts";

/** A required member that a type lacks. `attempt` is its member of that name whose signature does not fit. */
export interface Unmet {
  requirement: CodeSymbol;
  attempt?: CodeSymbol;
  /** False if something out of view, such as a library's base class, may supply it. */
  proved: boolean;
}

interface Member extends Layer {
  owner: CodeSymbol;
  isOutOfReach?: boolean;
}

/** The members that a type's own supertypes require and that it does not define. */
export function unmetSupertypes(evaluator: Evaluator, type: Instance): Unmet[] {
  const layers = [...layersOf(evaluator, type, [])];
  // An extension answers for one interface, and not for those that it builds on.
  const reach = type.symbol.definition.kind === "extension" ? 1 : Infinity;
  const members = membersIn(layers.filter(({ depth }) => depth <= reach));
  const providers = members.filter(({ symbol }) => !symbol.definition.required);
  return unmet(evaluator, members.filter(({ symbol }) => symbol.definition.required), providers, layers);
}

/** The members that an interface requires and that a value of another type does not have. */
export function unmetInterface(evaluator: Evaluator, value: Instance, contract: Instance): Unmet[] {
  const layers = [...layersOf(evaluator, value, [])];
  // A method that takes a pointer is not one of a plain value's.
  const providers = membersIn(layers).map((member) => ({
    ...member,
    isOutOfReach: value.pointer === false && member.depth === 0 && member.symbol.definition.receiverForm === "*",
  }));
  return unmet(evaluator, requiredMembers(evaluator, contract), providers, layers);
}

/** The members that every value of a type has. */
export function requiredMembers(evaluator: Evaluator, type: Instance): Member[] {
  const layers = [...layersOf(evaluator, type, [])];
  // A built-in type such as `Partial` may lift the requirements of what it wraps.
  const limit = layers.find(({ symbol }) => symbol.file.builtIn)?.depth ?? Infinity;
  const byName = Map.groupBy(
    membersIn(layers.filter(({ depth }) => depth <= limit)),
    ({ symbol }) => symbol.definition.name,
  );
  return [...byName.values()].map(([nearest]) => nearest!).filter(({ symbol }) => symbol.definition.required);
}

/** The cases that a match on a value must cover, if they are a closed set. */
export function casesOf(evaluator: Evaluator, value: Value): { name: string; symbol?: CodeSymbol }[] {
  if (value.kind === "constant") return value.widens ? [] : [{ name: value.name }];
  if (value.kind === "union") {
    const cases = value.items.map((item) => casesOf(evaluator, item));
    return cases.some(({ length }) => length === 0) ? [] : cases.flat();
  }
  if (value.kind !== "instance") return [];
  const variants = membersOf(value.symbol).filter(({ definition }) => definition.kind === "variant");
  return variants.filter(({ definition }) => !definition.conditional).map((symbol) => ({
    name: symbol.definition.name,
    symbol,
  }));
}

function membersIn(layers: Layer[]): Member[] {
  return layers.flatMap((layer) =>
    membersOf(layer.symbol).map((symbol) => ({ ...layer, symbol, owner: layer.symbol }))
  );
}

function unmet(evaluator: Evaluator, required: Member[], providers: Member[], layers: Layer[]): Unmet[] {
  const byName = Map.groupBy(providers, ({ symbol }) => symbol.definition.name);
  return required.flatMap((requirement) => {
    const { file, definition: { name, conditional } } = requirement.symbol;
    const attempts = byName.get(name) ?? [];
    if (conditional || file.builtIn || attempts.some((attempt) => satisfies(evaluator, attempt, requirement))) {
      return [];
    }
    const proved = !file.language.library.universalMembers.has(name) &&
      !layers.some(({ symbol }) => maySupply(evaluator, symbol, name) && symbol !== requirement.owner);
    return [{ requirement: requirement.symbol, attempt: attempts[0]?.symbol, proved }];
  });
}

function maySupply(evaluator: Evaluator, { file, definition }: CodeSymbol, name: string): boolean {
  const superclasses = definition.supertypes?.slice(0, definition.superclasses ?? 0) ?? [];
  const isOutOfView = (value: Value) =>
    value.kind !== "instance" ||
    (value.symbol.file.builtIn &&
      (file.language.library.allMembers?.[value.symbol.definition.name]?.has(name) ?? true));
  return !!definition.open || !!definition.wrappers || mayHide(file, name) ||
    superclasses.some((term) => isOutOfView(evaluator.evaluate(file, term)));
}

function satisfies(evaluator: Evaluator, provider: Member, requirement: Member): boolean {
  const [given, wanted] = [provider.symbol.definition, requirement.symbol.definition];
  if (provider.isOutOfReach) return false;
  const { typing, overloads } = requirement.symbol.file.language;
  if (!typing || !given.parameters || !wanted.parameters) {
    return typing !== "nominal" || isCallable(given) === isCallable(wanted);
  }
  if (typing === "structural") {
    const isVariadic = wanted.parameters.some(({ need }) => need === "rest");
    return isVariadic || given.parameters.filter(({ need }) => need === "required").length <= wanted.parameters.length;
  }
  if (given.receiverForm && wanted.receiverForm && given.receiverForm !== wanted.receiverForm) return false;
  const typesOf = ({ symbol: { file, definition }, bindings }: Member) => {
    // With overloads, a result may be narrower than the one required.
    const terms = [...definition.parameters!.map(({ type }) => type), ...overloads ? [] : [definition.value]];
    return terms.map((term) => substitute(evaluator.evaluate(file, term), bindings));
  };
  const [givenTypes, wantedTypes] = [typesOf(provider), typesOf(requirement)];
  return givenTypes.length === wantedTypes.length && givenTypes.every((type, at) => !differ(type, wantedTypes[at]!));
}

function differ(one: Value, other: Value): boolean {
  const [isVoid, isOtherVoid] = [one, other].map((value) => familyOf(value) === "nothing");
  if (isVoid !== isOtherVoid && one.kind === "instance" && other.kind === "instance") return true;
  // An interface may stand for the implementing type itself.
  const isConcrete = (value: Value) =>
    value.kind === "tuple" || (value.kind === "instance" && value.symbol.definition.kind !== "interface");
  return isConcrete(one) && isConcrete(other) && (describe(one) !== describe(other) || isHeldOtherwise(one, other));
}
