// The README's and the quick start's commands, run as they are written.
import assert from "node:assert/strict";
import fs from "node:fs";
import { join } from "node:path";
import { eventually, FMG, ROOT, scenario } from "./harness.ts";
import { Hub } from "./sync/team.ts";

const read = (path) => fs.readFileSync(join(ROOT, path), "utf8");
const blocksOf = (page, kind) =>
  [...read(page).matchAll(/^```(\w+)\n([^]*?)\n```/gm)].filter(([, own]) => own === kind).map(([, , text]) => text);

function runScript(place, script) {
  const { code, stdout } = place.exec("sh", ["-ec", `exec 2>&1\n${script}`]);
  assert.equal(code, 0, stdout);
  return stdout;
}

scenario("the quick start runs, and prints what it and the README show", (sandbox) => {
  fs.symlinkSync(FMG, join(sandbox.env.PATH, "fmg"));
  const output = runScript(sandbox.folder("."), blocksOf("docs/quickstart.md", "sh").join("\n")),
    shop = sandbox.folder("shop");
  for (const shown of ["README.md", "docs/quickstart.md"].flatMap((page) => blocksOf(page, "text"))) {
    assert.ok(output.includes(shown), `${shown}\n\nis not in\n\n${output}`);
  }
  assert.match(shop.read("invoice.py"), /with_tax/);
  assert.equal(shop.fmg("status").features[0].state, "landed");
});

scenario("the README's commands run in a clone of a project", async (sandbox) => {
  fs.symlinkSync(FMG, join(sandbox.env.PATH, "fmg"));
  sandbox.env.FORGE_LLM_PROVIDER = "stub";
  const project = new Hub(sandbox, { "package.json": '{"scripts": {"test": "node --test"}}' }).clone("mine");
  const [building, using] = blocksOf("README.md", "sh").map((block) =>
    block.split("\n").map((line) => line.replace(/ +#.*/, ""))
  );
  // One of these is running this test, and install_test.ts runs the installer.
  const tasks = Object.keys(JSON.parse(read("deno.json")).tasks).map((task) => `npx -y deno task ${task}`);
  assert.deepEqual(building.filter((line) => !tasks.includes(line)), []);
  assert.match(runScript(project, using.filter((line) => line !== "fmg ui").join("\n")), /Next: fmg approve spec/);
  assert.deepEqual(project.fmg("checks list").registry.checks.test.command, ["npm", "run", "test"]);
  sandbox.env.FORGE_UI_PORT = "0";
  const { output } = project.start(using.at(-1).slice("fmg ".length));
  await eventually(() => output.stdout.includes("The dashboard is at http://127.0.0.1:"));
});
