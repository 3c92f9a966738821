import { misfit } from "../../symbols/calls.ts";
import { membersOf } from "../../symbols/code_symbols.ts";
import { instanceOf, layersOf } from "../../symbols/hierarchy.ts";
import type { CodeSymbol } from "../../symbols/language.ts";
import type { NewUse, UseCheck } from "./code_rule.ts";
import { breakAt, quoted, resolve, scopeOf, spotOf } from "./sites.ts";

/** With no compiler to compare them, one side gives a method a parameter, and the other adds an override without it. */
export const staleOverride: UseCheck = (use) => {
  const { own, other } = use;
  if (own.reference.use !== "implement" || own.file.language.typing) return undefined;
  const [type] = resolve(own).targets;
  if (!type) return undefined;
  const inherited = layersOf(own.resolver, instanceOf(type), []).filter(({ depth }) => depth > 0)
    .flatMap(({ symbol }) => membersOf(symbol)).toArray();
  for (const override of membersOf(type)) {
    const { kind, name } = override.definition;
    const before = kind === "method" ? inherited.find(({ definition }) => definition.name === name) : undefined;
    const after = other.diffOf(before)?.after;
    if (!before || after?.definition.name !== name) continue;
    if (countOf(override) < countOf(before) || countOf(override) >= countOf(after) || !fails(use, override)) continue;
    return breakAt(use, {
      scope: scopeOf(after),
      change: spotOf(other, after),
      did: `gives ${quoted(after)} another parameter`,
      uses: `adds ${quoted(override)} without it`,
      fix: `change the override to fit \`${after.definition.header}\``,
    });
  }
};

function countOf({ definition }: CodeSymbol): number {
  return definition.parameters?.filter(({ need }) => need !== "rest" && need !== "restByName").length ?? Infinity;
}

/** Whether the language refuses an override that takes too little, or the other side makes a call that it cannot take. */
function fails({ other }: NewUse, { file, definition: { name, parameters, wrappers } }: CodeSymbol): boolean {
  if (file.language.checksClasses === "on loading") return !parameters?.some(({ need }) => need === "restByName");
  return !wrappers && other.newReferences.some(({ file: { facts }, reference }) => {
    const call = facts.terms[reference.term]!;
    return reference.name === name && call.op === "call" && misfit(call, parameters)?.proved;
  });
}
