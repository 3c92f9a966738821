import { fs } from "./fs.ts";

/** A running SHA-256. */
export interface Sha256 {
  update(data: string | Uint8Array): Sha256;
  digest(encoding: "hex"): string;
}

const bun = Reflect.get(globalThis, "Bun") as { CryptoHasher: new (algorithm: string) => Sha256 } | undefined;

/** Starts a hash. Bun's own hasher spares every command the loading of node:crypto. */
export function createSha256(): Sha256 {
  return bun ? new bun.CryptoHasher("sha256") : process.getBuiltinModule("node:crypto").createHash("sha256");
}

/** The hash of `data`, in hex. */
export function sha256(data: string | Uint8Array): string {
  return createSha256().update(data).digest("hex");
}

/** The hash of a file of any size, in hex. */
export function fileSha256(path: string | Buffer): string {
  const hash = createSha256(), chunk = Buffer.allocUnsafe(1 << 16), fd = fs.openSync(path, "r");
  try {
    for (let length; (length = fs.readSync(fd, chunk)) > 0;) hash.update(chunk.subarray(0, length));
  } finally {
    fs.closeSync(fd);
  }
  return hash.digest("hex");
}
