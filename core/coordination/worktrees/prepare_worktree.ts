import { basename, dirname, isAbsolute, join } from "node:path";
import { DEPENDENCY_FOLDERS } from "../../config/dependency_folders.ts";
import { mainCheckout } from "../../config/locations.ts";
import { FmgError } from "../../fmg_error.ts";
import type { Repository } from "../../git/repository.ts";
import { gitRecords } from "../../git/run_git.ts";
import { fs } from "../../platform/fs.ts";
import { type CommandResult, runCommand } from "../../platform/run_command.ts";
import type { Workspace } from "../workspace.ts";

const SETUP_SECONDS = 1800, PATTERNS = { GIT_LITERAL_PATHSPECS: "0" };

/** What makes a fresh checkout ready to run. */
export interface Preparation {
  /** The checkout to copy from, which is usually the main one. */
  source: string;
  /** The files and folders to copy from it. */
  copy: string[];
  setup: string[] | undefined;
}

/** What the config asks for, with what was asked on the command line. A pattern that matches nothing copies nothing. */
export async function preparationOf(
  { config }: Workspace,
  repository: Repository,
  extra: { copy?: string[]; setup?: string[]; source?: string } = {},
): Promise<Preparation> {
  const waiting = config.untrusted.find(({ key }) =>
    key === "worktrees.copy" || key === "worktrees.setup" && !extra.setup
  );
  if (waiting) {
    const what = waiting.key === "worktrees.copy" ? "a list of files to copy" : "a set-up command";
    throw new FmgError(
      "FORBIDDEN",
      `${config.path}:${waiting.line} has ${what} that is not confirmed. Run "fmg trust".`,
    );
  }
  const source = extra.source ?? mainCheckout(repository), setup = extra.setup ?? config.get("worktrees.setup");
  const configured = config.get("worktrees.copy"), patterns = [...configured ?? [], ...extra.copy ?? []];
  const outside = patterns.find((pattern) =>
    isAbsolute(pattern) || pattern.split("/").some((part) => /^(\.\.|\.git)$/i.test(part))
  );
  if (outside) {
    throw new FmgError("INVALID_INPUT", `Cannot copy "${outside}": only paths inside the checkout can be copied.`);
  }
  const matches = (pattern: string) => fs.globSync(pattern.replace(/\/$/, ""), { cwd: source });
  const missing = extra.copy?.find((pattern) => matches(pattern).length === 0);
  if (missing) throw new FmgError("NOT_FOUND", `Cannot copy "${missing}": there is no such file in ${source}.`);
  const usual = configured || setup ? [] : await installedPackages(source);
  return { source, copy: [...new Set([...usual, ...patterns.flatMap(matches)])].sort(), setup };
}

/** The folders of packages beside a checkout's tracked manifests, and at its top, where Deno needs no package.json. */
async function installedPackages(root: string): Promise<string[]> {
  const globs = Object.keys(DEPENDENCY_FOLDERS).map((name) => `:(glob)**/${name}`);
  const manifests = await gitRecords(root, ["ls-files", "-z", "--", ...globs], { env: PATTERNS });
  return ["node_modules", ...manifests.map((path) => join(dirname(path), DEPENDENCY_FOLDERS[basename(path)]!))]
    .filter((folder) => fs.existsSync(join(root, folder)));
}

/** Copies what Git ignores of the named files, then runs the set-up command and gives its result, if there is one. */
export async function prepareWorktree(
  { signal }: Workspace,
  { source, copy, setup }: Preparation,
  path: string,
): Promise<{ copied: string[]; setup?: CommandResult }> {
  // Anything else is either in the checkout already, or would make it dirty from the start.
  const input = copy.map((name) => `${name}\0`).join("");
  const copied = input
    ? await gitRecords(source, ["check-ignore", "-z", "--stdin"], { input, env: PATTERNS, allowExit: [1] })
    : [];
  for (const name of copied) {
    const target = join(path, name);
    fs.mkdirSync(dirname(target), { recursive: true });
    if (fs.realpathSync(dirname(target)) !== dirname(join(fs.realpathSync(path), name))) {
      throw new FmgError("INVALID_INPUT", `Cannot copy "${name}": in the new checkout its folder is a symbolic link.`);
    }
    fs.rmSync(target, { recursive: true, force: true });
    // Links stay as they are, so that a package linked from the workspace means this checkout's own.
    fs.cpSync(join(source, name), target, {
      recursive: true,
      verbatimSymlinks: true,
      preserveTimestamps: true,
      mode: fs.constants.COPYFILE_FICLONE,
    });
  }
  return { copied, setup: setup && await runCommand(setup, { cwd: path, timeoutSeconds: SETUP_SECONDS, signal }) };
}
