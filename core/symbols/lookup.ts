import { childrenNamed, enclosingSymbols, mayHide } from "./code_symbols.ts";
import { isCallable, isForwarding, isType, SPACE, TOP_LEVEL, type Wildcard } from "./facts.ts";
import { instanceOf, layersOf } from "./hierarchy.ts";
import type { CodeSymbol, External, Module, Place, SourceFile } from "./language.ts";
import {
  type Bindings,
  type Doubt,
  type Evaluator,
  type Instance,
  missing,
  NO_BINDINGS,
  type Resolution,
  resolvedTo,
  substitute,
  UNKNOWN_VALUE,
  UNRESOLVED,
  type Value,
} from "./values.ts";

/** One search for a name, through scopes, modules, wildcard imports and supertypes. */
export class Lookup {
  private readonly doubts: Doubt[] = [];
  private readonly searchedModules = new Set<string>();
  private hidden: CodeSymbol[] = [];
  /** Whether the search passed something that could not be read. */
  private blind = false;
  /** Whether it passed a whole file or type that is out of view, which may hold further overloads. */
  private passedOpen = false;

  constructor(
    private readonly evaluator: Evaluator,
    private readonly from: SourceFile,
    private readonly name: string,
    private readonly space: number,
  ) {}

  /** What the name means when written bare inside the definition `scope`. */
  inScope(scope: number): Resolution {
    const { language } = this.from;
    const found = this.inEnclosingScopes({ file: this.from, scope });
    if (found) return found;
    const global = language.findGlobal?.(this.name, this.from, this.evaluator.project);
    if (global) return resolvedTo(global);
    if (language.library.globals.has(this.name)) {
      this.doubts.push({ source: "global", name: this.name });
      this.hidden = [];
    }
    const failure = this.failure();
    // The standard library is then the likely source, which is enough to follow the value further.
    const guess = this.doubts.some(({ source }) => source === "wildcard" || source === "global") && this.inLibrary();
    return guess ? { ...failure, value: guess.value } : failure;
  }

  /** What the name means as a member of a value. */
  asMemberOf(value: Value): Resolution {
    return this.inValue(value) ?? this.failure();
  }

  /** What the name means in the language's built-in library. */
  inLibrary(): Resolution | undefined {
    const library = this.evaluator.project.library(this.from.language);
    return this.found(childrenNamed(library, TOP_LEVEL, this.name, this.space));
  }

  private failure(): Resolution {
    if (this.blind) return UNRESOLVED;
    const result = missing(this.doubts);
    return this.hidden.length > 0
      ? { ...result, status: "hidden", symbols: this.hidden, targets: this.hidden }
      : result;
  }

  private inEnclosingScopes({ file, scope }: Place): Resolution | undefined {
    const { language } = file;
    for (const symbol of enclosingSymbols(file, scope)) {
      const hasMembers = isType(symbol.definition) || symbol.definition.kind === "extension";
      let found;
      if (hasMembers && language.bareMembers === "all") found = this.inInstance(instanceOf(symbol));
      else if (!hasMembers || (language.bareMembers === "body" && symbol.index === scope)) {
        found = this.declaredIn(file, symbol.index) ?? this.inWildcards(file, symbol.index, "importers");
      }
      if (found) return found;
    }
    const declared = this.declaredIn(file, TOP_LEVEL);
    if (declared) return declared;
    this.blind ||= mayHide(file, this.name, true);
    for (const module of language.enclosingModules?.(file, this.evaluator.project) ?? []) {
      const found = this.inModule(module);
      if (found) return found;
    }
    return this.inWildcards(file, TOP_LEVEL, "importers");
  }

  private declaredIn(file: SourceFile, scope: number): Resolution | undefined {
    const named = childrenNamed(file, scope, this.name, this.space);
    return this.found(named.filter(({ definition }) => definition.kind !== "export"));
  }

  private inWildcards(file: SourceFile, scope: number, except?: Wildcard["seenBy"]): Resolution | undefined {
    for (const wildcard of file.facts.wildcards) {
      if (wildcard.scope !== scope || wildcard.seenBy === except) continue;
      const { value, status } = this.evaluator.resolve(file, wildcard.from);
      if (value.kind === "external") {
        if (value.provides?.has(this.name)) return resolvedTo({ kind: "external", name: `${value.name}.${this.name}` });
        if (!value.provides) this.doubts.push({ source: "wildcard", name: value.name });
      } else if (value.kind === "unknown") {
        const term = file.facts.terms[wildcard.from]!;
        this.doubts.push({ source: "wildcard", name: `${status} ${"name" in term ? term.name : ""}` });
      } else {
        const found = value.kind === "module" ? this.inModule(value, true) : this.inValue(value);
        if (found) return found;
      }
    }
  }

  private inValue(value: Value): Resolution | undefined {
    switch (value.kind) {
      case "module":
        return this.inModule(value);
      case "external":
        return this.inExternal(value);
      case "instance":
        return this.inInstance(value);
      case "type":
        return value.symbol.definition.kind === "alias" ? this.inAlias(value.symbol) : this.inType(value.symbol);
      case "typeVariable":
        return this.inValue(value.bound);
      case "union":
        return this.inUnion(value.items);
      case "tuple":
        return this.inTuple(value.items);
      case "record": {
        // Code may add fields to an object later, so one that is absent is only unknown.
        const item = value.items[value.fields.lastIndexOf(this.name)];
        return item ? { ...UNRESOLVED, status: "found", value: item } : UNRESOLVED;
      }
      default:
        return UNRESOLVED;
    }
  }

  private inTuple(items: Value[]): Resolution | undefined {
    const { typing, library } = this.from.language;
    const item = items[Number(this.name)];
    if (item) return resolvedTo(item);
    // Elsewhere a tuple is a list, with a list's members.
    const isListed = typing === "implicit" || typing === "nominal" ||
      library.allMembers?.tuple?.has(this.name) === false;
    return isListed && !library.universalMembers.has(this.name) ? undefined : UNRESOLVED;
  }

  private inAlias({ file, definition }: CodeSymbol): Resolution | undefined {
    const aliased = this.evaluator.evaluate(file, definition.value);
    return aliased.kind === "instance" ? this.inType(aliased.symbol) : UNRESOLVED;
  }

  private inType(symbol: CodeSymbol): Resolution | undefined {
    const found = this.inInstance(instanceOf(symbol)) ?? this.inWildcards(symbol.file, symbol.index, "file");
    return found?.value.kind === "functions" ? { ...found, value: { ...found.value, unbound: true } } : found;
  }

  /** The code may have narrowed the value to any of the options, so one that has the member is enough. */
  private inUnion(options: Value[]): Resolution | undefined {
    const results = options.flatMap((option) => this.inValue(option) ?? []);
    if (results.length <= 1) return results[0];
    if (results.some(({ status }) => status !== "found")) return UNRESOLVED;
    const items = results.map(({ value }) => value);
    const alike = results.every(({ symbols }) => symbols[0] && symbols[0] === results[0]!.symbols[0]);
    return alike ? results[0] : { ...results[0]!, value: { kind: "union", items } };
  }

  private inExternal({ name, standard }: External): Resolution {
    const described = standard ? this.inLibrary()?.value : undefined;
    const value: Value = { kind: "external", name: `${name}.${this.name}`, standard };
    return { ...resolvedTo(described ?? value), external: value.name };
  }

  private inModule(module: Module, byWildcard = false): Resolution | undefined {
    if (this.searchedModules.has(module.name)) return undefined;
    this.searchedModules.add(module.name);
    const files = module.filesFor(this.name).flatMap((path) => {
      const file = this.evaluator.project.file(path);
      this.passedOpen ||= !!file?.facts.open;
      this.blind ||= !file || !!file.facts.open || mayHide(file, this.name, file === this.from);
      return file && !(byWildcard && file.facts.listedExports?.includes(this.name) === false) ? [file] : [];
    });
    const named = files.flatMap((file) => childrenNamed(file, TOP_LEVEL, this.name, this.space));
    const found = this.found(named.filter(({ definition }) => definition.visibility !== "file"));
    if (found && found.value.kind !== "unknown") return found;
    // A package that imports its own submodule names it by way of itself.
    const submodule = byWildcard || (found && found.targets.length > 0) ? undefined : module.submodule?.(this.name);
    if (found || submodule) return submodule ? resolvedTo(submodule) : found;
    for (const file of files) {
      const forwarded = this.inWildcards(file, TOP_LEVEL, "file");
      if (forwarded) return forwarded;
    }
    this.hidden = [...this.hidden, ...named.filter(({ definition }) => !isForwarding(definition))];
  }

  private inInstance(instance: Instance): Resolution | undefined {
    const { library, overloads } = instance.symbol.file.language;
    const symbols: CodeSymbol[] = [];
    let bindings = NO_BINDINGS;
    for (const layer of layersOf(this.evaluator, instance, this.doubts, this.name)) {
      const { file, index, definition } = layer.symbol;
      const named = childrenNamed(file, index, this.name, this.space);
      if (symbols.length === 0) bindings = layer.bindings;
      symbols.push(...named);
      if (named.length > 0 && !(overloads && isCallable(named[0]!.definition))) break;
      this.passedOpen ||= !!definition.open;
      // Another language may add members of its own to a built-in type.
      const listed = file.builtIn && file.language === this.from.language && library.allMembers?.[definition.name];
      if (!file.builtIn) this.blind ||= !!definition.open || mayHide(file, this.name, file === this.from);
      else if (listed) this.blind ||= listed.has(this.name);
      else if (layer.depth === 0) this.blind = true;
      else this.doubts.push({ source: "superclass", name: definition.name });
    }
    this.blind ||= library.universalMembers.has(this.name);
    const found = this.found(symbols, bindings);
    // Further overloads may be out of view.
    return found && overloads ? { ...found, doubts: this.doubts } : found;
  }

  private found(symbols: CodeSymbol[], bindings: Bindings = NO_BINDINGS): Resolution | undefined {
    if (symbols.length === 0) return undefined;
    const found = resolveSymbols(this.evaluator, symbols, this.space, bindings);
    const mayHaveMore = this.passedOpen && found.value.kind === "functions" && this.from.language.overloads;
    return mayHaveMore ? { ...found, value: { kind: "signature", parameters: [], returns: UNKNOWN_VALUE } } : found;
  }
}

/** What some definitions of one name stand for, following imports. */
export function resolveSymbols(
  evaluator: Evaluator,
  symbols: CodeSymbol[],
  space: number,
  bindings: Bindings = NO_BINDINGS,
): Resolution {
  const own = symbols.filter(({ definition }) => !isForwarding(definition));
  const result: Resolution = { ...UNRESOLVED, status: "found", symbols, targets: own };
  if (own.length === 0) {
    const followed = symbols.map(({ file, definition }) => evaluator.resolve(file, definition.value, space));
    const { targets, value, external } = followed.find(({ status }) => status === "found") ?? followed[0]!;
    const ambiguous = symbols.length > 1 && symbols.some(({ definition }) => definition.conditional);
    return { ...result, targets, value: ambiguous ? UNKNOWN_VALUE : value, external };
  }
  if (own.every(({ definition }) => isCallable(definition))) {
    return own.length < symbols.length ? result : { ...result, value: { kind: "functions", symbols: own, bindings } };
  }
  if (symbols.length > 1 && symbols.some(({ definition }) => definition.conditional)) return result;
  const candidates = own.filter(({ definition }) => !isCallable(definition));
  const symbol = candidates.find(({ definition }) => definition.space & space & ~SPACE.type) ?? candidates[0]!;
  const { file, definition } = symbol;
  const hasMembers = isType(definition) || definition.kind === "module" || definition.kind === "extension";
  if (hasMembers || definition.kind === "alias" || (definition.kind === "variant" && !definition.value)) {
    return { ...result, value: { kind: "type", symbol } };
  }
  return { ...result, value: substitute(evaluator.evaluate(file, definition.value), bindings) };
}
