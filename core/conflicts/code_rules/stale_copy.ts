import { membersOf, nameOf, ownerOf } from "../../symbols/code_symbols.ts";
import { isType } from "../../symbols/facts.ts";
import type { CodeSymbol } from "../../symbols/language.ts";
import { Resolver } from "../../symbols/resolver.ts";
import { settleEach } from "../../symbols/settle.ts";
import type { SideAnalysis } from "../../symbols/side_analysis.ts";
import type { Break, PairCheck } from "./code_rule.ts";
import { quoted, scopeOf, spotOf, useSpot } from "./sites.ts";

/** One side adds a stand-in with a type's full name, and the other adds and uses a member that the stand-in lacks. */
export const staleCopy: PairCheck = async (
  { left, right },
) => [...await staleCopies(left, right), ...await staleCopies(right, left)];

async function staleCopies(copier: SideAnalysis, builder: SideAnalysis): Promise<Break[]> {
  const copies = Map.groupBy(
    copier.addedSymbols.filter(({ definition }) => isType(definition) && !definition.partial),
    nameOf,
  );
  const candidates = builder.addedSymbols.flatMap((member) => {
    const type = ownerOf(member);
    return type && copies.get(nameOf(type))?.map((copy) => ({ member, type, copy })) || [];
  });
  const resolver = new Resolver(builder.project);
  const breaks = await settleEach(candidates, ({ member, type, copy }): Break[] => {
    const scope = (symbol: CodeSymbol) => symbol.file.language.sharedScope?.(symbol, builder.project);
    const { name } = member.definition;
    const isStandIn = copy.file.path !== type.file.path && scope(copy) && scope(copy) === scope(type) &&
      !copier.diffOf(type) && !builder.hasAdded(type) && copy.definition.overload === type.definition.overload;
    if (!isStandIn || membersOf(copy).some(({ definition }) => definition.name === name)) return [];
    const use = builder.newReferences.find(({ file, reference }) =>
      reference.name === name && file.path !== type.file.path &&
      resolver.resolve(file, reference.term).targets.some(({ definition }) => definition === member.definition)
    );
    if (!use) return [];
    return [{
      severity: "HIGH",
      scope: scopeOf(member),
      spots: [spotOf(copier, copy), useSpot(builder, use)],
      explanation:
        `${copier.name} adds a stand-in for ${quoted(type)} in ${copy.file.path}, and ${builder.name} adds and uses ` +
        `${quoted(member)}, which the stand-in lacks.`,
      suggestion: `${copier.name} should add \`${member.definition.header}\` to the stand-in.`,
    }];
  });
  return breaks.flat();
}
