import { join } from "node:path";
import { DatabaseError } from "../../wasm/sqlite/database.ts";
import { type DeclaredScope, formatScope } from "../conflicts/scope.ts";
import { FmgError } from "../fmg_error.ts";
import { readMainHead } from "../git/commits.ts";
import type { Repository } from "../git/repository.ts";
import { readTextFile } from "../platform/files.ts";
import { findDefinitions, nearestNames, ownName } from "../symbols/index/find_symbols.ts";
import { NameTable } from "../symbols/index/name_table.ts";
import { isTestPath } from "../symbols/paths.ts";

/** The names in the main checkout's commit, against which every agent's declarations are read alike. */
export class CodeNames {
  constructor(readonly repository: Repository, readonly commit: string, readonly table: NameTable) {}

  /** Ties a symbol scope to the one definition that it names, if there is just one. */
  resolve(scope: DeclaredScope): DeclaredScope {
    const found = scope.kind === "symbol" ? this.#definitions(scope.key) : [];
    const outsideTests = found.filter(({ file }) => !isTestPath(file));
    const [first, ...others] = outsideTests.length > 0 ? outsideTests : found;
    if (!first || others.some(({ name, file }) => name !== first.name || file !== first.file)) return scope;
    // A new function is not an existing method that happens to have its name.
    if (scope.operation === "add" && scope.key === ownName(scope.key) && first.name !== scope.key) return scope;
    return { ...scope, resolved: { name: first.name, file: first.file } };
  }

  /** "Did you mean" for each symbol that should exist and does not, while a similar one does. */
  misspellings(scopes: DeclaredScope[]): string[] {
    return scopes.flatMap((scope) => {
      const { kind, key, resolved, operation, inferred } = scope;
      if (kind !== "symbol" || resolved || operation === "add" && !inferred || this.#definitions(key).length > 0) {
        return [];
      }
      const names = nearestNames({ files: () => this.table.near(ownName(key)) }, key);
      const guesses = names.map((name) => `symbol:${name}`).join(" or ");
      return guesses ? `The code defines no ${formatScope(scope)}. Did you mean ${guesses}?` : [];
    });
  }

  #definitions(key: string) {
    return findDefinitions(
      { files: () => this.table.named(ownName(key)) },
      key.replace(/^\w+(?=::)/, (root) => this.#isCrate(root) ? "crate" : root),
    );
  }

  /** Whether `name` is the Rust crate at the top of the checkout, which no folder is named for. */
  #isCrate(name: string): boolean {
    const manifest = readTextFile(join(this.repository.root, "Cargo.toml")) ?? "";
    return /^\[package\][^]*?^name\s*=\s*["']([\w-]+)/m.exec(manifest)?.[1]?.replaceAll("-", "_") === name;
  }
}

/** A server keeps its table open between calls. */
let open: NameTable | undefined;

/**
 * Opens the names for the symbols spelled `keys`. Without a commit or a usable cache there are none, and scopes are
 * matched by their spelling alone.
 */
export async function openCodeNames(
  repository: Repository,
  keys: string[],
  retry = true,
): Promise<CodeNames | undefined> {
  const path = NameTable.pathFor(repository);
  try {
    const { commit } = await readMainHead(repository);
    if (!commit) return undefined;
    if (open?.path !== path) open = new NameTable(path);
    const table = open;
    if (table.commit !== commit) {
      const { updateNameTable } = await import("../symbols/index/update_name_table.ts");
      await updateNameTable(repository, table, commit, keys.map(ownName));
    }
    return new CodeNames(repository, commit, table);
  } catch (error) {
    if (error instanceof FmgError || (error as NodeJS.ErrnoException).syscall) return undefined;
    if (!(error instanceof DatabaseError)) throw error;
    open?.close(error.failure === "corrupt");
    open = undefined;
    return retry && error.failure !== "busy" ? openCodeNames(repository, keys, false) : undefined;
  }
}
