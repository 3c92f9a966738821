import { isUnlocked, tryLock, unlock, waitUntil } from "./file_lock.ts";

const fs = process.getBuiltinModule("node:fs");

/** How long a transaction waits for another process's lock. */
export const LOCK_TIMEOUT_MS = 10_000;

/** Where SQLite keeps the counter that every commit raises. */
const CHANGE_COUNTER_OFFSET = 24;

/** An error with a system-style code, for the two failures that no system call reports. */
function failure(code: "EBUSY" | "ESTALE", message: string): NodeJS.ErrnoException {
  return Object.assign(new Error(message), { code });
}

/**
 * A database or journal file. A transaction holds one exclusive lock from its first read to its end, so readers take
 * turns too. A read-only descriptor cannot lock; it waits for writers, and fails if one commits under it.
 */
export class SharedFile {
  readonly #fd: number;
  #locked = false;
  /** For a read-only transaction: the change counter when it began. */
  #version: number | undefined;
  /** A new journal protects nothing until its folder entry is durable too. */
  #folderUnsynced: boolean;

  constructor(readonly path: string, readonly mode: { readOnly: boolean; create: boolean; journal: boolean }) {
    const { O_RDONLY, O_RDWR, O_CREAT, O_NOFOLLOW } = fs.constants;
    this.#fd = fs.openSync(path, (mode.readOnly ? O_RDONLY : O_RDWR) | (mode.create ? O_CREAT : 0) | O_NOFOLLOW, 0o600);
    this.#folderUnsynced = mode.create && mode.journal && this.size() === 0;
  }

  /** Gives the number of bytes read. */
  read(into: Uint8Array, at: number, length: number, offset: number): number {
    const read = fs.readSync(this.#fd, into, at, length, offset);
    if (this.#version !== undefined && this.#version !== this.#settledVersion()) {
      throw failure("EBUSY", "another process wrote to the file during a read-only transaction");
    }
    return read;
  }

  write(from: Uint8Array, at: number, length: number, offset: number): void {
    for (let done = 0; done < length;) done += fs.writeSync(this.#fd, from, at + done, length - done, offset + done);
  }

  truncate(size: number): void {
    fs.ftruncateSync(this.#fd, size);
  }

  size(): number {
    return fs.fstatSync(this.#fd).size;
  }

  sync(): void {
    fs.fdatasyncSync(this.#fd);
    if (this.#folderUnsynced) syncFolderOf(this.path);
    this.#folderUnsynced = false;
  }

  lock(): void {
    if (this.#locked || this.#version !== undefined) return;
    if (this.mode.readOnly) this.#version = this.#settledVersion();
    else {
      this.#await(tryLock);
      this.#locked = true;
    }
    // What is written to a file that was moved away is lost, so this is checked under every lock.
    if (fs.fstatSync(this.#fd).ino === fs.statSync(this.path, { throwIfNoEntry: false })?.ino) return;
    this.unlock();
    throw failure("ESTALE", "the file was moved or replaced");
  }

  unlock(): void {
    if (this.#locked) unlock(this.#fd);
    this.#locked = false;
    this.#version = undefined;
  }

  close(): void {
    fs.closeSync(this.#fd);
  }

  #await(attempt: (fd: number) => boolean): void {
    if (waitUntil(() => attempt(this.#fd), LOCK_TIMEOUT_MS)) return;
    throw failure("EBUSY", `another process has held its lock for ${LOCK_TIMEOUT_MS / 1000} s`);
  }

  #settledVersion(): number {
    this.#await(isUnlocked);
    const counter = new Uint32Array(1);
    fs.readSync(this.#fd, counter, 0, 4, CHANGE_COUNTER_OFFSET);
    return counter[0]!;
  }
}

/** Makes the creation or removal of the file at `path` durable. */
export function syncFolderOf(path: string): void {
  const fd = fs.openSync(path.slice(0, path.lastIndexOf("/") + 1), "r");
  try {
    fs.fsyncSync(fd);
  } finally {
    fs.closeSync(fd);
  }
}
