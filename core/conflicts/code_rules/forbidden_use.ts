import { enclosingSymbols, ownerOf } from "../../symbols/code_symbols.ts";
import { isType } from "../../symbols/facts.ts";
import type { CodeSymbol } from "../../symbols/language.ts";
import type { Site, UseCheck } from "./code_rule.ts";
import { breakAt, changeSpot, quoted, resolve, scopeOf, termOf } from "./sites.ts";

const WORDS = {
  assign: { became: "read-only", uses: "adds an assignment to it", fix: "stop assigning to" },
  borrow: { became: "take `&mut self`", uses: "calls it on what is not mutable", fix: "use a mutable value for" },
  construct: { became: "abstract", uses: "adds code that makes one", fix: "make a subclass of" },
  implement: { became: "final", uses: "adds a subclass of it", fix: "stop extending" },
};

/** One side makes a field read-only, a method mutating or a class abstract or final, and the other adds a use that this forbids. */
export const forbiddenUse: UseCheck = (use) => {
  const kind = use.own.reference.use;
  if (kind !== "assign" && kind !== "borrow" && kind !== "construct" && kind !== "implement") return undefined;
  const symbol = forbiddenAt(use.merged);
  if (!symbol || forbiddenAt(use.own) || !use.other.changed.has(symbol.file.path)) return undefined;
  const { became, uses, fix } = WORDS[kind];
  return breakAt(use, {
    scope: scopeOf(symbol),
    change: changeSpot(use, symbol),
    did: `makes ${quoted(symbol)} ${became}`,
    uses,
    fix: `${fix} ${quoted(symbol)}, or ask ${use.other.name} to allow it`,
  });
};

/** The definition that forbids what a site does. */
function forbiddenAt(site: Site): CodeSymbol | undefined {
  const { targets, value } = resolve(site);
  if (site.reference.use === "assign") {
    // A type may be initialising an object of its own.
    const isLocked = (field: CodeSymbol) =>
      field.definition.final && !enclosingSymbols(site.file, site.reference.scope).includes(ownerOf(field)!);
    return targets.every(isLocked) ? targets[0] : undefined;
  }
  const term = termOf(site);
  if (site.reference.use === "borrow" && term.op === "member") {
    const receiver = resolve(site, term.of).value;
    const isFixed = receiver.kind === "instance" && receiver.pointer === false;
    return isFixed && targets.every(({ definition }) => definition.receiverForm === "&mutself")
      ? targets[0]
      : undefined;
  }
  if (value.kind !== "type") return undefined;
  const { file, definition } = value.symbol;
  if (site.reference.use === "construct") return definition.abstract ? value.symbol : undefined;
  return definition.supertypes?.map((term) => site.resolver.evaluate(file, term))
    .flatMap((supertype) => supertype.kind === "instance" ? [supertype.symbol] : [])
    .find(({ definition }) => isType(definition) && definition.final);
}
