import { dirname, join } from "node:path";
import type { Config } from "../../config/config.ts";

/** Where a constitution may be: fmg's own place, and then FORGE's. The first that exists is in force. */
export function constitutionPaths({ path }: Config): string[] {
  return ["constitution.md", "memoria/constitucion.md"].map((name) => join(dirname(path), name));
}
