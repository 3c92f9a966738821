import { dirname, join } from "node:path";
import { mainCheckout } from "../config/locations.ts";
import type { Workspace } from "../coordination/workspace.ts";
import { requireRepository } from "../git/repository.ts";
import { readTextFile, refuseSymlink, replaceFile } from "../platform/files.ts";
import { fs } from "../platform/fs.ts";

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
    this.#refuseLinks();
    return readTextFile(this.path)?.replace(/\r\n?/g, "\n") ?? null;
  }

  write(text: string): void {
    this.#refuseLinks();
    const stat = fs.statSync(this.path, { throwIfNoEntry: false }),
      old = stat ? fs.readFileSync(this.path, "utf8") : "";
    const saved = (old.startsWith("\ufeff") ? "\ufeff" : "") + text.replaceAll("\n", /\r\n?|\n/.exec(old)?.[0] ?? "\n");
    fs.mkdirSync(dirname(this.path), { recursive: true });
    replaceFile(this.path, saved, stat ? stat.mode & 0o777 : 0o644);
  }

  #refuseLinks(): void {
    for (let path = this.relative; path !== "."; path = dirname(path)) refuseSymlink(join(this.root, path));
  }
}
