/** The folder of a project, as far as detection needs it. */
export interface Root {
  /** The first of these files or folders that is there. */
  find(...names: string[]): string | undefined;
  /** Like `find`, but for a project in a folder of a checkout it looks at the top too, where a workspace has its lock. */
  findShared(name: string): boolean;
  /** A file's text without its comment lines; empty if it is not there. */
  read(name: string): string;
}

/** How a project is worked on. A check is listed only if the project shows that it has one. */
export interface Toolchain {
  language: string;
  package_manager: string;
  install: string[] | null;
  checks: Partial<Record<"test" | "typecheck" | "lint" | "build", string[] | false | undefined>>;
}
