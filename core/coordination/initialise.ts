import { join } from "node:path";
import * as v from "valibot";
import { checkDefinition } from "../fields.ts";
import { Ledger } from "../ledger/ledger.ts";
import { makePrivateFolder, refuseSymlink, replaceFile } from "../platform/files.ts";
import { fs } from "../platform/fs.ts";
import { foremergeChecks, readRegistry, updateRegistry } from "./check_registry.ts";
import type { Workspace } from "./workspace.ts";

/** The file with the token that callers of the HTTP API present. */
export function tokenPath(workspace: Workspace): string {
  return join(workspace.stateFolder, "token");
}

/** Creates whatever is missing of the state folder, the ledger and the token. */
export function initialise(workspace: Workspace) {
  const token = tokenPath(workspace);
  makePrivateFolder(workspace.stateFolder);
  refuseSymlink(token);
  const ledger = new Ledger(workspace.ledger.place, true);
  ledger.transaction(() => {
    if (!fs.existsSync(token)) {
      replaceFile(token, Buffer.from(crypto.getRandomValues(new Uint8Array(32))).toString("hex"));
    }
  });
  ledger.close();
  return {
    database: workspace.ledger.place.path,
    runtime_dir: workspace.stateFolder,
    token_file: token,
    shared_across_worktrees: workspace.repository !== null,
  };
}

/**
 * Detects the stack, and proposes those of its checks that the operator has not covered; or Foremerge's, if it has any. They run the repository's
 * code, so they are registered only with `register`.
 */
export async function adoptStack(workspace: Workspace, register: boolean) {
  const { repository, config } = workspace;
  if (!repository) {
    const next_step =
      'This folder is not in a Git repository: intents and claims work here, but checks and ChangeSets need "git init".';
    return { stacks: [], proposed_checks: [], checks_registered: false, next_step };
  }
  const { detectStacks, proposeChecks } = await import("../stack/detect_stacks.ts");
  const shared = config.entries.filter(({ key }) => key.startsWith("checks."));
  const existing = [
    ...Object.entries(readRegistry(workspace).checks),
    ...shared.map(({ key, value }) => [key.slice("checks.".length), value as { command: string[] }] as const),
  ];
  const stacks = detectStacks(repository.root);
  const inherited = Object.entries(foremergeChecks(repository)).map(([name, check]) => ({ name, ...check }));
  const proposed_checks = (inherited.length > 0 ? inherited : proposeChecks(stacks)).filter(({ name, command }) =>
    !existing.some(([taken, check]) => taken === name || check.command.join(" ") === command.join(" "))
  );
  const checks_registered = register && proposed_checks.length > 0;
  if (checks_registered) {
    const added = proposed_checks.map(({ name, ...check }) => [name, v.parse(checkDefinition(), check)]);
    updateRegistry(workspace, ({ checks }) => ({ checks: { ...Object.fromEntries(added), ...checks } }));
  }
  const next_step = checks_registered || existing.length > 0
    ? "fmg setup"
    : proposed_checks.length > 0
    ? "fmg init --register-checks"
    : "fmg checks set test -- COMMAND";
  return { stacks, proposed_checks, checks_registered, next_step };
}
