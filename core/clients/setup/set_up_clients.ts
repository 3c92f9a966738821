import { dirname, relative } from "node:path";
import type { Config } from "../../config/config.ts";
import { type ErrorCode, toFmgError } from "../../fmg_error.ts";
import { namePaths } from "../../git/name_paths.ts";
import { makePrivateFolder } from "../../platform/files.ts";
import { findProgram } from "../../platform/find_program.ts";
import { fs } from "../../platform/fs.ts";
import type { Client, Part } from "../client.ts";
import { isSetUp, switchPath } from "../switches.ts";
import { Draft, sameAddress, satisfies, type Status } from "./draft.ts";
import type { Address } from "./format.ts";
import { readReceipts, type Receipts, withReceipts } from "./receipts.ts";
import { entriesFor, type SetupSite, skillPath } from "./site.ts";
import { isTeams, syncTeamFiles, type TeamChanges, teamFilesFor } from "./team_files.ts";

/** What `fmg setup` was asked for. */
export interface SetupOptions {
  force: boolean;
  skip_mcp: boolean;
  dry_run: boolean;
  remove: boolean;
}

/** What happened, or would happen, to one part of a client. */
export interface PartReport {
  /** For a part that is many files, their folder. */
  path: string;
  status: Status;
  /** For such a part, the status of each file, by its path from that folder. */
  files?: Record<string, Status>;
}

/** How setup went for one client. After an error none of its files was changed, unless the error says so. */
export interface ClientReport extends Record<Part, PartReport | null> {
  client: string;
  mcp_configured: boolean;
  next_step: string | null;
  warning: string | null;
  error: `${ErrorCode}: ${string}` | null;
}

/** Where a part has several entries, the first of these that any has stands for all. */
const BY_WEIGHT: Status[] = ["updated", "created", "removed", "kept", "unchanged", "absent"];

const NOTHING_DONE: Omit<ClientReport, "client"> = {
  skill: null,
  mcp: null,
  hooks: null,
  commands: null,
  subagents: null,
  skills: null,
  mcp_configured: false,
  next_step: null,
  warning: null,
  error: null,
};

/** Sets clients up, or undoes that. One that fails does not stop the rest. */
export function setUpClients(
  site: SetupSite,
  clients: Client[],
  options: SetupOptions,
  config: Config,
): ClientReport[] {
  function runOne(client: Client, receipts: Receipts, save?: () => void): ClientReport {
    const untouched = { client: client.name, ...NOTHING_DONE };
    try {
      const draft = new Draft(receipts, { client: client.name, repository: site.repository.commonDir }, options.force);
      const report = (options.remove ? uninstall : install)(site, client, draft, options, config);
      if (save) draft.write();
      Object.assign(receipts, draft.receipts);
      if (save) {
        save();
        flipSwitches(site, client, options);
      }
      return { ...untouched, ...report };
    } catch (thrown) {
      const { code, message } = toFmgError(thrown);
      return { ...untouched, error: `${code}: ${message}` };
    }
  }
  const runAll = (receipts: Receipts, save?: () => void) => clients.map((client) => runOne(client, receipts, save));
  return options.dry_run ? runAll(readReceipts(site.home)) : withReceipts(site.home, runAll);
}

function install(
  site: SetupSite,
  client: Client,
  draft: Draft,
  options: SetupOptions,
  config: Config,
): Partial<ClientReport> {
  const team = teamFilesFor(site, client, config);
  const entries = entriesFor(site, client, team.skill).filter((entry) => isAsked(entry, options));
  // What an earlier version or an earlier layout of the files called for.
  for (const old of usedEntries(draft, options)) {
    if (!entries.some((entry) => sameAddress(entry, old))) draft.uninstall(old);
  }
  const wasSetUp = isSetUp(site.repository, client.name, "hooks");
  const parts = byPart(entries.map((entry) => [entry, draft.install(entry, wasSetUp)])), path = skillPath(site, client);
  // A skill that is committed is the team's.
  const skill = parts.skill ?? (path && fs.existsSync(path) ? { path, status: "kept" as const } : null);
  const basics = { ...parts, skill, mcp_configured: !options.skip_mcp };
  if (team.fault) {
    // A slip in a tracked file must not keep the guard from being installed.
    return {
      ...basics,
      error: `${team.fault.code}: ${team.fault.message} Only the commands and subagents were not set up.`,
    };
  }
  const changes = syncTeamFiles(site, draft, team.entries);
  const teamParts = byFolder([...changes.results, ...team.tracked.map((file): [Address, Status] => [file, "kept"])]);
  const warnings = [
    !skill && `The skill was left out: ${client.skills} is not a folder of a checkout's own.`,
    !teamParts.commands && "The commands were left out: their folder is not one of a checkout's own.",
    keptWarning(site, changes),
    ...team.warnings,
  ];
  return {
    ...basics,
    ...teamParts,
    next_step: [client.nextStep, ...teamParts.commands ? howToBegin(client) : []].join(" "),
    warning: warnings.filter(Boolean).join(" ") || null,
  };
}

function howToBegin(client: Client): string[] {
  const begin = `Then type ${client.typed("forge")} and say what you want.`;
  return findProgram("fmg", "/") ? [begin] : ["Put fmg on PATH, since the commands run it by name.", begin];
}

function uninstall(
  site: SetupSite,
  client: Client,
  draft: Draft,
  options: SetupOptions,
  config: Config,
): Partial<ClientReport> {
  const isGone = (repository: string) => !fs.existsSync(repository);
  // By force, this repository takes over from those that were moved or deleted, and so removes their entries too.
  for (const { users } of options.force ? draft.receipts.entries : []) {
    for (const user of users) {
      if (user.client === client.name && isGone(user.repository)) Object.assign(user, draft.user);
    }
  }
  if (options.force) adoptUnrecorded(site, client, draft, config);
  const changes = syncTeamFiles(site, draft, []), used = usedEntries(draft, options);
  const unrecorded = entriesFor(site, client).filter((entry) =>
    isAsked(entry, options) && !used.some((other) => sameAddress(other, entry))
  );
  const results = [...used.reverse(), ...unrecorded].map((
    address,
  ): [Address, Status] => [address, draft.uninstall(address)]);

  const kept = results.filter(([, status]) => status === "kept").map(([address]) => draft.receiptFor(address));
  const repositories = kept.flatMap((receipt) => receipt?.users.map(({ repository }) => repository) ?? []);
  const others = [...new Set(repositories)].filter((repository) => repository !== site.repository.commonDir);
  const warnings = [
    others.length > 0 && `Some entries stay for ${others.join(", ")}, and do nothing here.`,
    others.some(isGone) && "Add --force to forget the repositories that no longer exist.",
    kept.includes(undefined) &&
    "Entries that setup has no record of writing were kept. Run this again with --force to remove them.",
    keptWarning(site, changes),
  ];
  return { ...byPart(results), ...byFolder(changes.results), warning: warnings.filter(Boolean).join(" ") || null };
}

/** After a move, or the loss of the receipts, the files that are just as setup would write them are still its own. */
function adoptUnrecorded(site: SetupSite, client: Client, draft: Draft, config: Config): void {
  for (const entry of teamFilesFor(site, client, config).entries) {
    if (!draft.receiptFor(entry) && satisfies(draft.find(entry)?.value ?? "", entry)) draft.install(entry, true);
  }
}

function keptWarning({ checkout }: SetupSite, { edited }: TeamChanges): string | false {
  const files = namePaths(edited.map((path) => relative(checkout ?? "/", path)));
  return edited.length > 0 && `Kept as you have written or edited them: ${files}. Add --force to change them too.`;
}

function isAsked({ part }: Pick<Address, "part">, { skip_mcp }: SetupOptions): boolean {
  return part !== "mcp" || !skip_mcp;
}

function usedEntries(draft: Draft, options: SetupOptions): Address[] {
  return draft.ownEntries().filter((entry) => isAsked(entry, options) && !isTeams(entry));
}

function byFolder(results: [Address, Status][]): Partial<Record<Part, PartReport>> {
  return Object.fromEntries([...Map.groupBy(results, ([{ part }]) => part)].map(([part, files]) => {
    const folder = dirname(files[0]![0].path.replace(/\/SKILL\.md$/, ""));
    const statuses = files.map(([, status]) => status);
    // A part that loses some of its files is still there.
    const isMixed = statuses.includes("removed") && statuses.some((status) => /^(created|unchanged)$/.test(status));
    return [part, {
      path: folder,
      status: isMixed ? "updated" : BY_WEIGHT.find((status) => statuses.includes(status)),
      files: Object.fromEntries(files.map(([{ path }, status]) => [relative(folder, path), status])),
    }];
  }));
}

function byPart(results: [Address, Status][]): Partial<Record<Part, PartReport>> {
  const ranked = results.filter(([{ format }]) => format !== "line")
    .sort(([, one], [, other]) => BY_WEIGHT.indexOf(other) - BY_WEIGHT.indexOf(one));
  return Object.fromEntries(ranked.map(([{ part, path }, status]) => [part, { path, status }]));
}

function flipSwitches({ repository }: SetupSite, client: Client, options: SetupOptions): void {
  for (const part of (["hooks", "mcp"] as const).filter((part) => isAsked({ part }, options))) {
    const path = switchPath(repository, client.name, part);
    if (options.remove) fs.rmSync(path, { force: true });
    else {
      makePrivateFolder(dirname(path));
      fs.writeFileSync(path, "", { mode: 0o600 });
    }
  }
}
