import { nameOf, ownerOf } from "../../symbols/code_symbols.ts";
import { termHash } from "../../symbols/term_hashes.ts";
import type { CodeSymbol } from "../../symbols/language.ts";
import type { NewUse, UseCheck } from "./code_rule.ts";
import { lostName } from "./lost_names.ts";
import { breakAt, changeSpot, quoted, scopeOf, termOf } from "./sites.ts";

/** One side removes, renames or moves a symbol or a member, and the other adds a use of it. */
export const missingSymbol: UseCheck = (use) => {
  const lost = lostName(use);
  if (!lost) return undefined;
  const { other } = use;
  const { targets, symbols } = lost.was;
  const isGone = (symbol: CodeSymbol) => {
    const diff = other.diffOf(symbol);
    return diff && (!diff.after || diff.relocated);
  };
  const symbol = targets.find(isGone) ?? symbols[0];
  if (!symbol || symbol.file.builtIn) return undefined;
  const isMember = termOf(use.own).op === "member" && !!ownerOf(symbol) &&
    ownerOf(symbol)!.definition.kind !== "module";
  if (isMember && !isGone(symbol) && !changesSupertypes(use)) return undefined;
  const now = isGone(symbol) ? other.diffOf(symbol)!.after : undefined;
  const found = {
    scope: scopeOf(symbol),
    change: changeSpot(use, symbol),
    proved: lost.proved,
    uses: "adds a use of it",
  };
  if (!now) {
    const isAlias = targets[0] && targets[0].definition.name !== symbol.definition.name;
    const asWhat = isAlias ? `as ${quoted(symbol)} in` : "through";
    const did = isGone(symbol) && symbol.definition.kind !== "export" && symbol.definition.kind !== "import"
      ? `removes ${quoted(symbol)} from ${symbol.file.path}`
      : `stops offering ${quoted(targets[0] ?? symbol)} ${asWhat} ${symbol.file.path}`;
    return breakAt(use, {
      ...found,
      did,
      fix: `stop using ${quoted(symbol)} this way, or ask ${other.name} to keep it`,
    });
  }
  if (nameOf(now) === nameOf(symbol)) {
    const did = `moves ${quoted(symbol)} to ${now.file.path}`;
    return breakAt(use, {
      ...found,
      did,
      fix: `take ${quoted(symbol)} from ${now.file.path}`,
      newName: now.file.path,
    });
  }
  const did = `renames ${quoted(symbol)} to ${quoted(now)}`;
  return breakAt(use, { ...found, did, fix: `use ${quoted(now)} (${now.file.path}) instead`, newName: nameOf(now) });
};

/** A member that still exists is lost only if a type in the files behind the use stopped inheriting it. */
function changesSupertypes({ own, other }: NewUse): boolean {
  const supertypes = ({ file, definition }: CodeSymbol) =>
    definition.supertypes?.map((term) => termHash(file.facts, term)) ?? [];
  return other.diffs.some(({ before, after }) =>
    before && own.resolver.project.consulted.has(before.file.path) &&
    supertypes(before).some((hash) => !after || !supertypes(after).includes(hash))
  );
}
