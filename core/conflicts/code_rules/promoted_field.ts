import { membersOf } from "../../symbols/code_symbols.ts";
import type { CodeSymbol } from "../../symbols/language.ts";
import type { Site, UseCheck } from "./code_rule.ts";
import { breakAt, changeSpot, quoted, resolve, scopeOf } from "./sites.ts";

/** One side moves a field into an embedded struct, and the other adds a literal that sets it, which only reading allows. */
export const promotedField: UseCheck = (use) => {
  const { reference, file: { language } } = use.own;
  if (reference.use !== "literal" || language.typing !== "implicit") return undefined;
  const [before, after] = [ownFields(use.own), ownFields(use.merged)];
  const lost = after &&
    before?.find(({ definition: { name } }) =>
      reference.fields.includes(name) && !after.some(({ definition }) => definition.name === name)
    );
  return lost && breakAt(use, {
    scope: scopeOf(lost),
    change: changeSpot(use, lost),
    did: `takes ${quoted(lost)} out of its struct`,
    uses: "adds a literal that sets it",
    fix: `set \`${lost.definition.name}\` where it is declared now`,
  });
};

function ownFields(site: Site): CodeSymbol[] | undefined {
  const { value } = resolve(site);
  return value.kind === "instance" && value.symbol.definition.kind === "struct" ? membersOf(value.symbol) : undefined;
}
