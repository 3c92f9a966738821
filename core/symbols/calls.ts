import { isRefused } from "./assignability.ts";
import { childrenNamed, membersOf } from "./code_symbols.ts";
import { type CallTerm, isCallable, OPERATOR, type Parameter, SPACE, type TermId, UNKNOWN } from "./facts.ts";
import { layersOf } from "./hierarchy.ts";
import type { CodeSymbol, SourceFile } from "./language.ts";
import {
  type Bindings,
  bindingsFor,
  describe,
  type Evaluator,
  type Instance,
  NO_BINDINGS,
  substitute,
  UNKNOWN_VALUE,
  type Value,
} from "./values.ts";

/** A parameter with the file whose terms give its type. */
export interface PlacedParameter extends Parameter {
  file: SourceFile;
}

/** One way to call something. */
export interface Overload {
  /** The function, or the type if it declares no constructor. */
  symbol: CodeSymbol;
  parameters: PlacedParameter[] | undefined;
  bindings: Bindings;
}

/** Why a call does not fit an overload. It is not `proved` if only `unproved` parameters are left out. */
export interface Misfit {
  problem: string;
  proved: boolean;
}

/** The ways to call a value; none if they are not known. */
export function overloadsOf(evaluator: Evaluator, callee: Value): Overload[] {
  const value = mainValue(evaluator, callee);
  if (value.kind === "functions") {
    return value.symbols.map((symbol) => {
      const overload = overloadOf(symbol, value.bindings);
      if (!value.unbound || !symbol.definition.receiver) return overload;
      const receiver: PlacedParameter = { name: "self", type: UNKNOWN, need: "required", file: symbol.file };
      return { ...overload, parameters: overload.parameters && [receiver, ...overload.parameters] };
    });
  }
  if (value.kind === "type") {
    const instance = instantiate(evaluator, value, []);
    return instance.kind === "instance" ? constructorsOf(evaluator, instance) : [];
  }
  return value.kind === "instance" && value.inherited ? constructorsOf(evaluator, value) : [];
}

/** Why the arguments of a call do not fit parameters, by number and by name. */
export function misfit(call: CallTerm, parameters: Parameter[] | undefined): Misfit | undefined {
  if (!parameters) return undefined;
  const labels = call.labels ?? [];
  const takes = (need: Parameter["need"]) => parameters.some((parameter) => parameter.need === need);
  const single = parameters.filter(({ need }) => need !== "rest" && need !== "restByName");
  const byName = single.filter(({ only }) => only !== "position");
  const stray = labels.find((label) => !byName.some(({ name }) => name === label));
  if (stray && !takes("restByName")) return { problem: `takes no argument named \`${stray}\``, proved: true };
  if (call.spread) return undefined;

  const count = call.arguments.length - labels.length;
  const byPosition = single.filter(({ only }) => only !== "name");
  if (count > byPosition.length && !takes("rest")) {
    return { problem: `takes ${byPosition.length} by position where the call passes ${count}`, proved: true };
  }
  const filled = byPosition.slice(0, count);
  const twice = filled.find(({ name, only }) => only !== "position" && labels.includes(name));
  if (twice) return { problem: `gets \`${twice.name}\` both by position and by name`, proved: true };
  const absent = single.filter((one) => one.need !== "optional" && !filled.includes(one) && !labels.includes(one.name));
  if (absent.length === 0) return undefined;
  const names = absent.map(({ name }) => `\`${name}\``).join(", ");
  return { problem: `needs ${names}`, proved: absent.some(({ need }) => need === "required") };
}

/** The parameter that receives the argument at a position or with a label. */
export function parameterAt<P extends Parameter>(parameters: P[] | undefined, at: number | string): P | undefined {
  if (typeof at === "string") return parameters?.find(({ name }) => name === at);
  const rest = parameters?.findIndex(({ need }) => need === "rest") ?? -1;
  return parameters?.[rest >= 0 ? Math.min(at, rest) : at];
}

/** Where a call's argument goes: its label, or else its position. */
export function placeOfArgument(call: CallTerm, index: number): number | string {
  return call.labels?.[index - call.arguments.length + call.labels.length] ?? index;
}

/** What a call gives. */
export function resultOf(evaluator: Evaluator, file: SourceFile, call: CallTerm): Value {
  const callee = mainValue(evaluator, evaluator.evaluate(file, call.of));
  if (callee.kind === "type") {
    const names = callee.symbol.definition.typeParameters ?? [];
    const [only] = names.length > 0 ? bestFits(evaluator, file, call, overloadsOf(evaluator, callee)) : [];
    const bindings = only && inferBindings(evaluator, only, file, call.arguments, names);
    return instantiate(evaluator, callee, bindings ? names.map((name) => bindings.get(name)!) : []);
  }
  if (callee.kind !== "functions") return signatureOf(evaluator, callee)?.returns ?? UNKNOWN_VALUE;
  const overloads = overloadsOf(evaluator, callee);
  const fitting = bestFits(evaluator, file, call, overloads);
  const results = fitting.map((overload) => {
    const declared = evaluator.evaluate(overload.symbol.file, overload.symbol.definition.value);
    const spelled = bindingsFor(overload.symbol, call.typeArguments?.map((id) => evaluator.evaluate(file, id)) ?? []);
    return substitute(substitute(declared, spelled), inferBindings(evaluator, overload, file, call.arguments));
  });
  // An override may narrow the result, and comes first.
  const [first] = fitting;
  const rivals = results.filter((_, at) =>
    fitting[at]!.symbol.definition.overload !== first!.symbol.definition.overload
  );
  return agreed(file.language.overloads ? [...results.slice(0, 1), ...rivals] : results);
}

/** The type that a callee declares for one argument. */
export function expectedBy(
  evaluator: Evaluator,
  file: SourceFile,
  { of, at, earlier, count }: { of: TermId; at: number | string; earlier: TermId[]; count: number },
): Value {
  const callee = evaluator.evaluate(file, of);
  const overloads = overloadsOf(evaluator, callee);
  if (overloads.length === 0) return signatureOf(evaluator, callee)?.parameters[Number(at)] ?? UNKNOWN_VALUE;
  const call: CallTerm = {
    op: "call",
    of,
    arguments: Array.from({ length: count }, (_, index) => earlier[index] ?? UNKNOWN),
  };
  return agreed(
    bestFits(evaluator, file, call, overloads).map((overload) => {
      const parameter = parameterAt(overload.parameters, at);
      if (!parameter) return UNKNOWN_VALUE;
      const declared = evaluator.evaluate(parameter.file, parameter.type);
      return substitute(declared, inferBindings(evaluator, overload, file, earlier));
    }),
  );
}

/** A value of a type, looking through aliases. */
export function instantiate(evaluator: Evaluator, typeValue: Value, typeArguments: Value[]): Value {
  const type = typeValue.kind === "module" ? mainValue(evaluator, typeValue) : typeValue;
  if (type.kind !== "type") return type.kind === "functions" || type.kind === "module" ? UNKNOWN_VALUE : type;
  const { file, definition } = type.symbol;
  if (definition.kind !== "alias") return { kind: "instance", symbol: type.symbol, arguments: typeArguments };
  return substitute(evaluator.evaluate(file, definition.value), bindingsFor(type.symbol, typeArguments));
}

/** The overloads that a call may mean: those whose types match exactly if any do, or else all that are not ruled out. */
function bestFits(evaluator: Evaluator, file: SourceFile, call: CallTerm, overloads: Overload[]): Overload[] {
  const fitting = overloads.length > 1 ? overloads.filter(({ parameters }) => !misfit(call, parameters)) : overloads;
  if (fitting.length <= 1) return fitting;
  const given = call.arguments.map((term) => evaluator.evaluate(file, term));
  const eachArgument = (test: (actual: Value, declared: Value) => boolean) => ({ parameters }: Overload) =>
    given.every((actual, at) => {
      const parameter = parameterAt(parameters, at);
      return test(
        actual,
        parameter && parameter.need !== "rest" ? evaluator.evaluate(parameter.file, parameter.type) : UNKNOWN_VALUE,
      );
    });
  const exact = fitting.filter(
    eachArgument((actual, declared) => actual.kind !== "unknown" && describe(actual) === describe(declared)),
  );
  return exact.length > 0
    ? exact
    : fitting.filter(eachArgument((actual, declared) => !isRefused(evaluator, file.language, actual, declared)));
}

/** What calling or extending a module or a callable object means. */
function mainValue(evaluator: Evaluator, value: Value): Value {
  const calls = value.kind === "instance" && !value.inherited &&
    childrenNamed(value.symbol.file, value.symbol.index, OPERATOR.call, SPACE.any);
  if (calls && calls.length > 0) {
    return { kind: "functions", symbols: calls, bindings: bindingsFor(value.symbol, value.arguments) };
  }
  if (value.kind !== "module") return value;
  const file = evaluator.project.file(value.name);
  return file?.facts.main ? evaluator.evaluate(file, file.facts.main) : value;
}

function overloadOf(symbol: CodeSymbol, bindings: Bindings): Overload {
  const { file, definition } = symbol;
  return { symbol, parameters: definition.parameters?.map((parameter) => ({ ...parameter, file })), bindings };
}

function constructorsOf(evaluator: Evaluator, instance: Instance): Overload[] {
  const fields: PlacedParameter[][] = [];
  let owner: CodeSymbol | undefined;
  for (const { symbol, bindings } of layersOf(evaluator, instance, [])) {
    const { file, definition } = symbol;
    if (file.builtIn && !owner) return [];
    const declared = membersOf(symbol).filter((member) => member.definition.kind === "constructor");
    if (declared.length > 0 && !owner) return declared.map((member) => overloadOf(member, bindings));
    if (definition.fieldsAreParameters) {
      owner ??= symbol;
      fields.unshift(overloadOf(symbol, bindings).parameters ?? []);
    } else if (!owner && (definition.parameters || file.language.overloads)) return [overloadOf(symbol, bindings)];
  }
  if (!owner) return [];
  // A field that is declared again keeps its place.
  const parameters = [...new Map(fields.flat().map((field) => [field.name, field])).values()];
  return [{ symbol: owner, parameters, bindings: NO_BINDINGS }];
}

/** A function value's types. An interface with one required method stands for that method. */
function signatureOf(evaluator: Evaluator, value: Value): { parameters: Value[]; returns: Value } | undefined {
  if (value.kind === "signature") return value;
  if (value.kind === "typeVariable") return signatureOf(evaluator, value.bound);
  const typesOf = ({ file, definition }: CodeSymbol, bindings: Bindings) => {
    const typeOf = (term: TermId | undefined) => substitute(evaluator.evaluate(file, term), bindings);
    return {
      parameters: definition.parameters?.map(({ type }) => typeOf(type)) ?? [],
      returns: typeOf(definition.value),
    };
  };
  if (value.kind === "functions" && value.symbols.length === 1) return typesOf(value.symbols[0]!, value.bindings);
  if (value.kind !== "instance" || !value.symbol.file.language.overloads) return undefined;
  for (const { symbol, bindings } of layersOf(evaluator, value, [])) {
    const required = membersOf(symbol).filter(({ definition }) => definition.required && isCallable(definition));
    if (required.length > 0) return required.length === 1 ? typesOf(required[0]!, bindings) : undefined;
  }
}

/** Works out a generic function's type parameters from its arguments. */
function inferBindings(
  evaluator: Evaluator,
  overload: Overload,
  file: SourceFile,
  given: TermId[],
  typeParameters = overload.symbol.definition.typeParameters,
): Bindings {
  if (!typeParameters?.length) return overload.bindings;
  const inferred = new Map<string, Value>();
  const unifyAll = (declared: Value[], actual: Value[]) => declared.forEach((one, at) => unify(one, actual[at]));
  const unify = (declared: Value, actual: Value | undefined): void => {
    if (!actual || actual.kind === "unknown") return;
    if (declared.kind === "typeVariable") {
      if (typeParameters.includes(declared.name) && !inferred.has(declared.name)) inferred.set(declared.name, actual);
    } else if (declared.kind === "instance" && actual.kind === "instance") {
      const layer = layersOf(evaluator, actual, []).find(({ symbol }) => symbol === declared.symbol);
      const names = declared.symbol.definition.typeParameters ?? [];
      if (layer) unifyAll(declared.arguments, names.map((name) => layer.bindings.get(name) ?? UNKNOWN_VALUE));
    } else if (actual.kind === "signature" || actual.kind === "functions" || actual.kind === "type") {
      const returns = signatureOf(evaluator, declared)?.returns;
      if (returns) {
        unify(
          returns,
          actual.kind === "type" ? instantiate(evaluator, actual, []) : signatureOf(evaluator, actual)?.returns,
        );
      }
    }
  };
  given.forEach((term, at) => {
    const parameter = parameterAt(overload.parameters, at);
    if (parameter?.type) unify(evaluator.evaluate(parameter.file, parameter.type), evaluator.evaluate(file, term));
  });
  return new Map([
    ...overload.bindings,
    ...typeParameters.map((name) => [name, inferred.get(name) ?? UNKNOWN_VALUE] as const),
  ]);
}

function agreed(values: Value[]): Value {
  const [first = UNKNOWN_VALUE] = values;
  return values.every((value) => describe(value) === describe(first)) ? first : UNKNOWN_VALUE;
}
