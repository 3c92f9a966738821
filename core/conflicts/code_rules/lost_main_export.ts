import { symbolsOf } from "../../symbols/code_symbols.ts";
import type { SourceFile } from "../../symbols/language.ts";
import type { Site, UseCheck } from "./code_rule.ts";
import { breakAt, resolve, spotOf, termOf } from "./sites.ts";

/** One side makes a module that was a function or a class a set of names, and the other adds a call of the module. */
export const lostMainExport: UseCheck = (use) => {
  const [before, after] = [calledModule(use.own), calledModule(use.merged)];
  if (!before?.facts.main || !after || after.facts.main || after.facts.open || after.facts.errors.length > 0) {
    return undefined;
  }
  const changed = use.other.files.get(after.path)?.after;
  const named = changed &&
    symbolsOf(changed).find(({ definition }) => definition.kind === "export" && definition.name !== "default");
  return named && breakAt(use, {
    scope: { kind: "file", key: after.path },
    change: spotOf(use.other, named),
    did: `makes ${after.path} export names such as \`${named.definition.name}\` and no longer one function or class`,
    uses: "adds a call of the module itself",
    fix: `take what it calls from ${after.path} by name`,
  });
};

function calledModule(site: Site): SourceFile | undefined {
  const call = termOf(site);
  const callee = site.reference.use === "call" && call.op === "call" ? resolve(site, call.of).value : undefined;
  return callee?.kind === "module" ? site.resolver.project.file(callee.name) : undefined;
}
