import { termHash } from "../../symbols/term_hashes.ts";
import type { NewUse, Spot, UseRule } from "./code_rule.ts";
import { lostName } from "./lost_names.ts";
import { breakAt, changeSpot, termOf } from "./sites.ts";

/** One side drops an import that it no longer needs, and the other adds a use of the imported name. */
export const droppedImport: UseRule = {
  id: "FM-S004",
  kind: "dropped_import",
  check(use) {
    const { own, other } = use;
    const lost = termOf(own).op === "name" && lostName(use);
    if (!lost) return undefined;
    // If what was imported is gone too, that is the cause.
    const diffs = lost.was.targets.flatMap((target) => other.diffOf(target) ?? []);
    if (diffs.some(({ after, relocated }) => !after || relocated)) return undefined;
    const [binding] = lost.was.symbols;
    const isImport = binding?.definition.kind === "import" && binding.file === own.file;
    const change = isImport ? changeSpot(use, binding) : droppedWildcard(use);
    const { name } = own.reference;
    return change && breakAt(use, {
      scope: { kind: "symbol", key: name },
      change,
      did: `drops the import that brings \`${name}\` into ${own.file.path}`,
      uses: "adds a use of it",
      fix: `import \`${name}\` again once the two are merged, or ask ${other.name} to keep the import`,
      proved: lost.proved,
    });
  },
};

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
