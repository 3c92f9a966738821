import { type DeclaredScope, formatScope } from "../conflicts/scope.ts";
import { toFmgError } from "../fmg_error.ts";
import { runGit } from "../git/run_git.ts";
import { readRegistry } from "./check_registry.ts";

import type { Workspace } from "./workspace.ts";

/** If the operator asked for it, warns of each declared symbol that no tracked file mentions. */
export async function verifySymbols(workspace: Workspace, scopes: DeclaredScope[]): Promise<string[]> {
  const existing = scopes.filter(({ kind, operation, inferred }) =>
    kind === "symbol" && (operation !== "add" || inferred)
  );
  const warnings: string[] = [];
  try {
    if (!workspace.repository || existing.length === 0 || !readRegistry(workspace).verify_symbol_scopes) return [];
    for (const scope of existing) {
      const name = scope.key.replace(/\(\)$/, "").split(/::|[\\/.#]/).at(-1)!;
      const { code } = await runGit(workspace.repository.root, ["grep", "-qwFI", "-e", name], { allowExit: [1] });
      if (code === 1) {
        warnings.push(`"${name}" appears in no tracked file. Check the spelling of ${formatScope(scope)}.`);
      }
    }
  } catch (error) {
    // The intent is stored by now, and must not look as if it had failed.
    warnings.push(`The symbols could not be verified: ${toFmgError(error).message}`);
  }
  return warnings;
}
