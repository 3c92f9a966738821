import { FmgError } from "../fmg_error.ts";
import { fs } from "./fs.ts";

/** All of standard input. Past `mebibytes` it stops reading, and refuses it as `what`. */
export function readStandardInput(mebibytes: number, what: string): string {
  const chunks: Buffer[] = [], chunk = Buffer.allocUnsafe(1 << 16);
  for (let total = 0; total <= mebibytes << 20;) {
    try {
      const length = fs.readSync(0, chunk);
      if (length === 0) return new TextDecoder().decode(Buffer.concat(chunks));
      chunks.push(Buffer.from(chunk.subarray(0, length)));
      total += length;
    } catch (error) {
      if ((error as NodeJS.ErrnoException).code !== "EAGAIN") throw error;
      Atomics.wait(new Int32Array(new SharedArrayBuffer(4)), 0, 0, 1);
    }
  }
  throw new FmgError("RESOURCE_LIMIT", `${what} is over ${mebibytes} MiB`);
}
