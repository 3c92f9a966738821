import type { Engine } from "./engine.ts";
import { functionPointers } from "./function_pointers.ts";
import { OPEN, RESULT } from "./result_codes.ts";
import { SharedFile, syncFolderOf } from "./shared_file.ts";

const fs = process.getBuiltinModule("node:fs");

const MAXIMUM_PATH_BYTES = 4096, SECTOR_BYTES = 4096, POWERSAFE_OVERWRITE = 0x1000, UNIX_EPOCH_JULIAN_DAY = 2440587.5;

/**
 * Makes real files SQLite's default storage. `onFailure` receives the system's error, since SQLite's own message
 * would only say "disk I/O error".
 */
export function installFileVfs(engine: Engine, onFailure: (error: NodeJS.ErrnoException) => void): void {
  const files = new Map<number, SharedFile>();

  /** An exception must not unwind through SQLite's stack, so it becomes a result code. */
  function attempt(action: () => unknown, failure: number = RESULT.IOERR): number {
    try {
      action();
      return RESULT.OK;
    } catch (error) {
      onFailure(error as NodeJS.ErrnoException);
      return failure;
    }
  }

  function read(file: number, into: number, length: number, offset: bigint): number {
    let count = 0;
    const result = attempt(() => count = files.get(file)!.read(engine.heap, into, length, Number(offset)));
    if (result !== RESULT.OK || count === length) return result;
    engine.heap.fill(0, into + count, into + length);
    return RESULT.IOERR_SHORT_READ;
  }

  function open(_vfs: number, name: number, file: number, flags: number, outFlags: number): number {
    // A sqlite3_file is one pointer to its methods; SQLite closes a file that failed to open unless that is null.
    engine.setInt(file, 0);
    return attempt(() => {
      const mode = {
        readOnly: !(flags & OPEN.READWRITE),
        create: !!(flags & OPEN.CREATE),
        journal: !!(flags & OPEN.MAIN_JOURNAL),
      };
      files.set(file, new SharedFile(engine.text(name), mode));
      engine.setInt(file, ioMethods);
      if (outFlags) engine.setInt(outFlags, flags);
    }, RESULT.CANTOPEN);
  }

  const x = functionPointers(engine.c.__indirect_function_table, {
    close: ["i", (file: number) => attempt(() => (files.get(file)!.close(), files.delete(file)))],
    read: ["iiij", read],
    write: [
      "iiij",
      (file: number, from: number, length: number, offset: bigint) =>
        attempt(() => files.get(file)!.write(engine.heap, from, length, Number(offset))),
    ],
    truncate: ["ij", (file: number, size: bigint) => attempt(() => files.get(file)!.truncate(Number(size)))],
    sync: ["ii", (file: number) => attempt(() => files.get(file)!.sync())],
    fileSize: [
      "ii",
      (file: number, out: number) => attempt(() => engine.heap.writeBigInt64LE(BigInt(files.get(file)!.size()), out)),
    ],
    lock: ["ii", (file: number) => attempt(() => files.get(file)!.lock())],
    unlock: ["ii", (file: number, level: number) => attempt(() => level === 0 && files.get(file)!.unlock())],
    // Asked only while this process holds the one lock, so no other can be writing.
    checkReservedLock: ["ii", (_file: number, out: number) => attempt(() => engine.setInt(out, 0))],
    fileControl: ["iii", () => RESULT.NOTFOUND],
    sectorSize: ["i", () => SECTOR_BYTES],
    deviceCharacteristics: ["i", () => POWERSAFE_OVERWRITE],
    open: ["iiiii", open],
    delete: ["iii", (_vfs: number, name: number, syncFolder: number) =>
      attempt(() => {
        fs.unlinkSync(engine.text(name));
        if (syncFolder) syncFolderOf(engine.text(name));
      })],
    access: [
      "iiii",
      (_vfs: number, name: number, _flags: number, out: number) =>
        attempt(() => engine.setInt(out, Number(fs.existsSync(engine.text(name))))),
    ],
    fullPathname: ["iiii", (_vfs: number, name: number, size: number, out: number) => {
      const end = engine.heap.indexOf(0, name) + 1;
      return end - name > size ? RESULT.CANTOPEN : attempt(() => engine.heap.copyWithin(out, name, end));
    }],
    randomness: ["iii", (_vfs: number, length: number, out: number) => {
      engine.heap.set(crypto.getRandomValues(new Uint8Array(length)), out);
      return length;
    }],
    currentTime: [
      "ii",
      (_vfs: number, out: number) =>
        attempt(() => engine.heap.writeDoubleLE(Date.now() / 86_400_000 + UNIX_EPOCH_JULIAN_DAY, out)),
    ],
  });

  // Version 1 of sqlite3_io_methods and of sqlite3_vfs, field by field.
  const ioMethods = engine.struct([
    ...[1, x.close, x.read, x.write, x.truncate, x.sync, x.fileSize],
    ...[x.lock, x.unlock, x.checkReservedLock, x.fileControl, x.sectorSize, x.deviceCharacteristics],
  ]);
  const vfs = engine.struct([
    ...[1, /* szOsFile */ 8, MAXIMUM_PATH_BYTES, /* pNext */ 0, engine.allocate("file"), /* pAppData */ 0],
    ...[x.open, x.delete, x.access, x.fullPathname, /* the four xDl methods */ 0, 0, 0, 0],
    ...[x.randomness, /* xSleep */ 0, x.currentTime, /* xGetLastError */ 0],
  ]);
  engine.c.sqlite3_vfs_register(vfs, 1);
}
