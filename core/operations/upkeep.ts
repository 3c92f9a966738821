import { resolve } from "node:path";
import * as v from "valibot";
import { clientsNamed } from "../clients/index.ts";
import { SETTINGS } from "../config/settings.ts";
import { diagnose } from "../coordination/doctor.ts";
import { adoptStack, initialise } from "../coordination/initialise.ts";
import type { Workspace } from "../coordination/workspace.ts";
import { name } from "../fields.ts";
import { backUpLedger } from "../ledger/backups.ts";
import { Ledger } from "../ledger/ledger.ts";
import { migrateLedger as migrate } from "../ledger/migrate.ts";
import { resetLedger as reset } from "../ledger/reset.ts";
import { schemaVersion } from "../ledger/schema.ts";
import { ClientChoice } from "./client_choice.ts";
import { defineOperation } from "./operation.ts";

/** Looking after a ledger never creates one on the way. */
function existingLedger({ ledger }: Workspace): Ledger {
  return new Ledger(ledger.place, false);
}

async function examineClients({ repository, cwd, config }: Workspace, choice: string) {
  if (!repository) return [];
  const site = await (await import("../clients/setup/site.ts")).surveySite(repository);
  const { examineClient } = await import("../clients/setup/examine_client.ts");
  return await Promise.all(clientsNamed(choice).map((client) => examineClient(site, client, cwd, config)));
}

/** Creates the ledger, and proposes checks. */
export const init = defineOperation({
  name: "init",
  description: "Create the ledger.",
  access: "operator",
  effect: "write",
  input: { register_checks: v.optional(v.boolean(), false), preset: v.optional(SETTINGS.preset.schema) },
  async run(workspace, { register_checks, preset }) {
    const places = initialise(workspace);
    if (preset) {
      const { setConfigValue } = await import("../config/set_config_value.ts");
      setConfigValue(workspace.config.path, workspace.stateFolder, "preset", preset);
    }
    return { ...places, ...preset && { preset }, ...await adoptStack(workspace, register_checks) };
  },
});

/** Says whether fmg is ready, and what to do if not. */
export const doctor = defineOperation({
  name: "doctor",
  description: "Check the installation.",
  access: "operator",
  effect: "read",
  input: { client: v.optional(ClientChoice) },
  run: async (workspace, { client }) =>
    diagnose(
      workspace,
      client ? await examineClients(workspace, client) : undefined,
      await (await import("../workers/examine_provider.ts")).examineProvider(workspace, false),
    ),
  failed: ({ ready }) => !ready,
});

/** Copies the ledger. */
export const backupLedger = defineOperation({
  name: "backup_ledger",
  description: "Back the ledger up.",
  access: "operator",
  effect: "write",
  input: {},
  run(workspace) {
    const ledger = existingLedger(workspace), database = ledger.place.path;
    return { database, backup: backUpLedger(ledger, ledger.connection((db) => schemaVersion(db, database))) };
  },
});

/** Migrates the ledger. */
export const migrateLedger = defineOperation({
  name: "migrate_ledger",
  description: "Bring the ledger to this version's schema.",
  access: "operator",
  effect: "write",
  input: { yes: v.optional(v.boolean(), false) },
  run: (workspace, { yes }) => migrate(existingLedger(workspace), yes),
});

/** Sets the ledger aside. */
export const resetLedger = defineOperation({
  name: "reset_ledger",
  description: "Set the ledger aside for an empty one or a backup.",
  access: "operator",
  effect: "destructive",
  input: { yes: v.optional(v.boolean(), false), from: v.optional(name(4096)) },
  run: (workspace, { yes, from }) =>
    reset(existingLedger(workspace), { apply: yes, from: from && resolve(workspace.cwd, from) }),
});
