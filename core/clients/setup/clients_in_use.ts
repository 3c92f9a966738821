import { FmgError } from "../../fmg_error.ts";
import { DISK } from "../../guard/disk.ts";
import { findProgram } from "../../platform/find_program.ts";
import type { Client } from "../client.ts";
import { CLIENTS } from "../index.ts";
import { isSetUp } from "../switches.ts";
import { readReceipts } from "./receipts.ts";
import type { SetupSite } from "./site.ts";

/** The clients that are set up here already, are on PATH or, like an editor's extension, have only left their settings. */
export function clientsInUse(site: SetupSite): Client[] {
  const madeBySetup = readReceipts(site.home).folders;
  const hasSettings = (folder: string) => DISK.kind(folder) === "folder" && !madeBySetup.includes(folder);
  const found = CLIENTS.filter((client) =>
    isSetUp(site.repository, client.name, "hooks") || client.programs.some((program) => findProgram(program, "/")) ||
    hasSettings(DISK.realPath(client.userFolder(site)))
  );
  if (found.length > 0) return found;
  throw new FmgError(
    "NOT_FOUND",
    "Cannot choose a client to set up: none is on PATH, or has settings in your home folder. " +
      `Name one, as in "fmg setup claude": ${CLIENTS.map(({ name }) => name).join(", ")} or all.`,
  );
}
