import assert from "node:assert/strict";
import { spawnSync } from "node:child_process";
import fs from "node:fs";
import { join } from "node:path";
import { locate, scenario } from "../harness.ts";
import { filesHolding, KEY } from "../workers/rig.ts";
import { NODE_API, PYTHON_API } from "./rest_api.ts";
import { approved, artifact, reach, team } from "./team.ts";

/** The real executable, since a version manager's stand-in for it needs the caller's environment. */
function executableOf(program) {
  const args = program === "node" ? ["-p", "process.execPath"] : ["-c", "import sys; print(sys.executable)"];
  const path = locate(program) && spawnSync(locate(program), args, { encoding: "utf8" }).stdout?.trim();
  return path && !/deno$/.test(path) ? path : undefined;
}

// Each wire format builds both projects. Azure, GitHub Models and llama.cpp speak OpenAI's.
const RUNS = [
  [NODE_API, ["anthropic", "openai", "ollama", "azure"]],
  [PYTHON_API, ["anthropic", "openai responses", "ollama", "github-models", "llama.cpp"]],
];

for (const [{ program, files, check, script }, providers] of RUNS) {
  const executable = executableOf(program), reason = executable ? "" : ` (skipped: there is no ${program})`;
  for (const provider of providers) {
    scenario(
      `${provider} builds a REST API for ${program}, through faults and bad output${reason}`,
      async (sandbox) => {
        fs.symlinkSync(executable, join(sandbox.env.PATH, program));
        const repo = sandbox.repo(files), soon = { headers: { "retry-after": "0" } };
        const { asked } = await team(repo, {
          ...script,
          "discovery.md": [{ status: 429, ...soon }, { status: 529, ...soon }, script["discovery.md"]],
          "ir.json": ['{"confidence": 7', `Here it is:\n\`\`\`json\n${script["ir.json"]}\n\`\`\``],
          "tasks.md": [script["tasks.md"].replace("AC-003", "none"), script["tasks.md"]],
          "T003": [{ ...script.T003, cut: "reset" }, script.T003],
        }, { provider });

        await approved(repo, "A REST API for notes");
        const feature = await reach("done", repo, "resume");
        assert.match(asked["ir.json"][1].text, /it is not JSON/);
        assert.match(asked["tasks.md"][1].text, /no task covers AC-003/);
        assert.match(asked.T002[1].text, /201 !==? 400/);
        assert.deepEqual([asked.T001.length, asked.T002.length, asked.advice.length], [1, 2, 1]);
        if (files) assert.match(asked["discovery.md"][0].text, /def application/);
        const { criteria } = JSON.parse(repo.read(artifact(feature, "verification.json")));
        assert.deepEqual(criteria.map(({ status }) => status), ["verified", "verified", "verified"]);
        assert.match(criteria[1].evidence.test, /blank.*:\d+$/);
        assert.deepEqual(filesHolding(sandbox.path, KEY), []);
        if (provider !== "anthropic") return;

        await reach("done", repo, `land ${feature.branch}`);
        assert.doesNotMatch(repo.git("ls-files"), /pycache/);
        const { code, stdout, stderr } = repo.exec(check[0], check.slice(1));
        assert.equal(code, 0);
        assert.match(stdout + stderr, /pass 3|Ran 4 tests/);
        assert.deepEqual(repo.fmg("checks list").registry.checks.test.command, check);
      },
      { ignore: !executable },
    );
  }
}
