import { join } from "node:path";
import type { Workspace } from "../coordination/workspace.ts";
import { makePrivateFolder, replaceFile } from "../platform/files.ts";
import { fs } from "../platform/fs.ts";
import { sha256 } from "../platform/sha256.ts";
import type { Feature } from "./features.ts";

/**
 * Something that a feature keeps between two steps, such as an adviser's reply, so that whoever takes the next step
 * finds it. Its key holds all that it depends on. If it is lost, the step that made it is taken again.
 */
export class Kept<Value> {
  readonly #folder: string;
  readonly #path: string;

  constructor(workspace: Workspace, feature: Feature, kind: string, key: unknown) {
    this.#folder = folderOf(workspace, feature);
    this.#path = join(this.#folder, `${kind}-${sha256(JSON.stringify(key)).slice(0, 32)}.json`);
  }

  read(): Value | undefined {
    return fs.existsSync(this.#path) ? JSON.parse(fs.readFileSync(this.#path, "utf8")) : undefined;
  }

  write(value: Value): void {
    makePrivateFolder(this.#folder);
    replaceFile(this.#path, JSON.stringify(value));
  }

  forget(): void {
    fs.rmSync(this.#path, { force: true });
  }
}

/** Removes all that a feature has kept. */
export function forgetKept(workspace: Workspace, feature: Feature): void {
  fs.rmSync(folderOf(workspace, feature), { recursive: true, force: true });
}

function folderOf({ stateFolder }: Workspace, { id }: Feature): string {
  return join(stateFolder, "features", id);
}
