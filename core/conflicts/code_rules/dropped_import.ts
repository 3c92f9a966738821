import { membersOf } from "../../symbols/code_symbols.ts";
import { SPACE } from "../../symbols/facts.ts";
import type { CodeSymbol } from "../../symbols/language.ts";
import { termHash } from "../../symbols/term_hashes.ts";
import type { NewUse, Spot, UseCheck } from "./code_rule.ts";
import { lostName } from "./lost_names.ts";
import { breakAt, changeSpot, resolve, termOf } from "./sites.ts";

/** The name that an import brought, and where that import was. */
interface Dropped {
  name: string;
  change: Spot | undefined;
  proved?: boolean;
}

/** One side drops an import that it no longer needs, and the other adds a use of what it brought. */
export const droppedImport: UseCheck = (use) => {
  const { own, other } = use;
  if (own.reference.use !== "name") return undefined;
  const { name, change, proved } =
    (termOf(own).op === "name" ? droppedName(use) ?? narrowedWildcard(use) : droppedInterface(use)) ?? {};
  return change && breakAt(use, {
    scope: { kind: "symbol", key: name! },
    change,
    did: `drops the import that brings \`${name}\` into ${own.file.path}`,
    uses: name === own.reference.name ? "adds a use of it" : `adds a use of its \`${own.reference.name}\``,
    fix: `import \`${name}\` again once the two are merged, or ask ${other.name} to keep the import`,
    proved,
  });
};

function droppedName(use: NewUse): Dropped | undefined {
  const { own, other } = use;
  const lost = lostName(use);
  if (!lost) return undefined;
  // If what was imported is gone too, that is the cause.
  const diffs = lost.was.targets.flatMap((target) => other.diffOf(target) ?? []);
  if (diffs.some(({ after, relocated }) => !after || relocated)) return undefined;
  const [binding] = lost.was.symbols;
  const isImport = binding?.definition.kind === "import" && binding.file === own.file;
  return {
    name: own.reference.name,
    change: isImport ? changeSpot(use, binding) : droppedWildcard(use),
    proved: lost.proved,
  };
}

/** A name of the standard library that only a wildcard can have brought, in a file that now has none. */
function narrowedWildcard(use: NewUse): Dropped | undefined {
  const [was, now] = [resolve(use.own), resolve(use.merged)];
  const isLost = was.status === "missing" && was.value.kind === "type" && now.status === "missing" &&
    !now.doubts.some(({ source }) => source === "wildcard" || source === "global");
  return isLost ? { name: use.own.reference.name, change: droppedWildcard(use) } : undefined;
}

/** In some languages, an interface's methods can be called only where the interface is imported. */
function droppedInterface(use: NewUse): Dropped | undefined {
  const { own, merged, other } = use;
  const { importedMethods } = own.file.language.library;
  const term = termOf(own);
  if (!importedMethods || term.op !== "member" || !(term.space & SPACE.method)) return undefined;
  const [method] = resolve(own).targets;
  const supplies = ({ file, definition }: CodeSymbol) => {
    const [imported] = own.resolver.resolve(file, definition.value).targets;
    if (!imported) return !method && importedMethods[definition.name]?.has(term.name);
    const owner = method?.file.facts.definitions[method.definition.parent];
    const implemented = owner?.supertypes?.flatMap((type) => own.resolver.evaluate(method!.file, type));
    return membersOf(imported).includes(method!) ||
      implemented?.some((value) => "symbol" in value && value.symbol === imported);
  };
  const binding = other.diffs.find(({ before, after }) =>
    !after && before!.file.path === own.file.path && before!.definition.kind === "import" && supplies(before!)
  )?.before;
  if (!binding) return undefined;
  // A bound, a trait object or an unnamed import also brings the methods, and each of those spells the name.
  const { name } = binding.definition;
  const { status, doubts } = merged.resolver.resolveTerm(merged.file, {
    op: "name",
    name,
    space: SPACE.type,
    scope: merged.reference.scope,
  });
  const isSpelled = merged.file.facts.terms.some((one) => "name" in one && one.name === name);
  const receiver = resolve(own, term.of).value;
  const isOfInterface = receiver.kind === "typeVariable" ||
    ("symbol" in receiver && receiver.symbol.definition.kind === "interface");
  return status === "missing" && doubts.length === 0 && !isSpelled && !isOfInterface
    ? { name, change: changeSpot(use, binding) }
    : undefined;
}

/** The wildcard import that the other side dropped: from the using file if it has one, or else from a file it reads. */
function droppedWildcard({ own, other }: NewUse): Spot | undefined {
  const read = [...other.files.values()].filter(({ path }) => own.resolver.project.consulted.has(path));
  for (const { path, before, after } of [other.files.get(own.file.path) ?? [], read].flat()) {
    if (!before || !after) continue;
    const kept = new Set(after.facts.wildcards.map(({ from }) => termHash(after.facts, from)));
    const dropped = before.facts.wildcards.find(({ from }) => !kept.has(termHash(before.facts, from)));
    if (dropped) return { side: other, project: other.baseProject, path, line: dropped.line };
  }
}
