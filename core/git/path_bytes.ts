import type { Stats } from "node:fs";
import { fs } from "../platform/fs.ts";

// Git's names are bytes. Those that are not UTF-8 are spelled with private-use characters, so that they round-trip.
const ESCAPE_OFFSET = 0xf700;
const ESCAPED = /[\uf780-\uf7ff]/;
const NEEDS_ESCAPE = /[\ufffd\uf780-\uf7ff]/;

/** A path from Git as text. {@link encodePath} gives the same bytes back. */
export function decodePath(bytes: Buffer, start = 0, end = bytes.length): string {
  const text = bytes.toString("utf8", start, end);
  if (!NEEDS_ESCAPE.test(text)) return text;
  return text.includes("/")
    ? splitBytes(bytes.subarray(start, end), 0x2f).map((name) => decodePath(name)).join("/")
    : String.fromCharCode(
      ...Array.from(bytes.subarray(start, end), (byte) => byte < 0x80 ? byte : byte + ESCAPE_OFFSET),
    );
}

/** The bytes that Git and the file system know a path by. */
export function encodePath(path: string): Buffer {
  if (!ESCAPED.test(path)) return Buffer.from(path);
  return Buffer.concat(
    Array.from(path, (char) => ESCAPED.test(char) ? Buffer.of(char.charCodeAt(0) - ESCAPE_OFFSET) : Buffer.from(char)),
  );
}

/** What is at a path from Git, without following a link. There is nothing too if a file stands where its folder was. */
export function statPath(path: string): Stats | undefined {
  try {
    return fs.lstatSync(encodePath(path));
  } catch {
    return undefined;
  }
}

/** The records of a command that was given `-z`, with any path in them decoded by {@link decodePath}. */
export function decodeRecords(output: Buffer): string[] {
  return splitBytes(output, 0).slice(0, -1).map((record) => decodePath(record));
}

/** Joins a folder, which may be the root "", and a name. */
export function childPath(folder: string, name: string): string {
  return folder ? `${folder}/${name}` : name;
}

/** The folders that hold `path`, outermost first and without the root. */
export function foldersOf(path: string): string[] {
  const folders = [];
  for (let slash = path.indexOf("/"); slash >= 0; slash = path.indexOf("/", slash + 1)) {
    folders.push(path.slice(0, slash));
  }
  return folders;
}

function splitBytes(bytes: Buffer, separator: number): Buffer[] {
  const parts = [];
  let start = 0;
  for (let end; (end = bytes.indexOf(separator, start)) >= 0; start = end + 1) parts.push(bytes.subarray(start, end));
  return [...parts, bytes.subarray(start)];
}
