// Packs dist/fmg as this platform's release archive, in a folder that install.sh can install from.
import { execFileSync } from "node:child_process";
import { mkdirSync, writeFileSync } from "node:fs";
import { dirname, join } from "node:path";
import { fileSha256 } from "../core/platform/sha256.ts";

const root = dirname(import.meta.dirname!), folder = process.argv[2] ?? join(root, "dist/release");
const archive = `fmg-${process.platform}-${process.arch}.tar.gz`;

mkdirSync(folder, { recursive: true });
execFileSync("tar", ["-czf", join(folder, archive), "-C", join(root, "dist"), "fmg", "-C", root, "LICENSE"]);
writeFileSync(join(folder, "SHA256SUMS"), `${fileSha256(join(folder, archive))}  ${archive}\n`);
