// Installs the pinned clients into a scratch folder, and runs the scenarios where only loopback exists. Linux only.
// FMG_CLIENTS_FOLDER keeps the installation between runs. Arguments go to "deno test", such as --filter codex.
import { spawnSync } from "node:child_process";
import fs from "node:fs";
import os from "node:os";
import { dirname, join } from "node:path";
import { locate, ROOT } from "../harness.ts";

const PINNED = [
  "@anthropic-ai/claude-code@2.1.358",
  "@openai/codex@0.177.4",
  "@google/gemini-cli@0.72.0",
  "opencode-ai@1.19.5",
];

const FILES = [
  "tests/clients/scenarios.ts",
  "tests/clients/worker_scenarios.ts",
  "tests/clients/step_scenarios.ts",
  "tests/clients/team_scenarios.ts",
];

const scratch = fs.mkdtempSync(join(os.tmpdir(), "fmg-clients-"));
const folder = process.env.FMG_CLIENTS_FOLDER ?? join(scratch, "installed");
const run = (program, args) => spawnSync(program, args, { cwd: ROOT, stdio: "inherit" }).status ?? 1;

function install() {
  const flags = ["--prefix", folder, "--ignore-scripts", "--no-audit", "--no-fund", "--save-exact", "--prefer-offline"];
  return run("npm", ["install", ...flags, ...PINNED]);
}

function test() {
  const path = [dirname(locate("node")), "/usr/bin", "/bin"].join(":");
  const variables = [`PATH=${path}`, `HOME=${scratch}`, `FMG_CLIENTS_FOLDER=${folder}`, "NO_COLOR=1"];
  const deno = [process.execPath, "test", "-A", "--no-check", "--no-config", ...FILES];
  return run("unshare", [
    ...process.getuid() === 0 ? [] : ["--map-root-user"],
    ...["--net", "--pid", "--fork", "--mount-proc", "--kill-child"],
    ...["sh", "-c", 'ip link set lo up && exec env -i "$@"', "sh", ...variables, ...deno, ...process.argv.slice(2)],
  ]);
}

const status = install() || test();
fs.rmSync(scratch, { recursive: true, force: true });
process.exit(status);
