import { dirname } from "node:path";
import { type ErrorCode, toFmgError } from "../../fmg_error.ts";
import { makePrivateFolder } from "../../platform/files.ts";
import { fs } from "../../platform/fs.ts";
import type { Client, Part } from "../client.ts";
import { isSetUp, switchPath } from "../switches.ts";
import { Draft, sameAddress, type Status } from "./draft.ts";
import type { Address } from "./format.ts";
import { readReceipts, type Receipts, withReceipts } from "./receipts.ts";
import { entriesFor, type SetupSite, skillPath } from "./site.ts";

/** What `fmg setup` was asked for. */
export interface SetupOptions {
  force: boolean;
  skip_mcp: boolean;
  dry_run: boolean;
  remove: boolean;
}

/** What happened, or would happen, to one part of a client. */
export interface PartReport {
  path: string;
  status: Status;
}

/** How setup went for one client. After an error, none of its files was changed. */
export interface ClientReport extends Record<Part, PartReport | null> {
  client: string;
  mcp_configured: boolean;
  next_step: string | null;
  warning: string | null;
  error: `${ErrorCode}: ${string}` | null;
}

/** Where a part has several entries, the first of these that any has stands for all. */
const BY_WEIGHT: Status[] = ["updated", "created", "removed", "kept", "unchanged", "absent"];

/** Sets clients up, or undoes that. One that fails does not stop the rest. */
export function setUpClients(site: SetupSite, clients: Client[], options: SetupOptions): ClientReport[] {
  const runAll = (receipts: Receipts, save?: () => void) =>
    clients.map((client): ClientReport => {
      const untouched = { client: client.name, skill: null, mcp: null, hooks: null, mcp_configured: false };
      try {
        const draft = new Draft(
          receipts,
          { client: client.name, repository: site.repository.commonDir },
          options.force,
        );
        const report = (options.remove ? uninstall : install)(site, client, draft, options);
        if (save) draft.write();
        Object.assign(receipts, draft.receipts);
        save?.();
        if (save) flipSwitches(site, client, options);
        return { ...untouched, next_step: null, warning: null, ...report, error: null };
      } catch (thrown) {
        const { code, message } = toFmgError(thrown);
        return { ...untouched, next_step: null, warning: null, error: `${code}: ${message}` };
      }
    });
  return options.dry_run ? runAll(readReceipts(site.home)) : withReceipts(site.home, runAll);
}

function install(site: SetupSite, client: Client, draft: Draft, options: SetupOptions): Partial<ClientReport> {
  const entries = entriesFor(site, client).filter((entry) => isAsked(entry, options));
  // What an earlier version or an earlier layout of the files called for.
  for (const old of usedEntries(draft, options)) {
    if (!entries.some((entry) => sameAddress(entry, old))) draft.uninstall(old);
  }
  const wasSetUp = isSetUp(site.repository, client.name, "hooks");
  const parts = byPart(entries.map((entry) => [entry, draft.install(entry, wasSetUp)])), path = skillPath(site, client);
  // A skill that is committed is the team's.
  const skill = parts.skill ?? (path && fs.existsSync(path) ? { path, status: "kept" as const } : null);
  const warning = skill ? null : `The skill was left out: ${client.skills} is not a folder of a checkout's own.`;
  return { ...parts, skill, mcp_configured: !options.skip_mcp, next_step: client.nextStep, warning };
}

function uninstall(site: SetupSite, client: Client, draft: Draft, options: SetupOptions): Partial<ClientReport> {
  const isGone = (repository: string) => !fs.existsSync(repository);
  // By force, this repository takes over from those that were moved or deleted, and so removes their entries too.
  for (const { users } of options.force ? draft.receipts.entries : []) {
    for (const user of users) {
      if (user.client === client.name && isGone(user.repository)) Object.assign(user, draft.user);
    }
  }
  const used = usedEntries(draft, options);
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
  ];
  return { ...byPart(results), warning: warnings.filter(Boolean).join(" ") || null };
}

function isAsked({ part }: Pick<Address, "part">, { skip_mcp }: SetupOptions): boolean {
  return part !== "mcp" || !skip_mcp;
}

function usedEntries(draft: Draft, options: SetupOptions): Address[] {
  return draft.receipts.entries.filter((entry) => isAsked(entry, options) && entry.users.some((u) => draft.isUser(u)));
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
