import { ownerOf, symbolsNamed } from "./code_symbols.ts";
import { isType } from "./facts.ts";
import type { CodeSymbol, SourceFile } from "./language.ts";
import {
  type Bindings,
  bindingsFor,
  describe,
  type Doubt,
  type Evaluator,
  type Instance,
  substitute,
  type Value,
} from "./values.ts";

/** One declaration that gives a type members: its own, an extension or a supertype's. */
export interface Layer {
  symbol: CodeSymbol;
  bindings: Bindings;
  /** 0 for the type itself, 1 for its direct supertypes, and so on. */
  depth: number;
}

/** A value of a type, whatever its type arguments. */
export function instanceOf(symbol: CodeSymbol): Instance {
  return { kind: "instance", symbol, arguments: [] };
}

/**
 * The declarations that give a value its members, nearest first, loaded only as far as they are read. What is out of
 * view is added to `doubts`. With `member`, extensions in files that never mention that name may be skipped.
 */
export function* layersOf(evaluator: Evaluator, start: Instance, doubts: Doubt[], member?: string): Generator<Layer> {
  const seen = new Set<CodeSymbol>();
  let level: { value: Value; source: Doubt["source"]; of?: string }[] = [{ value: start, source: "superclass" }];
  for (let depth = 0; level.length > 0; depth++) {
    const layers: Layer[] = [];
    for (const { value: supertype, source, of } of level) {
      const value = supertype.kind === "typeVariable" ? supertype.bound : supertype;
      if (value.kind !== "instance") {
        doubts.push({ source, name: `${describe(value)} above ${of}`, unresolved: value.kind === "unknown" });
      }
      if (value.kind !== "instance" || seen.has(value.symbol)) continue;
      seen.add(value.symbol);
      for (const symbol of partsOf(evaluator, value.symbol, member)) {
        const layer = { symbol, bindings: bindingsFor(symbol, value.arguments), depth };
        const { wrappers } = symbol.definition;
        if (wrappers) doubts.push({ source: "superclass", name: wrappers });
        layers.push(layer);
        if (depth > 0 || !start.inherited) yield layer;
      }
    }
    level = layers.flatMap(({ symbol: { file, definition }, bindings }) => {
      const { supertypes = [], superclasses = Infinity, abstract } = definition;
      return supertypes.map((term, at) => ({
        value: substitute(evaluator.evaluate(file, term), bindings),
        of: definition.name,
        source: at < superclasses || abstract || start.inherited ? "superclass" as const : "interface" as const,
      }));
    });
  }
}

/** Whether a type is `ancestor` or inherits from it. */
export function inheritsFrom(evaluator: Evaluator, type: CodeSymbol, ancestor: CodeSymbol): boolean {
  return layersOf(evaluator, instanceOf(type), []).some(({ symbol }) => symbol === ancestor);
}

/** The type that a member belongs to, looking through an extension. */
export function typeOwning(evaluator: Evaluator, member: CodeSymbol): CodeSymbol | undefined {
  const owner = ownerOf(member);
  return owner?.definition.kind === "extension" ? extendedType(evaluator, owner) : owner;
}

/** The type that an extension adds to. */
export function extendedType(evaluator: Evaluator, { file, definition }: CodeSymbol): CodeSymbol | undefined {
  const value = evaluator.evaluate(file, definition.value);
  return "symbol" in value ? value.symbol : undefined;
}

function* partsOf(evaluator: Evaluator, type: CodeSymbol, member: string | undefined): Generator<CodeSymbol> {
  yield type;
  const { name, partial } = type.definition;
  if (!name || !isType(type.definition)) return;
  const partsIn = (file: SourceFile | undefined) =>
    (file ? symbolsNamed(file, name) : []).filter((other) =>
      other.definition.kind === "extension" ? extendedType(evaluator, other) === type : other !== type &&
        partial && other.definition.partial && other.definition.overload === type.definition.overload &&
        other.file.facts.namespace === type.file.facts.namespace &&
        ownerOf(other)?.definition.name === ownerOf(type)?.definition.name
    );
  yield* partsIn(type.file);

  const { project } = evaluator;
  if (type.file.builtIn || !type.file.language.extensionFiles) return;
  const paths = project.remember(`extensions ${type.file.path} ${name}`, () => {
    const others = new Set(type.file.language.extensionFiles!(type, project));
    others.delete(type.file.path);
    return project.mentioning([...others], name);
  });
  // An extension can bring members that it does not mention, through its supertypes, but not in an implicit typing.
  const narrowed = member && type.file.language.typing === "implicit" ? project.mentioning(paths, member) : paths;
  for (const path of narrowed) {
    const file = project.file(path);
    // A file that cannot be read may add any member.
    if (file?.facts.open || file?.facts.unreadable) {
      yield { ...type, definition: { ...type.definition, open: true, supertypes: [] } };
    } else yield* partsIn(file);
  }
}
