import { basename, join, relative } from "node:path";
import { FmgError } from "../../fmg_error.ts";
import { listWorktrees } from "../../git/list_worktrees.ts";
import { foldersOf } from "../../git/path_bytes.ts";
import type { Repository } from "../../git/repository.ts";
import { gitRecords } from "../../git/run_git.ts";
import { DISK } from "../../guard/disk.ts";
import { findProgram } from "../../platform/find_program.ts";
import { selfCommand } from "../../platform/self_command.ts";
import type { Client, Entry, Site } from "../client.ts";
import skill from "./skill.md" with { type: "text" };

/** A {@link Site}, with what setup itself needs to know. */
export interface SetupSite extends Site {
  repository: Repository;
  /** Where the skill goes: the main checkout or, for lack of one, this worktree. */
  checkout: string | null;
  /** Whether Git tracks the file at an absolute path. */
  isTracked(path: string): boolean;
}

/** Finds the places that setup writes to, from any worktree of the repository. */
export async function surveySite(repository: Repository): Promise<SetupSite> {
  if (!process.env.HOME) throw new FmgError("INVALID_INPUT", "Cannot find the clients' settings: set HOME.");
  const [first] = await listWorktrees(repository), found = first && DISK.repositoryAt(first.path);
  const main = found && found.gitDir === repository.commonDir ? found.root : null;
  const checkout = main ?? (repository.root === repository.gitDir ? null : repository.root);
  const tracked = new Set(checkout ? await gitRecords(checkout, ["ls-files", "-z"]) : []);
  return {
    repository,
    home: DISK.realPath(process.env.HOME),
    main,
    checkout,
    fmg: lastingCommand(),
    isTracked: (path) => !!checkout && tracked.has(relative(checkout, path)),
    untracked(path) {
      // A tracked link could lead anywhere, and a tracked folder is a submodule.
      const real = checkout && DISK.realPath(join(checkout, path)), inside = real && relative(checkout, real);
      if (!inside || /^(\.\.|\.git)\//.test(inside)) return null;
      return [inside, ...foldersOf(inside)].some((part) => tracked.has(part)) ? null : real;
    },
  };
}

/** Where a client finds the skill, whether or not setup may write there. */
export function skillPath({ checkout }: SetupSite, client: Client): string | null {
  return checkout && join(checkout, client.skills, "fmg/SKILL.md");
}

/** The skill, or the project's own text for it, as an entry at that path. */
export function skillEntry(path: string, text = skill): Entry {
  return { part: "skill", path, format: "file", at: [], value: text };
}

/** The file that hides paths from Git in every worktree, and is never committed. */
export function excludeFile({ repository }: SetupSite): string {
  return DISK.realPath(join(repository.commonDir, "info/exclude"));
}

/** The line of {@link excludeFile} for a file of the checkout. */
export function exclusionOf({ checkout }: SetupSite, path: string): string {
  return `/${relative(checkout!, path).replace(/[\\*?[]/g, "\\$&")}`;
}

/** A client's skill, MCP entry and hooks. Paths have their links resolved, so that writing a file keeps the link. */
export function entriesFor(site: SetupSite, client: Client, skillText?: string): Entry[] {
  const skillFile = site.untracked(`${client.skills}/fmg/SKILL.md`);
  const entries = [...skillFile ? [skillEntry(skillFile, skillText)] : [], client.mcp(site), ...client.hooks(site)];
  const inCheckout = entries.filter(({ path }) => site.checkout && path.startsWith(`${site.checkout}/`));
  // Git must not see these files: they would make the checkout dirty, and the hooks hold this machine's paths.
  const exclusions = [...new Map(inCheckout.map(({ path, part }) => [path, part]))].map(([path, part]): Entry => {
    const line = exclusionOf(site, path);
    return { part, path: excludeFile(site), format: "line", at: [line], value: line };
  });
  return [...exclusions, ...entries].map((entry) => ({ ...entry, path: DISK.realPath(entry.path) }));
}

/** A package manager's link on PATH outlives an upgrade, and the versioned file behind it does not. */
function lastingCommand(): string[] {
  const [program, ...args] = selfCommand() as [string, ...string[]], onPath = findProgram(basename(program), "/");
  return [onPath?.startsWith("/") && DISK.realPath(onPath) === DISK.realPath(program) ? onPath : program, ...args];
}
