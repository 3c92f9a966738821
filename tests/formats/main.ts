// Installs Spec Kit, OpenSpec and the MCP SDK into a scratch folder, and runs the scenarios against them.
// FMG_FORMATS_FOLDER keeps the installation between runs.
import { join } from "node:path";
import { installPackages, run, runIsolated } from "../run_isolated.ts";

const FROM_NPM = [
  "@fission-ai/openspec@1.13.2",
  "@modelcontextprotocol/client@2.6.0",
  "@modelcontextprotocol/server@2.6.0",
  "zod@4",
];

function install(folder) {
  return installPackages(folder, FROM_NPM) || run("python3", ["-m", "venv", join(folder, "venv")]) ||
    run(join(folder, "venv/bin/pip"), ["install", "--quiet", "--only-binary", ":all:", "specify-cli==1.2.3"]);
}

runIsolated("FMG_FORMATS_FOLDER", install, ["tests/formats/scenarios.ts"]);
