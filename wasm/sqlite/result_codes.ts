/** SQLite's result codes, from sqlite3.h. */
export const RESULT = {
  OK: 0,
  BUSY: 5,
  READONLY: 8,
  IOERR: 10,
  CORRUPT: 11,
  NOTFOUND: 12,
  FULL: 13,
  CANTOPEN: 14,
  NOTADB: 26,
  ROW: 100,
  DONE: 101,
  IOERR_SHORT_READ: 522,
} as const;

/** The flags of `sqlite3_open_v2` and `xOpen`. */
export const OPEN = { READONLY: 1, READWRITE: 2, CREATE: 4, MAIN_JOURNAL: 0x800 } as const;
