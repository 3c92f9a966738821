import sqliteWasm from "@sqlite.org/sqlite-wasm/sqlite3.wasm" with { type: "bytes" };

/** The part of SQLite's C interface in use. Pointers are offsets into {@link Engine.heap}. */
export interface SqliteC {
  __wasm_call_ctors(): void;
  __indirect_function_table: WebAssembly.Table;
  malloc(size: number): number;
  free(pointer: number): void;
  sqlite3_vfs_register(vfs: number, makeDefault: number): number;
  sqlite3_open_v2(path: number, out: number, flags: number, vfs: number): number;
  sqlite3_close_v2(db: number): number;
  sqlite3_errmsg(db: number): number;
  sqlite3_get_autocommit(db: number): number;
  sqlite3_exec(db: number, sql: number, callback: 0, argument: 0, error: 0): number;
  sqlite3_prepare_v3(db: number, sql: number, length: number, flags: number, out: number, tail: 0): number;
  sqlite3_step(statement: number): number;
  sqlite3_reset(statement: number): number;
  sqlite3_finalize(statement: number): number;
  sqlite3_bind_null(statement: number, index: number): number;
  sqlite3_bind_int64(statement: number, index: number, value: bigint): number;
  sqlite3_bind_double(statement: number, index: number, value: number): number;
  sqlite3_bind_text(statement: number, index: number, text: number, length: number, destructor: number): number;
  sqlite3_bind_blob(statement: number, index: number, bytes: number, length: number, destructor: number): number;
  sqlite3_column_count(statement: number): number;
  sqlite3_column_type(statement: number, index: number): number;
  sqlite3_column_double(statement: number, index: number): number;
  sqlite3_column_blob(statement: number, index: number): number;
  sqlite3_column_bytes(statement: number, index: number): number;
}

const PAGE_BYTES = 65_536, MAXIMUM_PAGES = 32_768;

/**
 * The package's compiled SQLite, without its JavaScript layer: starting that layer takes as long as all the rest of
 * a command. The module's file imports are never reached, because our VFS is the default.
 */
export class Engine {
  readonly c: SqliteC;
  readonly #memory = new WebAssembly.Memory({ initial: 128, maximum: MAXIMUM_PAGES });
  #heap = Buffer.from(this.#memory.buffer);

  constructor() {
    const provided: Record<string, unknown> = {
      memory: this.#memory,
      emscripten_date_now: Date.now,
      emscripten_get_now: () => performance.now(),
      emscripten_get_heap_max: () => MAXIMUM_PAGES * PAGE_BYTES,
      emscripten_resize_heap: (size: number) => this.#grow(size >>> 0),
      environ_sizes_get: (count: number, size: number) => (this.setInt(count, 0), this.setInt(size, 0), 0),
      environ_get: () => 0,
    };
    const imports = new Proxy({}, {
      get: (_, name: string) =>
        provided[name] ?? (() => {
          throw new Error(`SQLite called "${name}", which is not provided`);
        }),
    });
    const module = new WebAssembly.Module(sqliteWasm as BufferSource);
    const instance = new WebAssembly.Instance(module, { env: imports, wasi_snapshot_preview1: imports });
    this.c = instance.exports as unknown as SqliteC;
    this.c.__wasm_call_ctors();
  }

  /** SQLite's memory. Any call into SQLite may replace it, so it must not be kept. */
  get heap(): Buffer {
    return this.#heap;
  }

  setInt(pointer: number, value: number): void {
    this.#heap.writeInt32LE(value, pointer);
  }

  /** Reads a NUL-terminated string. */
  text(pointer: number): string {
    return this.#heap.toString("utf8", pointer, this.#heap.indexOf(0, pointer));
  }

  /** Copies a value of `length` bytes into SQLite's memory, NUL-terminated. The caller frees it. */
  allocate(value: string | Uint8Array, length: number = Buffer.byteLength(value)): number {
    const pointer = this.c.malloc(length + 1);
    if (!pointer) throw new Error(`SQLite has no memory left for ${length} bytes`);
    if (typeof value === "string") this.#heap.write(value, pointer, length);
    else this.#heap.set(value, pointer);
    this.#heap[pointer + length] = 0;
    return pointer;
  }

  /** Lays out a C struct of 32-bit fields that lives as long as the process. */
  struct(fields: number[]): number {
    return this.allocate(new Uint8Array(Int32Array.from(fields).buffer));
  }

  #grow(size: number): number {
    const pages = this.#heap.length / PAGE_BYTES, needed = Math.ceil(size / PAGE_BYTES);
    if (needed > MAXIMUM_PAGES) return 0;
    this.#memory.grow(Math.min(Math.max(needed, Math.ceil(pages * 1.25)), MAXIMUM_PAGES) - pages);
    this.#heap = Buffer.from(this.#memory.buffer);
    return 1;
  }
}
