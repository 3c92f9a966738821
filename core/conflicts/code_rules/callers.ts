// Who uses a type, for the rule about stranded work.
import { enclosingSymbols, nameOf, symbolsNamed } from "../../symbols/code_symbols.ts";
import { type Definition, isForwarding, type Reference, TOP_LEVEL } from "../../symbols/facts.ts";
import type { CodeSymbol, SourceFile } from "../../symbols/language.ts";
import { memo } from "../../symbols/memo.ts";
import { isTestPath } from "../../symbols/paths.ts";
import type { Resolver } from "../../symbols/resolver.ts";
import { settle, settleEach } from "../../symbols/settle.ts";
import type { SourceTree } from "../../symbols/source_tree.ts";

const usesByFile = new WeakMap<SourceFile, Reference[]>();

/** A file's uses of names, without its imports and re-exports. */
export function usesIn(file: SourceFile): Reference[] {
  return memo(usesByFile, file, () => {
    // A line that also defines something is no mere import, although it may offer that under a further name.
    const linesOf = (definitions: Definition[]) => new Set(definitions.map(({ line }) => line));
    const { definitions } = file.facts;
    const lines = linesOf(definitions.filter(isForwarding)).difference(
      linesOf(definitions.filter((one) => !isForwarding(one))),
    );
    return file.facts.references.filter(({ use, line }) => use === "name" && !lines.has(line));
  });
}

/** The names by which other files get at a type: its own, and those of the factories and instances beside it. */
export function entryPoints({ file, definition: { name } }: CodeSymbol): string[] {
  const users = usesIn(file).filter((reference) => reference.name === name);
  return [...new Set([name, ...users.map((reference) => outermostName(file, reference) ?? name)])];
}

/** Whether anything but a test may still use a type. It searches the whole tree. */
export async function mayHaveCallers(type: CodeSymbol, tree: SourceTree, resolver: Resolver): Promise<boolean> {
  const { file: { path: home, language }, definition: { name } } = type;
  const own = await settle(() => resolver.project.file(home));
  if (!own || !symbolsNamed(own, name).some((symbol) => nameOf(symbol) === nameOf(type))) return true;
  const names = entryPoints(type);
  // A program's entry point, or a statement at the top of the file, is a caller that nothing names.
  if (names.includes("main") || usesIn(own).some((use) => use.name === name && use.scope === TOP_LEVEL)) return true;

  const mentioning = new Set((await Promise.all(names.map((word) => tree.search(word)))).flat());
  const verdicts = await settleEach([...mentioning].filter((path) => path !== home && !isTestPath(path)), (path) => {
    const file = resolver.project.file(path);
    if (!file || (file.language.family ?? file.language.name) !== (language.family ?? language.name)) return false;
    if (file.facts.open || file.facts.unreadable) return true;
    const imported = file.facts.definitions.filter(({ kind }) => kind === "import").map((one) => one.name);
    const spellings = new Set([...names, ...imported]);
    // An extension of the type is a part of it, and no caller.
    return usesIn(file).filter((use) => spellings.has(use.name) && outermostName(file, use) !== name).some((use) => {
      const { status, targets } = resolver.resolve(file, use.term);
      if (status !== "found") return names.includes(use.name);
      // A use of a partial type may lead to any of its parts.
      return targets.some(({ file, definition }) =>
        (file.path === home || definition.partial) && names.includes(definition.name)
      );
    });
  });
  return verdicts.includes(true);
}

function outermostName(file: SourceFile, { scope }: Reference): string | undefined {
  return enclosingSymbols(file, scope).at(-1)?.definition.name;
}
