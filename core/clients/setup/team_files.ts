import { join } from "node:path";
import type { Config } from "../../config/config.ts";
import { type FmgError, toFmgError } from "../../fmg_error.ts";
import { fs } from "../../platform/fs.ts";
import { type Kit, kitFor } from "../../team/kit.ts";
import type { Client, ClientFile, Entry, TeamPart } from "../client.ts";
import type { Draft, Status } from "./draft.ts";
import type { Address } from "./format.ts";
import { excludeFile, exclusionOf, type SetupSite } from "./site.ts";

/** The commands, subagents and skills that a project has for one client. */
export interface TeamFiles {
  entries: Entry[];
  /** Those that Git tracks, or that lie behind a tracked link. Setup leaves them alone. */
  tracked: Address[];
  /** The project's own text for fmg's skill. */
  skill?: string;
  warnings: string[];
  /** Why there are none: the config, or one of the project's own files, is unusable. */
  fault?: FmgError;
}

/** What happened to each of them. One that is "kept" was left as its user has it. */
export interface TeamChanges {
  results: [Address, Status][];
  /** The paths of those that the user wrote or edited. */
  edited: string[];
}

const TEAM_PARTS: TeamPart[] = ["commands", "subagents", "skills"];

/** Whether an entry is one of the team's. */
export function isTeams({ part }: Pick<Address, "part">): boolean {
  return TEAM_PARTS.includes(part as TeamPart);
}

/** Puts the team into a client's forms. */
export function teamFilesFor(site: SetupSite, client: Client, config: Config): TeamFiles {
  let kit: Kit;
  try {
    kit = kitFor(config, client);
  } catch (error) {
    return { entries: [], tracked: [], warnings: [], fault: toFmgError(error) };
  }
  const skills = kit.skills.filter(({ name }) => name !== "fmg");
  const files: Record<TeamPart, ClientFile[]> = {
    commands: kit.commands.map(client.command),
    subagents: kit.subagents.map(client.subagent),
    skills: skills.map(({ name, text }) => ({ path: `${client.skills}/${name}/SKILL.md`, text })),
  };
  const entries: Entry[] = [], tracked: Address[] = [];
  for (const part of site.checkout ? TEAM_PARTS : []) {
    for (const { path, text } of files[part]) {
      const real = site.untracked(path),
        address: Address = { part, path: join(site.checkout!, path), format: "file", at: [] };
      if (real) entries.push({ ...address, path: real, value: text });
      else if (fs.existsSync(address.path)) tracked.push(address);
    }
  }
  return { entries, tracked, skill: kit.skills.find(({ name }) => name === "fmg")?.text, warnings: kit.warnings };
}

/**
 * Makes `wanted` the team's files of this client, and takes out all others. Projects have commands of their own, so a
 * file that setup did not write, or that was edited since, stays as it is and stops nothing.
 */
export function syncTeamFiles(site: SetupSite, draft: Draft, wanted: Entry[]): TeamChanges {
  const mine = () => draft.ownEntries().filter((entry) => isTeams(entry) && entry.format === "file");
  const paths = new Set(wanted.map(({ path }) => path)), edited: string[] = [];
  function unlessEdited(entry: Address | Entry, change: () => Status): [Address, Status] {
    if (draft.mayChange(entry)) return [entry, change()];
    edited.push(entry.path);
    return [entry, "kept"];
  }
  const results = [
    ...mine().filter(({ path }) => !paths.has(path)).map((old) =>
      // One that was committed since is the project's now.
      site.isTracked(old.path)
        ? [old, draft.forget(old)] as [Address, Status]
        : unlessEdited(old, () => draft.uninstall(old))
    ),
    ...wanted.map((entry) => unlessEdited(entry, () => draft.install(entry, true))),
  ];
  hideFromGit(site, draft, mine());
  return { results, edited };
}

/** Keeps one block of Git's exclusions for these files. It is derived from them, so it has no edit worth keeping. */
function hideFromGit(site: SetupSite, draft: Draft, files: Address[]): void {
  const block: Address = { part: "commands", path: excludeFile(site), format: "block", at: [draft.user.client] };
  const value = files.map(({ path }) => exclusionOf(site, path)).sort().join("\n");
  const beforeAMove = draft.ownEntries().filter(({ format, path }) => format === "block" && path !== block.path);
  draft.forcing(() => {
    for (const old of beforeAMove) draft.uninstall(old);
    if (value) draft.install({ ...block, value }, true);
    else draft.uninstall(block);
  });
}
