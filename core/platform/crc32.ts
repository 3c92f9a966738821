const bun = Reflect.get(globalThis, "Bun") as { hash: { crc32(bytes: Uint8Array): number } } | undefined;

/** The CRC-32 of some bytes. Bun's own function spares every hook the loading of node:zlib, which takes 3 ms. */
export function crc32(bytes: Uint8Array): number {
  return bun ? bun.hash.crc32(bytes) : process.getBuiltinModule("node:zlib").crc32(bytes);
}
