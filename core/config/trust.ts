import { join } from "node:path";
import * as v from "valibot";
import { sha256 } from "../platform/sha256.ts";
import type { Entry } from "./parse_config.ts";
import { readStateFile, updateStateFile } from "./state_file.ts";

type Confirmable = Pick<Entry, "key" | "value">;

/** Each confirmed key, with the hash of the value that was confirmed. */
const TrustFile = v.object({
  version: v.optional(v.literal(1), 1),
  settings: v.optional(v.record(v.string(), v.string()), {}),
});

function hashOf(entry: Confirmable): string {
  return `sha256:${sha256(JSON.stringify(entry.value))}`;
}

/** The entries that need the operator's trust and do not have it for their present value. */
export function untrustedEntries(stateFolder: string, entries: Entry[]): Entry[] {
  const sensitive = entries.filter((entry) => entry.needsTrust);
  if (sensitive.length === 0) return [];
  const { settings } = readStateFile(join(stateFolder, "trust.json"), TrustFile);
  return sensitive.filter((entry) => settings[entry.key] !== hashOf(entry));
}

/** Records that the operator confirmed these values; with `only`, every earlier confirmation is dropped. */
export function recordTrust(stateFolder: string, entries: Confirmable[], { only }: { only: boolean }): void {
  updateStateFile(join(stateFolder, "trust.json"), TrustFile, (file) => ({
    ...file,
    settings: { ...!only && file.settings, ...Object.fromEntries(entries.map((entry) => [entry.key, hashOf(entry)])) },
  }));
}
