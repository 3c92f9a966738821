import { dirname } from "node:path";
import { Database } from "../../../wasm/sqlite/database.ts";
import type { Repository } from "../../git/repository.ts";
import { makePrivateFolder } from "../../platform/files.ts";
import { fs } from "../../platform/fs.ts";
import { VERSION } from "../../version.ts";
import { cachePath } from "./cache_file.ts";
import { type FileSummary, shortName } from "./file_summary.ts";
import type { IndexedFile } from "./symbol_index.ts";

const SCHEMA = `
  CREATE TABLE IF NOT EXISTS state (version TEXT);
  CREATE TABLE IF NOT EXISTS files (path TEXT PRIMARY KEY, blob TEXT, namespace TEXT, mentions TEXT);
  CREATE TABLE IF NOT EXISTS names (short TEXT, reversed TEXT, path TEXT, definition TEXT);
  CREATE INDEX IF NOT EXISTS names_short ON names (short);
  CREATE INDEX IF NOT EXISTS names_reversed ON names (reversed);
  CREATE INDEX IF NOT EXISTS names_path ON names (path)`;

const MOST_NEIGHBOURS = 300;

/**
 * The names that one commit defines and mentions. Declaring an intent consults it every time, so unlike the symbol
 * index it answers without Git, a parser or reading all of itself. It is a cache, with a lock of its own.
 */
export class NameTable {
  readonly #db: Database;

  constructor(readonly path: string) {
    makePrivateFolder(dirname(path));
    this.#db = new Database(path, "create");
  }

  /** Where a repository's table is. Another version of fmg may read code differently, so each has its own. */
  static pathFor(repository: Repository): string {
    return cachePath(repository, `names-${VERSION}.sqlite3`);
  }

  /** The commit that it describes in full, if any. */
  get commit(): string | undefined {
    return this.#db.value("PRAGMA schema_version") === 0 ? undefined : this.#db.value("SELECT version FROM state");
  }

  /** The blob that it holds for each path. */
  blobs(): Map<string, string> {
    this.#db.transaction(() => this.#db.script(SCHEMA));
    return new Map(this.#db.rows<[string, string]>("SELECT path, blob FROM files"));
  }

  /** Drops some files and adds others. `commit` is given if that makes the table complete. */
  update(dropped: string[], added: (IndexedFile & { blob: string })[], commit: string | undefined): void {
    const db = this.#db;
    db.transaction(() => {
      for (const path of [...dropped, ...added.map(({ path }) => path)]) {
        for (const table of ["files", "names"]) db.run(`DELETE FROM ${table} WHERE path = ?`, path);
      }
      for (const { path, blob, summary: { namespace, uses, definitions } } of added) {
        db.run("INSERT INTO files VALUES (?, ?, ?, ?)", path, blob, namespace ?? null, ` ${uses.join(" ")} `);
        for (const [name, kind, line, endLine, , visibility] of definitions) {
          const short = shortName(name).toLowerCase(),
            definition = [name, kind, line, endLine, "", visibility];
          db.run("INSERT INTO names VALUES (?, ?, ?, ?)", short, reversed(short), path, JSON.stringify(definition));
        }
      }
      db.run("DELETE FROM state");
      if (commit) db.run("INSERT INTO state VALUES (?)", commit);
    });
  }

  /** The definitions whose own name is `name`, in any letter case. */
  named(name: string): IndexedFile[] {
    return this.#definitions("short = ?", name.toLowerCase());
  }

  /** Definitions that could be what a misspelt `name` meant: of about its length, with its start or its end. */
  near(name: string): IndexedFile[] {
    const short = name.toLowerCase(), kept = Math.max(1, Math.floor(short.length / 3));
    return Object.entries({ short, reversed: reversed(short) }).flatMap(([column, text]) =>
      this.#definitions(
        `${column} >= ?1 AND ${column} < ?1 || x'ff' AND abs(length(${column}) - ?2) <= 4 LIMIT ${MOST_NEIGHBOURS}`,
        text.slice(0, kept),
        text.length,
      )
    );
  }

  /** The names that a file mentions. */
  mentionsIn(path: string): string[] {
    return this.#db.value<string>("SELECT mentions FROM files WHERE path = ?", path)?.trim().split(" ") ?? [];
  }

  /** The files that mention a name. */
  mentioning(name: string): string[] {
    return this.#db.column("SELECT path FROM files WHERE instr(mentions, ?)", ` ${name} `);
  }

  /** Closes the table; with `discard`, deletes it too. */
  close(discard = false): void {
    this.#db.close();
    if (discard) { for (const suffix of ["", "-journal"]) fs.rmSync(this.path + suffix, { force: true }); }
  }

  #definitions(condition: string, ...values: (string | number)[]): IndexedFile[] {
    const sql = `SELECT path, namespace, definition FROM names JOIN files USING (path) WHERE ${condition}`;
    return this.#db.rows<[string, string | null, string]>(sql, ...values).map(([path, namespace, definition]) => {
      const summary: FileSummary = { definitions: [JSON.parse(definition)], uses: [], imports: [], renames: [] };
      return { path, summary: namespace ? { ...summary, namespace } : summary };
    });
  }
}

function reversed(text: string): string {
  return [...text].reverse().join("");
}
