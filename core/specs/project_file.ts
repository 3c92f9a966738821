import { join } from "node:path";
import { mainCheckout } from "../config/locations.ts";
import type { Workspace } from "../coordination/workspace.ts";
import { requireRepository } from "../git/repository.ts";
import { readProjectFile, writeProjectFile } from "../platform/project_files.ts";

/** A text file that people also edit. It is never reached through a link, and keeps its line ends and its BOM. */
export class ProjectFile {
  readonly path: string;

  /** `relative` starts at `root`, which may itself lie behind a link. */
  constructor(readonly root: string, readonly relative: string) {
    this.path = join(root, relative);
  }

  /** A file of the main checkout, which all worktrees share. */
  static shared({ repository, cwd }: Workspace, relative: string): ProjectFile {
    return new ProjectFile(mainCheckout(repository ?? requireRepository(cwd, `use ${relative}`)), relative);
  }

  /** Its text with plain line ends, or null if there is no such file. */
  read(): string | null {
    return readProjectFile(this.root, this.relative);
  }

  write(text: string): void {
    writeProjectFile(this.root, this.relative, text);
  }
}
