// Entries in a user's own config serve every repository. An empty file in a repository's state folder turns one on.
import { join } from "node:path";
import { stateFolder } from "../config/locations.ts";
import type { Repository } from "../git/repository.ts";
import { fs } from "../platform/fs.ts";
import type { Part } from "./client.ts";

/** The file whose presence turns that part of that client on. */
export function switchPath(repository: Repository, client: string, part: Part): string {
  return join(stateFolder(repository), "clients", `${client}-${part}`);
}

/** Whether setup has turned that part of that client on for this repository. */
export function isSetUp(repository: Repository | null, client: string, part: Part): boolean {
  return repository !== null && fs.existsSync(switchPath(repository, client, part));
}
