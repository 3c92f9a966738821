import { qualifiedName } from "../../symbols/facts.ts";
import { hashText } from "../../symbols/hash_text.ts";
import type { SourceFile } from "../../symbols/language.ts";
import type { Resolver } from "../../symbols/resolver.ts";
import { settleEach } from "../../symbols/settle.ts";
import type { SideAnalysis } from "../../symbols/side_analysis.ts";
import type { Break, Pair, PairCheck } from "./code_rule.ts";

/** One side renames or removes a local variable or a parameter, and the other adds a line that uses it. */
export const missingLocal: PairCheck = async (pair) => {
  const paths = pair.left.sharedWith(pair.right).map(([{ path }]) => path);
  if (paths.length === 0) return [];
  const { resolver } = await pair.merged();
  return (await settleEach(paths, (path) => lostLocals(pair, resolver, path))).flat();
};

/** Facts leave locals out, so a lost one shows as a name that is free in the merge and on neither side. */
function lostLocals({ left, right }: Pair, resolver: Resolver, path: string): Break[] {
  const merged = resolver.project.file(path);
  if (!merged) return [];
  const freeNames = ({ facts }: SourceFile) =>
    facts.references.filter(({ use, term }) => use === "name" && facts.terms[term]!.op === "name");
  const known = new Set(
    [left, right].flatMap((side) => freeNames(side.files.get(path)!.after!)).map(({ name }) => name),
  );
  return freeNames(merged).flatMap(({ name, term, line, scope }): Break[] => {
    if (known.has(name)) return [];
    const { status, doubts } = resolver.resolve(merged, term);
    if (status !== "missing" || doubts.some(({ source }) => source === "global")) return [];
    const text = hashText(resolver.project.text(path)!.split("\n")[line - 1]!);
    const lineOn = (side: SideAnalysis) =>
      side.project.text(path)!.split("\n").findIndex((one) => hashText(one) === text) + 1;
    const [user, other] = lineOn(left) ? [left, right] : [right, left];
    if (!lineOn(user) || lineOn(other)) return [];
    const owner = qualifiedName(merged.facts, scope);
    const otherFacts = other.files.get(path)!.after!.facts;
    const changed = otherFacts.definitions.find((_, index) => qualifiedName(otherFacts, index) === owner);
    return [{
      severity: "HIGH",
      scope: { kind: "symbol", key: owner ? `${owner}::${name}` : name },
      spots: [
        { side: user, project: user.project, path, line: lineOn(user) },
        { side: other, project: other.project, path, line: changed?.line ?? 1 },
      ],
      explanation: `${other.name} renames or removes the local \`${name}\`, ` +
        `and ${user.name} adds a use of it at ${path}:${lineOn(user)}.`,
      suggestion: `${user.name} should use what ${other.name} put in place of \`${name}\`.`,
    }];
  });
}
