import { Engine } from "./engine.ts";
import { installFileVfs } from "./file_vfs.ts";
import { OPEN, RESULT } from "./result_codes.ts";

/** What a statement can be given, and can give back. */
export type SqlValue = string | number | null | Uint8Array;

/** Why SQLite failed, in terms that a caller can act on. */
export type FailureCause = "busy" | "corrupt" | "unwritable" | "full" | "replaced" | "other";

/** Any failure of SQLite or of the file beneath it. */
export class DatabaseError extends Error {
  constructor(readonly failure: FailureCause, message: string) {
    super(message);
  }
}

/** By SQLite's result code, or by the system's error code. */
const FAILURES: Record<number | string, FailureCause> = {
  [RESULT.READONLY]: "unwritable",
  [RESULT.CORRUPT]: "corrupt",
  [RESULT.NOTADB]: "corrupt",
  [RESULT.FULL]: "full",
  EACCES: "unwritable",
  EPERM: "unwritable",
  EROFS: "unwritable",
  ENOSPC: "full",
  EDQUOT: "full",
  EFBIG: "full",
  EBUSY: "busy",
  ESTALE: "replaced",
};

const OPEN_FLAGS = { read: OPEN.READONLY, write: OPEN.READWRITE, create: OPEN.READWRITE | OPEN.CREATE };
const TEXT = 3, BLOB = 4, NULL = 5, COPY_VALUE = -1, KEEP_STATEMENT = 1;

let engine: Engine;
let systemError: NodeJS.ErrnoException | undefined;

/**
 * A SQLite file that many processes share. Statements are prepared once and kept. Never open the file by other means
 * during a transaction: POSIX would drop the lock.
 */
export class Database {
  readonly #db: number;
  readonly #statements = new Map<string, number>();

  /** Opens the file at an absolute `path`. Nothing is read until the first statement. */
  constructor(path: string, mode: keyof typeof OPEN_FLAGS) {
    if (!engine) installFileVfs(engine = new Engine(), (error) => systemError = error);
    const [result, db] = withOutPointer(path, (name, out) => engine.c.sqlite3_open_v2(name, out, OPEN_FLAGS[mode], 0));
    this.#db = db;
    if (result === RESULT.OK) return;
    const error = this.#error(result);
    this.close();
    throw error;
  }

  /** Runs statements that take no values, without keeping them. */
  script(sql: string): void {
    const [result] = withOutPointer(sql, (text) => engine.c.sqlite3_exec(this.#db, text, 0, 0, 0));
    if (result !== RESULT.OK) throw this.#error(result);
  }

  /** Runs one statement for its effect. */
  run(sql: string, ...values: SqlValue[]): void {
    this.#collect(sql, values, () => null);
  }

  /** Every row, as an array of its columns. */
  rows<Row extends SqlValue[]>(sql: string, ...values: SqlValue[]): Row[] {
    return this.#collect(sql, values, (statement) => {
      const length = engine.c.sqlite3_column_count(statement);
      return Array.from({ length }, (_, index) => columnValue(statement, index)) as Row;
    });
  }

  /** The first column of every row. */
  column<Value extends SqlValue>(sql: string, ...values: SqlValue[]): Value[] {
    return this.#collect(sql, values, (statement) => columnValue(statement, 0) as Value);
  }

  /** The first column of the first row. */
  value<Value extends SqlValue>(sql: string, ...values: SqlValue[]): Value | undefined {
    return this.column<Value>(sql, ...values)[0];
  }

  /** Runs `work` under the file's lock. It takes effect whole, or not at all if it throws. */
  transaction<Result>(work: () => Result): Result {
    this.run("BEGIN");
    try {
      const result = work();
      this.run("COMMIT");
      return result;
    } finally {
      if (!engine.c.sqlite3_get_autocommit(this.#db)) this.run("ROLLBACK");
    }
  }

  close(): void {
    for (const statement of this.#statements.values()) engine.c.sqlite3_finalize(statement);
    this.#statements.clear();
    engine.c.sqlite3_close_v2(this.#db);
  }

  #collect<Row>(sql: string, values: SqlValue[], read: (statement: number) => Row): Row[] {
    const statement = this.#statements.get(sql) ?? this.#prepare(sql), rows: Row[] = [];
    try {
      for (const [index, value] of values.entries()) {
        const result = bind(statement, index + 1, value);
        if (result !== RESULT.OK) throw this.#error(result);
      }
      let result: number;
      while ((result = engine.c.sqlite3_step(statement)) === RESULT.ROW) rows.push(read(statement));
      if (result !== RESULT.DONE) throw this.#error(result);
      return rows;
    } finally {
      engine.c.sqlite3_reset(statement);
    }
  }

  #prepare(sql: string): number {
    const [result, statement] = withOutPointer(
      sql,
      (text, out) => engine.c.sqlite3_prepare_v3(this.#db, text, -1, KEEP_STATEMENT, out, 0),
    );
    if (result !== RESULT.OK) throw this.#error(result);
    this.#statements.set(sql, statement);
    return statement;
  }

  #error(result: number): DatabaseError {
    const cause = systemError;
    systemError = undefined;
    const failure = FAILURES[cause?.code ?? result] ?? "other";
    return new DatabaseError(failure, cause?.message ?? engine.text(engine.c.sqlite3_errmsg(this.#db)));
  }
}

/** Calls a C function with a string and a place for one pointer, and gives its result code and that pointer. */
function withOutPointer(text: string, call: (text: number, out: number) => number): [number, number] {
  const pointer = engine.allocate(text), out = engine.struct([0]);
  const answer: [number, number] = [call(pointer, out), engine.heap.readInt32LE(out)];
  engine.c.free(pointer);
  engine.c.free(out);
  return answer;
}

function bind(statement: number, index: number, value: SqlValue): number {
  const { c } = engine;
  if (value === null) return c.sqlite3_bind_null(statement, index);
  if (Number.isSafeInteger(value)) return c.sqlite3_bind_int64(statement, index, BigInt(value as number));
  if (typeof value === "number") return c.sqlite3_bind_double(statement, index, value);
  const length = Buffer.byteLength(value), pointer = engine.allocate(value, length);
  const bindBytes = typeof value === "string" ? c.sqlite3_bind_text : c.sqlite3_bind_blob;
  const result = bindBytes(statement, index, pointer, length, COPY_VALUE);
  c.free(pointer);
  return result;
}

function columnValue(statement: number, index: number): SqlValue {
  const { c } = engine, type = c.sqlite3_column_type(statement, index);
  if (type === NULL) return null;
  if (type !== TEXT && type !== BLOB) return c.sqlite3_column_double(statement, index);
  const start = c.sqlite3_column_blob(statement, index), end = start + c.sqlite3_column_bytes(statement, index);
  return type === TEXT ? engine.heap.toString("utf8", start, end) : new Uint8Array(engine.heap.subarray(start, end));
}
