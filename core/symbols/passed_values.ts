import { overloadsOf, placeOfArgument } from "./calls.ts";
import { ownerOf } from "./code_symbols.ts";
import type { CallTerm } from "./facts.ts";
import type { CodeSymbol, SourceFile } from "./language.ts";
import { languageOf } from "./languages/index.ts";
import { memo } from "./memo.ts";
import { type Evaluator, UNKNOWN_VALUE, type Value } from "./values.ts";

interface PlacedCall {
  name: string;
  file: SourceFile;
  call: CallTerm;
}

/** A common name has thousands of calls, most of them to other functions. */
const CALLS_TRIED = 12;

const callsByFile = new WeakMap<SourceFile, Map<string, PlacedCall[]>>();

/** The first instance that a call passes for a parameter, in the function's own file or else in a changed one. */
export function passedTo(evaluator: Evaluator, callee: CodeSymbol, at: number): Value {
  const { project } = evaluator;
  const { file: home, definition } = callee;
  const calledAs = definition.kind === "constructor" ? ownerOf(callee)!.definition.name : definition.name;
  const places = [at, definition.parameters?.[at]?.name];
  const firstIn = (calls: Map<string, PlacedCall[]>) => {
    for (const { file, call } of calls.get(calledAs)?.slice(0, CALLS_TRIED) ?? []) {
      const overload = overloadsOf(evaluator, evaluator.evaluate(file, call.of)).find(({ symbol }) =>
        symbol.definition === definition
      );
      if (overload?.parameters?.length !== definition.parameters?.length) continue;
      const value = evaluator.evaluate(
        file,
        call.arguments.find((_, index) => places.includes(placeOfArgument(call, index))),
      );
      if (value.kind === "instance" || value.kind === "module") return value;
    }
  };
  const inChangedFiles = () => {
    const sources = project.changed.filter((path) => languageOf(path));
    return callsIn(
      project.files(project.mentioning(sources, calledAs)).filter(({ language }) => language === home.language),
    );
  };
  return firstIn(memo(callsByFile, home, () => callsIn([home]))) ??
    firstIn(project.remember(`calls ${home.language.name} ${calledAs}`, inChangedFiles)) ?? UNKNOWN_VALUE;
}

function callsIn(files: SourceFile[]): Map<string, PlacedCall[]> {
  const calls = files.flatMap((file) =>
    file.facts.references.flatMap(({ use, name, term }) => {
      const call = file.facts.terms[term]!;
      return use === "call" && call.op === "call" && call.arguments.length > 0 && !call.spread
        ? [{ name, file, call }]
        : [];
    })
  );
  return Map.groupBy(calls, ({ name }) => name);
}
