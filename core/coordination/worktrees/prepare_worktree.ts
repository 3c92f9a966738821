import { isAbsolute } from "node:path";
import { isDependencyFolder } from "../../config/dependency_folders.ts";
import { mainCheckout } from "../../config/locations.ts";
import { FmgError } from "../../fmg_error.ts";
import { copyIgnored, ignoredAmong } from "../../git/copy_ignored.ts";
import type { Repository } from "../../git/repository.ts";
import { fs } from "../../platform/fs.ts";
import { type CommandResult, runCommand } from "../../platform/run_command.ts";
import type { Workspace } from "../workspace.ts";
import { findPackages } from "./installed_packages.ts";

const SETUP_SECONDS = 1800;

/** What makes a fresh checkout ready to run. */
export interface Preparation {
  /** The ignored files and folders to copy, each with the place that it is below. */
  copies: { source: string; path: string }[];
  /** What was asked for and is not copied, since Git does not ignore it. */
  skipped: string[];
  setup: string[] | undefined;
}

/** What the config asks for in a checkout of `commit`, with any `extra`. A pattern that matches nothing copies nothing. */
export async function preparationOf(
  { config }: Workspace,
  repository: Repository,
  commit: string,
  extra: { copy?: string[]; setup?: string[] } = {},
): Promise<Preparation> {
  const waiting = config.untrusted.find(({ key }) =>
    key === "worktrees.copy" || key === "worktrees.setup" && !extra.setup
  );
  if (waiting) {
    const what = waiting.key === "worktrees.copy" ? "a list of files to copy" : "a set-up command";
    const message = `${config.path}:${waiting.line} has ${what} that is not confirmed. Run "fmg trust".`;
    throw new FmgError("FORBIDDEN", message);
  }
  const main = mainCheckout(repository), configured = config.get("worktrees.copy");
  const setup = extra.setup ?? config.get("worktrees.setup"),
    named = matching(main, configured ?? [], extra.copy ?? []);
  const ignored = await ignoredAmong(main, named), sources = new Map(ignored.map((path) => [path, main]));
  if (!setup && (configured?.some(isDependencyFolder) ?? true)) {
    const { source, folders } = await findPackages(repository, commit);
    for (const folder of folders) if (!configured || sources.has(folder)) sources.set(folder, source);
  }
  const copies = [...sources.keys()].sort().map((path) => ({ source: sources.get(path)!, path }));
  return { copies, skipped: named.filter((path) => !sources.has(path)), setup };
}

/** Copies the files into the checkout at `root`, then runs the set-up command and gives its result, if there is one. */
export async function prepareWorktree(
  { signal }: Workspace,
  { copies, setup }: Preparation,
  root: string,
): Promise<CommandResult | undefined> {
  for (const { source, path } of copies) copyIgnored(source, [path], root);
  return setup && await runCommand(setup, { cwd: root, timeoutSeconds: SETUP_SECONDS, signal });
}

function matching(root: string, optional: string[], required: string[]): string[] {
  const patterns = [...optional, ...required];
  const outside = patterns.find((pattern) =>
    isAbsolute(pattern) || pattern.split("/").some((part) => /^(\.\.|\.git)$/i.test(part))
  );
  if (outside) {
    throw new FmgError("INVALID_INPUT", `Cannot copy "${outside}": only paths inside the checkout can be copied.`);
  }
  const matches = (pattern: string) => fs.globSync(pattern.replace(/\/$/, ""), { cwd: root });
  const missing = required.find((pattern) => matches(pattern).length === 0);
  if (missing) throw new FmgError("NOT_FOUND", `Cannot copy "${missing}": there is no such file in ${root}.`);
  return [...new Set(patterns.flatMap(matches))];
}
