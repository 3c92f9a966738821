import { isType, SPACE } from "../../facts.ts";
import type { FactsBuilder } from "../../facts_builder.ts";
import { typeOf } from "../shared/calls.ts";

/** Lists under each sealed type, as its variants, the types of its file that have it as their only supertype. */
export function listSealedCases(out: FactsBuilder): void {
  const { definitions } = out.facts;
  const sealed = definitions.flatMap((one, at) => isType(one) && /\bsealed\b/.test(one.header) ? [at] : []);
  for (const subtype of sealed.length > 0 ? [...definitions] : []) {
    const supertype = subtype.name && subtype.supertypes?.length === 1 &&
      out.termAt(typeOf(subtype.supertypes[0], out));
    const named = sealed.filter((at) => supertype && "name" in supertype && definitions[at]!.name === supertype.name);
    const parent = named.length === 1 ? named[0] : named.find((at) => at === subtype.parent);
    if (parent === undefined) continue;
    const { name, line, endLine, header, visibility } = subtype;
    definitions.push({ name, line, endLine, header, visibility, hash: 0, kind: "variant", parent, space: SPACE.none });
  }
}
