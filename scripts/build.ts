// Writes the release binary with Bun's ahead-of-time compiler. With --quick it is built in a second or two, without a
// type check, and starts more slowly: that is for running tests while you work.
import { spawnSync } from "node:child_process";
import { realpathSync } from "node:fs";
import { createRequire } from "node:module";
import { dirname, join } from "node:path";

const root = dirname(import.meta.dirname!);

// Deno would run Bun's launcher as JavaScript, so the native binary is taken from its platform package.
const platformPackage = `@oven/bun-${process.platform}-${process.arch === "arm64" ? "aarch64" : process.arch}`;
const fromBun = createRequire(realpathSync(join(root, "node_modules/bun/package.json")));
const bun = join(dirname(fromBun.resolve(`${platformPackage}/package.json`)), "bin/bun");

console.log("Building dist/fmg");
const args = ["scripts/bundle.ts", ...process.argv.slice(2)];
const { status, error, stdout, stderr } = spawnSync(bun, args, { cwd: root, encoding: "utf8", maxBuffer: 1 << 26 });
// A build that succeeds still prints pages of notes on regular expressions.
if (status !== 0) console.error(error?.message ?? stdout + stderr);
process.exit(status ?? 1);
