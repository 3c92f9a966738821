// Runs tests of other makers' programs where only loopback exists, with none of the caller's environment. Linux only.
import { spawnSync } from "node:child_process";
import fs from "node:fs";
import os from "node:os";
import { dirname, join } from "node:path";
import { locate, ROOT } from "./harness.ts";

/** Runs a program in the open; gives its exit code. */
export function run(program, args) {
  return spawnSync(program, args, { cwd: ROOT, stdio: "inherit" }).status ?? 1;
}

/** Installs npm packages into a folder, and runs none of their scripts. */
export function installPackages(folder, packages) {
  const flags = ["--prefix", folder, "--ignore-scripts", "--no-audit", "--no-fund", "--save-exact", "--prefer-offline"];
  return run("npm", ["install", ...flags, ...packages]);
}

/**
 * Has `install` fill a folder, runs the test `files`, and exits. They find the folder in the environment's `variable`,
 * which the caller may set to keep the installation between runs. This process's arguments go to "deno test".
 */
export function runIsolated(variable, install, files) {
  const scratch = fs.mkdtempSync(join(os.tmpdir(), "fmg-isolated-"));
  const folder = process.env[variable] ?? join(scratch, "installed");
  const path = [dirname(locate("node")), "/usr/bin", "/bin"].join(":");
  const variables = [`PATH=${path}`, `HOME=${scratch}`, `${variable}=${folder}`, "NO_COLOR=1"];
  const deno = [process.execPath, "test", "-A", "--no-check", "--no-config", ...files];
  const status = install(folder) || run("unshare", [
    ...process.getuid() === 0 ? [] : ["--map-root-user"],
    ...["--net", "--pid", "--fork", "--mount-proc", "--kill-child"],
    ...["sh", "-c", 'ip link set lo up && exec env -i "$@"', "sh", ...variables, ...deno, ...process.argv.slice(2)],
  ]);
  fs.rmSync(scratch, { recursive: true, force: true });
  process.exit(status);
}
