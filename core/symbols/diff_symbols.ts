import { membersOf, nameOf, ownerOf, symbolsOf } from "./code_symbols.ts";
import { isCallable, isForwarding, SPACE } from "./facts.ts";
import type { CodeSymbol, SourceFile } from "./language.ts";
import { paceMemory } from "./pace_memory.ts";
import { termHash } from "./term_hashes.ts";

/** A changed file in the base and on one side. */
export interface FileVersions {
  path: string;
  before?: SourceFile;
  after?: SourceFile;
}

/** A symbol that differs between the base and one side. With both versions, it was edited, renamed or moved. */
export interface SymbolDiff {
  before?: CodeSymbol;
  after?: CodeSymbol;
  /** Whether it has another name or file now. */
  relocated?: boolean;
}

/** Compares the symbols of changed files, and recognises those that were renamed or moved. */
export function diffSymbols(files: FileVersions[]): SymbolDiff[] {
  const diffs: SymbolDiff[] = [];
  const leftOver: Unmatched[] = [];
  for (const file of files) {
    const unmatched = { before: comparable(file.before), after: comparable(file.after) };
    // Overloads pair up by their parameters first, so that only one that changed is paired by its name alone.
    for (const [before, after] of takePairs(unmatched, (symbol) => `${identity(symbol)} ${shapeOf(symbol)}`, false)) {
      if (before.definition.hash !== after.definition.hash) diffs.push({ before, after });
    }
    // What is left under one name differs in shape.
    for (const [before, after] of takePairs(unmatched, identity, false)) diffs.push({ before, after });
    paceMemory(file.after?.facts.terms.length);
    leftOver.push(unmatched);
  }
  const rest = { before: leftOver.flatMap(({ before }) => before), after: leftOver.flatMap(({ after }) => after) };
  const relocations = findRelocations(rest).map(([before, after]) => ({ before, after, relocated: true }));
  return [
    ...diffs,
    ...relocations,
    ...rest.before.map((before) => ({ before })),
    ...rest.after.map((after) => ({ after })),
  ];
}

/** Everything about a symbol that code elsewhere can depend on. */
export function shapeOf(symbol: CodeSymbol): string {
  const { kind, visibility, required, abstract, receiver, parameters, supertypes, overload } = symbol.definition;
  const takes = parameters?.map(({ name, need, only, typeText }) => [name, need, only, typeText]);
  const bases = supertypes?.map((term) => termHash(symbol.file.facts, term));
  const form = [kind, symbol.definition.static, symbol.definition.final, symbol.definition.receiverForm];
  return String([form, visibility, required, abstract, receiver, overload, takes, bases, resultShapeOf(symbol)]);
}

/** What a symbol holds or returns, as declared or else as inferred. */
export function resultShapeOf({ file, definition }: CodeSymbol): string {
  return `${definition.async} ${definition.nullable} ${definition.typeText ?? termHash(file.facts, definition.value)}`;
}

interface Unmatched {
  before: CodeSymbol[];
  after: CodeSymbol[];
}

function comparable(file: SourceFile | undefined): CodeSymbol[] {
  // A block of methods is only where they happen to be written, unless it says that the type implements something.
  return (file ? symbolsOf(file) : []).filter(({ definition }) =>
    definition.name !== "" && (definition.kind !== "extension" || definition.supertypes?.length)
  );
}

function identity(symbol: CodeSymbol): string {
  const { kind, space } = symbol.definition;
  return `${nameOf(symbol)} ${isForwarding(symbol.definition) || kind === "extension" ? kind : space === SPACE.type}`;
}

/** Takes out the symbols with equal keys, in pairs. If `onlyUnique`, a key that several share pairs nothing. */
function takePairs(unmatched: Unmatched, key: (symbol: CodeSymbol) => string | undefined, onlyUnique: boolean) {
  const pairs: [CodeSymbol, CodeSymbol][] = [];
  if (unmatched.before.length === 0 || unmatched.after.length === 0) return pairs;
  const candidates = Map.groupBy(unmatched.after, key);
  for (const [shared, befores] of Map.groupBy(unmatched.before, key)) {
    const afters = shared === undefined ? [] : candidates.get(shared) ?? [];
    if (onlyUnique && (befores.length > 1 || afters.length > 1)) continue;
    afters.slice(0, befores.length).forEach((after, at) => pairs.push([befores[at]!, after]));
  }
  const paired = new Set(pairs.flat());
  unmatched.before = unmatched.before.filter((symbol) => !paired.has(symbol));
  unmatched.after = unmatched.after.filter((symbol) => !paired.has(symbol));
  return pairs;
}

function findRelocations(unmatched: Unmatched): [CodeSymbol, CodeSymbol][] {
  const ownerName = (symbol: CodeSymbol) => ownerOf(symbol) ? nameOf(ownerOf(symbol)!) : "";
  const place = (symbol: CodeSymbol) => `${symbol.file.path} ${ownerName(symbol)}`;
  const contents = (symbol: CodeSymbol) =>
    String([symbol, ...membersOf(symbol)].map(({ definition }) => definition.hash));
  const memberNames = (symbol: CodeSymbol) =>
    membersOf(symbol).filter(({ definition }) => definition.kind !== "constructor").map(({ definition }) =>
      definition.name
    );
  const parameterNames = ({ definition }: CodeSymbol) => definition.parameters?.map(({ name }) => name);
  // From the strongest evidence to the weakest.
  const clues: ((symbol: CodeSymbol) => string | false)[] = [
    (symbol) => `${nameOf(symbol)} ${contents(symbol)}`,
    (symbol) => nameOf(symbol),
    (symbol) => `${place(symbol)} ${contents(symbol)}`,
    (symbol) => memberNames(symbol).length > 0 && String(memberNames(symbol)),
    (symbol) => isCallable(symbol.definition) && `${symbol.definition.name} ${contents(symbol)}`,
    (symbol) => `${place(symbol)} ${contents(symbol)} ${symbol.definition.line}`,
    (symbol) => isCallable(symbol.definition) && contents(symbol),
    (symbol) =>
      isCallable(symbol.definition) && `${place(symbol)} ${parameterNames(symbol)} ${symbol.definition.typeText}`,
  ];
  return clues.flatMap((clue) =>
    takePairs(unmatched, (symbol) => {
      const text = !isForwarding(symbol.definition) && clue(symbol);
      return text === false ? undefined : `${symbol.definition.kind} ${text}`;
    }, true)
  );
}
